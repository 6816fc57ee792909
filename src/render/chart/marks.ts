import {max, median, min} from 'd3-array';
import {grouped} from '../../model/figures.ts';
import type {Range} from '../../model/series.ts';
import type {Canvas} from './canvas.ts';
import {type Drawn, type Key, POINTS, TAGS} from './drawn.ts';
import {columnOf} from './reduce.ts';
import type {RowOf} from './strokes.ts';

/** Marks what the line of column means cannot show: single points, anything off the scale, and lone extremes. */
export function markPoints(
  canvas: Canvas,
  rows: number,
  {curve, cut, extremes}: Drawn,
  rowOf: RowOf,
  {sign, tone}: Key,
): void {
  const [trend, high, low] = [cut.trend, extremes.high, extremes.low].map(column => column.map(rowOf));
  const usualReach = median(high, (row, column) => (low[column] - row) / 2) ?? 0;
  const far = Math.max(1, 2.5 * usualReach);
  // Raw points scatter past the edge all along a smoothed curve; only those that stand out from the rest are marked.
  const scatter = curve.raw ? far : 0;
  for (let column = 0; column < canvas.width; column++) {
    const around = [trend[column - 1], trend[column], trend[column + 1]];
    const rise = (min(around) ?? NaN) - high[column];
    const fall = low[column] - (max(around) ?? NaN);
    const alone = around.filter(Number.isFinite).length === 1 && !Number.isNaN(low[column]);
    if ((POINTS.includes(sign) || alone) && !Number.isNaN(low[column]) && Math.round(trend[column]) < rows)
      canvas.put(column, Math.round(trend[column]), sign === '•' ? sign : '●', tone);
    if (trend[column] < -0.5 || (high[column] < -0.5 && (!scatter || rise > scatter))) canvas.put(column, 0, '▲', tone);
    else if (rise > far) canvas.put(column, Math.round(high[column]), '▴', tone);
    if (trend[column] >= rows - 0.5 || (low[column] >= rows - 0.5 && (!scatter || fall > scatter)))
      canvas.put(column, rows - 1, '▼', tone);
    else if (fall > far) canvas.put(column, Math.round(low[column]), '▾', tone);
  }
}

/** Writes the curve's tag on it, as near to its end as no other tag is. */
export function markTag(canvas: Canvas, rows: number, trend: Float64Array, rowOf: RowOf, {sign, tone}: Key): void {
  for (let column = trend.length - 1; column >= 0; column--) {
    const row = Math.round(rowOf(trend[column]));
    const taken = [0, 1].some(offset => TAGS.includes(canvas.at(column + offset, row) ?? ' '));
    if (!(row >= 0 && row < rows) || taken) continue;
    if (sign !== '+') canvas.put(column, row, sign, tone);
    return;
  }
}

export function markSpikes(
  canvas: Canvas,
  rows: number,
  {curve, extremes}: Drawn,
  range: Range,
  rowOf: RowOf,
  named: boolean,
): void {
  const marks = curve.spikes.flatMap(({x, step}) => {
    const column = columnOf(x, range, canvas.width);
    const height = rowOf(extremes.high[column]);
    return x >= range.from && x <= range.to && height < rows - 0.5
      ? [{column, row: Math.max(0, Math.round(height)), height, step}]
      : [];
  });
  for (const {column, row} of marks) canvas.put(column, row, '▲', named ? 'warning' : curve.colour);
  for (const {column, row, step} of named ? marks.sort((a, b) => a.height - b.height) : []) {
    const text = grouped(step);
    // A spike that is several columns wide is named after its last.
    let end = column + 1;
    while (end < column + 6 && (canvas.at(end, row) ?? ' ') !== ' ') end++;
    if (!canvas.label(end + 1, row, text, 'warning')) canvas.label(column - text.length - 1, row, text, 'warning');
  }
}
