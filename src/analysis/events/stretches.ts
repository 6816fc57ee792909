import {memo} from '../../model/memo.ts';
import {PIECE, type Work} from './finding.ts';

/** Neighbouring points that are all NaN or infinite, by index; `end` is the first after them. */
export type Stretch = {readonly start: number; end: number};

/** Past this many stretches a metric's gaps are a habit, and only the one at its end is still looked for. */
const MOST = 1000;

/** Shorter columns are looked through again rather than remembered. */
const WORTH_REMEMBERING = 4096;

/** By where a column starts in a buffer, how many of its first values are finite. A live run's columns only grow. */
const finiteStartsIn = memo((_: ArrayBufferLike): Map<number, number> => new Map());

/** Whether a metric is short and wholly finite, as nearly all are: they need none of the work below. */
export function isShortAndFinite(value: Float64Array): boolean {
  return value.length < WORTH_REMEMBERING && nextBad(value, 0, value.length) === value.length;
}

export function* findStretches(value: Float64Array): Work<Stretch[]> {
  const stretches: Stretch[] = [];
  const known = finiteStartsIn(value.buffer);
  const first = known.get(value.byteOffset) ?? 0;
  for (let start = first; start < value.length; start += PIECE) {
    if (start > first) yield;
    collect(value, start, Math.min(value.length, start + PIECE), stretches);
  }
  known.set(value.byteOffset, stretches[0]?.start ?? value.length);
  return stretches;
}

function collect(value: Float64Array, start: number, end: number, stretches: Stretch[]): void {
  for (let from = nextBad(value, start, end), to = from; from < end; from = to = nextBad(value, to, end)) {
    while (to < end && !Number.isFinite(value[to])) to++;
    const last = stretches[stretches.length - 1];
    if (last?.end === from) last.end = to;
    else if (stretches.length < MOST || to === end) stretches.push({start: from, end: to});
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
