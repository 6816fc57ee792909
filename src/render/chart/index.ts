import {max, min} from 'd3-array';
import {memo} from '../../model/memo.ts';
import {type Chart, dim, type Line} from '../../model/result.ts';
import {placeOf} from '../../model/run.ts';
import type {Range} from '../../model/series.ts';
import {clip, fit} from '../text.ts';
import {panelLines} from './panel.ts';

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
  const frame = {width, height, range, isZoomed: range !== extentOf(chart), cursor: view.cursor};
  const lines: Line[] = Array.from({length: bands}, (_, band) => {
    const panels = chart.panels.slice(band * across, (band + 1) * across).map(panel => panelLines(panel, chart, frame));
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
  const to = max(curves, ({x}) => x[x.length - 1]) ?? 0;
  // A first checkpoint just before the first point belongs in the picture; one far outside a filter does not.
  const saved = chart.x.ofStep((chart.checkpoints[0] && placeOf(chart.checkpoints[0])) ?? NaN);
  return {from: chart.full && saved < from && from - saved <= (to - from) / 2 ? saved : from, to};
});

function rangeOf(chart: Chart, zoom: Range | undefined): Range {
  const all = extentOf(chart);
  if (!zoom) return all;
  const placed = (step: number, otherwise: number): number => {
    const x = chart.x.ofStep(step);
    return Number.isNaN(x) ? otherwise : x;
  };
  const ends = [placed(zoom.from, all.from), placed(zoom.to, all.to)];
  const range = {from: Math.min(...ends), to: Math.max(...ends)};
  // A zoom that was made on a longer run would leave this one out of the picture.
  return range.from > all.to || range.to < all.from ? all : range;
}
