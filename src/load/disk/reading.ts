import type {Format, Reader} from '../../formats/format.ts';
import {Sink} from '../../formats/sink.ts';
import type {Batch} from '../../model/batch.ts';
import {clamp} from '../../model/clamp.ts';
import {size} from '../../model/figures.ts';
import {LIMITS, Refusal} from '../../model/limits.ts';
import type {Allowance} from './allowance.ts';
import {causeOf, readAt, readInto} from './files.ts';

/** Small enough to stay in a core's cache between being read and being decoded. */
const PIECE_BYTES = 512 * 1024;
const MOST_WAITING = 1e6;
const MOST_EXPANSION = 16;
const piece = Buffer.allocUnsafeSlow(PIECE_BYTES);

/** One pass of a reader over one version of a file. */
export class Reading {
  readonly format: Format;
  readonly reader: Reader;
  /** `ended` once the reader has been given the rest; `refused` once it has given up. */
  state: 'open' | 'ended' | 'refused' = 'open';
  hasGiven = false;
  hasPoints = false;
  hasProblems = false;
  /** How many bytes the reader has used. */
  #offset = 0;
  /** How many of the last of those are a hole, as in a sparse file, counted by whole pieces. */
  #hole = 0;
  readonly #sink = new Sink();
  readonly #allowance: Allowance;
  #spent = 0;

  constructor(format: Format, path: string, allowance: Allowance) {
    this.format = format;
    this.reader = format.open(this.#sink, path);
    this.#allowance = allowance;
  }

  /**
   * Offers the reader the file up to `length`, yielding between pieces. What it leaves unused is then offered to
   * `isFinal`, and if that agrees, the reading ends. Returns whether anything is held back.
   */
  *advance(file: number, length: number, isFinal: (rest: Buffer) => boolean): Generator<void, boolean> {
    let span = PIECE_BYTES;
    try {
      while (this.state === 'open') {
        this.#allowance.check();
        const wanted = clamp(span, 0, length - this.#offset);
        const room = wanted > PIECE_BYTES ? Buffer.allocUnsafeSlow(wanted) : piece.subarray(0, wanted);
        const bytes = readInto(room, file, this.#offset);
        const isLast = bytes.length < wanted || this.#offset + wanted >= length;
        const used = bytes.length > 0 ? this.reader.read(bytes) : 0;
        this.#offset += used;
        this.#measureHole(bytes, used);
        if (isLast) return this.#finish(bytes.subarray(used), isFinal);
        span = used > 0 ? PIECE_BYTES : widened(span, length - this.#offset);
        yield;
      }
    } catch (error) {
      // A failure of the disk may pass, so it is left to the caller, who tries again.
      if ((error as NodeJS.ErrnoException).syscall) throw error;
      this.state = 'refused';
      this.#sink.problem(causeOf(error));
    }
    return false;
  }

  #measureHole(bytes: Buffer, used: number): void {
    // Bytes that equal themselves shifted by one are all the same.
    const isZeros = bytes[0] === 0 && bytes.subarray(1).equals(bytes.subarray(0, -1));
    this.#hole = isZeros ? this.#hole + used : 0;
    if (this.#hole <= LIMITS.holeBytes) return;
    throw new Refusal(`has more than ${size(LIMITS.holeBytes)} of zero bytes in a row, which is the limit`);
  }

  #finish(rest: Buffer, isFinal: (rest: Buffer) => boolean): boolean {
    if (!this.format.rewritten) {
      if (rest.length === 0) return false;
      if (!isFinal(rest)) return true;
    }
    this.state = 'ended';
    this.reader.end(rest);
    return false;
  }

  /** Whether so many points wait that they should be flushed: they take twice the memory until they are. */
  get isFull(): boolean {
    return this.#sink.waiting >= MOST_WAITING;
  }

  /** How many times as many points a file of `length` bytes is likely to give in all. */
  expansionTo(length: number): number {
    return this.state === 'open' ? clamp(length / (this.#offset + 1), 1, MOST_EXPANSION) : 1;
  }

  /** All that the reader has found since the last call. */
  flush(): Batch[] {
    const batches = this.#sink.flush();
    const bytes = buffersOf(batches).reduce((sum, buffer) => sum + buffer.byteLength, 0);
    this.#spent += bytes;
    this.#allowance.spend(bytes);
    this.hasPoints ||= bytes > 0;
    this.hasGiven ||= batches.length > 0;
    this.hasProblems ||= batches.some(batch => batch.problems.length > 0);
    return batches;
  }

  /** Gives back the memory of points that are no longer shown. */
  discard(): void {
    this.#allowance.spend(-this.#spent);
    this.#spent = 0;
  }
}

/** How much to offer a reader that could use nothing of `span` bytes. Past any one record, it wants the whole file. */
function widened(span: number, left: number): number {
  if (span <= LIMITS.lineBytes) return span * 6;
  if (left <= LIMITS.wholeFileBytes) return left;
  throw new Refusal(`is over ${size(LIMITS.wholeFileBytes)}, which is the limit for a file that must be read whole`);
}

export function buffersOf(batches: readonly Batch[]): ArrayBuffer[] {
  return batches.flatMap(({series}) => (series.values().next().value?.value.buffer as ArrayBuffer | undefined) ?? []);
}

const MARK_BYTES = 256;

/** The bytes at both ends of a file's first `length`. If they change, the file was rewritten rather than added to. */
export function marksOf(file: number, length: number): string {
  const count = Math.min(length, MARK_BYTES);
  return readAt(file, 0, count).toString('latin1') + readAt(file, length - count, count).toString('latin1');
}
