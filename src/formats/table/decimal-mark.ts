import {type DecimalMark, markOf} from '../rows/numbers.ts';
import type {Dialect} from './dialect.ts';

const MOST_ROWS_IN_DOUBT = 50;

/** `doubtful` is set when no row proves the mark, and that cell may have been misread. */
type Finding = {readonly mark: DecimalMark; readonly doubtful?: string | undefined};

/**
 * The decimal mark that the row at `first` proves; undefined if it has no bearing. Where a cell like `1,234` leaves
 * it in doubt, the rows below decide: 'more' while there are too few and the lines are `open`.
 */
export function findMark(
  lines: readonly string[],
  first: number,
  dialect: Dialect,
  open: boolean,
): Finding | 'more' | undefined {
  const rows = lines.slice(first, first + MOST_ROWS_IN_DOUBT);
  let doubtful: string | undefined;
  for (const line of rows) {
    for (const cell of dialect.split(line) ?? []) {
      const mark = markOf(cell);
      if (mark === '.' || mark === ',') return {mark};
      if (mark) doubtful ??= cell;
    }
    if (doubtful === undefined) return undefined;
    // A point needs no proof, but beside semicolons, where it may group thousands.
    if (doubtful.includes('.') && dialect.separator !== ';') return {mark: '.'};
  }
  if (open && rows.length < MOST_ROWS_IN_DOUBT) return 'more';
  if (!doubtful?.includes(',')) return {mark: '.'};
  return dialect.separator === ';' ? {mark: ','} : {mark: '.', doubtful};
}
