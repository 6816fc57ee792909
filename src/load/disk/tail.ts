import {closeSync, fstatSync, type Stats, statSync} from 'node:fs';
import {HEAD_BYTES} from '../../formats/format.ts';
import {formatOf} from '../../formats/index.ts';
import type {Batch} from '../../model/batch.ts';
import type {OutputLine, OutputPlace} from '../../model/run.ts';
import type {Job, Tell} from '../messages.ts';
import type {Allowance} from './allowance.ts';
import {causeOf, isAbsence, openFile, readAt, readInto, withFile} from './files.ts';
import {marksOf, Reading} from './reading.ts';
import {promisedBy} from './screen.ts';

export type Surroundings = {
  readonly follow: boolean;
  readonly tell: Tell;
  readonly allowance: Allowance;
  /** Unix seconds. */
  readonly now: () => number;
  /** Whether someone is waiting to see any points at all. */
  readonly isAwaited: () => boolean;
};

/** Seconds without change after which an unterminated last line counts. Printed output does not wait for a whole one. */
const STILLNESS = {whole: 5, doubtful: 60, seenGrowing: 600};
/** Seconds for which what a file gave stays up while the file is gone, or is being rewritten and still gives less. */
const GRACE = 5;
/** Milliseconds between the updates of a file that takes long to read, and until the first while the screen is empty. */
const UPDATE_EVERY = 300;
const FIRST_UPDATE = 20;

/** A file whose time moves while its size stays is read anew; past this size, only if one of its ends has changed. */
const READ_AGAIN_BYTES = 8e6;

const head = Buffer.allocUnsafeSlow(HEAD_BYTES);

/** Keeps the catalog in step with one file. Loading is just the first poll. */
export class Tail {
  readonly job: Job;
  /** When the file last changed, in Unix seconds. */
  activeAt = 0;
  /** Whether it has been seen to change. */
  hasChanged = false;
  isGone = false;
  readonly #around: Surroundings;
  #reading: Reading | undefined;
  #stats: Stats | undefined;
  #marks = '';
  #watchedGrow = false;
  /** When to look again at a last line that is held back. */
  #restDueAt = Infinity;
  #missingSince: number | undefined;
  #trouble: string | undefined;
  /** Whether the catalog holds anything of the file, and whether that is of the present reading. */
  #shown: 'nothing' | 'older' | 'present' = 'nothing';
  /** While an older version is shown: what the new one must match or outlast, and its batches so far. */
  #older: {readonly bytes: number; readonly inode: number; readonly since: number} | undefined;
  #batches: Batch[] = [];

  constructor(job: Job, around: Surroundings) {
    this.job = job;
    this.#around = around;
  }

  get hasPoints(): boolean {
    return this.#reading?.hasPoints ?? false;
  }

  /** Whether the file is read to its end without a fault. */
  get isSound(): boolean {
    return this.#reading !== undefined && !this.#reading.hasProblems;
  }

  /** False for a file that is no log and that only being rewritten could make one. */
  get isWorthWatching(): boolean {
    const isRuledOut = !this.#reading && this.#shown === 'nothing' && (this.#stats?.size ?? 0) >= HEAD_BYTES;
    return !this.isGone && (!isRuledOut || this.#trouble !== undefined);
  }

  /** Reads what is new, yielding between pieces. */
  *poll(): Generator<void> {
    const now = this.#around.now();
    try {
      if (!this.#stats || now >= this.#restDueAt || differ(statSync(this.job.path), this.#stats))
        yield* this.#read(now);
      else if (this.#older) this.#publish();
      this.#missingSince = undefined;
    } catch (error) {
      if (isAbsence(error)) this.#miss(now);
      else this.#setTrouble(causeOf(error));
      this.#restDueAt = 0;
    }
  }

  output(place: OutputPlace, reach: number): OutputLine[] {
    const reader = this.#reading?.reader;
    return withFile(this.job.path, file => reader?.output?.(place, reach, readAt.bind(undefined, file)) ?? []);
  }

  drop(): void {
    this.isGone = true;
    this.#reading?.discard();
  }

  #miss(now: number): void {
    this.#missingSince ??= now;
    this.activeAt = now;
    if (this.#shown === 'nothing' || now - this.#missingSince >= GRACE) {
      this.drop();
      this.#around.tell({kind: 'gone', path: this.job.path});
    }
  }

  *#read(now: number): Generator<void> {
    const file = openFile(this.job.path);
    try {
      const stats = fstatSync(file);
      if (!stats.isFile()) return this.#miss(now);
      const isNews = !this.#stats || differ(stats, this.#stats);
      if (isNews) this.#notice(file, stats, now);
      this.#reading ??= this.#claim(file);
      const isHolding = yield* this.#advance(file, stats.size, now);
      if (isNews || !isHolding) this.#publish();
      this.#setTrouble(this.#complaint(isHolding, stats.size));
    } finally {
      closeSync(file);
    }
  }

  /** Takes note of a change, and starts again unless it only added to the file. */
  #notice(file: number, stats: Stats, now: number): void {
    const before = this.#stats;
    if (before && this.#reading && !this.#isAppended(file, before, stats, this.#reading)) {
      this.#reading.discard();
      this.#reading = undefined;
      this.#batches = [];
      if (this.#shown === 'present') {
        this.#older = {bytes: before.size, inode: before.ino, since: now};
        this.#shown = 'older';
      }
    }
    this.#watchedGrow ||= before !== undefined && stats.size > before.size && stats.ino === before.ino;
    this.hasChanged = before !== undefined;
    this.activeAt = before ? now : Math.min(now, stats.mtimeMs / 1000);
    this.#stats = stats;
    if (this.#around.follow) this.#marks = marksOf(file, stats.size);
  }

  #isAppended(file: number, before: Stats, stats: Stats, reading: Reading): boolean {
    if (stats.ino !== before.ino || stats.size < before.size) return false;
    if (stats.size === before.size ? stats.size < READ_AGAIN_BYTES : reading.state === 'ended') return false;
    // More of a short file may show that it is of another format.
    if (before.size < HEAD_BYTES && formatOf(readInto(head, file, 0), this.job.path) !== reading.format) return false;
    return !reading.format.rewritten && marksOf(file, before.size) === this.#marks;
  }

