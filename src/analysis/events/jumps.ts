import {median} from 'd3-array';
import {clamp} from '../../model/clamp.ts';
import type {Work} from './finding.ts';
import {DIFFERENCE, levelOf, noiseOf, RATIO} from './robust.ts';

/** A rise far above the points before it, by index. */
export type Jump = {
  readonly start: number;
  readonly peak: number;
  /** The first point that is back down, or the number of points if none is yet. */
  readonly end: number;
  readonly level: number;
  readonly height: number;
  /** The rise in deviations of the noise. */
  readonly score: number;
};

/** The level is the median of this many points before; the first few points have too little before them. */
const BEFORE = 25;
const LEAST_BEFORE = 4;
/** A rise that lasts for more points than this, or for a third of the run, is a new level. */
const LONGEST = 5000;
const LEAST_RISE = 0.1;
/** Deviations needed of a rise by half or more, of a smaller one, and of a curve that touches 0 and so has no ratio. */
const SCORE = {large: 3.8, small: 8, signed: 15};

/** After this many jumps the usual one is taken for noise, so that a curve made of them costs no more than another. */
const MOST = 2000;

/** The noise around some points. It is measured only once a point calls for it. */
type Noise = {readonly positive: boolean; readonly deviation: number};

/** A cheap running average picks out points that may be high; medians then judge them. */
export function* findJumps(value: Float64Array): Work<Jump[]> {
  const jumps: Jump[] = [];
  const length = clamp(value.length >> 6, 1000, 20_000);
  const scan = new Scan(value);
  let habit = 0;
  for (let start = 0; start < value.length; start += length) {
    const end = Math.min(value.length, start + length);
    if (start > 0) yield;
    if (!scan.toNextHigh(end)) continue;
    const noise = noiseAround(value, Math.max(0, end - length), end, habit);
    for (let judged = 1; scan.toNextHigh(end, noise); judged++) {
      const jump = judge(value, scan.at, noise);
      if (!jump) {
        scan.accept();
      } else if (jump.end - jump.start > longestIn(value)) {
        scan.restartAt(scan.at + BEFORE);
      } else {
        scan.restartAt(jump.end, jump.level);
        if (jumps.push(jump) % MOST === 0) habit = median(jumps.slice(-MOST), one => RATIO(one.height, one.level)) ?? 0;
      }
      if (judged % 64 === 0) yield;
    }
  }
  return jumps;
}

class Scan {
  at = LEAST_BEFORE;
  readonly #value: Float64Array;
  #average: number;

  constructor(value: Float64Array) {
    this.#value = value;
    this.#average = levelOf(value, 0, LEAST_BEFORE);
  }

  /** Moves to the next point before `end` that is well above the running average, if there is one. */
  toNextHigh(end: number, noise?: Noise): boolean {
    const value = this.#value;
    const share = Math.max(
      0.8 * LEAST_RISE,
      noise?.positive ? Math.expm1(0.7 * leastScore(value) * noise.deviation) : 0,
    );
    const margin = noise && !noise.positive ? (SCORE.signed / 2) * noise.deviation : 0;
    let average = this.#average;
    let at = this.at;
    for (; at < end; at++) {
      const one = value[at];
      if (one - one !== 0) continue;
      if (!(one - average <= share * Math.abs(average) + margin)) break;
      average = 0.875 * average + 0.125 * one;
    }
    this.#average = average;
    this.at = at;
    return at < end;
  }

  /** Takes the current point as an ordinary one. */
  accept(): void {
    const one = this.#value[this.at++];
    this.#average = Number.isNaN(this.#average) ? one : 0.875 * this.#average + 0.125 * one;
  }

  restartAt(at: number, level = levelOf(this.#value, at - BEFORE, at)): void {
    this.at = at;
    this.#average = level;
  }
}

function longestIn(value: Float64Array): number {
  return Math.min(LONGEST, Math.max(3, value.length / 3));
}

/** The more points there are, the further their noise reaches by chance. */
function leastScore(value: Float64Array): number {
  return SCORE.large + Math.max(0, 1.5 * Math.log10(value.length / 5000));
}

function noiseAround(value: Float64Array, start: number, end: number, habit: number): Noise {
  let others = 0;
  for (let at = start; at < end; at++) if (value[at] <= 0) others++;
  const positive = others <= (end - start) / 50;
  const deviation = noiseOf(value, start, end, positive ? RATIO : DIFFERENCE);
  return {positive, deviation: positive ? Math.max(deviation, habit / 3) : deviation};
}

function judge(value: Float64Array, start: number, {positive, deviation}: Noise): Jump | undefined {
  const scale = positive ? RATIO : DIFFERENCE;
  const level = levelOf(value, start - BEFORE, start);
  if (!(value[start] - level > LEAST_RISE * Math.abs(level)) || (positive && level <= 0)) return undefined;
  const least = leastScore(value);
  if (scale(value[start], level) < least * deviation) return undefined;
  // Noise may be greater just here than around, as it is early in a run.
  const nearby = 0.75 * noiseOf(value, Math.max(0, start - 2 * BEFORE), start, scale);
  const noise = Math.max(deviation, nearby, positive ? 0.002 : 0);
  const back = Math.max(2 * noise, Math.min(scale(value[start], level) / 4, positive ? LEAST_RISE : Infinity));
  const last = Math.min(value.length, start + longestIn(value) + 1);
  let peak = start;
  let end = start + 1;
  for (; end < last && !(scale(value[end], level) <= back || value[end] <= level); end++) {
    if (value[end] > value[peak] && value[end] < Infinity) peak = end;
  }
  const height = value[peak];
  const score = scale(height, level) / noise;
  const needed = !positive ? SCORE.signed : Math.max(least, height >= 1.5 * level ? 0 : SCORE.small);
  if (!(score >= needed && score < Infinity) || isRounding(level, height)) return undefined;
  return {start, peak, end, level, height, score};
}

/** Whether two values are printed so coarsely that they differ only by a few units of the last digit. */
function isRounding(level: number, height: number): boolean {
  const isWhole = (units: number): boolean => Math.abs(units - Math.round(units)) < 1e-4;
  return [1e2, 1e3, 1e4, 1e5, 1e6].some(
    per =>
      (height - level) * per < 5.5 && Math.round(height * per) > 0 && isWhole(level * per) && isWhole(height * per),
  );
}
