import {counted} from '../../model/figures.ts';
import {LIMITS, Refusal} from '../../model/limits.ts';
import {tooLong} from '../complaints.ts';
import type {Reader} from '../format.ts';
import {splitLines, textOf, wholeLines, withoutLastLines} from '../lines.ts';
import {type DecimalMark, isNumber} from '../rows/numbers.ts';
import type {Sink} from '../sink.ts';
import {Columns} from './columns.ts';
import {findMark} from './decimal-mark.ts';
import {type Dialect, isDecoration} from './dialect.ts';
import {distinct, findLayout, isLaterHeader} from './layout.ts';
import {PlainRow} from './plain-row.ts';

/** How far to look for a second row as wide as one in doubt. */
const LINES_TO_CONFIRM = 5;
/** How much is read as text after a line that is not a plain row. */
const TEXT_BYTES = 8192;

/** The lines on offer. `open` says that more may follow, and `cut` that the last one has no line end. */
type Lines = {readonly all: readonly string[]; readonly open: boolean; readonly cut: boolean};

export class TableReader implements Reader {
  readonly #sink: Sink;
  readonly #path: string;
  readonly #columns: Columns;
  #dialect: Dialect | undefined;
  #plainRow: PlainRow | undefined;
  /** Undefined until a row has had a number with a mark in it. */
  #mark: DecimalMark | undefined;
  #names: readonly string[] = [];
  /** The numbers of cells that rows are known to have. Some writers leave out blank cells at the end. */
  #widths = new Set<number>();
  /** The lines above the header, without their digits. A writer that repeats the header repeats these too. */
  #titles = new Set<string>();
  /** Set when a title has a number for a cell, as `Trial,2` has, so that it could pass for a plain row. */
  #hasRowLikeTitle = false;
  /** Whether the header that holds has had a row. */
  #hasRows = false;
  #lastRow: readonly string[] = [];
  #linesUsed = 0;

  constructor(sink: Sink, path: string) {
    this.#sink = sink;
    this.#path = path;
    this.#columns = new Columns(sink, path);
  }

  read(bytes: Buffer): number {
    const length = wholeLines(bytes);
    let used = 0;
    let reach = TEXT_BYTES;
    while (used < length) {
      // The last line goes as text, since `looksWhole` compares spellings with it.
      used = this.#takePlainRows(bytes, used, withoutLastLines(bytes, length, 1));
      const isLast = used + reach >= length;
      const piece = bytes.subarray(used, isLast ? length : used + wholeLines(bytes.subarray(used, used + reach)));
      const all = splitLines(textOf(piece));
      const taken = withoutLastLines(piece, piece.length, all.length - this.#take({all, open: true, cut: false}));
      used += taken;
      if (isLast) break;
      reach = taken > 0 ? TEXT_BYTES : reach * 4;
    }
    if (length - used > LIMITS.lineBytes) throw tooLong('row');
    return used;
  }

  end(rest: Buffer): void {
    const text = textOf(rest);
    this.#take({all: splitLines(text), open: false, cut: !/[\r\n]$/.test(text)});
  }

  looksWhole(rest: Buffer): boolean {
    const line = textOf(rest);
    if (/[\r\n]$/.test(line)) return true;
    const cells = this.#dialect?.split(line.slice(line.lastIndexOf('\n') + 1));
    if (!cells || !this.#widths.has(cells.length)) return false;
    return /["|]\s*$/.test(line) || isAsComplete(cells.at(-1) ?? '', this.#lastRow[cells.length - 1] ?? '');
  }

  /** Returns where the first line starts that it has left. */
  #takePlainRows(bytes: Buffer, start: number, end: number): number {
    const [row, mark] = [this.#plainRow, this.#mark];
    let at = start;
    while (row && mark && at < end) {
      const next = row.split(bytes, at, mark.charCodeAt(0));
      if (next < 0) break;
      this.#columns.add(row.cells, mark, ++this.#linesUsed);
      this.#hasRows = true;
      at = next;
    }
    return at;
  }

  /** Returns how many of the lines it has used; the others wait for those that follow. */
  #take(lines: Lines): number {
    let at = this.#dialect ? 0 : this.#start(lines);
    const dialect = this.#dialect;
    while (dialect && at < lines.all.length) {
      const used = this.#takeRow(lines, at, dialect);
      if (used === 0) break;
      at += used;
    }
    this.#linesUsed += at;
    return at;
  }

  #start({all, cut}: Lines): number {
    const layout = findLayout(all, this.#path);
    if (layout === undefined) throw new Refusal('no header with a step or a metric in it');
    if (layout === 'more') return 0;
    this.#dialect = layout.dialect;
    const titles = all.slice(0, layout.firstRow).filter(line => /\p{L}/u.test(line));
    this.#titles = new Set(titles.map(withoutDigits));
    this.#hasRowLikeTitle = titles.some(line => !isDecoration(line) && layout.dialect.split(line)?.some(isNumber));
    this.#name(layout.names);
    const width = layout.dialect.split(all[layout.firstRow])?.length ?? Infinity;
    if (width < layout.names.length && !(cut && layout.firstRow === all.length - 1)) this.#widths.add(width);
    return layout.firstRow;
  }

  #name(names: readonly string[]): void {
    this.#names = names;
    this.#widths = new Set([names.length, names.findLastIndex(Boolean) + 1]);
    this.#columns.name(names);
    this.#hasRows = false;
    if (this.#dialect?.isPlain && !this.#hasRowLikeTitle)
      this.#plainRow = new PlainRow(this.#dialect.separator, this.#columns.numeric);
  }

  /** Returns false if it takes more lines to tell. */
  #settleMark({all, open}: Lines, at: number, dialect: Dialect): boolean {
    const found = findMark(all, at, dialect, open);
    if (found === 'more') return false;
    this.#mark = found?.mark;
    if (found?.doubtful) {
      this.#sink.problem(
        `the comma in "${found.doubtful}" may be a decimal mark, but is read as grouping thousands; save the file with decimal points`,
        this.#linesUsed + at + 1,
      );
    }
    return true;
  }

