import {BACKTICK, HASH, QUOTE, SPACE} from '../ascii.ts';
import {decimalAt} from '../decimal.ts';

const COMMENT_MARKS = [HASH, BACKTICK];

/**
 * Splits the usual line of a table straight from its bytes, which is twice as fast as by way of text.
 * A usual line has a cell for each column, a number among them, and quotes only around whole cells that need none.
 */
export class PlainRow {
  /** The last line's cells: a number where its column is `numeric` and it is one, and otherwise its text. */
  readonly cells: (string | number)[];
  readonly #separator: number;
  readonly #numeric: readonly boolean[];

  constructor(separator: string, numeric: readonly boolean[]) {
    this.#separator = separator.charCodeAt(0);
    this.#numeric = numeric;
    this.cells = numeric.map(() => '');
  }

  /** Returns where the next line starts, or -1 if the one at `start` is not usual. The bytes must hold its line end. */
  split(bytes: Buffer, start: number, mark: number): number {
    const separator = this.#separator;
    const last = this.cells.length - 1;
    let hasNumber = false;
    let at = start;
    for (let place = 0; place <= last; place++) {
      while (bytes[at] === SPACE) at++;
      let from = at;
      let quotes = 0;
      for (let byte = bytes[at]; byte !== separator && byte !== 10 && byte !== 13; byte = bytes[++at]) {
        if (byte === QUOTE) quotes++;
      }
      if ((bytes[at] === separator) === (place === last) || (place === 0 && COMMENT_MARKS.includes(bytes[from])))
        return -1;
      let to = at++;
      while (to > from && bytes[to - 1] === SPACE) to--;
      if (quotes > 0 && (quotes !== 2 || bytes[from++] !== QUOTE || bytes[--to] !== QUOTE)) return -1;
      const value = this.#numeric[place] ? decimalAt(bytes, from, to, mark) : NaN;
      if (Number.isNaN(value)) this.cells[place] = from === to ? '' : bytes.toString('utf8', from, to).trim();
      else {
        this.cells[place] = value;
        hasNumber = true;
      }
    }
    if (!hasNumber) return -1;
    return bytes[at - 1] === 13 && bytes[at] === 10 ? at + 1 : at;
  }
}
