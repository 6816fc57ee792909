import {statSync} from 'node:fs';
import {basename, dirname} from 'node:path';
import {holdsOnlyParts} from '../checkpoints/index.ts';
import {COPY_FOLDER, isEventFile, MLFLOW_RUN, TRAINER_STATE} from '../layout.ts';
import type {Job, Tell} from '../messages.ts';
import {sortedByName} from '../order.ts';
import {child, foldersAbove} from '../paths.ts';
import type {Beacon} from './beacon.ts';
import {chooseCopies, endsWhole} from './copies.ts';
import {withoutCrowds} from './crowds.ts';
import {causeOf, isAbsence, statOf} from './files.ts';
import type {Inspector} from './inspector.ts';
import {type Listed, list, realPathOf, type Spot} from './listing.ts';
import {Rota} from './rota.ts';
import {marksEnvironment, mayBeLog, mayHoldLogs} from './screen.ts';

type Folder = Spot & {
  /** A `copy` is a checkpoint whose trainer state its parent sees to. */
  readonly kind: 'root' | 'branch' | 'copy';
  readonly parent?: Folder;
  /** Its time of change when last listed; undefined while another change could hide behind the same time. */
  stamp?: number | undefined;
  activeAt: number;
  /** Set once it has been seen to change. */
  hasChanged?: boolean;
  troubled?: boolean;
  /** Its subfolders when last listed, and the trainer states in them that are read. */
  inner?: readonly Spot[];
  copies?: readonly string[];
};

/** The first tier is for the opened folders and those that were lately seen to change. */
const TIERS = [
  {age: 0, period: 1, rate: 40},
  {age: 3600, period: 3, rate: 200},
  {age: Infinity, period: 5, rate: 200},
];

/** File systems round times to as much as this many seconds. */
const TIME_GRAIN = 2;
/** How long a folder that was seen to change is watched closely, in seconds. */
const CLOSE_WATCH = 1800;
/** Seconds in which a newer copy of a trainer state is read, before the older is dropped. */
const HANDOVER = 5;
const JOBS_AT_ONCE = 256;
/** After this many folders in a row without a likely log, the rest beside them are put off: a data set, as a rule. */
const BARREN = 16;

/** Finds the files that may be logs, in name order, and later those that appear. */
export class Scanner {
  readonly #tell: Tell;
  readonly #beacon: Beacon;
  readonly #inspector: Inspector;
  readonly #now: () => number;
  readonly #rota = new Rota<Folder>(TIERS);
  readonly #realRoots: string[] = [];
  /** By real path. */
  readonly #folders = new Map<string, Folder>();
  readonly #files = new Set<string>();
  /** The real path of each file that was reached through a link. */
  readonly #realOf = new Map<string, string>();
  /** The folders that hold event files. */
  readonly #withEvents = new Set<string>();
  /** Paths that the user gave and that lead to nothing readable yet. */
  readonly #awaited = new Map<string, string>();
  /** Copies that a newer one has replaced, with when to drop them: by then the newer has been read. */
  readonly #outdated = new Map<string, number>();

  constructor(tell: Tell, beacon: Beacon, inspector: Inspector, now: () => number) {
    this.#tell = tell;
    this.#beacon = beacon;
    this.#inspector = inspector;
    this.#now = now;
  }

