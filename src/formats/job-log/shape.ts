import {DOT, ESCAPE, HASH, MINUS, OPEN_SQUARE, PLUS, SLASH, SPACE} from '../ascii.ts';
import {textOf} from '../lines.ts';
import {isBreak} from './cues.ts';
import {isDigit, NumberReader} from './number.ts';

/** The second of its two bytes. */
const NO_BREAK_SPACE = 0xa0;
const GLUED_COUNTER = /^(?:epoch|step|iter)[-_]?\d+(?![\w.]|\/\D)/i;
const FNV_PRIME = 0x01000193;

const KIND = {mark: 0, letter: 1, digit: 2, space: 3, sign: 4, escape: 5, break: 6};
const KINDS = Uint8Array.from({length: 256}, (_, byte) => {
  if (isBreak(byte)) return KIND.break;
  if (byte === ESCAPE) return KIND.escape;
  if (byte <= SPACE || byte === HASH) return KIND.space;
  if (byte === PLUS || byte === MINUS || byte === DOT) return KIND.sign;
  if (isDigit(byte)) return KIND.digit;
  return /[A-Za-z_@]/.test(String.fromCharCode(byte)) ? KIND.letter : KIND.mark;
});

/**
 * Splits a line into its numbers and its shape: the rest, with `#` for each number, one space for each run of them and
 * no colour codes. A job prints few shapes, so what a shape means is worked out once, and a line costs only this scan.
 * Digits within a name, as in `top5` or `layer.3`, belong to the shape.
 */
export class ShapeScanner {
  numbers: Float64Array = new Float64Array(256);
  /** Equal shapes have equal hashes. */
  hash = 0;
  #shape = new Uint8Array(1024);
  #length = 0;
  readonly #reader = new NumberReader();

  get shape(): string {
    return textOf(this.#shape.subarray(0, this.#length));
  }

  /** A copy of the shape's bytes, for `matches`. */
  get bytes(): Uint8Array {
    return this.#shape.slice(0, this.#length);
  }

  matches(other: Uint8Array): boolean {
    const shape = this.#shape;
    if (other.length !== this.#length) return false;
    for (let at = 0; at < other.length; at++) if (other[at] !== shape[at]) return false;
    return true;
  }

  /** Scans the line that begins at `start`, and returns where it ends. */
  scan(bytes: Buffer, start: number, end: number): number {
    const shape = this.#shape;
    const reader = this.#reader;
    const {numbers} = this;
    let length = 0;
    let count = 0;
    let hash = 0;
    let last = SPACE;
    let inName = false;
    let nameStart = start;
    let at = start;
    while (at < end) {
      let byte = bytes[at];
      let kind = KINDS[byte];
      let next = at + 1;
      if (byte === 0xc2 && bytes[next] === NO_BREAK_SPACE) [kind, next] = [KIND.space, at + 2];
      if (kind === KIND.letter) {
        // Letters glued to a number are its unit, or the T of a timestamp.
        if (!inName && last !== HASH && KINDS[last] !== KIND.letter) {
          const after = reader.nonFinite(bytes, at, at);
          if (after > at) [byte, next] = [HASH, after];
          else inName = true;
          nameStart = at;
        }
      } else if (kind === KIND.space) {
        inName = false;
        byte = SPACE;
        if (last === SPACE) {
          at = next;
          continue;
        }
      } else if (kind === KIND.digit) {
        if (inName && !isDigit(last) && isGluedCounter(bytes, nameStart, at)) inName = false;
        if (!inName) {
          next = reader.finite(bytes, at);
          byte = HASH;
        }
      } else if (kind === KIND.mark) {
        inName &&= byte === SLASH;
      } else if (kind === KIND.sign) {
        if (!inName && last !== HASH && last !== byte) {
          const after = isDigit(bytes[next]) ? reader.finite(bytes, at) : reader.nonFinite(bytes, at, next);
          if (after > at) [byte, next] = [HASH, after];
        }
      } else if (kind === KIND.escape) {
        at = afterEscape(bytes, at, end);
        continue;
      } else break;
      if (length === shape.length || count === numbers.length) {
        this.#makeRoom(length, count);
        return this.scan(bytes, start, end);
      }
      if (byte === HASH) numbers[count++] = reader.value;
      shape[length++] = last = byte;
      hash = Math.imul(hash ^ byte, FNV_PRIME);
      at = next;
    }
    this.#length = length;
    this.hash = hash >>> 2;
    return at;
  }

  #makeRoom(length: number, count: number): void {
    if (length === this.#shape.length) this.#shape = new Uint8Array(length * 4);
    if (count === this.numbers.length) this.numbers = new Float64Array(count * 4);
  }
}

/** Whether the name from `start`, whose first digit is at `digit`, is a counter such as `epoch3`. */
function isGluedCounter(bytes: Buffer, start: number, digit: number): boolean {
  const second = bytes[start + 1] | 0x20;
  if (digit - start < 4 || digit - start > 6 || (second !== 0x70 && second !== 0x74)) return false;
  return GLUED_COUNTER.test(bytes.toString('latin1', start, digit + 12));
}

function afterEscape(bytes: Buffer, start: number, end: number): number {
  if (bytes[start + 1] !== OPEN_SQUARE) return start + 1;
  let at = start + 2;
  while (at < end && bytes[at] >= SPACE && bytes[at] < 0x40) at++;
  return at < end && bytes[at] >= 0x40 ? at + 1 : at;
}
