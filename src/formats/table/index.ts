import {type Format, HEAD_BYTES} from '../format.ts';
import {textOf} from '../lines.ts';
import {isHistory, SAMPLE_ROWS, sampleOf} from '../rows/evidence.ts';
import {splitLines} from '../rows/lines.ts';
import {meaningOf} from '../rows/names.ts';
import {cellOf} from '../rows/numbers.ts';
import {dialectsOf, isDecoration} from './dialect.ts';
import {findLayout, knownNames, type Layout} from './layout.ts';
import {TableReader} from './reader.ts';

/** CSV and its kin: a header, then a row on each line. */
export const table: Format = {
  name: 'table',
  claims(head: Buffer): boolean {
    if (head.subarray(0, 512).includes(0)) return false;
    const lines = splitLines(textOf(head), 400);
    const layout = findLayout(lines);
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
  const split = below.map(line => dialect.split(line) ?? dialect.split(`${line}"`) ?? []);
  const narrowest = dialect.separator === ' ' ? names.length : Math.min(2, names.length);
  const rows = split.filter(
    cells => cells.length >= narrowest && (cells.length <= names.length || dialect.separator !== ' '),
  );
  const hasLongCells = below.some(line => dialect.split(line) === undefined);
  if (rows.length * 2 < below.length && !hasLongCells && dialect.separator !== '|') return false;
  const data = rows.filter(cells => knownNames(cells) === 0 || cells.some(cell => typeof cellOf(cell) === 'number'));
  return isHistory(sampleOf(data.map(cells => names.map((name, at) => [name, sampleCell(cells[at] ?? '')] as const))));
}

function sampleCell(text: string): ReturnType<typeof cellOf> {
  return cellOf(text.replace(/^(\d+)\/\d+$/, '$1'));
}
