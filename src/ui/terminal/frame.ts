import {isNarrow} from '../../render/narrow.ts';

/** Turns one frame of painted lines into the next with as few bytes as it can: only the cells that changed. */

/** A line as cells. `glyphs` is undefined when it has characters whose width terminals may disagree on. */
type Row = {readonly source: string; readonly glyphs: string | undefined; readonly styles: readonly Style[]};
type Style = {readonly bold: boolean; readonly faint: boolean; readonly inverse: boolean; readonly colour: string};

const CODES = /\x1b\[([\d;]*)m/;
/** Rewriting this many unchanged cells costs about as much as jumping over them. */
const WORTH_SKIPPING = 3;

const styles = new Map<string, Style>();
const PLAIN = interned({bold: false, faint: false, inverse: false, colour: ''});
const BLANK_ROW: Row = {source: '', glyphs: '', styles: []};

function interned(style: Style): Style {
  const key = `${+style.bold}${+style.faint}${+style.inverse}${style.colour}`;
  if (!styles.has(key)) styles.set(key, style);
  return styles.get(key) as Style;
}

function after(style: Style, code: string): Style {
  if (code === '0' || code === '') return PLAIN;
  if (code === '22') return interned({...style, bold: false, faint: false});
  if (code === '1' || code === '2') return interned(code === '1' ? {...style, bold: true} : {...style, faint: true});
  if (code === '7' || code === '27') return interned({...style, inverse: code === '7'});
  return interned({...style, colour: code === '39' ? '' : code});
}

function codesBetween(from: Style, to: Style): string {
  if (from === to) return '';
  const loses =
    (from.bold && !to.bold) ||
    (from.faint && !to.faint) ||
    (from.inverse && !to.inverse) ||
    (from.colour && !to.colour);
  const base = loses ? PLAIN : from;
  const gains = [
    to.bold && !base.bold && '1',
    to.faint && !base.faint && '2',
    to.inverse && !base.inverse && '7',
    to.colour !== base.colour && to.colour,
  ].filter(Boolean);
  return `\x1b[${[...(loses && gains.length > 0 ? ['0'] : []), ...gains].join(';')}m`;
}

function rowOf(source: string): Row {
  let glyphs = '';
  let style = PLAIN;
  const cellStyles: Style[] = [];
  source.split(CODES).forEach((part, index) => {
    if (index % 2 === 1) {
      style = after(style, part);
      return;
    }
    glyphs += part;
    // A space looks the same in any style but the inverse.
    for (let at = 0; at < part.length; at++) cellStyles.push(part[at] === ' ' && !style.inverse ? PLAIN : style);
  });
  return {
    source,
    glyphs: isNarrow(glyphs) ? glyphs.slice(0, endOf(glyphs, cellStyles)) : undefined,
    styles: cellStyles,
  };
}

function endOf(glyphs: string, cellStyles: readonly Style[]): number {
  let end = glyphs.length;
  while (end > 0 && glyphs[end - 1] === ' ' && cellStyles[end - 1] === PLAIN) end--;
  return end;
}

/** What a terminal is showing. */
export class Frame {
  readonly #rows: Row[] = [];
  /** The last frame that was drawn to its end. */
  #whole: string | undefined;
  /** The row at which the last drawing ran out of room. The next starts there, so that no row is starved. */
  #next = 0;
  #output = '';
  #style = PLAIN;
  /** Where the terminal's cursor is; NaN when that is not known. */
  #at = {row: NaN, column: NaN};

  /**
   * The bytes that make a terminal of `width` columns show this frame. They end with the row that uses up `room` bytes,
   * and a later call goes on from there.
   */
  changesTo(frame: string, width: number, room = Infinity): string {
    if (frame === this.#whole) return '';
    const sources = frame.split('\n');
    const count = Math.max(this.#rows.length, sources.length);
    const first = this.#next;
    let changes = '';
    let done = 0;
    this.#at = {row: NaN, column: NaN};
    for (let left = room; done < count && left > 0; done++) {
      const index = (first + done) % count;
      const change = this.#changeRow(index, sources[index] ?? '', width);
      changes += change;
      left -= Buffer.byteLength(change);
    }
    this.#whole = done === count ? frame : undefined;
    this.#next = done === count ? 0 : (first + done) % count;
    changes += codesBetween(this.#style, PLAIN);
    this.#style = PLAIN;
    return changes;
  }

  #changeRow(index: number, source: string, width: number): string {
    const old = this.#rows[index] ?? BLANK_ROW;
    if (source === old.source) return '';
    this.#rows[index] = rowOf(source);
    this.#output = '';
    this.#change(index, old, this.#rows[index], width);
    return this.#output;
  }

  #change(index: number, old: Row, row: Row, width: number): void {
    if (old.glyphs === undefined || row.glyphs === undefined) {
      this.#eraseFrom(index, 0);
      this.#output += `${row.source}\x1b[m`;
      this.#at = {row: NaN, column: NaN};
      return;
    }
    const {glyphs} = row;
    const differs = (column: number): boolean =>
      glyphs[column] !== (old.glyphs?.[column] ?? ' ') || row.styles[column] !== (old.styles[column] ?? PLAIN);
    for (let column = 0; column < Math.min(glyphs.length, width); column++) {
      if (!differs(column)) continue;
      const gap = index === this.#at.row ? column - this.#at.column : NaN;
      if (gap <= WORTH_SKIPPING && /^ *$/.test(glyphs.slice(column - gap, column)))
        for (let at = column - gap; at < column; at++) this.#put(row, at);
      else this.#goTo(index, column);
      this.#put(row, column);
      // In the last column, terminals differ on where the cursor then is.
      this.#at = column + 1 < width ? {row: index, column: column + 1} : {row: NaN, column: NaN};
    }
    if (old.glyphs.length > glyphs.length && glyphs.length < width) this.#eraseFrom(index, glyphs.length);
  }

  #put({glyphs = '', styles: cellStyles}: Row, column: number): void {
    if (glyphs[column] !== ' ' || cellStyles[column] !== PLAIN || this.#style.inverse) this.#use(cellStyles[column]);
    this.#output += glyphs[column];
  }

  #eraseFrom(row: number, column: number): void {
    this.#goTo(row, column);
    this.#use(PLAIN);
    this.#output += '\x1b[K';
  }

  #goTo(row: number, column: number): void {
    const right = column - this.#at.column;
    if (row === this.#at.row && right >= 0) this.#output += right > 0 ? `\x1b[${right}C` : '';
    else if (row === this.#at.row + 1 && right <= 0 && right >= -3) this.#output += `\x1b[B${'\b'.repeat(-right)}`;
    else this.#output += `\x1b[${row + 1};${column + 1}H`;
    this.#at = {row, column};
  }

  #use(style: Style): void {
    this.#output += codesBetween(this.#style, style);
    this.#style = style;
  }
}
