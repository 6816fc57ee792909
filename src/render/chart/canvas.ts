import type {Line, Span, Tone} from '../../model/result.ts';

const BRAILLE = 0x2800;
/** The bit of each dot, by its column and then its row within a character. */
const DOTS = [0x01, 0x02, 0x04, 0x40, 0x08, 0x10, 0x20, 0x80];

/** A grid of one-column characters. Rows count from the top; what falls outside is dropped. */
export class Canvas {
  readonly width: number;
  readonly height: number;
  readonly #glyphs: string[];
  readonly #tones: (Tone | undefined)[];

  constructor(width: number, height: number) {
    this.width = width;
    this.height = height;
    this.#glyphs = new Array(width * height).fill(' ');
    this.#tones = new Array(width * height).fill(undefined);
  }

  /** Undefined outside the canvas. */
  at(column: number, row: number): string | undefined {
    return column >= 0 && column < this.width ? this.#glyphs[row * this.width + column] : undefined;
  }

  put(column: number, row: number, glyph: string, tone?: Tone): void {
    if (this.at(column, row) === undefined) return;
    this.#glyphs[row * this.width + column] = glyph;
    this.#tones[row * this.width + column] = tone;
  }

  /** Writes text if it, and a column on each side, covers nothing. */
  label(column: number, row: number, text: string, tone?: Tone): boolean {
    if (column < 0 || column + text.length > this.width) return false;
    for (let at = column - 1; at <= column + text.length; at++) if ((this.at(at, row) ?? ' ') !== ' ') return false;
    for (let at = 0; at < text.length; at++) this.put(column + at, row, text[at], tone);
    return true;
  }

  /** Sets a braille dot; a character is 2 dots wide and 4 high. Dots of another colour give way. */
  dot(x: number, y: number, tone?: Tone): void {
    const column = x >> 1;
    const row = y >> 2;
    const held = (this.at(column, row)?.charCodeAt(0) ?? 0) - BRAILLE;
    const kept = held >= 0 && held <= 0xff && this.#tones[row * this.width + column] === tone ? held : 0;
    this.put(column, row, String.fromCharCode(BRAILLE + (kept | DOTS[(x & 1) * 4 + (y & 3)])), tone);
  }

  /** A row as a line, with `over` written onto it from `column` on. */
  line(row: number, over?: {column: number; span: Span}): Line {
    if (!over) return this.#spans(row, 0, this.width);
    return [
      ...this.#spans(row, 0, over.column),
      over.span,
      ...this.#spans(row, over.column + over.span.text.length, this.width),
    ];
  }

  #spans(row: number, start: number, end: number): Span[] {
    const spans: {text: string; tone: Tone | undefined}[] = [];
    for (let at = row * this.width + start; at < row * this.width + end; at++) {
      const last = spans[spans.length - 1];
      if (last && (last.tone === this.#tones[at] || this.#glyphs[at] === ' ')) last.text += this.#glyphs[at];
      else spans.push({text: this.#glyphs[at], tone: this.#tones[at]});
    }
    return spans;
  }
}
