import {clamp} from '../../model/clamp.ts';
import {compact, duration, grouped} from '../../model/figures.ts';
import {type Chart, type Curve, dim, type Line, type Panel, type Span} from '../../model/result.ts';
import type {Range} from '../../model/series.ts';
import {clip, fit, shorten, spaces, widthOf} from '../text.ts';
import {type Legend, legendLines, planLegend} from './legend.ts';
import {drawPlot, type Plot} from './plot.ts';
import {columnOf} from './reduce.ts';

/** What a panel shows of the x axis, and in how much room. */
export type Frame = {
  readonly width: number;
  readonly height: number;
  readonly range: Range;
  readonly isZoomed: boolean;
  /** In steps. */
  readonly cursor: number | undefined;
};

type Drawing = {readonly key: string; readonly legend: Legend; readonly plot: Plot};

/** The x axis and its labels. */
const AXIS_ROWS = 2;
const LEAST_WIDTH = 8;

/** The last drawing of each panel, so that a move of the cursor redraws nothing but the cursor. */
const drawings = new WeakMap<Panel, Drawing>();

/** A panel's legend, plot and x axis, with the cursor on them. */
export function panelLines(panel: Panel, chart: Chart, frame: Frame): Line[] {
  const {width, range, cursor} = frame;
  const title = chart.byOwner && chart.panels.length > 1 ? `${shorten(panel.title, width >> 2)}: ` : '';
  const {legend, plot} = drawingOf(panel, chart, frame, widthOf(title));
  const {canvas, rows, labels, keys} = plot;
  const x = cursor === undefined ? NaN : chart.x.ofStep(cursor);
  const column = x >= range.from && x <= range.to ? columnOf(x, range, canvas.width) : NaN;
  const gutter = labels[0].length;
  // A cursor that has no place on the axis reads the curves at their end, or before their start.
  const readAt = Number.isNaN(x) ? (cursor === undefined || cursor > 0 ? Infinity : -Infinity) : x;
  return [
    ...legendLines(panel, legend, keys, readAt).map((line, row) =>
      clip([spaces(1), row === 0 ? {text: title, bold: true} : spaces(widthOf(title)), ...line], width),
    ),
    ...labels.map((label, row) => {
      const over = canvas.at(column, row) === ' ' ? {column, span: {text: '┊'}} : undefined;
      return [dim(`${label}${label.trim() ? '┤' : '│'}`), ...canvas.line(row, over)];
    }),
    [dim(`${' '.repeat(gutter)}└`), ...canvas.line(rows)],
    [...fit([dim(chart.x.name)], gutter), spaces(1), ...canvas.line(rows + 1, cursorLabel(chart, x, column, plot))],
  ];
}

function drawingOf(panel: Panel, chart: Chart, {width, height, range, isZoomed}: Frame, titleWidth: number): Drawing {
  const key = [width, height, range.from, range.to].join();
  const known = drawings.get(panel);
  if (known?.key === key) return known;
  const legendRows = height < 8 ? 1 : Math.max(2, Math.floor(height / 4));
  const legend = planLegend(panel, chart.byOwner, width - 1 - titleWidth, legendRows);
  // Whoever zooms in on a spike wants to see its top.
  const hasSpike = ({spikes}: Curve): boolean => spikes.some(({x}) => x >= range.from && x <= range.to);
  const full = chart.full || (isZoomed && panel.curves.some(hasSpike));
  const rows = Math.max(1, height - legend.rows - AXIS_ROWS);
  const drawing = {key, legend, plot: drawPlot(panel, {...chart, full}, range, Math.max(LEAST_WIDTH, width), rows)};
  drawings.set(panel, drawing);
  return drawing;
}

/** The cursor's place on the axis, widened so that it leaves no half of a tick's label beside it. */
function cursorLabel(
  {x: axis}: Chart,
  x: number,
  column: number,
  {canvas, rows}: Plot,
): {column: number; span: Span} | undefined {
  const text = cursorText(axis, x);
  if (Number.isNaN(column) || text.length > canvas.width) return undefined;
  const start = clamp(column - (text.length >> 1), 0, canvas.width - text.length);
  let [from, to] = [start, start + text.length];
  while ((canvas.at(from - 1, rows + 1) ?? ' ') !== ' ') from--;
  while ((canvas.at(to, rows + 1) ?? ' ') !== ' ') to++;
  return {column: from, span: {text: `${' '.repeat(start - from)}${text}`.padEnd(to - from), bold: true}};
}

function cursorText({name, isSeconds}: Chart['x'], x: number): string {
  if (isSeconds) return duration(x);
  return name === 'step' ? grouped(x) : compact(x, 4);
}
