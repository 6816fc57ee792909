import {csvLines, jsonLine, jsonOf} from './data.ts';
import {type Entry, entryLines, isNote} from './entry.ts';
import {entryMarkdown, markdownOf} from './markdown.ts';
import {type Look, PLAIN, paint} from './paint.ts';
import {inPieces} from './pieces.ts';

export const REPORT_FORMATS = ['text', 'json', 'csv', 'md'] as const;
export type ReportFormat = (typeof REPORT_FORMATS)[number];

export type DocumentFormat = Exclude<ReportFormat, 'text'>;

/** `width` is Infinity where lines need not wrap. `titled` puts each cell's text above its result. */
export type Paper = {
  readonly format: ReportFormat;
  readonly look: Look;
  readonly width: number;
  readonly titled: boolean;
};

/** One entry as it is printed or exported, in pieces. `first` is false when another entry stands before it. */
export function* entryText(entry: Entry, {format, look, width, titled}: Paper, first: boolean): Generator<string> {
  if (format === 'json') {
    if ('result' in entry) yield* jsonLine(entry.result.table);
    return;
  }
  if (!first) yield '\n';
  if (format === 'md') yield* entryMarkdown(entry);
  else if (format === 'csv') yield* 'result' in entry ? csvLines(entry.result.table) : [];
  else yield* inPieces(entryLines(entry, width, titled), line => `${paint(line, look).trimEnd()}\n`);
}

/** Entries as one file: a Markdown report under a title, CSV tables between blank lines, or a JSON array of cells. */
export function* documentText(entries: readonly Entry[], format: DocumentFormat, title: string): Generator<string> {
  if (format === 'json') return yield* jsonDocument(entries);
  if (format === 'md') yield `<!-- trainview report -->\n\n# ${markdownOf(title)}\n\n`;
  const kept = format === 'csv' ? entries.filter(entry => 'result' in entry && !isNote(entry)) : entries;
  const paper = {format, look: PLAIN, width: Infinity, titled: true};
  for (const [index, entry] of kept.entries()) yield* entryText(entry, paper, index === 0);
}

function* jsonDocument(entries: readonly Entry[]): Generator<string> {
  yield '[\n';
  for (const [index, entry] of entries.entries()) {
    yield `${index > 0 ? ',' : ''}{"cell":${jsonOf(entry.text)},`;
    if ('error' in entry) {
      yield `"error":${jsonOf(entry.error)}`;
    } else {
      yield '"rows":';
      yield* jsonLine(entry.result.table);
    }
    yield '}\n';
  }
  yield ']\n';
}
