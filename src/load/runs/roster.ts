import {ascending} from 'd3-array';
import {memo} from '../../model/memo.ts';
import type {Run} from '../../model/run.ts';
import {sortedByName} from '../order.ts';
import {type Built, firstOf} from './build.ts';
import {type Naming, nameRuns, namingOf} from './names.ts';

const namingOfBuilt = memo(({home, sources}: Built): Naming => namingOf(home, sources, firstOf(sources)));

/** Gives runs their names and their order, which are worked out again only when one of them could differ. */
export class Roster {
  /** By id, in the order of the names. */
  #entries = new Map<string, {readonly name: string; readonly basis: string}>();
  readonly #named = new WeakMap<Built, Run>();

  *named(all: readonly Built[]): Generator<void, Run[]> {
    const byId = new Map<string, Built>();
    let isStale = all.length !== this.#entries.size;
    for (const built of all) {
      byId.set(built.run.id, built);
      isStale = this.#entries.get(built.run.id)?.basis !== namingOfBuilt(built).basis || isStale;
      yield;
    }
    if (isStale) yield* this.#rename(all.toSorted((a, b) => ascending(a.run.id, b.run.id)));
    const runs: Run[] = [];
    for (const [id, {name}] of this.#entries) {
      const built = byId.get(id);
      if (built) runs.push(this.#withName(built, name));
      yield;
    }
    return runs;
  }

  *#rename(all: readonly Built[]): Generator<void> {
    const names = yield* nameRuns(all.map(namingOfBuilt));
    const entries = all.map((built, at) => ({id: built.run.id, name: names[at], basis: namingOfBuilt(built).basis}));
    yield;
    this.#entries = new Map(sortedByName(entries, entry => entry.name).map(entry => [entry.id, entry]));
  }

  #withName(built: Built, name: string): Run {
    const known = this.#named.get(built);
    const run = known?.name === name ? known : {...built.run, name};
    this.#named.set(built, run);
    return run;
  }
}
