import {figure} from '../../model/figures.ts';
import type {Curve, Line, Panel} from '../../model/result.ts';
import {lastUpTo} from '../../model/series.ts';
import {fit, shorten, widthOf} from '../text.ts';
import type {Key} from './plot.ts';

/** Where a legend's entries go. It does not depend on the cursor, so the chart stays put while the values change. */
export type Legend = {
  readonly names: readonly string[];
  readonly widths: readonly number[];
  readonly perRow: number;
  readonly rows: number;
};

const LEAST_NAME = 18;

export function planLegend({curves}: Panel, width: number, mostRows: number): Legend {
  const severalOwners = curves.some(curve => curve.owner !== curves[0].owner);
  const severalMetrics = new Set(curves.map(curve => curve.owner)).size < curves.length;
  const names = curves.map(({owner, metric}) =>
    severalOwners ? (severalMetrics ? `${owner} ${metric}` : owner) : metric,
  );
  const extra = curves[0].spread ? 20 : 12;
  const widths = names.map(name => widthOf(name) + extra);
  if (widths.reduce((sum, each) => sum + each) <= width + 2) return {names, widths, perRow: names.length, rows: 1};
  const widest = Math.max(...widths);
  const wanted = Math.max(Math.floor(width / widest), Math.ceil(names.length / mostRows));
  const perRow = Math.max(1, Math.min(wanted, Math.floor(width / Math.min(widest, LEAST_NAME / 2 + extra))));
  const each = Math.min(widest, Math.floor(width / perRow));
  return {
    names: names.map(name => shorten(name, each - extra)),
    widths: names.map(() => each),
    perRow,
    rows: Math.min(mostRows, Math.ceil(names.length / perRow)),
  };
}

/** Each curve's sign, name and value at `x`. */
export function legendLines(
  {curves}: Panel,
  {names, widths, perRow, rows}: Legend,
  keys: readonly Key[],
  x: number,
): Line[] {
  const room = perRow * rows;
  const shown = curves.length > room && room > 1 ? room - 1 : room;
  const entries = curves.slice(0, shown).map((curve, index): Line => {
    const {sign, tone} = keys[index];
    return fit([{text: `${sign} ${names[index]} `, tone}, ...reading(curve, x)], widths[index]);
  });
  if (shown < Math.min(room, curves.length)) entries.push([{text: `and ${curves.length - shown} more`, tone: 'dim'}]);
  return Array.from({length: rows}, (_, row) => entries.slice(row * perRow, (row + 1) * perRow).flat());
}

function reading(curve: Curve, x: number): Line {
  const at = lastUpTo(curve.x, x);
  if (at < 0) return [];
  const value = curve.value[at];
  const spread = curve.spread ? [{text: ` ±${figure(curve.spread[at], 2)}`, tone: 'dim' as const}] : [];
  return [{text: figure(value), bold: true, tone: Number.isFinite(value) ? undefined : 'bad'}, ...spread];
}
