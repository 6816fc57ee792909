import {NEWLINE, SPACE} from './ascii.ts';
import {decimalAt} from './decimal.ts';
import type {Reader} from './format.ts';
import {wholeLines} from './lines.ts';
import {nonFinite} from './rows/numbers.ts';
import type {Sink, Track} from './sink.ts';
import {ClosingSummary} from './trainer-notes.ts';

/** The earliest clients stamp seconds, and all later ones milliseconds. */
const LAST_SECOND = 1e11;
/** Samples of the machine, whose step counts the samples and not the training. */
const MACHINE_STATISTIC = /^system\/(?:[^/]+\/)?(?:cpu|gpu|system_memory|disk|network)_/;

/** Reads lines of time, value and step. Old stores have no step, and new ones may add a data set. */
export class MetricReader implements Reader {
  readonly #sink: Sink;
  readonly #name: string;
  readonly #closing: ClosingSummary;
  #track: Track | undefined;
  #line = 0;

  constructor(sink: Sink, name: string) {
    this.#sink = sink;
    this.#name = name;
    this.#closing = new ClosingSummary(sink);
  }

  read(bytes: Buffer): number {
    const length = bytes.subarray(0, wholeLines(bytes)).lastIndexOf(NEWLINE) + 1;
    for (let at = 0; at < length; ) at = this.#readLine(bytes, at, length);
    return length;
  }

  /** The writer ends every line, so one that has lost its step was cut. */
  end(rest: Buffer): void {
    if (/^\S+ \S+ \S/.test(rest.toString('latin1'))) this.#readLine(rest, 0, rest.length);
    else this.#sink.problem('cut off in the last line', this.#line + 1);
  }

  /** Returns where the next line starts. */
  #readLine(bytes: Buffer, at: number, length: number): number {
    this.#line++;
    const timeEnd = wordEnd(bytes, at, length);
    const valueEnd = bytes[timeEnd] === SPACE ? wordEnd(bytes, timeEnd + 1, length) : timeEnd;
    const stepEnd = bytes[valueEnd] === SPACE ? wordEnd(bytes, valueEnd + 1, length) : valueEnd;
    const stamp = decimalAt(bytes, at, timeEnd);
    const time = stamp > LAST_SECOND ? stamp / 1000 : stamp;
    const step = stepEnd > valueEnd + 1 ? decimalAt(bytes, valueEnd + 1, stepEnd) : 0;
    const number = decimalAt(bytes, timeEnd + 1, valueEnd);
    const value = Number.isNaN(number) ? nonFinite(bytes.toString('latin1', timeEnd + 1, valueEnd)) : number;
    let end = stepEnd;
    while (end < length && bytes[end] !== NEWLINE) end++;
    if (value !== undefined && Number.isFinite(time + step)) this.#add(step, value, time);
    else if (bytes.toString('latin1', at, end).trim()) this.#sink.problem('not a time, a value and a step', this.#line);
    return end + 1;
  }

  #add(step: number, value: number, time: number): void {
    if (!this.#track && (MACHINE_STATISTIC.test(this.#name) || this.#closing.take(this.#name, value, step, time)))
      return;
    this.#track ??= this.#sink.track(this.#name);
    this.#track.add(step, value, time);
  }
}

function wordEnd(bytes: Buffer, at: number, length: number): number {
  while (at < length && bytes[at] > SPACE) at++;
  return at;
}
