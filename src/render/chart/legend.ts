import {figure} from '../../model/figures.ts';
import {type Curve, dim, type Line, type Panel} from '../../model/result.ts';
import {lastUpTo} from '../../model/series.ts';
import {fit, shorten, widthOf} from '../text.ts';
import type {Key} from './drawn.ts';

/** Where a legend's entries go. It does not depend on the cursor, so the chart stays put while the values change. */
export type Legend = {
  readonly names: readonly string[];
  readonly widths: readonly number[];
  readonly perRow: number;
  readonly rows: number;
  readonly withValues: boolean;
};

/** Columns for the sign before a name and the space after an entry; for a value; for a group's spread. */
const ROOM = {sign: 3, value: 9, spread: 8};
const LEAST_NAME = 12;
/** Columns that the last entry of a single row can do without, since nothing follows it. */
const LAST_SLACK = 3;

/** Telling the curves apart comes first: names are shortened, then the values go, and only then whole entries. */
export function planLegend({curves}: Panel, byOwner: boolean, width: number, mostRows: number): Legend {
  const names = namesOf(curves, byOwner);
  const valueRoom = ROOM.value + (curves[0].spread ? ROOM.spread : 0);
  const widths = names.map(name => ROOM.sign + widthOf(name) + valueRoom);
  if (widths.reduce((sum, each) => sum + each) <= width + LAST_SLACK) {
    return {
      names,
      widths: widths.map((each, index) => (index < names.length - 1 ? each : each - LAST_SLACK)),
      perRow: names.length,
      rows: 1,
      withValues: true,
    };
  }
  const longest = Math.max(...widths) - ROOM.sign - valueRoom;
  const fitting = (extra: number, name = Math.min(longest, LEAST_NAME)): number =>
    Math.floor(width / (ROOM.sign + name + extra));
  const needed = Math.ceil(names.length / mostRows);
  const withValues = needed <= fitting(valueRoom);
  const extra = withValues ? valueRoom : 0;
  const perRow = Math.max(1, fitting(extra, longest), Math.min(needed, fitting(extra)));
  const each = Math.min(ROOM.sign + longest + extra + 1, Math.floor(width / perRow));
  return {
    names: names.map(name => shorten(name, each - ROOM.sign - extra)),
    widths: names.map(() => each),
    perRow,
    rows: Math.min(mostRows, Math.ceil(names.length / perRow)),
    withValues,
  };
}

function namesOf(curves: readonly Curve[], byOwner: boolean): string[] {
  return curves.map(({owner, metric, members}) => {
    if (members) return `${owner} n=${members}`;
    return byOwner ? owner : metric;
  });
}

/** Each curve's sign, name and value at `x`. */
export function legendLines({curves}: Panel, legend: Legend, keys: readonly Key[], x: number): Line[] {
  const {names, widths, perRow, rows, withValues} = legend;
  const room = perRow * rows;
  const shown = curves.length > room && room > 1 ? room - 1 : room;
  const entries = curves.slice(0, shown).map((curve, index): Line => {
    const {sign, tone} = keys[index];
    const entry = [{text: `${sign} ${names[index]}`, tone}, ...(withValues ? reading(curve, x) : [])];
    return fit(entry, Math.max(widths[index], index % perRow === perRow - 1 ? widthOf(entry) : 0));
  });
  if (shown < Math.min(room, curves.length)) entries.push([dim(`and ${curves.length - shown} more`)]);
  return Array.from({length: rows}, (_, row) => entries.slice(row * perRow, (row + 1) * perRow).flat());
}

function reading(curve: Curve, x: number): Line {
  const at = lastUpTo(curve.x, x);
  if (at < 0) return [];
  const value = curve.value[at];
  const past = at === curve.x.length - 1 && x > curve.x[at] && x < Infinity;
  const spread = curve.spread?.[at] ? [dim(` ±${figure(curve.spread[at], 2)}`)] : [];
  return [
    {text: ` ${figure(value)}`, bold: !past, tone: Number.isFinite(value) ? (past ? 'dim' : undefined) : 'bad'},
    ...spread,
  ];
}
