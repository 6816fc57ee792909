/**
 * Points as parallel columns of equal length. NaN is a logged value; an absent point has no row.
 * Metrics logged together share their `step` and `time` arrays, so no column is ever written to once handed out.
 */
export type Series = {
  readonly step: Float64Array;
  readonly value: Float64Array;
  /** Unix seconds; NaN for a point without one, undefined when no point has one. */
  readonly time?: Float64Array | undefined;
};

export type Point = {readonly step: number; readonly value: number};

/** Both ends included; an open end is infinite. */
export type Range = {readonly from: number; readonly to: number};

export const NO_POINTS: Series = {step: new Float64Array(), value: new Float64Array()};

/** The first index in `[0, count)` at which `reached` holds, or `count`. It must hold from there on. */
export function firstWhere(count: number, reached: (index: number) => boolean): number {
  let low = 0;
  let high = count;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (reached(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** `firstWhere` for columns of numbers, which charts search too often to pay for a callback. */
function firstBeyond(column: ArrayLike<number>, x: number, orAt: boolean): number {
  let low = 0;
  let high = column.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (orAt ? column[middle] >= x : column[middle] > x) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** The first index of an ascending column whose entry is at least `x`. */
export function firstFrom(column: ArrayLike<number>, x: number): number {
  return firstBeyond(column, x, true);
}

/** The last index of an ascending column whose entry is at most `x`, or -1. */
export function lastUpTo(column: ArrayLike<number>, x: number): number {
  return firstBeyond(column, x, false) - 1;
}

/** The index of the entry of a non-empty ascending column that is closest to `x`; the earlier one on a tie. */
export function nearest(column: ArrayLike<number>, x: number): number {
  const after = Math.min(firstFrom(column, x), column.length - 1);
  return after > 0 && x - column[after - 1] <= column[after] - x ? after - 1 : after;
}

/** The value at `x` on the straight line between the points on either side; NaN outside them. */
export function interpolate(xs: Float64Array, values: Float64Array, x: number, after = firstFrom(xs, x)): number {
  if (xs[after] === x) return values[after];
  if (after === 0 || after === xs.length) return NaN;
  const share = (x - xs[after - 1]) / (xs[after] - xs[after - 1]);
  return values[after - 1] + share * (values[after] - values[after - 1]);
}

/** A view of the points in `[start, end)`; nothing is copied. */
export function slice(series: Series, start: number, end: number): Series {
  if (start === 0 && end === series.step.length) return series;
  return {
    step: series.step.subarray(start, end),
    value: series.value.subarray(start, end),
    time: series.time?.subarray(start, end),
  };
}

/** A view of the points of an ascending series whose step lies in `range`. */
export function within(series: Series, range: Range): Series {
  const start = firstFrom(series.step, range.from);
  return slice(series, start, Math.max(start, lastUpTo(series.step, range.to) + 1));
}

export function gather(column: Float64Array, indexes: Uint32Array): Float64Array {
  const picked = new Float64Array(indexes.length);
  for (let at = 0; at < indexes.length; at++) picked[at] = column[indexes[at]];
  return picked;
}

/** A copy of the points at `indexes`, in that order. */
export function pick(series: Series, indexes: Uint32Array): Series {
  return {
    step: gather(series.step, indexes),
    value: gather(series.value, indexes),
    time: series.time && gather(series.time, indexes),
  };
}

/** The indexes in `[0, count)` at which `holds` is true. */
export function indexesWhere(count: number, holds: (index: number) => boolean): Uint32Array {
  const indexes = new Uint32Array(count);
  let found = 0;
  for (let index = 0; index < count; index++) if (holds(index)) indexes[found++] = index;
  return indexes.subarray(0, found);
}

/** The points of several series, one series after the other. */
export function concat(parts: readonly Series[]): Series {
  if (parts.length === 1) return parts[0];
  const count = parts.reduce((sum, part) => sum + part.step.length, 0);
  const step = new Float64Array(count);
  const value = new Float64Array(count);
  const time = parts.some(part => part.time) ? new Float64Array(count).fill(NaN) : undefined;
  let at = 0;
  for (const part of parts) {
    step.set(part.step, at);
    value.set(part.value, at);
    if (part.time) time?.set(part.time, at);
    at += part.step.length;
  }
  return {step, value, time};
}

/** Whether two columns hold the same bits. */
export function sameColumn(a: Float64Array, b: Float64Array): boolean {
  const bytes = (column: Float64Array): Buffer => Buffer.from(column.buffer, column.byteOffset, column.byteLength);
  return a === b || (a.length === b.length && bytes(a).equals(bytes(b)));
}
