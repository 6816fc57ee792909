import {greatest, range, sum} from 'd3-array';
import {type Column, type Line, type Shown, spanOf, type Table} from '../model/result.ts';
import {sparkline} from './sparkline.ts';
import {fit, shorten, spaces, widthOf, wrap} from './text.ts';

/** Each column has a space on either side. */
export const PADDING = 2;

/** A table's visible part, cut to size: every cell is exactly as wide as its column. */
export type Sheet = {
  readonly widths: readonly number[];
  readonly titles: readonly Line[];
  /** A row whose sentence wraps has several lines. */
  readonly lines: readonly {readonly row: number; readonly cells: readonly Line[]}[];
};

type Sized = {readonly column: Column; readonly natural: number; width: number};

const LEAST: Readonly<Record<Column['kind'], number>> = {figure: Infinity, word: 28, name: 15, sentence: 24, spark: 8};
const WIDEST_SPARK = 32;
/** No screen holds more columns, so the others are never measured. */
const MOST_COLUMNS = 64;

/** The rows around `anchor` that fit into `height` lines, the titles' line included. */
export function sheetOf(table: Table, width: number, height: number, anchor = 0): Sheet {
  const room = Math.max(1, height - 1);
  const centre = Math.max(0, Math.min(table.count - 1, anchor));
  const first = Math.max(0, Math.min(centre - (room >> 1), table.count - room));
  const rows = range(first, Math.min(table.count, first + room));
  const columns = table.columns.filter(column => column.shown).slice(0, MOST_COLUMNS);
  const shown = new Map(columns.map(column => [column, rows.map(row => column.shown?.(row) ?? '')]));
  const sized = sizeColumns(shown, width, table.count > room);
  const blocks = rows.map((row, index) =>
    linesOfRow(sized, column => shown.get(column)?.[index] ?? '').map(cells => ({row, cells})),
  );
  // Wrapped rows take more than their share, so rows far from the anchor give way.
  let [start, end] = [0, blocks.length];
  while (end - start > 1 && sum(blocks.slice(start, end), block => block.length) > room) {
    if (centre - first - start > end - 1 - (centre - first)) start++;
    else end--;
  }
  return {
    widths: sized.map(each => each.width),
    titles: titlesOf(sized),
    lines: blocks.slice(start, end).flat().slice(0, room),
  };
}

/** Every row as lines of text, with columns sized from a sample of the rows. Only a sentence is ever cut to `width`. */
export function* tableLines(table: Table, width: number): Generator<Line> {
  const step = Math.ceil(table.count / 1000);
  const sample = [...range(0, table.count, step), table.count - 1];
  const columns = table.columns.filter(column => column.shown);
  const sized = measure(
    new Map(columns.map(column => [column, sample.map(row => column.shown?.(row) ?? '')])),
    step > 1,
  );
  for (const each of sized) {
    if (each.column.kind === 'spark') each.width = WIDEST_SPARK / 2;
    if (each.column.kind !== 'sentence') continue;
    const others = sum(sized, other => (other === each ? 0 : other.width + PADDING));
    each.width = Math.min(each.natural, Math.max(2 * LEAST.sentence, width - others));
  }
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

/** Each column at the width of its content. A blank one is left out, unless it is steady and has rows that were not seen. */
function measure(shown: ReadonlyMap<Column, readonly Shown[]>, partial: boolean): Sized[] {
  return [...shown].flatMap(([column, cells]) => {
    const widths = cells.map(cell =>
      typeof cell !== 'string' && 'spark' in cell
        ? cell.spark.step.length > 0
          ? WIDEST_SPARK
          : 0
        : widthOf([spanOf(cell)]),
    );
    const content = Math.max(0, ...widths);
    if (content === 0 && !(partial && column.steady)) return [];
    const natural = Math.max(content, widthOf(column.title));
    return [{column, natural, width: natural}];
  });
}

/** Drops the columns that can be spared until the rest fit at their least widths, then shares out what is left. */
function sizeColumns(shown: ReadonlyMap<Column, readonly Shown[]>, width: number, partial: boolean): Sized[] {
  let sized = measure(shown, partial);
  for (const each of sized) each.width = Math.min(each.natural, LEAST[each.column.kind]);
  const left = (): number => width - sum(sized, each => each.width + PADDING);
  while (left() < 0 && sized.length > 1) {
    const spare = greatest(sized.toReversed(), each => each.column.spare) as Sized;
    const squeezable = sized.find(each => each.column.kind !== 'figure' && each.width > 9);
    if (spare.column.spare === 0 && squeezable) squeezable.width--;
    else sized = sized.filter(each => each !== spare);
  }
  if (sized.length === 1) sized[0].width = Math.max(1, Math.min(sized[0].width, width - PADDING));
  for (const kinds of [['name', 'word'], ['sentence'], ['spark']]) {
    const growing = (): Sized[] => sized.filter(each => kinds.includes(each.column.kind) && each.width < each.natural);
    const reserved =
      kinds[0] === 'name' && sized.some(each => each.column.kind === 'sentence' && each.natural > each.width)
        ? left() >> 1
        : 0;
    for (let room = left() - reserved; room > 0 && growing().length > 0; ) {
      for (const each of growing()) if (room-- > 0) each.width++;
    }
  }
  return sized;
}

function titlesOf(sized: readonly Sized[]): Line[] {
  return sized.map(({column, width}) =>
    fit([{text: shorten(column.title, width), tone: 'dim'}], width, column.kind === 'figure' ? 'right' : 'left'),
  );
}

/** With `whole`, a cell that is too wide pushes the others aside instead of being cut. */
function linesOfRow(sized: readonly Sized[], shownIn: (column: Column) => Shown, whole = false): Line[][] {
  const cells = sized.map(({column, width}): Line[] => {
    const shown = shownIn(column);
    if (typeof shown !== 'string' && 'spark' in shown)
      return [fit([{text: sparkline(shown.spark, width), tone: shown.tone}], width)];
    const span = spanOf(shown);
    if (column.kind === 'sentence') return wrap([span], width).map(line => fit(line, width));
    if (whole && widthOf(span.text) > width) return [[span]];
    const text = column.kind === 'name' ? shorten(span.text, width) : span.text;
    return [fit([{...span, text}], width, column.kind === 'figure' ? 'right' : 'left')];
  });
  const height = Math.max(...cells.map(lines => lines.length));
  return range(height).map(line => cells.map((lines, index) => lines[line] ?? [spaces(sized[index].width)]));
}
