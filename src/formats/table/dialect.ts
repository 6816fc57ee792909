import {initParser, type Schema} from 'udsv';

/** How a table's lines divide into cells. */
export type Dialect = {
  /** A space stands for any run of white space. */
  readonly separator: string;
  /** Set when a line is nothing but cells with the separator between them. */
  readonly isPlain?: boolean;
  /** Undefined while a quote is open, since the cell then goes on in the next line. */
  split(line: string): string[] | undefined;
};

/** Lines that hold no cells: blanks, bare separators, rules, comments and the fence around a pasted block. `#REF!` is a cell. */
export function isDecoration(line: string): boolean {
  return /^(?:[\s,;|:+="\u2500-\u257f-]*$|\s*(?:#(?!N\/A|[A-Z/0]+[!?])|```))/.test(line);
}

/** The cells of one line, with a quote that is left open taken to close at its end. */
export function cellsOn(line: string, dialect: Dialect): string[] {
  return dialect.split(line) ?? dialect.split(`${line}"`) ?? [];
}

function delimited(separator: string): Dialect {
  // Told of no columns, udsv ends a row only at a newline that follows a separator, so rows may have any width.
  const parser = initParser({skip: 0, col: separator, row: '\n', encl: '"', esc: '"', trim: true, cols: []} as Schema);
  const ending = `${separator}\n`;
  const split = (line: string): string[] | undefined => {
    const [cells] = parser.stringArrs<string[]>(line + ending);
    cells?.pop();
    return cells;
  };
  return {separator, split, isPlain: true};
}

/** A Markdown or box-drawn row without its outer bars. */
function unwrapped(line: string): string {
  const text = line.replace(/[│┃║]/g, '|').trim();
  return text.slice(text.startsWith('|') ? 1 : 0, text.endsWith('|') ? -1 : undefined);
}

/** A table copied from a web page has each line as the first cell of a Markdown row. */
function wrapped(inner: Dialect): Dialect {
  return {separator: inner.separator, split: line => inner.split(unwrapped(line).split('|', 1)[0].trim())};
}

const barred: Dialect = {
  separator: '|',
  split: line =>
    unwrapped(line)
      .split('|')
      .map(cell => cell.trim()),
};

export const aligned: Dialect = {separator: ' ', split: line => line.trim().split(/\s+/)};

/** The dialects that a header line may be in, the likeliest first. */
export function dialectsOf(line: string): Dialect[] {
  const count = (separator: string): number => line.split(separator).length;
  const plain = ['\t', ';', ',']
    .filter(separator => line.includes(separator))
    .sort((a, b) => count(b) - count(a))
    .map(delimited);
  if (/^\s*[|│┃║]/.test(line)) return [barred, ...[...plain, aligned].map(wrapped)];
  return [...plain, ...(/[|│]/.test(line) ? [barred] : []), aligned];
}
