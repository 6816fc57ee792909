import {decimalAt} from '../decimal.ts';
import {lineFeeds} from '../lines.ts';
import type {Cell, Field, Recorder, Row} from '../rows/recorder.ts';

const NUMBER = /(?<=": ?)(-?\d[\d.eE+-]*)/;
/** JavaScript lists such keys first, wherever they stand. */
const INDEX_KEY = /"\d+":/;

/** Records rows that differ from an earlier one only in their numbers, as most do, without parsing them as JSON. */
export class Repeats {
  readonly #recorder: Recorder;
  #pattern: RowPattern | undefined;
  #misses = 0;

  constructor(recorder: Recorder) {
    this.#recorder = recorder;
  }

  /** How many line feeds the last row taken had in it. */
  get lineFeeds(): number {
    return this.#pattern?.lineFeeds ?? 0;
  }

  /** Records the row at `start` and returns its end, or -1 if it is no repeat. */
  take(bytes: Buffer, start: number, line: number): number {
    const pattern = this.#pattern;
    const end = pattern?.match(bytes, start) ?? -1;
    if (!pattern || end < 0) return -1;
    this.#recorder.add({fields: pattern.fields, cells: pattern.cells, line, hasOwnFields: true});
    this.#misses = 0;
    return end;
  }

  /** Offers a row that had to be parsed as the next pattern. Where rows never repeat, ever fewer are tried. */
  offer(bytes: Buffer, start: number, end: number, row: Row): void {
    const misses = ++this.#misses;
    if (misses > 1 && (misses & (misses - 1)) === 0)
      this.#pattern = RowPattern.of(bytes.toString('latin1', start, end), row);
  }
}

class RowPattern {
  /** The known row without its numbers, which stood at the offsets in `#gaps`. */
  readonly #frame: Buffer;
  readonly #gaps: readonly number[];
  /** For each gap, its place in the row. */
  readonly #places: readonly number[];
  readonly lineFeeds: number;
  readonly fields: readonly Field[];
  /** Those of the last row that matched. */
  readonly cells: Cell[];

  private constructor(stretches: readonly string[], places: readonly number[], {fields, cells}: Row) {
    let offset = 0;
    this.#frame = Buffer.from(stretches.join(''), 'latin1');
    this.#gaps = stretches.map(stretch => {
      offset += stretch.length;
      return offset;
    });
    this.lineFeeds = lineFeeds(this.#frame);
    this.#places = places;
    this.fields = fields;
    this.cells = [...cells];
  }

  /** The pattern of a text that was read as `row`; undefined unless its numbers are plain to see. */
  static of(text: string, row: Row): RowPattern | undefined {
    const pieces = text.split(NUMBER);
    const places = row.cells.flatMap((cell, place) => (typeof cell === 'number' ? [place] : []));
    const isPlain =
      pieces.length === places.length * 2 + 1 &&
      places.every((place, index) => row.cells[place] === Number(pieces[index * 2 + 1])) &&
      !INDEX_KEY.test(text);
    const stretches = pieces.filter((_, index) => index % 2 === 0);
    return isPlain ? new RowPattern(stretches, places, row) : undefined;
  }

  /** Returns the end of the row at `start`, or -1 if it does not match. */
  match(bytes: Buffer, start: number): number {
    const frame = this.#frame;
    const gaps = this.#gaps;
    let at = start;
    let offset = 0;
    for (let index = 0; ; index++) {
      for (const gap = gaps[index]; offset < gap; ) if (bytes[at++] !== frame[offset++]) return -1;
      if (index === gaps.length - 1) return at;
      const from = at;
      const next = frame[offset];
      while (bytes[at] !== next && bytes[at] > 0x20) at++;
      const value = decimalAt(bytes, from, at);
      if (Number.isNaN(value)) return -1;
      this.cells[this.#places[index]] = value;
    }
  }
}
