import {inertJson} from '../model/controls.ts';
import type {Table, Value} from '../model/result.ts';
import {inert} from './text.ts';

/** Tables for other programs, at full precision, in pieces of bounded size so that they can be streamed. */

const ROWS_PER_PIECE = 2048;

function* pieces(count: number, rowText: (row: number) => string): Generator<string> {
  for (let start = 0; start < count; start += ROWS_PER_PIECE) {
    let piece = '';
    for (let row = start; row < Math.min(count, start + ROWS_PER_PIECE); row++) piece += rowText(row);
    yield piece;
  }
}

/** Gives each data column's text at a row. Run and metric names repeat, so the last text is kept. */
function writersOf(table: Table, encode: (value: Value, index: number) => string): ((row: number) => string)[] {
  return dataColumns(table).map(({value: valueAt}, index) => {
    let last: Value | undefined;
    let text = '';
    return row => {
      const value = valueAt(row);
      if (value !== last) text = encode(value, index);
      last = value;
      return text;
    };
  });
}

function dataColumns({columns}: Table): {key: string; value: (row: number) => Value}[] {
  return columns.flatMap(({key, value}) => (value ? [{key, value}] : []));
}

function rowText(writers: readonly ((row: number) => string)[], row: number): string {
  let text = '';
  for (const write of writers) text += write(row);
  return text;
}

export function jsonOf(value: Value): string {
  if (typeof value === 'number') return Number.isFinite(value) ? String(value) : `"${value}"`;
  return inertJson(value);
}

/** One line: an array of row objects. */
export function* jsonLine(table: Table): Generator<string> {
  const labels = dataColumns(table).map(({key}, index) => `${index > 0 ? ',' : '{'}${jsonOf(key)}:`);
  const writers = writersOf(table, (value, index) => labels[index] + jsonOf(value));
  yield '[';
  yield* pieces(table.count, row => `${row > 0 ? ',' : ''}${rowText(writers, row)}}`);
  yield ']\n';
}

/** Text that a spreadsheet would run as a formula gets a leading apostrophe. */
function csvOf(value: Value): string {
  if (typeof value !== 'string') return String(value ?? '');
  const text = inert(value).replace(/^(?=\s*[=+\-@])/, "'");
  return /[",;]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
}

export function* csvLines(table: Table): Generator<string> {
  const writers = writersOf(table, (value, index) => (index > 0 ? ',' : '') + csvOf(value));
  const titles = dataColumns(table).map(({key}) => csvOf(key));
  yield `${titles.join(',')}\n`;
  yield* pieces(table.count, row => `${rowText(writers, row)}\n`);
}
