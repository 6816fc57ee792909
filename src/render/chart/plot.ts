import {max, median, min} from 'd3-array';
import type {RunEvent} from '../../model/event.ts';
import {grouped} from '../../model/figures.ts';
import {type Chart, type Curve, type Panel, SEVERITY_TONES, type Tone} from '../../model/result.ts';
import {isUsable, placeOf} from '../../model/run.ts';
import type {Range} from '../../model/series.ts';
import {Canvas} from './canvas.ts';
import {bodyOf, columnOf, type Reduction, reduce} from './reduce.ts';
import {drawDots, drawLine, PENS, type RowOf} from './strokes.ts';
import {logTicks, roundTicks, type Tick, timeTicks} from './ticks.ts';

/** How a curve is told from the others: by its colour and, without colour, by its sign. */
export type Key = {readonly sign: string; readonly tone: Tone | undefined};

/** A panel without its legend and cursor: `rows` of plot, then the x axis and its labels. */
export type Plot = {
  readonly canvas: Canvas;
  readonly rows: number;
  readonly labels: readonly string[];
  readonly keys: readonly Key[];
};

type Drawn = {readonly curve: Curve; readonly cut: Reduction; readonly extremes: Reduction};

const TAGS = '123456789abcdefghijklmnopqrstuvwxyz';
const LEAST_GUTTER = 5;

export function drawPlot(panel: Panel, chart: Chart, range: Range, width: number, rows: number): Plot {
  const scale = chart.log ? Math.log10 : (value: number): number => value;
  const reduced = (columns: number): Drawn[] =>
    panel.curves.map(curve => {
      const cut = reduce(curve, range, columns);
      return {curve, cut, extremes: curve.raw ? reduce({x: curve.x, value: curve.raw}, range, columns) : cut};
    });
  let drawn = reduced(width - LEAST_GUTTER - 1);
  const span = spanOf(drawn, scale, chart.full);
  const top = (scaled: number): number => ((span.to - scaled) / (span.to - span.from)) * (rows - 1);
  const labels = yLabels((chart.log ? logTicks : roundTicks)(span, Math.max(2, Math.round(rows / 3))), top, rows);
  const canvas = new Canvas(Math.max(1, width - labels[0].length - 1), rows + 2);
  if (labels[0].length > LEAST_GUTTER) drawn = reduced(canvas.width);
  const rowOf: RowOf = value => (chart.log && value <= 0 ? Infinity : top(scale(value)));

  const dots = (chart.style ?? (drawn.length > 2 ? 'dots' : 'line')) === 'dots';
  const tagged = drawn.length > (dots ? 1 : 2);
  const keys = drawn.map((each, index) => keyOf(each, index, drawn, tagged, canvas.width));
  for (const {curve} of drawn) {
    for (const ghost of curve.superseded)
      drawDots(canvas, rows, reduce(ghost, range, canvas.width * 2).trend, rowOf, 'dim');
  }
  drawn.forEach((each, index) => {
    drawBand(canvas, rows, each, range, rowOf, keys[index].tone);
  });
  // The leading curve is drawn last, so that nothing hides it; single points go on top of all lines.
  for (let index = drawn.length - 1; index >= 0; index--) {
    const [{curve, cut}, {sign, tone}] = [drawn[index], keys[index]];
    if (sign === '●') continue;
    if (dots) drawDots(canvas, rows, reduce(curve, range, canvas.width * 2).trend, rowOf, tone);
    else drawLine(canvas, rows, cut.trend, rowOf, sign === '━' ? PENS.heavy : PENS.thin, tone);
  }
  drawn.forEach((each, index) => {
    markPoints(canvas, rows, each, rowOf, keys[index]);
    if (tagged) markTag(canvas, rows, each.cut.trend, rowOf, keys[index]);
  });
  for (const each of drawn) markSpikes(canvas, rows, each, range, rowOf, drawn.length <= 2 || each === drawn[0]);
  drawAxis(canvas, rows, chart, drawn, range);
  return {canvas, rows, labels, keys};
}

/** The y range, in scaled values, that holds the body of every curve. */
function spanOf(drawn: readonly Drawn[], scale: (value: number) => number, full: boolean): Range {
  const bodies = drawn.flatMap(({curve, cut, extremes}) => {
    // A smoothed curve is there to be read closely, so its raw points only count when all must be shown.
    const {low, high} = full ? extremes : cut;
    const body =
      bodyOf(low.map(scale), high.map(scale), full) ?? bodyOf(cut.trend.map(scale), cut.trend.map(scale), true);
    const band = (curve.spread && scale(10) === 10 && curve.spread[curve.spread.length - 1]) || 0;
    return body ? [{from: body.from - band, to: body.to + band}] : [];
  });
  const [from = 0, to = 0] = [min(bodies, body => body.from), max(bodies, body => body.to)];
  const room = to - from > Math.abs(to) * 1e-12 ? 0 : Math.abs(to) * 0.1 || 1;
  return {from: from - room, to: to + room};
}

