import {divergedAt, type RunEvent} from '../model/event.ts';
import {memo} from '../model/memo.ts';
import {type Checkpoint, isUsable, placeOf, type Run} from '../model/run.ts';
import {nearest} from '../model/series.ts';

export type Placed = {readonly checkpoints: readonly Checkpoint[]; readonly step: Float64Array};

/** The checkpoints that have a step, in order, with the step at which each sits among the points. */
export const placed = memo((all: readonly Checkpoint[]): Placed => {
  const at = (checkpoint: Checkpoint): number => placeOf(checkpoint) as number;
  const checkpoints = all.filter(checkpoint => placeOf(checkpoint) !== undefined).sort((a, b) => at(a) - at(b));
  return {checkpoints, step: Float64Array.from(checkpoints, at)};
});

/** The newest checkpoint before any divergence that training can go on from; failing that, one with usable weights. */
export function restartPoint(run: Run, events: readonly RunEvent[]): Checkpoint | undefined {
  const before = divergedAt(events);
  const numbered = placed(run.checkpoints).checkpoints;
  const candidates = numbered.length > 0 ? numbered : run.checkpoints;
  const fits = (checkpoint: Checkpoint): boolean => isUsable(checkpoint) && (placeOf(checkpoint) ?? 0) < before;
  return candidates.findLast(each => fits(each) && each.state !== 'weights-only') ?? candidates.findLast(fits);
}

/** The checkpoint nearest to a step, or undefined when none has a step. */
export function nearestCheckpoint(run: Run, step: number): Checkpoint | undefined {
  const all = placed(run.checkpoints);
  return all.step.length > 0 ? all.checkpoints[nearest(all.step, step)] : undefined;
}

/** The checkpoint that goes with the cursor: the one picked, else the nearest; at the end, the one to restart from. */
export function checkpointAt(
  run: Run,
  cursor: number | undefined,
  picked: string | undefined,
  events: readonly RunEvent[] = [],
): Checkpoint | undefined {
  const chosen = picked === undefined ? undefined : run.checkpoints.find(checkpoint => checkpoint.path === picked);
  const near = cursor === undefined ? undefined : nearestCheckpoint(run, cursor);
  return chosen ?? near ?? restartPoint(run, events) ?? run.checkpoints.at(-1);
}
