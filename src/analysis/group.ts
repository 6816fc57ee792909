import {greatest} from 'd3-array';
import type {Points} from '../model/result.ts';
import {resample} from './align.ts';

export type Band = Points & {readonly spread: Float64Array; readonly counts: Float64Array};

/**
 * The mean and sample standard deviation of one or more curves with points, at the x of the one that reaches furthest.
 * A curve counts only between its own first and last point, and is interpolated where it has none at that very x.
 */
export function bandOf(curves: readonly Points[]): Band {
  const {x} = greatest(curves, curve => curve.x[curve.x.length - 1]) as Points;
  const [counts, value, squares] = [0, 1, 2].map(() => new Float64Array(x.length));
  for (const curve of curves) {
    const values = resample(curve.x, curve.value, x);
    const [first, last] = [curve.x[0], curve.x[curve.x.length - 1]];
    for (let index = 0; index < x.length; index++) {
      if (x[index] < first || x[index] > last) continue;
      const off = values[index] - value[index];
      value[index] += off / ++counts[index];
      squares[index] += off * (values[index] - value[index]);
    }
  }
  const spread = squares.map((sum, index) => (counts[index] > 1 ? Math.sqrt(sum / (counts[index] - 1)) : 0));
  return {x, value, spread, counts};
}