  /** Returns the number of lines that the row takes, or 0 if that needs more lines to tell. */
  #takeRow(lines: Lines, at: number, dialect: Dialect): number {
    const line = lines.all[at];
    const number = this.#linesUsed + at + 1;
    if (isDecoration(line)) return 1;
    const single = dialect.split(line);
    const span = single ? 1 : this.#spanOfQuote(lines, at, dialect);
    if (span === 0) return 0;
    const cells = single ?? dialect.split(lines.all.slice(at, at + span).join('\n'));
    if (!cells) this.#sink.problem('a quote is never closed, so the row is left out', number);
    else if (!cells.some(isNumber)) this.#takeText(line, cells, number, dialect);
    else if (!(this.#hasRowLikeTitle && this.#titles.has(withoutDigits(line)))) {
      const fits = this.#fits(cells, lines, at + span, dialect);
      if (fits === 'more' || (fits && !this.#mark && !this.#settleMark(lines, at, dialect))) return 0;
      if (fits) {
        this.#columns.add(cells, this.#mark, number);
        this.#lastRow = cells;
        this.#hasRows = true;
      } else if (!this.#titles.has(withoutDigits(line))) {
        const complaint = `${counted(cells.length, 'cell')} under a header of ${this.#names.length}, so the row is left out`;
        this.#columns.addStray(line, number, complaint);
      }
    }
    return span;
  }

  /** A quoted cell may hold line breaks, but not a whole row: then its quote is a stray one. */
  #spanOfQuote({all, open}: Lines, at: number, dialect: Dialect): number {
    let quotes = 1;
    for (let span = 2; span <= LIMITS.linesPerCell; span++) {
      const line = all[at + span - 1];
      if (line === undefined) return open ? 0 : 1;
      const cells = dialect.split(line);
      if (cells?.length === this.#names.length && isNumber(cells[0])) break;
      quotes += line.split('"').length - 1;
      if (quotes % 2 === 0) return span;
    }
    return 1;
  }

  /**
   * A row that is short of cells was cut off, unless others near it are as short. One with more is two rows glued
   * together, or has decimal commas, unless it is the first, has a decimal point, and others are as long.
   */
  #fits(cells: readonly string[], {all, open}: Lines, next: number, dialect: Dialect): boolean | 'more' {
    if (this.#widths.has(cells.length)) return true;
    const extra = cells.slice(this.#names.length);
    if (extra.length > 0 && extra.every(cell => cell === '')) return true;
    if (dialect.separator === ' ') return false;
    if (extra.length > 0 && (this.#hasRows || !cells.some(cell => /^-?\d*\.\d/.test(cell)))) return false;
    const following = all.slice(next, next + LINES_TO_CONFIRM);
    if (
      cells.length > 1 &&
      following.some(line => !isDecoration(line) && dialect.split(line)?.length === cells.length)
    ) {
      if (extra.length > 0) this.#widen(extra.length, all[next - 1]);
      this.#widths.add(cells.length);
      return true;
    }
    return open && following.length < LINES_TO_CONFIRM ? 'more' : false;
  }

  /** The columns that a header leaves out are the last, but for the quoted row names that R puts first. */
  #widen(count: number, line: string): void {
    const isIndexed = count === 1 && /^"\d+"[^"]*$/.test(line);
    this.#name(isIndexed ? ['', ...this.#names] : [...this.#names, ...Array(count).fill('')]);
  }

  /** A line without numbers: a header, a title, prose around a Markdown table, or a row of blanks. */
  #takeText(line: string, cells: readonly string[], number: number, dialect: Dialect): void {
    const isHeader = isLaterHeader(cells, this.#names, dialect);
    if (this.#titles.has(withoutDigits(line)) && (!isHeader || dialect.separator === ' ')) return;
    if (isHeader) this.#name(distinct(cells, []));
    else if (cells.length === this.#names.length && cells.length > 1) this.#columns.add(cells, this.#mark, number);
    else if (dialect.separator !== '|' || cells.length > 1)
      this.#columns.addStray(line, number, 'this line is not a row of the table');
  }
}

function withoutDigits(line: string): string {
  return line.replace(/[\d.]+/g, '');
}

/** Whether a last cell has all the parts of the one above it, each at least as long. */
function isAsComplete(cell: string, above: string): boolean {
  const parts = (text: string): string[] => text.split(/[.,eE]/);
  const [own, others] = [parts(cell), parts(above)];
  if (above === '') return cell === '';
  if (others.length === 1) return cell.length >= above.length;
  return own.length >= others.length && (own.at(-1) ?? '').length >= (others.at(-1) ?? '').length;
}