  #claim(file: number): Reading | undefined {
    const format = formatOf(readInto(head, file, 0), this.job.path);
    return format && new Reading(format, this.job.path, this.#around.allowance);
  }

  /** Returns whether the end of the file is held back. */
  *#advance(file: number, length: number, now: number): Generator<void, boolean> {
    const reading = this.#reading;
    this.#restDueAt = Infinity;
    if (!reading) return false;
    const pieces = reading.advance(file, length, rest => {
      const ifWhole = this.#around.follow ? STILLNESS.whole : 0;
      const pause = reading.reader.looksWhole?.(rest) ? ifWhole : STILLNESS.doubtful;
      const dueAt = this.activeAt + (this.#watchedGrow ? STILLNESS.seenGrowing : pause);
      if (now < dueAt) this.#restDueAt = dueAt;
      return now >= dueAt;
    });
    let updatedAt = performance.now();
    for (let piece = pieces.next(); ; piece = pieces.next()) {
      if (piece.done) return piece.value;
      const wait = this.#around.isAwaited() ? FIRST_UPDATE : UPDATE_EVERY;
      if (!this.#older && (reading.isFull || performance.now() - updatedAt > wait)) {
        this.#publish();
        updatedAt = performance.now();
      }
      yield;
    }
  }

  #publish(): void {
    const stats = this.#stats;
    this.#batches.push(...(this.#reading?.flush() ?? []));
    const isOfInterest = this.#shown !== 'nothing' || this.#batches.length > 0 || (this.job.named && this.#reading);
    if (!stats || !isOfInterest || this.#mustWait(stats)) return;
    const update = {
      job: this.job,
      format: this.#reading?.format.name,
      bytes: stats.size,
      modifiedAt: stats.mtimeMs / 1000,
      expansion: this.#reading?.expansionTo(stats.size) ?? 1,
      anew: this.#shown !== 'present',
      batches: this.#batches,
    };
    this.#shown = this.#reading ? 'present' : 'nothing';
    this.#older = undefined;
    this.#batches = [];
    this.#around.tell({kind: 'update', update});
  }

  /** Whether the older version should stay up, because the new one is worse and may be half-written. */
  #mustWait({size, ino}: Stats): boolean {
    if (!this.#older) return false;
    const now = this.#around.now();
    const isDocument = this.#reading?.format.rewritten;
    const hasCaughtUp = size >= this.#older.bytes;
    const isReplaced = ino !== this.#older.inode;
    const isAsGood = isDocument ? this.isSound : hasCaughtUp || (isReplaced && this.isSound);
    if (isAsGood && this.#reading?.hasGiven) return false;
    return now - (isDocument ? this.activeAt : this.#older.since) < GRACE;
  }

  #complaint(isHolding: boolean, bytes: number): string | undefined {
    if (isHolding && !this.#around.follow && this.hasPoints) {
      return `last ${promisedBy(this.job.path) ? 'record' : 'line'} is still being written`;
    }
    // Any text may pass for a job's output, so that claim alone does not make a damaged log sound.
    const isMisnamed = this.#reading?.format.name === 'job-log' && !this.hasPoints && promisedBy(this.job.path);
    if ((this.#reading && !isMisnamed) || this.#older) return undefined;
    if (this.job.named) return bytes === 0 ? 'is empty' : 'is not a training log in any format that trainview reads';
    const promised = bytes > 0 && promisedBy(this.job.path);
    return promised ? `is named like ${promised}, but does not begin like one` : undefined;
  }

  #setTrouble(message: string | undefined): void {
    if (message !== this.#trouble) this.#around.tell({kind: 'trouble', path: this.job.path, message});
    this.#trouble = message;
  }
}

function differ(a: Stats, b: Stats): boolean {
  return a.size !== b.size || a.mtimeMs !== b.mtimeMs || a.ino !== b.ino;
}
