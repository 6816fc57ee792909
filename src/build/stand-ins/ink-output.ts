import stringWidth from './string-width.ts';

type Transformer = (line: string, index: number) => string;
type Piece = {readonly x: number; readonly text: string};

const STYLE_CODES = /\x1b\[[\d;]*m/g;

/**
 * Where Ink puts a frame together. Its own makes an object of each cell, so that boxes can overlap and be clipped.
 * The explorer's hold finished lines and lie side by side, so here the lines are just joined. The one overlap that is
 * kept is the footer's: a line that starts at the left edge replaces the row.
 */
export default class Output {
  readonly #rows: Piece[][];

  constructor({height}: {height: number}) {
    this.#rows = Array.from({length: height}, () => []);
  }

  write(x: number, y: number, text: string, {transformers}: {transformers: readonly Transformer[]}): void {
    text.split('\n').forEach((line, index) => {
      const row = this.#rows[y + index];
      if (x === 0) row?.splice(0);
      row?.push({x, text: transformers.reduce((done, transform) => transform(done, index), line)});
    });
  }

  get(): {output: string; height: number} {
    return {output: this.#rows.map(joined).join('\n'), height: this.#rows.length};
  }
}

function joined(pieces: readonly Piece[]): string {
  let row = '';
  let last: Piece = {x: 0, text: ''};
  for (const piece of pieces) {
    const end = last.x + stringWidth(last.text.replace(STYLE_CODES, ''));
    row += ' '.repeat(Math.max(0, piece.x - end)) + piece.text;
    last = piece;
  }
  return row.trimEnd();
}