  /** Yields after each folder, with the jobs found in it. */
  *scan(roots: readonly string[]): Generator<Job[]> {
    const folders: Folder[] = [];
    const jobs: Job[] = [];
    for (const path of sortedByName(roots, root => root)) {
      this.#beacon.at(path);
      const kind = this.#kindOf(path);
      if (!kind) continue;
      const real = realPathOf(path);
      this.#realRoots.push(real);
      if (kind === 'folder') folders.push({path, real, kind: 'root', activeAt: 0});
      else jobs.push(...this.#admit({path, real}, {named: true}));
    }
    yield jobs;
    yield* this.#walk(folders);
  }

  #kindOf(root: string): Listed['kind'] | undefined {
    let message: string | undefined;
    try {
      const stats = statSync(root);
      if (stats.isFile() || stats.isDirectory()) {
        if (this.#awaited.delete(root)) this.#tell({kind: 'trouble', path: root});
        return stats.isFile() ? 'file' : 'folder';
      }
      message = 'is a pipe, socket or device; save it to a file and open that';
    } catch (error) {
      message = causeOf(error);
    }
    if (this.#awaited.get(root) !== message) this.#tell({kind: 'trouble', path: root, message});
    this.#awaited.set(root, message);
    return undefined;
  }

  /** Lists again those folders whose turn it is and that have changed. */
  *round(): Generator<Job[]> {
    if (this.#awaited.size > 0) yield* this.scan([...this.#awaited.keys()]);
    for (const folder of this.#rota.round()) {
      if (this.#folders.get(folder.real) !== folder) continue;
      this.#beacon.at(folder.path);
      const stamp = statOf(folder.path)?.ctimeMs ?? -1;
      if (stamp === folder.stamp) {
        this.#watch(folder);
        continue;
      }
      if (folder.stamp !== undefined) Object.assign(folder, {hasChanged: true, activeAt: this.#now()});
      yield* this.#revisit(folder);
    }
    for (const [path, due] of this.#outdated) if (due <= this.#now()) this.#tell({kind: 'gone', path});
  }

  /** Lets a file that is gone be found again. */
  forget(path: string): void {
    const real = this.#realOf.get(path) ?? path;
    this.#files.delete(real);
    this.#realOf.delete(path);
    this.#outdated.delete(path);
    if (this.#realRoots.includes(real)) this.#awaited.set(path, '');
    const folder = this.#folders.get(dirname(real));
    if (folder) folder.stamp = undefined;
  }

  #watch(folder: Folder): void {
    const age = this.#now() - folder.activeAt;
    const isClose = folder.kind === 'root' || (folder.hasChanged && age < CLOSE_WATCH);
    this.#rota.add(folder, isClose ? 0 : Math.max(1, age));
  }

  *#revisit(folder: Folder): Generator<Job[]> {
    const before = folder.inner ?? [];
    const inner = yield* this.#visit(folder);
    yield* this.#walk(inner);
    if (folder.kind === 'copy' && folder.parent) yield this.#chooseCopies(folder.parent);
    const remaining = new Set(inner.map(({path}) => path));
    for (const {path, real} of before) {
      const gone = this.#folders.get(real);
      if (gone?.path === path && !remaining.has(path)) yield* this.#revisit(gone);
    }
  }

  *#walk(folders: readonly Folder[], patience = BARREN): Generator<Job[]> {
    const stack = folders.toReversed();
    const putOff: Folder[] = [];
    let barren = 0;
    for (let folder = stack.pop(); folder; folder = stack.pop()) {
      if (this.#folders.has(folder.real)) continue;
      this.#folders.set(folder.real, folder);
      const known = this.#files.size;
      const inner = yield* this.#visit(folder);
      barren = this.#files.size > known ? 0 : barren + 1;
      if (barren >= patience && folder.parent && folder.parent.kind !== 'root') {
        while (stack.at(-1)?.parent === folder.parent) putOff.push(stack.pop() as Folder);
        barren = 0;
      }
      for (const next of inner.reverse()) stack.push(next);
    }
    if (putOff.length > 0) yield* this.#walk(putOff, Infinity);
  }

  /** Yields the folder's new files and returns its subfolders. */
  *#visit(folder: Folder): Generator<Job[], Folder[]> {
    const entries = this.#list(folder);
    const spotted = this.#inspector.see(folder.path, entries);
    const savedBy = holdsOnlyParts(folder.path, spotted) ? spotted[0].home : undefined;
    if (folder.kind === 'copy' || (savedBy && folder.kind === 'branch')) {
      const hasState = folder.kind === 'branch' && entries.some(entry => entry.name === TRAINER_STATE);
      const state = {path: child(folder.path, TRAINER_STATE), real: child(folder.real, TRAINER_STATE)};
      yield hasState ? this.#admit(state, {savedBy}) : [];
      return [];
    }
    const name = basename(folder.path);
    const spotOf = ({name, target}: Listed): Spot => ({
      path: child(folder.path, name),
      real: target ?? child(folder.real, name),
    });
    const inner = entries.filter(entry => !savedBy && entry.kind === 'folder' && mayHoldLogs(entry.name, name));
    folder.inner = sortedByName(inner, entry => entry.name).map(spotOf);
    const files = this.#likelyLogs(folder, entries);
    if (files.some(file => isEventFile(file.name))) this.#withEvents.add(folder.path);
    const eventsAbove = this.#withEvents.has(folder.path)
      ? foldersAbove(folder.path).find(above => this.#withEvents.has(above))
      : undefined;
    for (let at = 0; at < files.length; at += JOBS_AT_ONCE) {
      yield files.slice(at, at + JOBS_AT_ONCE).flatMap(file => this.#admit(spotOf(file), {eventsAbove, savedBy}));
    }
    yield this.#chooseCopies(folder);
    return folder.inner.map(({path, real}) => ({
      path,
      real,
      kind: COPY_FOLDER.test(basename(path)) ? 'copy' : 'branch',
      parent: folder,
      activeAt: 0,
    }));
  }

  /** The entries of a folder, which is watched from then on; none if it cannot be read or is not worth it. */
  #list(folder: Folder): Listed[] {
    const {path, kind} = folder;
    this.#beacon.at(path);
    const stats = statOf(path);
    const isFresh = stats && Math.abs(this.#now() - stats.ctimeMs / 1000) < TIME_GRAIN;
    folder.stamp = isFresh ? undefined : (stats?.ctimeMs ?? -1);
    folder.activeAt = Math.max(folder.activeAt, (stats?.mtimeMs ?? 0) / 1000);
    let entries: Listed[] = [];
    let message: string | undefined;
    try {
      entries = list(folder, this.#realRoots);
    } catch (error) {
      if (isAbsence(error) && folder.parent) {
        this.#folders.delete(folder.real);
        folder.parent.stamp = undefined;
      } else message = causeOf(error);
    }
    if (message || folder.troubled) this.#tell({kind: 'trouble', path, message});
    folder.troubled = message !== undefined;
    if (kind === 'branch' && entries.some(entry => marksEnvironment(entry.name))) return [];
    if (this.#folders.has(folder.real)) this.#watch(folder);
    return entries;
  }

  #likelyLogs(folder: Folder, entries: readonly Listed[]): Listed[] {
    const files = entries.filter(entry => entry.kind === 'file');
    const folderName = basename(folder.path);
    // MLflow names files after keys, which may look like anything.
    if (isInMlflowStore(folder)) return files.filter(file => !file.name.startsWith('.'));
    const likely = sortedByName(
      files.filter(file => mayBeLog(file.name, folderName)),
      file => file.name,
    );
    const names = likely.map(file => file.name);
    const kept = new Set(withoutCrowds(folder.path, names));
    return likely.filter(file => kept.has(file.name));
  }

  #chooseCopies(folder: Folder): Job[] {
    const names = (folder.inner ?? []).map(({path}) => basename(path)).filter(name => COPY_FOLDER.test(name));
    const chosen = chooseCopies(folder.path, names);
    // The copies read so far stay while a newer one is unfinished, as it will be for good if its job was killed.
    const kept = folder.copies?.length && !chosen.every(endsWhole) ? folder.copies : [];
    const paths = [...new Set([...chosen.map(job => job.path), ...kept])];
    for (const path of folder.copies ?? []) this.#outdated.set(path, this.#now() + HANDOVER);
    for (const path of paths) this.#outdated.delete(path);
    folder.copies = paths;
    return chosen.flatMap(job =>
      this.#admit({path: job.path, real: folder.real + job.path.slice(folder.path.length)}, job),
    );
  }

  /** The job for a file, unless it has had one. */
  #admit({path, real}: Spot, extras: Partial<Job>): Job[] {
    if (this.#files.has(real)) return [];
    this.#files.add(real);
    if (real !== path) this.#realOf.set(path, real);
    return [{path, bytes: extras.bytes ?? statOf(path)?.size ?? 0, ...extras}];
  }
}

function isInMlflowStore({path, parent}: Folder): boolean {
  if (!parent) return false;
  return MLFLOW_RUN.test(basename(parent.path))
    ? /^(?:metrics|params|tags)$/.test(basename(path))
    : isInMlflowStore(parent);
}
