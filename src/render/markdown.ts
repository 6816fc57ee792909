import {type Shown, spanOf, type Table} from '../model/result.ts';
import {type Entry, isNote, resultLines} from './entry.ts';
import {PLAIN, paint} from './paint.ts';
import {inPieces} from './pieces.ts';
import {isSpark, sparkline} from './sparkline.ts';
import {inert} from './text.ts';

const SPARK_WIDTH = 12;

/** Text as Markdown shows it literally: no markup, HTML, links or mentions come of it. */
export function markdownOf(text: string): string {
  return inert(text).replace(
    /[\\`*[\]<>|&~$#!@]|(?<![a-z\d])_|_(?![a-z\d])|:(?=\/\/)|(?<=www)\.|^[-+=]|(?<=^\d+)[.)](?= )/gi,
    '\\$&',
  );
}

export function* entryMarkdown(entry: Entry): Generator<string> {
  if (isNote(entry)) {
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
    yield fenced(Array.from(resultLines(entry.result, entry, Infinity), line => paint(line, PLAIN).trimEnd()));
  else if (table.count === 0) yield `${markdownOf(table.empty)}\n`;
  else yield* inPieces(tableRows(table), cells => `| ${cells.join(' | ')} |\n`);
}

/** The fence is longer than any run of backticks in the text, so the text cannot close it. */
function fenced(lines: readonly string[]): string {
  const text = lines.join('\n');
  const fence = '`'.repeat((text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length + 1), 3));
  return `${fence}text\n${text}\n${fence}\n`;
}

function* tableRows(table: Table): Generator<string[]> {
  const columns = table.columns.filter(column => column.shown);
  yield columns.map(column => markdownOf(column.title));
  yield columns.map(column => (column.kind === 'figure' ? '---:' : '---'));
  for (let row = 0; row < table.count; row++) yield columns.map(column => markdownOf(cellText(column.shown?.(row))));
}

function cellText(shown: Shown = ''): string {
  return isSpark(shown) ? sparkline(shown.spark, SPARK_WIDTH) : spanOf(shown).text;
}
