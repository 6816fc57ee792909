import type {Series} from '../model/series.ts';
import {align} from './align.ts';

export type Difference = {
  /** How many points the two share; with none, the largest differences are null. */
  readonly steps: number;
  readonly lastStep: number | null;
  readonly maxAbs: number | null;
  /** As a share of the baseline's value. */
  readonly maxRel: number | null;
  /** The first step at which they differ by more than the tolerance. */
  readonly firstStep: number | null;
};

/** Keeps a difference of exactly the tolerance, such as 1.01 against 1 at 1%, from failing on rounding. */
const SLACK = 1 + 1e-9;

/** A non-finite value agrees only with the same one; against anything else the difference is infinite. */
export function differenceOf(baseline: Series, other: Series, tolerance: number): Difference {
  const [{step, value: expected}, {value: actual}] = align(baseline, other);
  let [maxAbs, maxRel] = [0, 0];
  let firstStep: number | null = null;
  for (let index = 0; index < step.length; index++) {
    const a = expected[index];
    const b = actual[index];
    if (a === b || Object.is(a, b)) continue;
    const bothFinite = Number.isFinite(a) && Number.isFinite(b);
    const absolute = bothFinite ? Math.abs(b - a) : Infinity;
    const relative = bothFinite ? absolute / Math.abs(a) : Infinity;
    if (absolute > maxAbs) maxAbs = absolute;
    if (relative > maxRel) maxRel = relative;
    if (firstStep === null && relative > tolerance * SLACK) firstStep = step[index];
  }
  const steps = step.length;
  return steps === 0
    ? {steps, lastStep: null, maxAbs: null, maxRel: null, firstStep}
    : {steps, lastStep: step[steps - 1], maxAbs, maxRel, firstStep};
}
