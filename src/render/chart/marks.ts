import {group, median} from 'd3-array';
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
  const isAbove = (row: number): boolean => row < -0.5;
  const isBelow = (row: number): boolean => row >= rows - 0.5;
  const isSparse = POINTS.includes(sign);
  for (let column = 0; column < canvas.width; column++) {
    const line = lineAround(trend, column);
    const rise = line.top - high[column];
    const fall = low[column] - line.bottom;
    if ((isSparse || line.columns === 1) && !Number.isNaN(low[column]) && !isBelow(trend[column]))
      canvas.put(column, Math.round(trend[column]), sign === '•' ? sign : '●', tone);
    if (isAbove(trend[column]) || (isAbove(high[column]) && (!scatter || rise > scatter)))
      canvas.put(column, 0, '▲', tone);
    else if (rise > far) canvas.put(column, Math.round(high[column]), '▴', tone);
    if (isBelow(trend[column]) || (isBelow(low[column]) && (!scatter || fall > scatter)))
      canvas.put(column, rows - 1, '▼', tone);
    else if (fall > far) canvas.put(column, Math.round(low[column]), '▾', tone);
  }
}

/** The rows that the line spans in a column and its two neighbours, and in how many of them it is. */
function lineAround(trend: Float64Array, column: number): {top: number; bottom: number; columns: number} {
  const line = {top: NaN, bottom: NaN, columns: 0};
  for (let at = Math.max(0, column - 1); at <= Math.min(trend.length - 1, column + 1); at++) {
    const row = trend[at];
    if (Number.isNaN(row)) continue;
    if (!(line.top <= row)) line.top = row;
    if (!(line.bottom >= row)) line.bottom = row;
    if (Number.isFinite(row)) line.columns++;
  }
  return line;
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
  const highestFirst = named ? marks.sort((a, b) => a.height - b.height) : [];
  // Spikes that share a sign have one name: a second could only go on its left, and read out of order.
  for (const [{column, row, step}] of group(highestFirst, mark => `${mark.column} ${mark.row}`).values()) {
    const text = grouped(step);
    // A spike that is several columns wide is named after its last.
    let end = column + 1;
    while (end < column + 6 && (canvas.at(end, row) ?? ' ') !== ' ') end++;
    if (!canvas.label(end + 1, row, text, 'warning')) canvas.label(column - text.length - 1, row, text, 'warning');
  }
}
