import type {RunEvent} from '../../model/event.ts';
import {figure, grouped} from '../../model/figures.ts';

/** An event whose `detail` does not name a checkpoint yet. */
export type Finding = Omit<RunEvent, 'checkpoint'>;

/** Work that yields between pieces, so that its caller can answer keys meanwhile. */
export type Work<Result> = Generator<void, Result>;

/** Points that a plain pass gets through in well under a millisecond. */
export const PIECE = 1 << 16;

/** "step 7" or "steps 7 to 1,200". */
export function stepsText(from: number, to = from): string {
  return from === to ? `step ${grouped(from)}` : `steps ${grouped(from)} to ${grouped(to)}`;
}

/** Two values to three digits, or to as many more as tell them apart. */
export function changeText(from: number, to: number): string {
  const digits = [3, 4, 5].find(count => figure(from, count) !== figure(to, count));
  return `from ${figure(from, digits)} to ${figure(to, digits)}`;
}
