import {plot} from 'asciichart';
import {clamp} from '../../model/clamp.ts';
import type {Tone} from '../../model/result.ts';
import type {Canvas} from './canvas.ts';

/** Where a value lies, in rows from the top; fractional, and outside the plot for a value that is off the scale. */
export type RowOf = (value: number) => number;

/** asciichart's symbols: its two of the axis, two that it never uses, then the strokes. */
export const PENS = {thin: [...'    ─╰╭╮╯│'], heavy: [...'    ━┗┏┓┛┃']} as const;

/** Draws one value for each column with asciichart, which is given each unbroken stretch as whole row numbers. */
export function drawLine(
  canvas: Canvas,
  rows: number,
  trend: Float64Array,
  rowOf: RowOf,
  pen: readonly string[],
  tone: Tone | undefined,
): void {
  let start = 0;
  for (let end = 0; end <= trend.length; end++) {
    if (end < trend.length && !Number.isNaN(trend[end])) continue;
    if (end > start) {
      // One row of room above and below lets a stroke that leaves the scale be cut off at the edge.
      const heights = Array.from(trend.subarray(start, end), value => rows - clamp(Math.round(rowOf(value)), -1, rows));
      const config = {min: 0, max: rows + 1, offset: 1, symbols: pen as never, format: () => ' '};
      const drawing = plot([heights[0], ...heights], config).split('\n');
      for (let row = 0; row < rows; row++) {
        for (let column = 0; column < heights.length; column++) {
          const glyph = drawing[row + 1][column + 1];
          if (glyph !== ' ') canvas.put(start + column, row, glyph, tone);
        }
      }
    }
    start = end + 1;
  }
}

/** Draws two values for each column in braille, joining each to the one before. */
export function drawDots(
  canvas: Canvas,
  rows: number,
  trend: Float64Array,
  rowOf: RowOf,
  tone: Tone | undefined,
): void {
  const height = rows * 4;
  let before = NaN;
  trend.forEach((value, x) => {
    const y = clamp(Math.round(rowOf(value) * 4 + 1.5), -1, height);
    const from = Number.isNaN(before) ? y : before + Math.sign(y - before);
    for (let at = Math.max(0, Math.min(from, y)); at <= Math.min(height - 1, Math.max(from, y)); at++)
      canvas.dot(x, at, tone);
    before = y;
  });
}
