/** What several readers have to say, in the same words. */
import {grouped, size} from '../model/figures.ts';
import {LIMITS, Refusal} from '../model/limits.ts';
import type {Reader} from './format.ts';

export const NOT_A_ROW = 'this is not a row and is left out';

export function tooLong(what: 'line' | 'row' | 'value'): Refusal {
  return new Refusal(`a ${what} is longer than ${size(LIMITS.lineBytes)}, which is the limit`);
}

export function tooDeep(): Refusal {
  return new Refusal(`nested more than ${LIMITS.nesting} levels deep, which is the limit`);
}

export function tooManyMetrics(): Refusal {
  return new Refusal(`more than ${grouped(LIMITS.metricsPerRun)} metrics, which is the limit for a run`);
}

export function cutOffAt(offset: number): string {
  return `cut off in the record at byte ${grouped(offset)}; all before it was read`;
}

export function skippedAt(offset: number, cause: string): string {
  return `${cause} at byte ${grouped(offset)}; skipped to the next sound record`;
}

/** The reader of a format that is claimed only to say why it is not read. */
export function refusingReader(reason: string): Reader {
  const refuse = (): never => {
    throw new Refusal(reason);
  };
  return {read: refuse, end: refuse};
}
