import {memo} from '../../model/memo.ts';
import type {Points} from '../../model/result.ts';
import {firstFrom, interpolate, lastUpTo, type Range} from '../../model/series.ts';
import {summarize} from '../../model/summary.ts';

/** A curve as one entry for each column of a drawing. Every point is in exactly one column. */
export type Reduction = {
  /** The mean of a column's finite points; between points, the line that joins them; NaN where there is no line. */
  readonly trend: Float64Array;
  /** NaN in a column without finite points. */
  readonly low: Float64Array;
  readonly high: Float64Array;
  readonly nonFinite: Uint8Array;
  /** How many points lie in the range. */
  readonly count: number;
};

/** The column of `count` in which `x` lies. The ends of the range are the middles of the outer columns. */
export function columnOf(x: number, {from, to}: Range, count: number): number {
  return to === from ? (x === from ? 0 : NaN) : Math.round(((x - from) / (to - from)) * (count - 1));
}

/** Points to a column from which a curve's last few reductions are kept, for when only the other curves change. */
const WORTH_KEEPING = 16;
const KEPT = 4;

type Kept = {readonly x: Float64Array; readonly key: string; readonly reduction: Reduction};
const keptFor = memo((_: Float64Array): Kept[] => []);

export function reduce(points: Points, range: Range, columns: number): Reduction {
  const {x, value} = points;
  if (x.length < WORTH_KEEPING * columns) return reduceAnew(points, range, columns);
  const key = `${range.from} ${range.to} ${columns}`;
  const kept = keptFor(value);
  const known = kept.find(each => each.x === x && each.key === key);
  if (known) return known.reduction;
  const reduction = reduceAnew(points, range, columns);
  if (kept.push({x, key, reduction}) > KEPT) kept.shift();
  return reduction;
}

function reduceAnew({x, value}: Points, range: Range, columns: number): Reduction {
  const [trend, low, high] = [0, 1, 2].map(() => new Float64Array(columns).fill(NaN));
  const nonFinite = new Uint8Array(columns);
  const width = (range.to - range.from) / Math.max(1, columns - 1);
  const first = firstFrom(x, range.from);
  const last = lastUpTo(x, range.to) + 1;
  let start = first;
  for (let column = 0; column < columns; column++) {
    const end = column === columns - 1 || width === 0 ? last : firstFrom(x, range.from + (column + 0.5) * width);
    if (end <= start) {
      const between = width > 0 ? interpolate(x, value, range.from + column * width, start) : NaN;
      trend[column] = Number.isFinite(between) ? between : NaN;
      continue;
    }
    const {finite, sum, min, max} = summarize(value, start, end);
    if (finite > 0) {
      trend[column] = sum / finite;
      low[column] = min;
      high[column] = max;
    }
    nonFinite[column] = finite < end - start ? 1 : 0;
    start = end;
  }
  return {trend, low, high, nonFinite, count: Math.max(0, last - first)};
}

const FEW_POINTS = 8;
const TAIL = 0.15;

/**
 * The range that shows the body of a curve. The highest and lowest columns are let in while they lie within one and a
 * half times the height of the rest, so a steep start or a spike is left off the scale and a steady fall is not.
 */
export function bodyOf(lows: Float64Array, highs: Float64Array, whole = false): Range | undefined {
  const [low, high] = [lows, highs].map(column => column.filter(Number.isFinite).sort());
  if (high.length === 0) return undefined;
  const all = {from: low[0] ?? high[0], to: high[high.length - 1]};
  if (whole || low.length < FEW_POINTS) return all;
  const bottom = low[Math.floor(TAIL * low.length)];
  const top = high[Math.ceil((1 - TAIL) * high.length) - 1];
  const reach = 1.5 * (top - bottom);
  if (reach <= 0) return all;
  return {from: low[firstFrom(low, bottom - reach)], to: high[lastUpTo(high, top + reach)]};
}
