import {max, min} from 'd3-array';
import {compact, duration, grouped} from '../../model/figures.ts';
import {memo} from '../../model/memo.ts';
import {type Chart, dim, type Line, type Panel, type Span} from '../../model/result.ts';
import {placeOf} from '../../model/run.ts';
import type {Range} from '../../model/series.ts';
import {clip, fit, shorten, spaces, widthOf} from '../text.ts';
import {type Legend, legendLines, planLegend} from './legend.ts';
import {drawPlot, type Plot} from './plot.ts';
import {columnOf} from './reduce.ts';

/** The cursor and the zoom are in steps, whatever the x axis shows. */
export type ChartView = {
  readonly width: number;
  readonly height: number;
  readonly cursor?: number | undefined;
  readonly zoom?: Range | undefined;
};

const LEAST_PANEL = {width: 44, height: 6};
const GAP = 2;

/** How many panels stand side by side, and in how many rows all of them would. */
export function gridOf({panels}: Chart, width: number): {across: number; down: number} {
  const down = Math.ceil(panels.length / Math.max(1, Math.floor((width + GAP) / (LEAST_PANEL.width + GAP))));
  return {across: Math.ceil(panels.length / down), down};
}

/** The chart in at most `height` lines. */
export function chartLines(chart: Chart, view: ChartView): Line[] {
  const {across, down} = gridOf(chart, view.width);
  const fitsAll = down === 1 || down * LEAST_PANEL.height <= view.height;
  const bands = fitsAll ? down : Math.max(1, Math.floor((view.height - 1) / LEAST_PANEL.height));
  const height = Math.floor((view.height - (fitsAll ? 0 : 1)) / bands);
  const width = Math.floor((view.width + GAP) / across) - GAP;
  const range = rangeOf(chart, view.zoom);
  const lines: Line[] = Array.from({length: bands}, (_, band) => {
    const panels = chart.panels
      .slice(band * across, (band + 1) * across)
      .map(panel => panelLines(panel, chart, range, {...view, width, height}));
    return panels[0].map((_, row) =>
      panels.flatMap((panel, index) => (index < panels.length - 1 ? fit(panel[row], width + GAP) : panel[row])),
    );
  }).flat();
  const hidden = chart.panels.slice(bands * across).map(panel => panel.title);
  if (hidden.length > 0) lines.push([dim(` no room for ${hidden.length} more: ${hidden.join(', ')}`)]);
  return lines.slice(0, view.height).map(line => clip(line, view.width));
}

const extentOf = memo((chart: Chart): Range => {
  const curves = chart.panels.flatMap(panel => panel.curves.flatMap(curve => [curve, ...curve.superseded]));
  const from = min(curves, ({x}) => x[0]) ?? 0;
  // A first checkpoint just before the first point belongs in the picture; one far outside a filter does not.
  const to = max(curves, ({x}) => x[x.length - 1]) ?? 0;
  const saved = chart.x.ofStep((chart.checkpoints[0] && placeOf(chart.checkpoints[0])) ?? NaN);
  return {from: chart.full && saved < from && from - saved <= (to - from) / 2 ? saved : from, to};
});

function rangeOf(chart: Chart, zoom: Range | undefined): Range {
  const all = extentOf(chart);
  if (!zoom) return all;
  const ends = [zoom.from, zoom.to]
    .map(chart.x.ofStep)
    .map((x, end) => (Number.isNaN(x) ? (end ? all.to : all.from) : x));
  const range = {from: Math.min(...ends), to: Math.max(...ends)};
  // A zoom that was made on a longer run would leave this one out of the picture.
  return range.from > all.to || range.to < all.from ? all : range;
}

/** The last drawing of each panel, so that a move of the cursor redraws nothing but the cursor. */
const drawings = new WeakMap<Panel, {key: string; legend: Legend; plot: Plot}>();

function panelLines(panel: Panel, chart: Chart, range: Range, {width, height, cursor}: ChartView): Line[] {
  const key = [width, height, range.from, range.to].join();
  const {byOwner} = chart;
  const title = byOwner && chart.panels.length > 1 ? `${shorten(panel.title, width >> 2)}: ` : '';
  let drawing = drawings.get(panel);
  if (drawing?.key !== key) {
    const zoomedOnSpike =
      range !== extentOf(chart) &&
      panel.curves.some(({spikes}) => spikes.some(({x}) => x >= range.from && x <= range.to));
    const legend = planLegend(
      panel,
      byOwner,
      width - 1 - widthOf(title),
      height < 8 ? 1 : Math.max(2, Math.floor(height / 4)),
    );
    drawing = {
      key,
      legend,
      plot: drawPlot(
        panel,
        zoomedOnSpike ? {...chart, full: true} : chart,
        range,
        Math.max(8, width),
        Math.max(1, height - legend.rows - 2),
      ),
    };
    drawings.set(panel, drawing);
  }
  const {canvas, rows, labels, keys} = drawing.plot;
  const x = cursor === undefined ? NaN : chart.x.ofStep(cursor);
  const column = x >= range.from && x <= range.to ? columnOf(x, range, canvas.width) : NaN;
  const gutter = labels[0].length;
  const plot = labels.map((label, row) => {
    const over = canvas.at(column, row) === ' ' ? {column, span: {text: '┊'}} : undefined;
    return [dim(`${label}${label.trim() ? '┤' : '│'}`), ...canvas.line(row, over)];
  });
  const readAt = Number.isNaN(x) ? (cursor === undefined || cursor > 0 ? Infinity : -Infinity) : x;
  return [
    ...legendLines(panel, drawing.legend, keys, readAt).map((line, row) =>
      clip([spaces(1), row === 0 ? {text: title, bold: true} : spaces(widthOf(title)), ...line], width),
    ),
    ...plot,
    [dim(`${' '.repeat(gutter)}└`), ...canvas.line(rows)],
    [...fit([dim(chart.x.name)], gutter + 1), ...canvas.line(rows + 1, cursorLabel(chart, x, column, drawing.plot))],
  ];
}

/** The cursor's place on the axis, widened so that it leaves no half of a tick's label beside it. */
function cursorLabel(
  {x: axis}: Chart,
  x: number,
  column: number,
  {canvas, rows}: Plot,
): {column: number; span: Span} | undefined {
  const text = axis.isSeconds ? duration(x) : axis.name === 'step' ? grouped(x) : compact(x, 4);
  if (Number.isNaN(column) || text.length > canvas.width) return undefined;
  const start = Math.max(0, Math.min(canvas.width - text.length, column - (text.length >> 1)));
  let [from, to] = [start, start + text.length];
  while ((canvas.at(from - 1, rows + 1) ?? ' ') !== ' ') from--;
  while ((canvas.at(to, rows + 1) ?? ' ') !== ' ') to++;
  return {column: from, span: {text: `${' '.repeat(start - from)}${text}`.padEnd(to - from), bold: true}};
}
