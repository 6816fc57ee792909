import {minIndex, range} from 'd3-array';
import {levelOf, noiseOf, RATIO} from './robust.ts';

/** A rise of a loss that lasts to its last point: the index at which it began, and the levels before and now. */
export type Climb = {readonly start: number; readonly from: number; readonly to: number};

/** The curve is judged by the medians of at most this many equal parts. */
const PARTS = 48;
const LEAST_RATIO = 1.5;

/** The climb that `value` ends in, if it has lasted for `least` points. */
export function findClimb(value: Float64Array, least: number): Climb | undefined {
  const count = value.length;
  if (count < least + 2) return undefined;
  const to = levelOf(value, count - Math.min(least, 15), count);
  if (!(to > LEAST_RATIO * lowestSeen(value))) return undefined;

  const width = Math.ceil(count / PARTS);
  const levels = range(0, count, width).map(start => levelOf(value, start, start + width, 15));
  const lowest = minIndex(levels);
  const from = levels[lowest];
  const rise = RATIO(to, from);
  if (!(from > 0 && to >= LEAST_RATIO * from) || !undoesLearning(levelOf(value, 0, Math.min(width, 3)), from, to)) {
    return undefined;
  }
  const noise = noiseOf(value, 0, count, RATIO);
  const calm = Math.min(noise, noiseOf(value, 0, (lowest + 1) * width, RATIO));
  const bar = from * Math.exp(Math.min(rise / 2, Math.max(2 * calm, Math.min(rise / 4, 0.15))));
  const lastLow = levels.findLastIndex(level => level <= bar);
  const start = crossing(value, lastLow * width, Math.min(count, (lastLow + 2) * width), bar);
  const stayed = levelOf(value, start, count) > bar && count - start >= least;
  // The lowest of many levels lies below the curve, so the rise must also show against the stretch before it.
  const clearRise = RATIO(to, Math.max(from, levelOf(value, start - Math.max(5, start >> 2), start)));
  const beyondNoise = clearRise > Math.max(0.3, deviationsNeeded(count, count - start) * noise);
  if (!stayed || !beyondNoise || wanders(levels.slice(0, lastLow + 1), rise)) return undefined;
  return isRecovering(value.subarray(start), from, to) ? undefined : {start, from, to};
}

/** The fewer points a curve and its climb have, the further beyond the noise the rise must be. */
function deviationsNeeded(points: number, climbing: number): number {
  if (climbing >= 50) return 2.5;
  return points >= 20 ? 3.5 : 4.5;
}

/** A quick bound that spares most healthy curves the rest: the lowest of a few hundred evenly spread points. */
function lowestSeen(value: Float64Array): number {
  const stride = Math.ceil(value.length / 256);
  let lowest = Infinity;
  for (let at = 0; at < value.length; at += stride) if (value[at] < lowest) lowest = value[at];
  return lowest;
}

/** A loss that began near 0 had nothing to learn, and one that gives back little of its fall is still ahead. */
function undoesLearning(first: number, lowest: number, last: number): boolean {
  if (first < 1.1 * lowest) return last > 2 * first && (first > 0.05 || last > 10);
  return last - lowest > 0.25 * (first - lowest) || (last > 5 * lowest && last - lowest > 0.02 * first);
}

/** The index in `[start, end]` that best parts the points under `bar` from those over it. */
function crossing(value: Float64Array, start: number, end: number, bar: number): number {
  let best = start;
  let balance = 0;
  let least = 0;
  for (let at = start; at < end; at++) {
    balance += value[at] <= bar ? -1 : 1;
    if (balance > least) continue;
    least = balance;
    best = at + 1;
  }
  return best;
}

/** Whether the curve has often been half as far above its best before, and come down again. */
function wanders(levels: readonly number[], rise: number): boolean {
  let best = Infinity;
  const high = levels.filter(level => {
    if (level < best) best = level;
    return RATIO(level, best) > rise / 2;
  });
  return high.length >= 3 && high.length > levels.length / 8;
}

/** Whether the loss has given back most of its rise and is still falling, as in the tail of a long spike. */
function isRecovering(climb: Float64Array, from: number, to: number): boolean {
  const quarter = Math.ceil(climb.length / 4);
  const [first, second, third] = [0, 1, 2].map(part => levelOf(climb, part * quarter, (part + 1) * quarter));
  return to - from < 0.5 * (Math.max(first, second) - from) && to - from < 0.85 * (third - from);
}
