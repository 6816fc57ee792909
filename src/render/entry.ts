import {dim, type Line, type Result} from '../model/result.ts';
import type {Range} from '../model/series.ts';
import {chartLines, gridOf} from './chart/index.ts';
import {pageOf} from './prose.ts';
import {tableLines} from './table.ts';

/** A cell's text with what it gave, or with why it gave nothing. */
export type Entry = {
  readonly text: string;
  readonly cursor?: number | undefined;
  readonly zoom?: Range | undefined;
  /** Whether prose is cut to the lines around its anchor. */
  readonly excerpt?: boolean;
} & ({readonly result: Result} | {readonly error: string});

/** The width where none is given; the height of one row of panels, and of each when there are several. */
const CHART = {width: 100, height: 18, stacked: 12};
/** Lines on either side of the anchor. */
const EXCERPT_REACH = 15;

export function isNote({text}: Entry): boolean {
  return text.startsWith('#');
}

/** `titled` puts the cell's text above its result. */
export function* entryLines(entry: Entry, width: number, titled: boolean): Generator<Line> {
  const caption = 'result' in entry ? entry.result.caption : undefined;
  if (titled || isNote(entry)) yield [{text: entry.text, bold: true}, ...(caption ? [{text: '  '}, caption] : [])];
  if ('result' in entry) yield* resultLines(entry.result, entry, width);
  else yield [{text: entry.error, tone: 'bad'}];
  if (!titled && caption) yield [caption];
}

/** `width` is Infinity where lines need not wrap. */
export function resultLines({table, picture}: Result, {cursor, zoom, excerpt}: Entry, width: number): Iterable<Line> {
  if (!picture) return table.count > 0 ? tableLines(table, width) : [[dim(table.empty)]];
  if (picture.kind === 'prose') {
    const {lines, anchor} = pageOf(picture, width);
    // The explorer holds hundreds of lines of a log to scroll through; a report wants those that it showed.
    if (anchor === undefined || !excerpt) return lines;
    return lines.slice(Math.max(0, anchor - EXCERPT_REACH), anchor + EXCERPT_REACH + 1);
  }
  const chartWidth = Number.isFinite(width) ? width : CHART.width;
  const {down} = gridOf(picture, chartWidth);
  const height = down > 1 ? down * CHART.stacked : CHART.height;
  return chartLines(picture, {width: chartWidth, height, cursor, zoom});
}
