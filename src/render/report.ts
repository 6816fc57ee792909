import type {Line, Result, Shown, Table} from '../model/result.ts';
import type {Range} from '../model/series.ts';
import {chartLines, gridOf} from './chart/index.ts';
import {csvLines, jsonLine, jsonOf, markdownOf} from './data.ts';
import {type Look, paint} from './paint.ts';
import {pageOf} from './prose.ts';
import {sparkline} from './sparkline.ts';
import {tableLines} from './table.ts';

export const REPORT_FORMATS = ['text', 'json', 'csv', 'md'] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

/** A cell's text with what it gave, or with why it gave nothing. */
export type Entry = {
  readonly text: string;
  readonly cursor?: number | undefined;
  readonly zoom?: Range | undefined;
  readonly excerpt?: boolean;
} & ({readonly result: Result} | {readonly error: string});

/** `width` is Infinity where lines need not wrap. `titled` puts each cell's text above its result. */
export type Paper = {
  readonly format: ReportFormat;
  readonly look: Look;
  readonly width: number;
  readonly titled: boolean;
};

const CHART = {width: 100, height: 18, further: 12};
const PLAIN: Look = {colours: 'plain', unicode: true};

/** One entry as it is printed or exported, in pieces. `first` is false when another entry stands before it. */
export function* entryText(entry: Entry, {format, look, width, titled}: Paper, first: boolean): Generator<string> {
  if (format === 'json') {
    if ('result' in entry) yield* jsonLine(entry.result.table);
    return;
  }
  if (!first) yield '\n';
  if (format === 'md') yield* markdown(entry);
  else if (format === 'csv') yield* 'result' in entry ? csvLines(entry.result.table) : [];
  else yield* inPieces(textLines(entry, width, titled), line => `${paint(line, look).trimEnd()}\n`);
}

/** Entries as one file: a Markdown report under a title, CSV tables between blank lines, or a JSON array of cells. */
export function* documentText(
  entries: readonly Entry[],
  format: Exclude<ReportFormat, 'text'>,
  title: string,
): Generator<string> {
  const paper = {format, look: PLAIN, width: Infinity, titled: true};
  if (format === 'md') yield `<!-- trainview report -->\n\n# ${markdownOf(title)}\n\n`;
  if (format === 'json') yield '[\n';
  const kept = entries.filter(entry => format !== 'csv' || ('result' in entry && !entry.text.startsWith('#')));
  for (const [index, entry] of kept.entries()) {
    if (format !== 'json') {
      yield* entryText(entry, paper, index === 0);
      continue;
    }
    yield `${index > 0 ? ',' : ''}{"cell":${jsonOf(entry.text)},${'error' in entry ? `"error":${jsonOf(entry.error)}` : '"rows":'}`;
    yield* entryText(entry, paper, index === 0);
    yield '}\n';
  }
  if (format === 'json') yield ']\n';
}

function* inPieces<Item>(items: Iterable<Item>, text: (item: Item) => string): Generator<string> {
  let piece = '';
  for (const item of items) {
    piece += text(item);
    if (piece.length < 65_536) continue;
    yield piece;
    piece = '';
  }
  yield piece;
}

function* textLines(entry: Entry, width: number, titled: boolean): Generator<Line> {
  const caption = 'result' in entry ? entry.result.caption : undefined;
  if (titled || entry.text.startsWith('#'))
    yield [{text: entry.text, bold: true}, ...(caption ? [{text: '  '}, caption] : [])];
  yield* 'result' in entry ? resultLines(entry.result, entry, width) : [[{text: entry.error, tone: 'bad'} as const]];
  if (!titled && caption) yield [caption];
}

function resultLines({table, picture}: Result, {cursor, zoom, excerpt}: Entry, width: number): Iterable<Line> {
  if (picture?.kind === 'prose') {
    const {lines, anchor} = pageOf(picture, width);
    // The explorer holds hundreds of lines of a log to scroll through; a report wants those that it showed.
    return anchor === undefined || !excerpt ? lines : lines.slice(Math.max(0, anchor - 15), anchor + 16);
  }
  if (picture) {
    const chartWidth = Number.isFinite(width) ? width : CHART.width;
    const {down} = gridOf(picture, chartWidth);
    return chartLines(picture, {
      width: chartWidth,
      height: down > 1 ? down * CHART.further : CHART.height,
      cursor,
      zoom,
    });
  }
  return table.count > 0 ? tableLines(table, width) : [[{text: table.empty, tone: 'dim'}]];
}

function* markdown(entry: Entry): Generator<string> {
  if (entry.text.startsWith('#')) {
    yield `${markdownOf(entry.text.replace(/^#\s*/, ''))}\n`;
    return;
  }
  yield `### ${markdownOf(entry.text)}\n\n`;
  if ('error' in entry) {
    yield `${markdownOf(entry.error)}\n`;
    return;
  }
  const {table, picture, caption} = entry.result;
  if (caption) yield `${markdownOf(caption.text)}\n\n`;
  if (picture)
    yield fenced(
      [...resultLines(entry.result, entry, picture.kind === 'chart' ? CHART.width : Infinity)].map(line =>
        paint(line, PLAIN).trimEnd(),
      ),
    );
  else
    yield* table.count > 0
      ? inPieces(markdownRows(table), cells => `| ${cells.join(' | ')} |\n`)
      : [`${markdownOf(table.empty)}\n`];
}

/** The fence is longer than any run of backticks in the text, so the text cannot close it. */
function fenced(lines: readonly string[]): string {
  const text = lines.join('\n');
  const fence = '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3));
  return `${fence}text\n${text}\n${fence}\n`;
}

function* markdownRows(table: Table): Generator<string[]> {
  const columns = table.columns.filter(column => column.shown);
  const text = (shown: Shown = ''): string =>
    typeof shown === 'string' ? shown : 'spark' in shown ? sparkline(shown.spark, 12) : shown.text;
  yield columns.map(column => markdownOf(column.title));
  yield columns.map(column => (column.kind === 'figure' ? '---:' : '---'));
  for (let row = 0; row < table.count; row++) yield columns.map(column => markdownOf(text(column.shown?.(row))));
}
