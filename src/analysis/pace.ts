/** How far a run is, how fast it goes and when it will be done. */
import type {Run} from '../model/run.ts';
import {progressOf, strideOf} from './progress.ts';
import {statusOf} from './status.ts';
import {paceOf} from './timing.ts';

export {paceOf, progressOf};

/** Seconds left, for a running run. */
export function etaOf(run: Run, now: number): number | undefined {
  const {step, target, lastPointAt = now} = progressOf(run);
  if (step === undefined || target === undefined || statusOf(run, now) !== 'running') return undefined;
  const pace = paceOf(run);
  if (pace === undefined) return undefined;
  // Steps done since the last point count, but no more of them than fit before the next is due.
  const unseen = Math.min(Math.max(0, now - lastPointAt), pace * strideOf(run));
  return Math.max(0, (target - step) * pace - unseen);
}
