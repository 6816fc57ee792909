import {max, min, pairs} from 'd3-array';
import {clamp} from '../../model/clamp.ts';
import type {Chart} from '../../model/result.ts';
import type {Range} from '../../model/series.ts';
import {widthOf} from '../text.ts';
import type {Drawn} from './drawn.ts';
import {bodyOf, reduce} from './reduce.ts';
import {logTicks, roundTicks, type Tick} from './ticks.ts';

export function scaleOf(log: boolean): (value: number) => number {
  return log ? Math.log10 : value => value;
}

/** The y range, in scaled values, that holds the body of every curve. */
export function yRangeOf(drawn: readonly Drawn[], range: Range, {log, full}: Chart): Range {
  const scale = scaleOf(log);
  const bodies = drawn.flatMap(({curve, cut, extremes}) => {
    const {x} = curve;
    const own = {from: Math.max(range.from, x[0]), to: Math.min(range.to, x[x.length - 1])};
    // One that is short beside the others has too few columns to tell its body from its start.
    const squeezed = own.to > own.from && (own.to - own.from) * 3 < range.to - range.from;
    // A smoothed curve is there to be read closely, so its raw points only count when all must be shown.
    const counted = full ? extremes : cut;
    const {low, high} = squeezed && !full ? reduce(curve, own, cut.trend.length) : counted;
    const body =
      bodyOf(low.map(scale), high.map(scale), full) ?? bodyOf(cut.trend.map(scale), cut.trend.map(scale), true);
    const band = (!log && curve.spread?.at(-1)) || 0;
    return body ? [{from: body.from - band, to: body.to + band}] : [];
  });
  const [from = 0, to = 0] = [min(bodies, body => body.from), max(bodies, body => body.to)];
  const room = to - from > Math.abs(to) * 1e-12 ? 0 : Math.abs(to) * 0.1 || 1;
  return {from: from - room, to: to + room};
}

const ROWS_PER_TICK = 2.6;

/** Round numbers for the y axis, with a free row between neighbours wherever fewer can give that. */
export function yTicks(range: Range, rows: number, log: boolean): Tick[] {
  const ticksFor = (count: number): Tick[] => (log ? logTicks : roundTicks)(range, count);
  const rowsBetween = (low: Tick, high: Tick): number => ((high.at - low.at) / (range.to - range.from)) * (rows - 1);
  let count = Math.max(2, Math.round(rows / ROWS_PER_TICK));
  while (count > 2 && pairs(ticksFor(count), rowsBetween).some(gap => gap < 2)) count--;
  return ticksFor(count);
}

/** The y labels get this many columns at least: room for most of them, and for the x axis's name below them. */
export function leastGutterOf({x}: Chart): number {
  return clamp(widthOf(x.name), 5, 'progress'.length);
}

/** A label for each row, all of one width. */
export function yLabels(ticks: readonly Tick[], top: (scaled: number) => number, rows: number, least = 0): string[] {
  const labels = new Array<string>(rows).fill('');
  for (const {at, label} of ticks) labels[Math.round(top(at))] = label;
  const gutter = Math.max(least, ...ticks.map(tick => tick.label.length));
  return labels.map(label => label.padStart(gutter));
}
