import type {OutputLine, OutputPlace} from '../../model/run.ts';
import {NEWLINE, RETURN, SPACE} from '../ascii.ts';
import type {Format, ReadAt, Reader} from '../format.ts';
import {textOf, wholeLines} from '../lines.ts';
import type {Sink} from '../sink.ts';
import {isNamedLikeLog, mayBeOutput, showsOutput} from './claims.ts';
import {Cues, isBreak} from './cues.ts';
import {type Handling, Handlings} from './handling.ts';
import {LineIndex} from './output.ts';
import {ROW_CUES} from './plan.ts';
import {REMARK_CUES, Remarks} from './remarks.ts';
import {Rows} from './rows.ts';
import {ShapeScanner} from './shape.ts';
import {LAUNCH, STOP_WORDS, TROUBLE_WORDS} from './stop-signs.ts';
import {StopFinder} from './stops.ts';
import {TABLE_CUES, Tables} from './tables.ts';

/** What a job printed, such as `slurm-*.out`. */
export const jobLog: Format = {
  name: 'job-log',
  claims: mayBeOutput,
  open: (sink, path) => new LogReader(sink, path),
};

/** Bytes after which a file that is not named like a log, and has shown no sign of being one, is given up. */
const PATIENCE_BYTES = 4e6;
/** Such a sign is looked for in the first `SIGN_BYTES` of a line, once every `LOOK_EVERY` bytes. */
const SIGN_BYTES = 120;
const LOOK_EVERY = 2000;
/** More bytes than any file has, which `read` returns to skip the rest. */
const SKIP_ALL = 2 ** 50;

const CUES = new Cues([...ROW_CUES, ...STOP_WORDS, ...TROUBLE_WORDS, ...REMARK_CUES, ...TABLE_CUES]);

class LogReader implements Reader {
  readonly #scanner = new ShapeScanner();
  readonly #handlings = new Handlings();
  readonly #tables = new Tables(line => this.#takeRewritten(line));
  readonly #rewrittenScanner = new ShapeScanner();
  readonly #index = new LineIndex();
  readonly #stops: StopFinder;
  readonly #remarks: Remarks;
  readonly #rows: Rows;
  #isOutput: boolean;
  #offset = 0;
  #line = 1;
  #nextLook = 0;
  /** Bytes that have been read but not reported as used, so that `end` is sure to come while a line is held. */
  #unreported = 0;
  /** The byte before those to come. */
  #lastByte = NEWLINE;
  /** The last line that held points: its end shows how the next one will end. */
  #lastRowEnd = '';
  /** A label that stood alone, and the line that it is meant for. */
  #label: {text: string; line: number} | undefined;

  constructor(sink: Sink, path: string) {
    this.#stops = new StopFinder(sink);
    this.#remarks = new Remarks(sink);
    this.#rows = new Rows(sink, this.#stops, this.#index);
    this.#isOutput = isNamedLikeLog(path);
    sink.note({hasOutput: true});
  }

