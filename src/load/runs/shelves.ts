import {dirname} from 'node:path';
import {isUsable} from '../../model/run.ts';
import type {Found} from '../checkpoints/index.ts';
import type {Sighting} from '../messages.ts';

import {type Place, placeOfFolder} from './place.ts';

/** The checkpoints that one folder's training, or trainings, saved. A change makes a new shelf. */
export type Shelf = Place & {
  readonly found: readonly Found[];
  /** The folders that they lie in. */
  readonly folders: ReadonlySet<string>;
  /** Whether they show a training even without a log, as downloaded weights do not. */
  readonly provesTraining: boolean;
};

/** All checkpoints on disk, and those that were there earlier in this session. */
export class Shelves {
  readonly #byPath = new Map<string, Sighting>();
  readonly #pathsByHome = new Map<string, Set<string>>();
  readonly #shelves = new Map<string, Shelf>();
  readonly #stale = new Set<string>();

  take(sighting: Sighting): void {
    const {path} = sighting.found;
    const before = this.#byPath.get(path);
    if (before) {
      this.#pathsByHome.get(before.found.home)?.delete(path);
      this.#stale.add(before.found.home);
    }
    const now = sighting.seen === 'gone' ? before && missed(before) : sighting;
    if (!now) return void this.#byPath.delete(path);
    this.#byPath.set(path, now);
    this.#pathsByHome.set(now.found.home, (this.#pathsByHome.get(now.found.home) ?? new Set<string>()).add(path));
    this.#stale.add(now.found.home);
  }

  *all(): Generator<void, Shelf[]> {
    for (const home of [...this.#stale]) {
      this.#stale.delete(home);
      const sightings = [...(this.#pathsByHome.get(home) ?? [])].flatMap(path => this.#byPath.get(path) ?? []);
      if (sightings.length === 0) this.#shelves.delete(home);
      else this.#shelves.set(home, shelfOf(home, sightings));
      yield;
    }
    return [...this.#shelves.values()];
  }
}

/** A checkpoint that was whole stays listed when it is deleted; a save in progress was only renamed or given up. */
function missed(before: Sighting): Sighting | undefined {
  if (before.seen === 'gone') return before;
  if (before.seen !== 'inspected' || !isUsable(before.found)) return undefined;
  return {...before, seen: 'gone', found: {...before.found, state: 'missing', bytes: undefined, detail: 'deleted'}};
}

function shelfOf(home: string, sightings: readonly Sighting[]): Shelf {
  const found = sightings.map(sighting => sighting.found);
  return {
    ...placeOfFolder(home),
    found,
    folders: new Set(found.map(({path}) => dirname(path))),
    provesTraining: sightings.some(
      ({found, seen, onlyMentioned}) => seen === 'inspected' && !onlyMentioned && isOfTraining(found),
    ),
  };
}

function isOfTraining({step, state, layout, name}: Found): boolean {
  return (
    step !== undefined || state === 'resumable' || layout === 'tensorflow' || /epoch|ckpt-?\d|checkpoint/i.test(name)
  );
}
