/** Reads decimal numbers from bytes. The result is always that of `Number`, but nearly always without making a string. */
import {DOT, LOWER_E, MINUS, PLUS, ZERO} from './ascii.ts';

/** Below this, a double takes another digit exactly. */
const ROOM_FOR_A_DIGIT = 9e14;
/** 10^22 is the last power of ten that is a double. Up to twice that, each is exactly `POWERS[n] + POWER_RESTS[n]`. */
const EXACT_POWERS = 22;
const POWERS = Float64Array.from({length: 2 * EXACT_POWERS + 1}, (_, n) => Number(10n ** BigInt(n)));
const POWER_RESTS = POWERS.map((power, n) => Number(10n ** BigInt(n) - BigInt(power)));

/**
 * The number that `[from, to)` spells as JSON would, with the byte `mark` for its point. NaN for anything else, the
 * words for non-finite numbers too.
 */
export function decimalAt(bytes: Buffer, from: number, to: number, mark = DOT): number {
  const start = bytes[from] === MINUS ? from + 1 : from;
  let head = 0;
  let tail = 0;
  let tailDigits = 0;
  let point = -1;
  let at = start;
  for (; at < to; at++) {
    const digit = bytes[at] - ZERO;
    if (digit >>> 0 > 9) {
      if (digit !== mark - ZERO || point >= 0) break;
      point = at;
    } else if (head < ROOM_FOR_A_DIGIT) head = head * 10 + digit;
    else {
      tail = tail * 10 + digit;
      tailDigits++;
    }
  }
  if (at - start <= (point < 0 ? 0 : 1)) return NaN;
  const places = (point < 0 ? 0 : at - point - 1) - (at < to ? exponentAt(bytes, at, to) : 0);
  if (Number.isNaN(places)) return NaN;
  const size = scaled(head, tail, tailDigits, places);
  if (Number.isNaN(size)) return Number(bytes.toString('latin1', from, to).replace(',', '.'));
  return start === from ? size : -size;
}

function exponentAt(bytes: Buffer, at: number, to: number): number {
  const sign = bytes[at + 1];
  const first = sign === MINUS || sign === PLUS ? at + 2 : at + 1;
  if ((bytes[at] | 32) !== LOWER_E || first >= to) return NaN;
  let exponent = 0;
  for (let index = first; index < to; index++) {
    const digit = bytes[index] - ZERO;
    if (digit >>> 0 > 9) return NaN;
    exponent = exponent * 10 + digit;
  }
  return sign === MINUS ? -exponent : exponent;
}

/** The double nearest to `digits` over 10^`places`; NaN unless both are exact as doubles. */
export function exactlyScaled(digits: number, places: number): number {
  if (digits >= ROOM_FOR_A_DIGIT * 10 || Math.abs(places) > EXACT_POWERS) return NaN;
  return places < 0 ? digits * POWERS[-places] : digits / POWERS[places];
}

/** The double nearest to the digits of `head` and `tail` over 10^`places`; NaN where that cannot be told cheaply. */
function scaled(head: number, tail: number, tailDigits: number, places: number): number {
  if (tailDigits === 0 && Math.abs(places) <= EXACT_POWERS) return exactlyScaled(head, places);
  if (tailDigits > 4 || places < 0 || places >= POWERS.length) return NaN;
  // Long division in pairs of doubles: `quotient + correction` is right to about 90 bits.
  const shift = POWERS[tailDigits];
  const power = POWERS[places];
  const digits = head * shift;
  const quotient = digits / power;
  const back = quotient * power;
  const lost = productError(head, shift, digits) + tail - productError(quotient, power, back);
  const correction = (digits - back + lost - quotient * POWER_RESTS[places]) / power;
  const doubt = quotient * 2 ** -80;
  const result = quotient + (correction + doubt);
  return result === quotient + (correction - doubt) ? result : NaN;
}

/** Exactly `a * b - product`, where `product` is the rounded one (Dekker). */
function productError(a: number, b: number, product: number): number {
  const aHigh = highHalf(a);
  const bHigh = highHalf(b);
  const aLow = a - aHigh;
  const bLow = b - bHigh;
  return aHigh * bHigh - product + aHigh * bLow + aLow * bHigh + aLow * bLow;
}

function highHalf(value: number): number {
  const spread = value * (2 ** 27 + 1);
  return spread - (spread - value);
}