  read(offered: Buffer): number {
    const skipped = this.#unreported;
    const bytes = offered.subarray(skipped);
    const length = wholeLines(bytes);
    if (!this.#isOutput && length === 0 && bytes.length > PATIENCE_BYTES) return SKIP_ALL;
    if (!this.#readLines(bytes.subarray(0, length))) return SKIP_ALL;
    this.#unreported = this.#rows.isHolding ? 1 : 0;
    return skipped + length - this.#unreported;
  }

  end(rest: Buffer): void {
    this.#readLines(rest.subarray(this.#unreported));
    this.#rows.release();
  }

  /** A number at the very end may have more digits to come, unless it has as many as the one in the line before. */
  looksWhole(rest: Buffer): boolean {
    const end = endOf(rest, 0, rest.length);
    return isBreak(rest[rest.length - 1]) || !/0[.,e+-]*$/i.test(end) || end === this.#lastRowEnd;
  }

  output(place: OutputPlace, reach: number, readAt: ReadAt): OutputLine[] {
    return this.#index.around(place, reach, this.#line, readAt);
  }

  /** Returns false on finding that the file is no job's output. */
  #readLines(bytes: Buffer): boolean {
    let lastRow: [start: number, end: number] | undefined;
    let start = this.#offset === 0 && bytes[0] === 0xef && bytes[1] === 0xbb ? 3 : 0;
    while (start < bytes.length) {
      if (!this.#isOutput && !this.#mayGoOn(bytes, start)) return false;
      const takesAll =
        this.#stops.inTraceback || this.#remarks.inArguments || this.#rows.inBlock || this.#tables.isOpen;
      let end = takesAll ? start : CUES.scan(bytes, start);
      if (takesAll || CUES.found) {
        end = this.#scanner.scan(bytes, start, bytes.length);
        if (end > start && this.#take(bytes, start, end)) lastRow = [start, end];
      }
      if (bytes[end] === RETURN && (start ? bytes[start - 1] : this.#lastByte) === RETURN && isBlank(bytes, start, end))
        this.#rows.wipe();
      if (bytes[end] === NEWLINE) this.#index.addLine(++this.#line, this.#offset + end + 1);
      start = end + 1;
    }
    if (lastRow) this.#lastRowEnd = endOf(bytes, ...lastRow);
    this.#lastByte = bytes[bytes.length - 1] ?? this.#lastByte;
    this.#offset += bytes.length;
    return true;
  }

  /** Takes the line that has just been scanned, and returns whether it holds values. */
  #take(bytes: Buffer, start: number, end: number): boolean {
    const {rows, needsText, isWarning, mayBeTable, label} = this.#handlings.of(this.#scanner);
    if ((mayBeTable || this.#tables.isOpen) && this.#tables.line(textOf(bytes.subarray(start, end)))) return false;
    const wantsText = needsText || this.#stops.inTraceback || this.#remarks.inArguments;
    const text = wantsText ? textOf(bytes.subarray(start, end)) : '';
    if (wantsText && this.#remarks.line(text)) return false;
    if (label) this.#label = {text: label, line: this.#line + 1};
    if (this.#label?.line !== this.#line || !rows[0]?.plan.evidence) this.#takeRows(rows, this.#scanner.numbers);
    else this.#takeRewritten(`${this.#label.text} | ${textOf(bytes.subarray(start, end))}`);
    if (wantsText) this.#takeText(text);
    else if (isWarning) this.#stops.warn(this.#line);
    return rows[0]?.plan.evidence !== undefined;
  }

  #takeRewritten(line: string): void {
    const bytes = Buffer.from(line);
    const scanner = this.#rewrittenScanner;
    scanner.scan(bytes, 0, bytes.length);
    this.#takeRows(this.#handlings.of(scanner).rows, scanner.numbers);
  }

  #takeRows(rows: Handling['rows'], numbers: Float64Array): void {
    if (rows.length === 0) this.#rows.inBlock = false;
    for (const {plan, firstSlot} of rows)
      this.#rows.take(plan, firstSlot ? numbers.subarray(firstSlot) : numbers, this.#line);
  }

  #takeText(text: string): void {
    this.#rows.release();
    this.#stops.line(text, this.#line);
    if (LAUNCH.test(text)) this.#rows.restart();
  }

  #mayGoOn(bytes: Buffer, start: number): boolean {
    const offset = this.#offset + start;
    if (offset >= this.#nextLook) {
      this.#nextLook = offset + LOOK_EVERY;
      this.#isOutput =
        this.#rows.isTraining || showsOutput(bytes.toString('latin1', start, start + SIGN_BYTES).split(/[\r\n]/, 1)[0]);
    }
    return this.#isOutput || offset < PATIENCE_BYTES;
  }
}

function isBlank(bytes: Buffer, start: number, end: number): boolean {
  let at = start;
  while (at < end && bytes[at] === SPACE) at++;
  return at === end && end > start;
}

/** The last word of a line and its value, with every digit as 0. */
function endOf(bytes: Buffer, start: number, end: number): string {
  const tail = bytes.toString('latin1', Math.max(start, end - 60), end);
  return (/[A-Za-z]*[^A-Za-z]*(?:[eE][-+]?\d*)?$/.exec(tail)?.[0] ?? '').replace(/ +/g, ' ').replace(/\d/g, '0');
}
