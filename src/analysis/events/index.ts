import type {EventKind, RunEvent} from '../../model/event.ts';
import {type Checkpoint, isUsable, placeOf, type Run} from '../../model/run.ts';
import {findCrashes} from './crash.ts';
import {findDivergence} from './divergence.ts';
import type {Finding, Work} from './finding.ts';
import {findNonFinite} from './non-finite.ts';
import {findOverfit} from './overfit.ts';
import {findResumes} from './resume.ts';
import {findSpikes} from './spike.ts';
import {findStalls} from './stall.ts';

/** Faults of the weights themselves: a checkpoint of the very step already has them. */
const IN_THE_WEIGHTS: ReadonlySet<EventKind> = new Set(['non-finite', 'spike', 'divergence']);

/** What happened to a run, by step. Yields every millisecond or so of work, so that keys are never held up. */
export function* findEvents(run: Run): Work<RunEvent[]> {
  const divergence = findDivergence(run);
  const healthyUntil = divergence?.step ?? Infinity;
  const findings = [
    divergence,
    ...(yield* findNonFinite(run)),
    ...(yield* findSpikes(run, healthyUntil)),
    findOverfit(run, healthyUntil),
    ...(yield* findStalls(run)),
    ...findCrashes(run),
    ...findResumes(run),
  ];
  return findings
    .filter(finding => finding !== undefined)
    .sort((a, b) => a.step - b.step)
    .map(finding => withCheckpoint(finding, run, healthyUntil));
}

/** Weights saved after a divergence are of no use, so later events point to those before it. */
function withCheckpoint(finding: Finding, run: Run, healthyUntil: number): RunEvent {
  if (run.checkpoints.length === 0) return finding;
  const {kind, step, severity, detail} = finding;
  const isBefore = (checkpoint: Checkpoint): boolean => {
    const place = placeOf(checkpoint);
    if (place === undefined) return false;
    return place < healthyUntil && (IN_THE_WEIGHTS.has(kind) ? place < step : place <= step);
  };
  const endedHealthy = kind === 'crash' && severity === 'fatal' && healthyUntil === Infinity;
  const checkpoint =
    run.checkpoints.findLast(one => isUsable(one) && isBefore(one)) ??
    (endedHealthy ? run.checkpoints.findLast(isUsable) : undefined);
  const before = step > healthyUntil ? 'before the divergence' : kind === 'overfit' ? 'up to then' : 'before it';
  if (checkpoint)
    return {...finding, checkpoint, detail: `${detail} Last usable checkpoint ${before}: ${checkpoint.name}.`};
  const gone = run.checkpoints.findLast(one => one.state !== 'partial' && isBefore(one));
  if (gone) return {...finding, detail: `${detail} The last checkpoint ${before}, ${gone.name}, is not on disk.`};
  const known = severity !== 'note' && run.checkpoints.some(one => one.step !== undefined);
  return known ? {...finding, detail: `${detail} No usable checkpoint ${before}.`} : finding;
}
