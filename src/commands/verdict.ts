import {least} from 'd3-array';
import {bestCheckpoint, bestPoint, type Goal, goalOf, judgedBy, type Scored, trendOf} from '../analysis/best.ts';
import type {Lens} from '../analysis/lens.ts';
import {type Expression, Mistake, namesIn} from '../language/syntax.ts';
import {divergedAt, type RunEvent} from '../model/event.ts';
import {figure, grouped} from '../model/figures.ts';
import type {Line} from '../model/result.ts';
import {type Checkpoint, isUsable, placeOf, type Run} from '../model/run.ts';
import {firstFrom, type Point, slice} from '../model/series.ts';
import type {Context} from './command.ts';
import {runsOf} from './coverage.ts';
import {demandAny, labelOf, nameExpression} from './expressions.ts';
import {checkNames} from './vocabulary.ts';

export type Verdict = {
  readonly run: Run;
  readonly metric: string;
  readonly goal: Goal;
  /** Set when neither the trainer nor the name said which way is better. */
  readonly guessed: boolean;
  readonly point: Point;
  readonly saved: Scored | undefined;
};

/** A verdict for each run that has the metric; best first when they are judged alike. */
export function verdictsOf(asked: Expression | undefined, lenses: readonly Lens[], context: Context): Verdict[] {
  if (asked) {
    checkNames(asked, runsOf(lenses), context);
    demandAny([asked], lenses);
  }
  const verdicts = lenses.flatMap(lens => verdictOf(lens, context.eventsOf(lens.run) ?? [], asked) ?? []);
  return rivalsAmong(verdicts, asked).length === verdicts.length ? verdicts.sort(betterFirst) : verdicts;
}

/** The best of the runs, by the metric that the first of them is judged by. */
export function winnerOf(asked: Expression | undefined, lenses: readonly Lens[], context: Context): Verdict {
  const winner = least(rivalsAmong(verdictsOf(asked, lenses, context), asked), betterFirst);
  if (!winner) throw new Mistake('there are no finite values to choose from', asked?.at);
  return winner;
}

/** Those that are judged as the first is. What was asked for is one metric, whatever each run calls it. */
function rivalsAmong(verdicts: readonly Verdict[], asked: Expression | undefined): Verdict[] {
  const [first] = verdicts;
  return verdicts.filter(({metric, goal}) => goal === first.goal && (asked || metric === first.metric));
}

function betterFirst(a: Verdict, b: Verdict): number {
  return (a.point.value - b.point.value) * (a.goal === 'min' ? 1 : -1);
}

/** What was logged from a divergence on does not count: a trainer may hide a NaN loss as 0. */
export function verdictOf(lens: Lens, events: readonly RunEvent[], asked?: Expression): Verdict | undefined {
  const {run} = lens;
  const {expression, goal: known} = criterionOf(run, asked ?? nameExpression(judgedBy(run) ?? ''));
  const all = lens.series(expression);
  if (!all) return undefined;
  const until = divergedAt(events);
  const series = slice(all, 0, firstFrom(all.step, until));
  const goal = known ?? trendOf(series);
  const point = bestPoint(series, goal);
  if (!point) return undefined;
  const candidates = run.checkpoints.filter(checkpoint => {
    const place = placeOf(checkpoint) ?? NaN;
    return lens.inRange(place) && place < until;
  });
  const saved = bestCheckpoint(candidates, series, goal);
  // What the trainer kept as its best has no step to judge it by, and is likely better than any other.
  const isOutdone = saved?.value !== point.value && CALLED_BEST.test(stepless(run)?.name ?? '');
  return {run, metric: labelOf(expression, run), goal, guessed: !known, point, saved: isOutdone ? undefined : saved};
}

/** What to judge by and, if that can be told without looking at the values, which way is better. */
function criterionOf(run: Run, asked: Expression): {expression: Expression; goal: Goal | undefined} {
  if (asked.kind === 'name') return {expression: asked, goal: goalOf(run, labelOf(asked, run))};
  if (asked.kind !== 'call') return {expression: asked, goal: undefined};
  if (asked.name === 'min' || asked.name === 'max') return {expression: asked.argument, goal: asked.name};
  // A perplexity is better where its loss is.
  const inner = asked.name === 'exp' ? namesIn(asked)[0]?.name : undefined;
  return {expression: asked, goal: inner ? goalOf(run, inner) : undefined};
}

const CALLED_BEST = /best/i;

/** A usable checkpoint whose step is not known; one that is called the best, if there is one. */
export function stepless({checkpoints}: Run): Checkpoint | undefined {
  const all = checkpoints.filter(checkpoint => isUsable(checkpoint) && placeOf(checkpoint) === undefined);
  return all.find(({name}) => CALLED_BEST.test(name)) ?? all.at(0);
}

export function describeBestPoint({metric, goal, point}: Verdict): Line {
  return [
    {text: `${goal === 'min' ? 'lowest' : 'highest'} ${metric} `},
    {text: figure(point.value), bold: true},
    {text: ` at step ${grouped(point.step)}`},
  ];
}
