import {basename} from 'node:path';
import {type Format, HEAD_BYTES} from '../format.ts';
import {isBinary, splitLines, textOf} from '../lines.ts';
import {isHistory, SAMPLE_ROWS, sampleOf} from '../rows/evidence.ts';
import {meaningOf} from '../rows/names.ts';
import {cellOf, isNumber, progressOf} from '../rows/numbers.ts';
import type {Cell} from '../rows/recorder.ts';
import {cellsOn, dialectsOf, isDecoration} from './dialect.ts';
import {findLayout, knownNames, type Layout, MOST_LINES_ABOVE} from './layout.ts';
import {TableReader} from './reader.ts';

/** Documents and programs show tables of results, but are not a training's own record. */
const QUOTES_TABLES = /^(?:readme|changelog|model_?card|report\.md)|\.(?:py|ipynb|sh|tex|html?|rst)$/i;

/** CSV and its kin: a header, then a row on each line. */
export const table: Format = {
  name: 'table',
  claims(head: Buffer, path: string): boolean {
    if (QUOTES_TABLES.test(basename(path)) || isBinary(head)) return false;
    const lines = splitLines(textOf(head), MOST_LINES_ABOVE + 2 * SAMPLE_ROWS);
    // An archive may hold a table right after a header that is padded with NULs.
    if (lines[0]?.includes('\0')) return false;
    const layout = findLayout(lines, path);
    if (layout === 'more') return head.length >= HEAD_BYTES && lines.length === 1 && isVeryWideHeader(lines[0]);
    return layout !== undefined && holdsHistory(lines, layout);
  },
  open: (sink, path) => new TableReader(sink, path),
};

function isVeryWideHeader(line: string): boolean {
  const names = dialectsOf(line)[0].split(line.replaceAll('"', '')) ?? [];
  return knownNames(names) > 1 && names.some(name => meaningOf(name).counts === 'steps');
}

/** A job's output may have a table in it too, but then many of its lines are not rows. */
function holdsHistory(lines: readonly string[], {dialect, names, firstRow}: Layout): boolean {
  const below = lines
    .slice(firstRow)
    .filter(line => !isDecoration(line))
    .slice(0, SAMPLE_ROWS);
  const split = below.map(line => cellsOn(line, dialect));
  const narrowest = dialect.separator === ' ' ? names.length : Math.min(2, names.length);
  const rows = split.filter(
    cells => cells.length >= narrowest && (cells.length <= names.length || dialect.separator !== ' '),
  );
  const hasLongCells = below.some(line => dialect.split(line) === undefined);
  if (rows.length * 2 < below.length && !hasLongCells && dialect.separator !== '|') return false;
  const data = rows.filter(cells => knownNames(cells) === 0 || cells.some(isNumber));
  return isHistory(
    sampleOf(data.map(cells => names.map((name, at) => [name, sampleCell(cells[at] ?? '')] as const))),
    names.includes('loss') ? 1 : 2,
  );
}

function sampleCell(text: string): Cell {
  return progressOf(text) ?? cellOf(text);
}
