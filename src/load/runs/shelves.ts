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
  /** Whether the scan found one that has stood inspection, which shows a training even without a log. */
  readonly provesTraining: boolean;
};

/** More checkpoints than this take longer to settle than a key may wait. */
export const CROWDED = 2000;

/** All checkpoints on disk, and those that were there earlier since the program started. */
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

  /** While loading, a crowded shelf is left as it was: settling it takes long, and is better done once. */
  *all(isLoaded: boolean): Generator<void, Shelf[]> {
    for (const home of [...this.#stale]) {
      if (!isLoaded && (this.#pathsByHome.get(home)?.size ?? 0) > CROWDED) continue;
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
    provesTraining: sightings.some(({seen, onlyMentioned}) => seen === 'inspected' && !onlyMentioned),
  };
}
