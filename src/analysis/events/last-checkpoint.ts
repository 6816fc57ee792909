import type {EventKind, RunEvent} from '../../model/event.ts';
import {type Checkpoint, isUsable, placeOf, type Run} from '../../model/run.ts';
import {firstWhere} from '../../model/series.ts';
import type {Finding} from './finding.ts';

/** Faults of the weights themselves: a checkpoint of the very step already has them. */
const IN_THE_WEIGHTS: ReadonlySet<EventKind> = new Set(['non-finite', 'spike', 'divergence']);

/** Names the last usable checkpoint before each finding. None from `healthyUntil` on is of use: its run had diverged. */
export function withCheckpoints(findings: Finding[], run: Run, healthyUntil: number): RunEvent[] {
  if (findings.length === 0 || run.checkpoints.length === 0) return findings;
  const placed = run.checkpoints.filter(checkpoint => (placeOf(checkpoint) ?? Infinity) < healthyUntil);
  const usable = placed.filter(isUsable);
  const whole = placed.filter(({state}) => state !== 'partial');
  const hasSteps = run.checkpoints[0].step !== undefined;
  // One with no step, such as `last.pt`, is known to come before only the end of the run.
  const unplaced = run.checkpoints.findLast(checkpoint => checkpoint.step === undefined && isUsable(checkpoint));

  return findings.map(finding => {
    const {kind, severity, detail} = finding;
    const endedHealthy = kind === 'crash' && severity === 'fatal' && healthyUntil === Infinity;
    const checkpoint = lastBefore(usable, finding) ?? (endedHealthy ? unplaced : undefined);
    const before = whenText(finding, healthyUntil);
    const adding = (sentence: string): RunEvent => ({...finding, checkpoint, detail: `${detail} ${sentence}`});
    if (checkpoint) return adding(`Last usable checkpoint ${before}: ${checkpoint.name}.`);
    const gone = lastBefore(whole, finding);
    if (gone) return adding(`The last checkpoint ${before}, ${gone.name}, is not on disk.`);
    return hasSteps && severity !== 'note' ? adding(`No usable checkpoint ${before}.`) : finding;
  });
}

function whenText({kind, step}: Finding, healthyUntil: number): string {
  if (step > healthyUntil) return 'before the divergence';
  return kind === 'overfit' ? 'up to then' : 'before it';
}

function lastBefore(checkpoints: readonly Checkpoint[], {kind, step}: Finding): Checkpoint | undefined {
  const isPast = (at: number): boolean => {
    const place = placeOf(checkpoints[at]) ?? Infinity;
    return IN_THE_WEIGHTS.has(kind) ? place >= step : place > step;
  };
  return checkpoints[firstWhere(checkpoints.length, isPast) - 1];
}
