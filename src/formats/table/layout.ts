import {parse} from 'node:path';
import {stripVTControlCharacters} from 'node:util';
import {LIMITS} from '../../model/limits.ts';
import {isOutcome, meaningOf} from '../rows/names.ts';
import {isNumber} from '../rows/numbers.ts';
import {aligned, cellsOn, type Dialect, dialectsOf, isDecoration} from './dialect.ts';

/** Where a table starts and how it is written. */
export type Layout = {
  readonly dialect: Dialect;
  readonly names: readonly string[];
  /** The index of the first row's line. */
  readonly firstRow: number;
};

/** Lines of text above the header, comments aside. A document with more only happens to have a table in it. */
const MOST_TITLES = 12;
export const MOST_LINES_ABOVE = 300;
/** Lines of text between the header and the first row, such as units. */
const MOST_SUBTITLES = 2;
const JSON_KEY = /["']\s?:\s?[[{"'\d-]/;

/**
 * The first header that has a row below it; 'more' if that takes more lines to tell.
 * Lines past the first row never change the answer, so it is the same however the file arrives.
 */
export function findLayout(lines: readonly string[], path: string): Layout | 'more' | undefined {
  const bare = lines.length > 0 && bareLayout(lines[0], parse(path).name);
  if (bare) return bare;
  let titles = 0;
  for (let header = 0; header < lines.length; header++) {
    if (titles > MOST_TITLES || header > MOST_LINES_ABOVE) return undefined;
    const line = headerText(lines[header]);
    if (isDecoration(line)) continue;
    for (const dialect of JSON_KEY.test(line) ? [] : dialectsOf(line)) {
      const layout = layoutAt(lines, header, dialect);
      if (layout) return layout;
    }
    if (!isDecoration(lines[header])) titles++;
  }
  return 'more';
}

/** A file such as `loss.csv` may hold nothing but that curve: values, steps and values, or a pandas series without a name. */
function bareLayout(line: string, name: string): Layout | undefined {
  const match = /^\ufeff?(?:(,0)|(\d{1,12} *[,;\t ] *)?-?\d{1,12}\.\d{1,30}(?:e[-+]?\d{1,3})?) *$/.exec(
    line.slice(0, 200),
  );
  if (!match || !isOutcome(name)) return undefined;
  const [dialect] = dialectsOf(line);
  if (match[1]) return {dialect, names: ['', name], firstRow: 1};
  return {dialect, names: match[2] ? ['step', name] : [name], firstRow: 0};
}

/** NumPy writes the header as a comment. */
function headerText(line: string): string {
  return stripVTControlCharacters(line).replace(/^#+ ?(?=[\w"])/, '');
}

function layoutAt(lines: readonly string[], header: number, dialect: Dialect): Layout | 'more' | undefined {
  const line = headerText(lines[header]);
  const names = dialect.split(line) ?? [];
  const known = knownNames(names);
  if (known === 0) return undefined;
  let subtitles = 0;
  for (let firstRow = header + 1; firstRow < lines.length; firstRow++) {
    if (isDecoration(lines[firstRow])) continue;
    const cells = cellsOn(lines[firstRow], dialect);
    if (cells.some(isNumber) && (cells.length > 1 || names.length === 1)) {
      const fitted = dialect === aligned ? alignedNames(line, cells) : names;
      const mustFit = fitted?.length === 1 || isDecoration(lines[header]);
      if (!fitted || (mustFit && cells.length !== fitted.length)) return undefined;
      return {dialect, names: distinct(fitted, dialect.split(lines[header - 1] ?? '') ?? []), firstRow};
    }
    if (++subtitles > MOST_SUBTITLES || knownNames(cells) >= known) return undefined;
  }
  return 'more';
}

/** How many of the cells name a step or an outcome; 0 unless they all could be names. */
export function knownNames(cells: readonly string[]): number {
  const names = cells.slice(0, LIMITS.metricsPerRun).filter(Boolean);
  const isPair = (name: string): boolean => /[:=] ?[-+.]?\d/.test(name) && !name.includes(' - ');
  if (names.filter(isNumber).length * 3 > names.length || names.some(isPair)) return 0;
  if (names.length === 1 && /[,;\t|]/.test(names[0])) return 0;
  return names.filter(name => meaningOf(name).purpose === 'counter' || isOutcome(name)).length;
}

/** Names may have single spaces in them, and pandas prints an index that has no name. */
function alignedNames(line: string, cells: readonly string[]): string[] | undefined {
  if (cells.filter(isNumber).length * 2 < cells.length) return undefined;
  const choices = [line.trim().split(/\s{2,}|\t/), line.trim().split(/\s+/)];
  const indexed = /^\s/.test(line) && /^\d+$/.test(cells[0]) ? choices.map(names => ['', ...names]) : [];
  return [choices[0], ...indexed.slice(0, 1), choices[1], ...indexed.slice(1)].find(
    names => names.length === cells.length,
  );
}

/** Tells columns of one name apart: by the group named in the line above, or else by a number. */
export function distinct(names: readonly string[], above: readonly string[]): string[] {
  const repeated = new Set(names.toSorted().filter((name, at, sorted) => name && name === sorted[at - 1]));
  const seen = new Map<string, number>();
  let group = '';
  return names.map((name, at) => {
    group = (above.length === names.length && above[at]) || group;
    if (!repeated.has(name)) return name;
    const grouped = group ? `${group}/${name}` : name;
    const count = (seen.get(grouped) ?? 0) + 1;
    seen.set(grouped, count);
    return count > 1 ? `${grouped} (${count})` : grouped;
  });
}

/** Whether a line of text within a table is a header: much like the one before, or with a step among its names. */
export function isLaterHeader(cells: readonly string[], names: readonly string[], dialect: Dialect): boolean {
  const own = cells.filter(Boolean);
  const before = new Set(names);
  if (own.length < Math.min(2, names.length) || knownNames(own) === 0) return false;
  if (own.filter(name => before.has(name)).length * 2 > own.length) return true;
  return dialect !== aligned && own.some(name => meaningOf(name).purpose === 'counter');
}
