import {size} from '../../model/figures.ts';
import {LIMITS, Refusal} from '../../model/limits.ts';
import type {Sink} from '../sink.ts';
import {closingOf, lineFeeds, parseJson} from './parse.ts';

const OPENERS = [0x7b, 0x5b];
const LIST_END = 0x5d;

/** Reads the objects or lists within a JSON list one by one, so that the list is never held whole. */
export class RowList {
  readonly #sink: Sink;
  readonly #visit: (row: unknown, line: number) => void;
  #inJunk = false;
  /** The line that the next byte is on. */
  line: number;
  closed = false;

  constructor(sink: Sink, line: number, visit: (row: unknown, line: number) => void) {
    this.#sink = sink;
    this.line = line;
    this.#visit = visit;
  }

  /** Takes bytes from inside the list, and returns how many it used. It leaves the list's closing bracket. */
  read(bytes: Buffer): number {
    let at = 0;
    while (at < bytes.length && !this.closed) {
      const byte = bytes[at];
      if (byte === LIST_END) this.closed = true;
      else if (OPENERS.includes(byte)) {
        const end = closingOf(bytes, at);
        if (end < 0) break;
        const row = parseJson(bytes.toString('utf8', at, end));
        if (row === undefined) this.#sink.problem('this row is not valid JSON and is left out', this.line);
        else this.#visit(row, this.line);
        this.line += lineFeeds(bytes, at, end);
        this.#inJunk = false;
        at = end;
      } else {
        this.#between(byte);
        at++;
      }
    }
    if (bytes.length - at > LIMITS.lineBytes) {
      throw new Refusal(`a row is longer than ${size(LIMITS.lineBytes)}, which is the limit`);
    }
    return at;
  }

  #between(byte: number): void {
    if (byte === 10) this.line++;
    if (byte <= 0x20 || byte === 0x2c || this.#inJunk) return;
    this.#inJunk = true;
    this.#sink.problem('this is not a row and is left out', this.line);
  }
}
