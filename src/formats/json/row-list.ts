import {LIMITS} from '../../model/limits.ts';
import {CLOSE_SQUARE, COMMA, NEWLINE, OPEN_CURLY, OPEN_SQUARE, PIPE, SPACE} from '../ascii.ts';
import {NOT_A_ROW, tooLong} from '../complaints.ts';
import {lineFeeds} from '../lines.ts';
import type {Recorder, Row} from '../rows/recorder.ts';
import type {Sink} from '../sink.ts';
import {closingOf, parseJson} from './parse.ts';
import {Repeats} from './repeats.ts';

const FILLERS = [COMMA, PIPE];
/** Each costs a pass over the rest of the list. */
const MOST_OVERRUNS = 10;

/** Returns the row that it recorded, if others like it may be recorded without a visit. */
type Visit = (row: unknown, line: number) => Row | undefined;

/** Reads the objects or lists within a JSON list one by one, so that the list is never held whole. */
export class RowList {
  readonly #sink: Sink;
  readonly #repeats: Repeats;
  readonly #visit: Visit;
  #inJunk = false;
  #overruns = 0;
  /** The line that the next byte is on. */
  line: number;
  closed = false;

  constructor(sink: Sink, recorder: Recorder, line: number, visit: Visit) {
    this.#repeats = new Repeats(recorder);
    this.#sink = sink;
    this.line = line;
    this.#visit = visit;
  }

  /** Takes bytes from inside the list, and returns how many it used. It leaves the list's closing bracket. */
  read(bytes: Buffer): number {
    let at = 0;
    while (at < bytes.length && !this.closed) {
      const byte = bytes[at];
      if (byte === CLOSE_SQUARE) this.closed = true;
      else if (byte === OPEN_CURLY || byte === OPEN_SQUARE) {
        const next = this.#take(bytes, at);
        if (next < 0) break;
        at = next;
      } else {
        this.#between(byte);
        at++;
      }
    }
    if (bytes.length - at > LIMITS.lineBytes) throw tooLong('row');
    return at;
  }

  /** Returns where to go on, or -1 if the row is not all there. */
  #take(bytes: Buffer, start: number): number {
    const repeatEnd = this.#repeats.take(bytes, start, this.line);
    if (repeatEnd >= 0) {
      this.line += this.#repeats.lineFeeds;
      this.#inJunk = false;
      return repeatEnd;
    }
    const end = closingOf(bytes, start);
    if (end < 0) return -1;
    const value = parseJson(bytes.toString('utf8', start, end));
    const row = value === undefined ? undefined : this.#visit(value, this.line);
    if (row) this.#repeats.offer(bytes, start, end, row);
    if (value === undefined) this.#sink.problem('this row is not valid JSON and is left out', this.line);
    // A row that has lost its closing brace runs on to the list's bracket, over rows that are whole.
    this.#inJunk = bytes[start] !== OPEN_SQUARE && bytes[end - 1] === CLOSE_SQUARE && this.#overruns++ < MOST_OVERRUNS;
    if (this.#inJunk) return start + 1;
    this.line += lineFeeds(bytes, start, end);
    return end;
  }

  #between(byte: number): void {
    if (byte === NEWLINE) this.line++;
    if (byte <= SPACE || FILLERS.includes(byte) || this.#inJunk) return;
    this.#inJunk = true;
    this.#sink.problem(NOT_A_ROW, this.line);
  }
}
