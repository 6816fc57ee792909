import type {Filter} from '../analysis/lens.ts';
import {findRuns} from '../analysis/names.ts';
import type {Context, View} from '../commands/command.ts';
import {ranked} from '../commands/ranking.ts';
import type {Statement} from '../language/syntax.ts';
import {joinRuns} from '../load/join.ts';
import {haveSameItems, lastCall, memo} from '../model/memo.ts';
import type {Run} from '../model/run.ts';

type Lineup = Pick<Context, 'runs' | 'listed' | 'marked' | 'focused' | 'scope' | 'filter'>;

/** Works out which runs there are, are listed and are covered. Each part keeps its identity until it changes. */
export class Roster {
  readonly #focusing: boolean;
  readonly #colours = new Map<string, number>();
  readonly #joinerOf = memo((_: Statement) => lastCall((...launches: Run[]) => joinRuns(launches)));
  #scope: readonly Run[] = [];

  /** Without `focusing`, as in printed output, cells cover all listed runs unless some are marked. */
  constructor(focusing: boolean) {
    this.#focusing = focusing;
  }

  /** Colours go by the order in which runs first appear, so a new run never changes another's. */
  readonly colourOf = (run: Run): number => this.#colours.get(run.id) ?? 0;

  lineup(found: readonly Run[], view: View, now: number): Lineup {
    const runs = this.#joined(found, view.joins);
    const filter = this.#filter(view.steps, view.where);
    const listed = view.list ? this.#listed(runs, view.list, filter, now) : runs;
    const chosen = listed.find(run => run.id === view.focus);
    const focused = this.#focusing ? (chosen ?? listed[0] ?? runs[0]) : undefined;
    const marked = this.#marked(runs, view.marked);
    const covered = focused || marked.length > 0 ? marked : listed;
    const lead = focused ?? (chosen && covered.includes(chosen) ? chosen : undefined);
    const scope = lead ? [lead, ...covered.filter(run => run !== lead)] : covered;
    if (!haveSameItems(scope, this.#scope)) this.#scope = scope;
    return {runs, listed, marked, focused, scope: this.#scope, filter};
  }

  readonly #filter = lastCall(
    (steps: Statement | undefined, where: Statement | undefined): Filter => ({
      range: steps?.range,
      conditions: where?.where ? [where.where] : [],
    }),
  );

  readonly #marked = lastCall((runs: readonly Run[], ids: readonly string[]): Run[] => {
    const marked = new Set(ids);
    return runs.filter(run => marked.has(run.id));
  });

  readonly #listed = lastCall((runs: readonly Run[], list: Statement, filter: Filter, now: number) =>
    ranked(list, list.words.length > 0 ? matching(runs, list) : runs, {filter, now}),
  );

  readonly #joined = lastCall((found: readonly Run[], joins: readonly Statement[]): readonly Run[] => {
    const runs = joins.reduce((rest, join) => this.#withJoin(rest, join), found);
    for (const run of runs) if (!this.#colours.has(run.id)) this.#colours.set(run.id, this.#colours.size);
    return runs;
  });

  /** The joined run takes the place of the first of its launches. */
  #withJoin(runs: readonly Run[], join: Statement): readonly Run[] {
    const launches = matching(runs, join);
    if (launches.length < 2) return runs;
    const joined = this.#joinerOf(join)(...launches);
    const later = new Set(launches.slice(1));
    return runs.filter(run => !later.has(run)).map(run => (run === launches[0] ? joined : run));
  }
}

/** Patterns are matched anew each time, so that they take in runs that appear later. */
function matching(runs: readonly Run[], {words}: Statement): Run[] {
  const matched = new Set(words.flatMap(word => findRuns(runs, word.text)));
  return runs.filter(run => matched.has(run));
}
