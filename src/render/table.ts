import {range, sum} from 'd3-array';
import {clamp} from '../model/clamp.ts';
import {type Column, dim, type Line, type Shown, spanOf, type Table} from '../model/result.ts';
import {PADDING, printedWidths, type Sample, type Sized, screenWidths} from './column-widths.ts';
import {isSpark, sparkline} from './sparkline.ts';
import {fit, shorten, spaces, widthOf, wrap} from './text.ts';

/** A table's visible part, cut to size: every cell is exactly as wide as its column. */
export type Sheet = {
  readonly widths: readonly number[];
  readonly titles: readonly Line[];
  /** A row whose sentence wraps has several lines. */
  readonly lines: readonly {readonly row: number; readonly cells: readonly Line[]}[];
};

/** No screen holds more columns, so the others are never measured. */
const MOST_COLUMNS = 64;
const SAMPLED_ROWS = 1000;

/** The rows around `anchor` that fit into `height` lines, the titles' line included. */
export function sheetOf(table: Table, width: number, height: number, anchor = 0): Sheet {
  const room = Math.max(1, height - 1);
  const centre = clamp(anchor, 0, table.count - 1);
  const first = clamp(centre - (room >> 1), 0, table.count - room);
  const rows = range(first, Math.min(table.count, first + room));
  const columns = table.columns.filter(column => column.shown).slice(0, MOST_COLUMNS);
  const shown = sampleOf(columns, rows);
  const sized = screenWidths(shown, width, table.count > room);
  const blocks = rows.map((row, index) =>
    linesOfRow(sized, column => shown.get(column)?.[index] ?? '').map(cells => ({row, cells})),
  );
  // Wrapped rows take more than their share, so rows far from the anchor give way.
  const anchored = centre - first;
  let [start, end] = [0, blocks.length];
  while (end - start > 1 && sum(blocks.slice(start, end), block => block.length) > room) {
    if (anchored - start > end - 1 - anchored) start++;
    else end--;
  }
  return {
    widths: sized.map(each => each.width),
    titles: titlesOf(sized),
    lines: blocks.slice(start, end).flat().slice(0, room),
  };
}

/** Every row as lines of text, with columns sized from a sample of the rows. */
export function* tableLines(table: Table, width: number): Generator<Line> {
  const stride = Math.ceil(table.count / SAMPLED_ROWS);
  const columns = table.columns.filter(column => column.shown);
  const sample = sampleOf(columns, [...range(0, table.count, stride), table.count - 1]);
  const sized = printedWidths(sample, width, stride > 1);
  const gap = spaces(PADDING);
  const joined = ([first = [], ...rest]: readonly Line[]): Line => {
    const line = [...first];
    for (const cell of rest) line.push(gap, ...cell);
    return line;
  };
  yield joined(titlesOf(sized));
  for (let row = 0; row < table.count; row++)
    yield* linesOfRow(sized, column => column.shown?.(row) ?? '', true).map(joined);
}

function sampleOf(columns: readonly Column[], rows: readonly number[]): Sample {
  return new Map(columns.map(column => [column, rows.map(row => column.shown?.(row) ?? '')]));
}

function alignmentOf({kind}: Column): 'left' | 'right' {
  return kind === 'figure' ? 'right' : 'left';
}

function titlesOf(sized: readonly Sized[]): Line[] {
  return sized.map(({column, width}) => fit([dim(shorten(column.title, width))], width, alignmentOf(column)));
}

/** With `whole`, a cell that is too wide pushes the others aside instead of being cut. */
function linesOfRow(sized: readonly Sized[], shownIn: (column: Column) => Shown, whole = false): Line[][] {
  const cells = sized.map(({column, width}): Line[] => {
    const shown = shownIn(column);
    if (isSpark(shown)) return [fit([{text: sparkline(shown.spark, width), tone: shown.tone}], width)];
    const span = spanOf(shown);
    if (column.kind === 'sentence') return wrap([span], width).map(line => fit(line, width));
    if (whole && widthOf(span.text) > width) return [[span]];
    const text = column.kind === 'name' ? shorten(span.text, width) : span.text;
    return [fit([{...span, text}], width, alignmentOf(column))];
  });
  const height = Math.max(...cells.map(lines => lines.length));
  return range(height).map(line => cells.map((lines, index) => lines[line] ?? [spaces(sized[index].width)]));
}
