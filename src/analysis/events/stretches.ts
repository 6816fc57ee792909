import {PIECE, type Work} from './finding.ts';

/** Neighbouring points that are all NaN or infinite, by index; `end` is the first after them. */
export type Stretch = {readonly start: number; end: number};

/** Past this many stretches a metric's gaps are a habit, and only the one at its end is still looked for. */
const MOST = 1000;

export function* findStretches(value: Float64Array): Work<Stretch[]> {
  const stretches: Stretch[] = [];
  for (let start = 0; start < value.length && stretches.length < MOST; start += PIECE) {
    collect(value, start, Math.min(value.length, start + PIECE), stretches);
    if (start + PIECE < value.length) yield;
  }
  const tail = tailFrom(value, isBad);
  if (tail < value.length && stretches.at(-1)?.end !== value.length) {
    if (stretches.at(-1)?.start === tail) stretches.pop();
    stretches.push({start: tail, end: value.length});
  }
  return stretches;
}

function collect(value: Float64Array, start: number, end: number, stretches: Stretch[]): void {
  for (let at = nextBad(value, start, end); at < end; at = nextBad(value, at + 1, end)) {
    const last = stretches.at(-1);
    if (last?.end === at) last.end++;
    else stretches.push({start: at, end: at + 1});
  }
}

/** Every point of every metric passes through here, so it tests four at a time: only a finite `x` has `x - x` = 0. */
function nextBad(value: Float64Array, start: number, end: number): number {
  let at = start;
  for (; at + 4 <= end; at += 4) {
    const sum = value[at] + value[at + 1] + (value[at + 2] + value[at + 3]);
    if (sum - sum !== 0) break;
  }
  while (at < end && Number.isFinite(value[at])) at++;
  return at;
}

export function isBad(value: number): boolean {
  return !Number.isFinite(value);
}

/** The index from which `holds` is true of every value; the length if it is not true of the last. */
export function tailFrom(value: Float64Array, holds: (value: number) => boolean): number {
  let at = value.length;
  while (at > 0 && holds(value[at - 1])) at--;
  return at;
}
