import type {Chart, Panel, Tone} from '../../model/result.ts';
import type {Range} from '../../model/series.ts';
import {drawAxis} from './axis.ts';
import {Canvas} from './canvas.ts';
import {type Drawn, type Key, POINTS, TAGS} from './drawn.ts';
import {markPoints, markSpikes, markTag} from './marks.ts';
import {reduce} from './reduce.ts';
import {leastGutterOf, scaleOf, yLabels, yRangeOf, yTicks} from './scale.ts';
import {drawDots, drawLine, PENS, type RowOf} from './strokes.ts';

/** A panel without its legend and cursor: `rows` of plot, then the x axis and its labels. */
export type Plot = {
  readonly canvas: Canvas;
  readonly rows: number;
  readonly labels: readonly string[];
  readonly keys: readonly Key[];
};

export function drawPlot(panel: Panel, chart: Chart, range: Range, width: number, rows: number): Plot {
  const scale = scaleOf(chart.log);
  const reduced = (columns: number): Drawn[] =>
    panel.curves.map(curve => {
      const cut = reduce(curve, range, columns);
      return {curve, cut, extremes: curve.raw ? reduce({x: curve.x, value: curve.raw}, range, columns) : cut};
    });
  const leastGutter = leastGutterOf(chart);
  let drawn = reduced(Math.max(1, width - leastGutter - 1));
  const span = yRangeOf(drawn, range, chart);
  const top = (scaled: number): number => ((span.to - scaled) / (span.to - span.from)) * (rows - 1);
  const labels = yLabels(yTicks(span, rows, chart.log), top, rows, leastGutter);
  const canvas = new Canvas(Math.max(1, width - labels[0].length - 1), rows + 2);
  if (labels[0].length > leastGutter) drawn = reduced(canvas.width);
  const rowOf: RowOf = value => (chart.log && value <= 0 ? Infinity : top(scale(value)));

  const keys = drawCurves(canvas, rows, drawn, range, rowOf, chart.style);
  drawAxis(canvas, rows, chart, drawn, range);
  return {canvas, rows, labels, keys};
}

/** Draws in layers, each over those before, and gives the key that each curve is told by. */
function drawCurves(
  canvas: Canvas,
  rows: number,
  drawn: readonly Drawn[],
  range: Range,
  rowOf: RowOf,
  style: Chart['style'],
): Key[] {
  const dots = (style ?? (drawn.length > 2 ? 'dots' : 'line')) === 'dots';
  const tagged = drawn.length > (dots ? 1 : 2);
  const oneOwner = drawn.every(({curve}) => curve.owner === drawn[0].curve.owner);
  const keys = drawn.map((each, index) =>
    tagged ? tagOf(each, index, oneOwner) : keyOf(each, index, drawn, canvas.width),
  );
  for (const {curve} of drawn) {
    for (const ghost of curve.superseded)
      drawDots(canvas, rows, reduce(ghost, range, canvas.width * 2).trend, rowOf, 'dim');
  }
  for (const [index, each] of drawn.entries()) drawBand(canvas, rows, each, range, rowOf, keys[index].tone);
  // The leading curve is drawn last, so that nothing hides it; single points go on top of all lines.
  for (let index = drawn.length - 1; index >= 0; index--) {
    const [{curve, cut}, {sign, tone}] = [drawn[index], keys[index]];
    if (POINTS.includes(sign)) continue;
    if (dots) drawDots(canvas, rows, reduce(curve, range, canvas.width * 2).trend, rowOf, tone);
    else drawLine(canvas, rows, cut.trend, rowOf, sign === '━' ? PENS.heavy : PENS.thin, tone);
  }
  for (const [index, each] of drawn.entries()) markPoints(canvas, rows, each, rowOf, keys[index]);
  for (const [index, {cut}] of tagged ? drawn.entries() : []) markTag(canvas, rows, cut.trend, rowOf, keys[index]);
  for (const each of drawn) markSpikes(canvas, rows, each, range, rowOf, drawn.length <= 2 || each === drawn[0]);
  return keys;
}

function tagOf({curve}: Drawn, index: number, oneOwner: boolean): Key {
  return {sign: TAGS[index] ?? '+', tone: curve.colour + (oneOwner ? index : 0)};
}

function keyOf({curve, cut}: Drawn, index: number, all: readonly Drawn[], columns: number): Key {
  const sibling = all.slice(0, index).some(other => other.curve.owner === curve.owner);
  const sparse = curve.x.length === 1 || (index > 0 && cut.count <= columns * 0.7 && cut.count < all[0].cut.count / 2);
  const tone = sibling ? undefined : curve.colour;
  if (sparse) return {sign: cut.count <= columns / 4 ? '●' : '•', tone};
  return {sign: index === 0 ? '─' : '━', tone};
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
