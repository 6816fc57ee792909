import {COLON, COMMA, DOT, LOWER_E, MINUS, PLUS, ZERO} from '../ascii.ts';
import {exactlyScaled} from '../decimal.ts';

/** Letters in lower case, packed into one number. */
const [NAN, INF, O_OF_INFO] = [0x6e616e, 0x696e66, 0x6f];
const NON_FINITE = /^(?:nan|inf(?:inity)?)(?=ms\b|[^\w:=/]|$)/i;

export function isDigit(byte: number): boolean {
  return byte >= ZERO && byte < COLON;
}

/** Reads numbers as programs print them, straight from bytes. */
export class NumberReader {
  /** The number read last. */
  value = 0;

  /** Reads `nan` or `inf` at `word`, with any sign at `start`. Returns its end, or `start` if it is a plain word. */
  nonFinite(bytes: Buffer, start: number, word: number): number {
    const letters = (bytes[word] << 16) | (bytes[word + 1] << 8) | bytes[word + 2] | 0x202020;
    const isNan = letters === NAN;
    if ((!isNan && letters !== INF) || (bytes[word + 3] | 0x20) === O_OF_INFO) return start;
    // As in Megatron's "number of nan iterations".
    const before = bytes.toString('latin1', Math.max(0, start - 4), start);
    const match = before.endsWith(' of ') ? null : NON_FINITE.exec(bytes.toString('latin1', word, word + 9));
    if (!match) return start;
    this.value = isNan ? NaN : bytes[start] === MINUS ? -Infinity : Infinity;
    return word + match[0].length;
  }

  /** Reads the number at `start` and returns its end. */
  finite(bytes: Buffer, start: number): number {
    const first = bytes[start] === MINUS || bytes[start] === PLUS ? start + 1 : start;
    let at = first;
    let digits = 0;
    let places = 0;
    while (isDigit(bytes[at])) digits = digits * 10 + bytes[at++] - ZERO;
    const isSeconds = bytes[at] === COMMA && at - start === 2 && endsHourAndMinute(bytes, start);
    if (!isSeconds && at - first <= 3 && bytes[first] !== ZERO) {
      for (; isThousands(bytes, at); at += 4) {
        digits = digits * 1000 + bytes[at + 1] * 100 + bytes[at + 2] * 10 + bytes[at + 3] - ZERO * 111;
      }
    }
    if ((bytes[at] === DOT || isSeconds) && (isDigit(bytes[at + 1]) || isExponent(bytes, at + 1))) {
      for (at++; isDigit(bytes[at]); places++) digits = digits * 10 + bytes[at++] - ZERO;
    }
    if (isExponent(bytes, at)) {
      const sign = bytes[++at] === MINUS ? -1 : 1;
      let exponent = 0;
      if (!isDigit(bytes[at])) at++;
      while (isDigit(bytes[at])) exponent = exponent * 10 + bytes[at++] - ZERO;
      places -= sign * exponent;
    }
    let value = exactlyScaled(digits, places);
    if (Number.isNaN(value)) value = Number(bytes.toString('latin1', first, at).replaceAll(',', ''));
    this.value = bytes[start] === MINUS ? -value : value;
    return at;
  }
}

/** Python's loggers put a comma before the milliseconds. */
function endsHourAndMinute(bytes: Buffer, end: number): boolean {
  return bytes[end - 1] === COLON && bytes[end - 4] === COLON && isDigit(bytes[end - 2]);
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
  if ((bytes[at] | 0x20) !== LOWER_E) return false;
  return isDigit(bytes[at + 1]) || ((bytes[at + 1] === MINUS || bytes[at + 1] === PLUS) && isDigit(bytes[at + 2]));
}