/** A label for each row, all of one width. */
function yLabels(ticks: readonly Tick[], top: (scaled: number) => number, rows: number): string[] {
  const labels = new Array<string>(rows).fill('');
  for (const {at, label} of ticks) labels[Math.round(top(at))] = label;
  const gutter = Math.max(LEAST_GUTTER, ...ticks.map(tick => tick.label.length));
  return labels.map(label => label.padStart(gutter));
}

function keyOf({curve, cut}: Drawn, index: number, all: readonly Drawn[], tagged: boolean, columns: number): Key {
  const sibling = all.slice(0, index).some(other => other.curve.owner === curve.owner);
  const oneOwner = all.every(other => other.curve.owner === curve.owner);
  if (tagged) return {sign: TAGS[index] ?? '+', tone: curve.colour + (oneOwner ? index : 0)};
  const sparse = curve.x.length === 1 || (index > 0 && cut.count <= columns / 4 && cut.count < all[0].cut.count / 2);
  return {sign: sparse ? '●' : index === 0 ? '─' : '━', tone: sibling ? undefined : curve.colour};
}

function drawBand(
  canvas: Canvas,
  rows: number,
  {curve, cut}: Drawn,
  range: Range,
  rowOf: RowOf,
  tone: Tone | undefined,
): void {
  if (!curve.spread) return;
  reduce({x: curve.x, value: curve.spread}, range, canvas.width).trend.forEach((spread, column) => {
    const [first, last] = [spread, -spread].map(offset => Math.round(rowOf(cut.trend[column] + offset)));
    for (let row = Math.max(0, first); first < last && row <= Math.min(rows - 1, last); row++)
      canvas.put(column, row, '░', tone);
  });
}

/** Marks what the line of column means cannot show: single points, anything off the scale, and lone extremes. */
function markPoints(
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
    if ((sign === '●' || alone) && !Number.isNaN(low[column]) && Math.round(trend[column]) < rows)
      canvas.put(column, Math.round(trend[column]), '●', tone);
    if (trend[column] < -0.5 || (high[column] < -0.5 && (!scatter || rise > scatter))) canvas.put(column, 0, '▲', tone);
    else if (rise > far) canvas.put(column, Math.round(high[column]), '▴', tone);
    if (trend[column] >= rows - 0.5 || (low[column] >= rows - 0.5 && (!scatter || fall > scatter)))
      canvas.put(column, rows - 1, '▼', tone);
    else if (fall > far) canvas.put(column, Math.round(low[column]), '▾', tone);
  }
}

/** Writes the curve's tag on it, as near to its end as no other tag is. */
function markTag(canvas: Canvas, rows: number, trend: Float64Array, rowOf: RowOf, {sign, tone}: Key): void {
  for (let column = trend.length - 1; column >= 0; column--) {
    const row = Math.round(rowOf(trend[column]));
    const taken = [0, 1].some(offset => TAGS.includes(canvas.at(column + offset, row) ?? ' '));
    if (!(row >= 0 && row < rows) || taken) continue;
    if (sign !== '+') canvas.put(column, row, sign, tone);
    return;
  }
}

function markSpikes(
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
    if (!canvas.label(column + 2, row, text, 'warning')) canvas.label(column - text.length - 1, row, text, 'warning');
  }
}

const EVENT_SIGNS: Readonly<Partial<Record<RunEvent['kind'], string>>> = {'non-finite': '✕', resume: '↻'};

/** The x axis with its labels, and on it, each hiding the one before: ticks, checkpoints, events, non-finite values. */
function drawAxis(canvas: Canvas, row: number, chart: Chart, drawn: readonly Drawn[], range: Range): void {
  const put = (x: number, sign: string, tone: Tone): void => {
    if (x >= range.from && x <= range.to) canvas.put(columnOf(x, range, canvas.width), row, sign, tone);
  };
  for (let column = 0; column < canvas.width; column++) canvas.put(column, row, '─', 'dim');
  const count = Math.max(2, Math.floor(canvas.width / 12));
  for (const {at, label} of (chart.x.isSeconds ? timeTicks : roundTicks)(range, count)) {
    if (chart.x.name === 'step' && !Number.isInteger(at)) continue;
    const start = columnOf(at, range, canvas.width) - (label.length >> 1);
    if (canvas.label(Math.max(0, Math.min(canvas.width - label.length, start)), row + 1, label, 'dim'))
      put(at, '┬', 'dim');
  }
  for (const usable of [false, true]) {
    for (const checkpoint of chart.checkpoints) {
      if (isUsable(checkpoint) === usable)
        put(chart.x.ofStep(placeOf(checkpoint) ?? NaN), usable ? '◆' : '◇', usable ? 'accent' : 'dim');
    }
  }
  for (const [severity, tone] of Object.entries(SEVERITY_TONES)) {
    for (const event of chart.events)
      if (event.severity === severity) put(chart.x.ofStep(event.step), EVENT_SIGNS[event.kind] ?? '!', tone);
  }
  for (let column = 0; column < canvas.width; column++) {
    if (drawn.some(({extremes}) => extremes.nonFinite[column])) canvas.put(column, row, '✕', 'bad');
  }
}
