import {dirname} from 'node:path';
import {type Entry, type Found, inspectCheckpoint, lookUpMentions, spotCheckpoints} from '../checkpoints/index.ts';
import type {Cited} from '../checkpoints/mentions.ts';
import type {Sighting, Tell} from '../messages.ts';
import {child} from '../paths.ts';
import type {Beacon} from './beacon.ts';
import {statOf} from './files.ts';
import {Rota} from './rota.ts';

type Watched = {
  readonly spotted: Found;
  readonly onlyMentioned: boolean;
  /** What the last inspection gave, as text to compare with the next. */
  verdict?: string;
  isPartial?: boolean;
  /** Its time of change at the last inspection. */
  stamp?: number | undefined;
  /** When it was last written to or seen to change, in Unix seconds. */
  activeAt: number;
};

/** Seconds for which a save may still be going on below the level whose time of change is watched. */
const SAVING = {whole: 30, partial: 3600};
/** A folder with more checkpoints than this is not announced by name first, which would double a great many reports. */
const ANNOUNCED = 2000;
const TIERS = [
  {age: 600, period: 3, rate: 30},
  {age: Infinity, period: 6, rate: 50},
];

/** Keeps the catalog told of the checkpoints on disk: by name at once, and with state and size when there is time. */
export class Inspector {
  readonly #tell: Tell;
  readonly #beacon: Beacon;
  readonly #now: () => number;
  readonly #byFolder = new Map<string, ReadonlySet<string>>();
  readonly #byPath = new Map<string, Watched>();
  readonly #rota = new Rota<Watched>(TIERS);
  /** Those to inspect, in batches: taking the first of a large set again and again is slow. */
  #waiting = new Set<Watched>();
  #batch: Watched[] = [];

  constructor(tell: Tell, beacon: Beacon, now: () => number) {
    this.#tell = tell;
    this.#beacon = beacon;
    this.#now = now;
  }

  /** Takes the entries of a folder as they are now, and returns the checkpoints that they show. */
  see(folder: string, entries: readonly Entry[]): Found[] {
    const spotted = spotCheckpoints(folder, entries);
    const paths = new Set(spotted.map(found => found.path));
    for (const path of this.#byFolder.get(folder) ?? []) if (!paths.has(path)) this.#forget(path);
    if (paths.size > 0) this.#byFolder.set(folder, paths);
    else this.#byFolder.delete(folder);
    for (const found of spotted) {
      const known = this.#byPath.get(found.path);
      if (known && !known.onlyMentioned && JSON.stringify(known.spotted) === JSON.stringify(found)) continue;
      const watched = this.#watch(found, false);
      if (!known && spotted.length <= ANNOUNCED) this.#report(watched, found, 'by-name');
    }
    return spotted;
  }

  /** Finds the checkpoints that logs name and that the scan has not come across. */
  lookUp(mentions: readonly Cited[]): void {
    this.#beacon.at(mentions[0].path);
    for (const found of lookUpMentions(mentions, this.#byPath)) this.#watch(found, true);
  }

  /** Inspects one checkpoint; false if none was waiting. */
  step(): boolean {
    if (this.#batch.length === 0 && this.#waiting.size > 0) {
      this.#batch = [...this.#waiting].reverse();
      this.#waiting = new Set();
    }
    const watched = this.#batch.pop();
    if (watched && this.#byPath.get(watched.spotted.path) === watched) this.#visit(watched);
    return watched !== undefined;
  }

  round(): void {
    for (const watched of this.#rota.round()) this.#waiting.add(watched);
  }

  #watch(spotted: Found, onlyMentioned: boolean): Watched {
    const watched = {spotted, onlyMentioned, activeAt: 0};
    this.#byPath.set(spotted.path, watched);
    this.#waiting.add(watched);
    return watched;
  }

  #forget(path: string): void {
    const watched = this.#byPath.get(path);
    this.#byPath.delete(path);
    if (watched) this.#report(watched, watched.spotted, 'gone');
  }

  #visit(watched: Watched): void {
    const {path, files} = watched.spotted;
    const now = this.#now();
    this.#beacon.at(path);
    const stamp = statOf(files?.length ? child(dirname(path), files[0]) : path)?.ctimeMs;
    const maySave = now - watched.activeAt < (watched.isPartial ? SAVING.partial : SAVING.whole);
    if (maySave || !watched.verdict || stamp !== watched.stamp) {
      const found = inspectCheckpoint(watched.spotted);
      const verdict = JSON.stringify(found ?? null);
      if (verdict !== watched.verdict) {
        watched.activeAt = watched.verdict ? now : Math.min(now, found?.savedAt ?? 0);
        this.#report(watched, found ?? watched.spotted, found ? 'inspected' : 'gone');
      }
      Object.assign(watched, {verdict, stamp, isPartial: found?.state === 'partial'});
    }
    this.#rota.add(watched, now - watched.activeAt);
  }

  #report({onlyMentioned}: Watched, found: Found, seen: Sighting['seen']): void {
    this.#tell({kind: 'checkpoint', sighting: {found, seen, onlyMentioned}});
  }
}
