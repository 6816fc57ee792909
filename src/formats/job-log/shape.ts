import {textOf} from '../lines.ts';
import {isBreak} from './cues.ts';

const [ESCAPE, SPACE, HASH, PLUS, COMMA, MINUS, DOT, SLASH, ZERO, COLON] = [27, 32, 35, 43, 44, 45, 46, 47, 48, 58];
const FNV_PRIME = 0x01000193;
const POWERS = Array.from({length: 23}, (_, power) => Number(`1e${power}`));
const NON_FINITE = /^(?:nan|inf(?:inity)?)(?=ms\b|[^\w:=/]|$)/i;

const KIND = {mark: 0, letter: 1, digit: 2, space: 3, sign: 4, escape: 5, break: 6};
const KINDS = Uint8Array.from({length: 256}, (_, byte) => {
  if (isBreak(byte)) return KIND.break;
  if (byte === ESCAPE) return KIND.escape;
  if (byte <= SPACE || byte === HASH) return KIND.space;
  if (byte === PLUS || byte === MINUS || byte === DOT) return KIND.sign;
  if (isDigit(byte)) return KIND.digit;
  return /[A-Za-z_@]/.test(String.fromCharCode(byte)) ? KIND.letter : KIND.mark;
});

function isDigit(byte: number): boolean {
  return byte >= ZERO && byte < COLON;
}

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
  #value = 0;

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
    const {numbers} = this;
    let length = 0;
    let count = 0;
    let hash = 0;
    let last = SPACE;
    let inName = false;
    let at = start;
    while (at < end) {
      let byte = bytes[at];
      const kind = KINDS[byte];
      let next = at + 1;
      if (kind === KIND.letter) {
        // Letters glued to a number are its unit, or the T of a timestamp.
        if (!inName && last !== HASH && KINDS[last] !== KIND.letter) {
          const after = this.#nonFinite(bytes, at, at);
          if (after > at) [byte, next] = [HASH, after];
          else inName = true;
        }
      } else if (kind === KIND.space) {
        inName = false;
        byte = SPACE;
        if (last === SPACE) {
          at = next;
          continue;
        }
      } else if (kind === KIND.digit) {
        if (!inName) {
          next = this.#number(bytes, at);
          byte = HASH;
        }
      } else if (kind === KIND.mark) {
        inName &&= byte === SLASH;
      } else if (kind === KIND.sign) {
        if (!inName && last !== HASH && last !== byte) {
          const after = isDigit(bytes[next]) ? this.#number(bytes, at) : this.#nonFinite(bytes, at, next);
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
      if (byte === HASH) numbers[count++] = this.#value;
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

  /** Reads `nan` or `inf` at `word`, with any sign at `start`. Returns its end, or `start` if it is a plain word. */
  #nonFinite(bytes: Buffer, start: number, word: number): number {
    const letters = (bytes[word] << 16) | (bytes[word + 1] << 8) | bytes[word + 2] | 0x202020;
    const isNan = letters === 0x6e616e;
    if ((!isNan && letters !== 0x696e66) || (bytes[word + 3] | 0x20) === 0x6f) return start;
    const before = bytes.toString('latin1', Math.max(0, start - 4), start);
    const match = before.endsWith(' of ') ? null : NON_FINITE.exec(bytes.toString('latin1', word, word + 9));
    if (!match) return start;
    this.#value = isNan ? NaN : bytes[start] === MINUS ? -Infinity : Infinity;
    return word + match[0].length;
  }

  /** Reads the number at `start` and returns its end. */
  #number(bytes: Buffer, start: number): number {
    const first = bytes[start] === MINUS || bytes[start] === PLUS ? start + 1 : start;
    let at = first;
    let digits = 0;
    let power = 0;
    while (isDigit(bytes[at])) digits = digits * 10 + bytes[at++] - ZERO;
    const isSeconds =
      bytes[at] === COMMA &&
      bytes[start - 1] === COLON &&
      bytes[start - 4] === COLON &&
      at - start === 2 &&
      isDigit(bytes[start - 2]);
    if (!isSeconds && at - first <= 3 && bytes[first] !== ZERO) {
      for (; isThousands(bytes, at); at += 4) {
        digits = digits * 1000 + bytes[at + 1] * 100 + bytes[at + 2] * 10 + bytes[at + 3] - ZERO * 111;
      }
    }
    if ((bytes[at] === DOT || isSeconds) && (isDigit(bytes[at + 1]) || isExponent(bytes, at + 1))) {
      for (at++; isDigit(bytes[at]); power--) digits = digits * 10 + bytes[at++] - ZERO;
    }
    if (isExponent(bytes, at)) {
      const sign = bytes[++at] === MINUS ? -1 : 1;
      let exponent = 0;
      if (!isDigit(bytes[at])) at++;
      while (isDigit(bytes[at])) exponent = exponent * 10 + bytes[at++] - ZERO;
      power += sign * exponent;
    }
    // Both factors are exact within these bounds, so the result is correctly rounded.
    let value: number;
    if (digits < 9e15 && power >= -22 && power <= 22)
      value = power < 0 ? digits / POWERS[-power] : digits * POWERS[power];
    else value = Number(bytes.toString('latin1', first, at).replaceAll(',', ''));
    this.#value = bytes[start] === MINUS ? -value : value;
    return at;
  }
}

function isThousands(bytes: Buffer, at: number): boolean {
  return (
    bytes[at] === COMMA &&
    isDigit(bytes[at + 1]) &&
    isDigit(bytes[at + 2]) &&
    isDigit(bytes[at + 3]) &&
    !isDigit(bytes[at + 4])
  );
}

function isExponent(bytes: Buffer, at: number): boolean {
  if ((bytes[at] | 0x20) !== 0x65) return false;
  return isDigit(bytes[at + 1]) || ((bytes[at + 1] === MINUS || bytes[at + 1] === PLUS) && isDigit(bytes[at + 2]));
}

function afterEscape(bytes: Buffer, start: number, end: number): number {
  if (bytes[start + 1] !== 0x5b) return start + 1;
  let at = start + 2;
  while (at < end && bytes[at] >= SPACE && bytes[at] < 0x40) at++;
  return at < end && bytes[at] >= 0x40 ? at + 1 : at;
}
