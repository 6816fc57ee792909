import {pairs} from 'd3-array';
import {clamp} from '../../model/clamp.ts';

/** The most points that one estimate looks at, so that its cost does not grow with the data. */
const SAMPLE = 256;
const sample = new Float64Array(SAMPLE);

/** The median of the finite values in `[start, end)`, from at most `most` evenly spread ones; NaN if there is none. */
export function levelOf(value: Float64Array, start: number, end: number, most = 25): number {
  const from = Math.max(0, start);
  const to = Math.min(value.length, end);
  const stride = Math.max(1, (to - from) / most);
  let count = 0;
  for (let at = from + stride / 2; at < to; at += stride) {
    const one = value[Math.floor(at)];
    if (Number.isFinite(one)) sample[count++] = one;
  }
  return quantile(count, 0.5);
}

/** How far `value` lies above `level`. */
export type Scale = (value: number, level: number) => number;

/** For a loss that stays above 0, whose noise grows with its level. */
export const RATIO: Scale = (value, level) => Math.log(value / level);
export const DIFFERENCE: Scale = (value, level) => value - level;

/**
 * The standard deviation of the points in `[start, end)` around their trend, unmoved by a tenth of outliers; 0 if too
 * few tell. It compares points some way apart, since neighbours in a smoothed curve share most of their noise.
 */
export function noiseOf(value: Float64Array, start: number, end: number, scale: Scale): number {
  const lag = clamp((end - start) >> 4, 1, 12);
  const stride = Math.max(1, (end - start - lag) / SAMPLE);
  let count = 0;
  for (let at = start + lag + stride / 2; at < end; at += stride) {
    const change = scale(value[Math.floor(at)], value[Math.floor(at) - lag]);
    if (Number.isFinite(change)) sample[count++] = change;
  }
  if (count < 3) return 0;
  const trend = quantile(count, 0.5);
  for (let at = 0; at < count; at++) sample[at] = Math.abs(sample[at] - trend);
  // Of the differences between two normal values, half are within 0.954 deviations and four in five within 1.812.
  return count < 20 ? quantile(count, 0.5) / 0.954 : quantile(count, 0.8) / 1.812;
}

function quantile(count: number, share: number): number {
  return count === 0 ? NaN : sample.subarray(0, count).sort()[Math.round((count - 1) * share)];
}

/**
 * Those of some ascending steps that keep to a schedule: at least four, and half of all, lie one period from another.
 * `slack` is how far a logged step may be from the scheduled one.
 */
export function scheduled(steps: readonly number[], slack = 0): Set<number> {
  if (steps.length < 4) return new Set();
  const gaps = pairs(steps, (before, after) => after - before);
  const period = gaps.toSorted((a, b) => a - b)[gaps.length >> 1];
  const fits = (gap: number): boolean => Math.abs(gap - period) <= Math.min(slack, period / 8);
  const follows = (at: number): boolean => [-2, -1, 1, 2].some(other => fits(Math.abs(steps[at + other] - steps[at])));
  const kept = steps.filter((_, at) => follows(at));
  return new Set(kept.length >= 4 && kept.length * 2 >= steps.length ? kept : []);
}
