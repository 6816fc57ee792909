import {type Entry, type Found, inspectCheckpoint, spotCheckpoints} from '../checkpoints/index.ts';
import type {Sighting, Tell} from '../messages.ts';
import type {Beacon} from './beacon.ts';
import {causeOf} from './files.ts';
import {Rota} from './rota.ts';

type Watched = {
  spotted: Found;
  outside: boolean;
  /** What the last inspection gave, as text to compare with the next. */
  verdict?: string;
  /** When it was last written to or seen to change, in Unix seconds. */
  activeAt: number;
};

/** A save in progress may change only below the folders that are watched, so young checkpoints are inspected again. */
const YOUNG = 3600;
const TIERS = [
  {age: 60, period: 3, rate: 20},
  {age: YOUNG, period: 8, rate: 10},
];

/** Keeps the catalog told of the checkpoints on disk: by name at once, and with state and size when there is time. */
export class Inspector {
  readonly #tell: Tell;
  readonly #beacon: Beacon;
  readonly #byFolder = new Map<string, ReadonlySet<string>>();
  readonly #byPath = new Map<string, Watched>();
  readonly #waiting = new Set<Watched>();
  readonly #young = new Rota<Watched>(TIERS);

  constructor(tell: Tell, beacon: Beacon) {
    this.#tell = tell;
    this.#beacon = beacon;
  }

  /** Takes the entries of a folder as they are now; `key` tells listings of parts of one folder apart. */
  see(folder: string, entries: readonly Entry[], {outside = false, key = folder} = {}): void {
    const spotted = spotCheckpoints(folder, entries);
    const paths = new Set(spotted.map(found => found.path));
    for (const path of this.#byFolder.get(key) ?? []) if (!paths.has(path)) this.#forget(path);
    if (paths.size > 0) this.#byFolder.set(key, paths);
    else this.#byFolder.delete(key);
    for (const found of spotted) this.#spot(found, outside);
    const itself = this.#byPath.get(folder);
    if (itself) this.#waiting.add(itself);
  }

  #spot(spotted: Found, outside: boolean): void {
    const known = this.#byPath.get(spotted.path);
    if (known && (outside || !known.outside) && JSON.stringify(known.spotted) === JSON.stringify(spotted)) {
      // Files beside a checkpoint say whether it is whole, and one of them may be what changed.
      if (known.verdict?.includes('"state":"partial"')) this.#waiting.add(known);
      return;
    }
    const watched = {spotted, outside: outside && (known?.outside ?? true), activeAt: 0};
    this.#byPath.set(spotted.path, watched);
    this.#waiting.add(watched);
    if (!known) this.#report(watched, spotted, 'by-name');
  }

  #forget(path: string): void {
    const watched = this.#byPath.get(path);
    this.#byPath.delete(path);
    if (watched) this.#report(watched, watched.spotted, 'gone');
  }

  /** Inspects one checkpoint; false if none was waiting. */
  step(now: number): boolean {
    const {value: watched} = this.#waiting.values().next();
    if (!watched) return false;
    this.#waiting.delete(watched);
    const {path} = watched.spotted;
    if (this.#byPath.get(path) !== watched) return true;
    this.#beacon.at(path);
    const found = inspected(watched.spotted);
    const verdict = JSON.stringify(found ?? null);
    if (verdict !== watched.verdict) {
      watched.activeAt = watched.verdict ? now : (found?.savedAt ?? 0);
      watched.verdict = verdict;
      this.#report(watched, found ?? watched.spotted, found ? 'inspected' : 'gone');
    }
    if (now - watched.activeAt < YOUNG) this.#young.add(watched, now);
    return true;
  }

  round(): void {
    for (const watched of this.#young.round()) this.#waiting.add(watched);
  }

  #report({outside}: Watched, found: Found, seen: Sighting['seen']): void {
    this.#tell({kind: 'checkpoint', sighting: {found, seen, outside}});
  }
}

function inspected(found: Found): Found | undefined {
  try {
    return inspectCheckpoint(found);
  } catch (error) {
    return {...found, detail: causeOf(error)};
  }
}
