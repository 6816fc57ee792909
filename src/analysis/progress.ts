import {extent, max, pairs} from 'd3-array';
import {clamp} from '../model/clamp.ts';
import {memo} from '../model/memo.ts';
import type {Run} from '../model/run.ts';
import {TARGET_KEYS} from '../model/targets.ts';
import {leadOf, metricFor, pointTiming, saveTiming} from './pace.ts';

export type Progress = {
  readonly firstStep?: number | undefined;
  readonly step?: number | undefined;
  readonly target?: number | undefined;
  /** How much of the target is done, from 0 to 1. */
  readonly share?: number | undefined;
  /** Unix seconds: when the last point was logged or, if the files do not say, when they were last written. */
  readonly lastPointAt?: number | undefined;
};

const TARGET_SECTIONS = ['', 'trainer.', 'training.', 'train.'];

export const progressOf = memo((run: Run): Progress => {
  const [firstStep, lastStep] = extent(run.metrics.size > 0 ? loggedEnds(run) : savedSteps(run));
  const step = highest(lastStep, run.reached);
  const target = run.target !== undefined && run.target > 0 ? run.target : configuredTarget(run, step ?? 0);
  const share = step === undefined || target === undefined ? undefined : clamp(step / target, 0, 1);
  return {firstStep, step, target, share, lastPointAt: statedTime(run) ?? writtenAt(run)};
});

/** A setting that the run has already passed counts something else, such as the steps of one episode. */
function configuredTarget({config, stepsAreEpochs}: Run, step: number): number | undefined {
  if (config.size === 0) return undefined;
  return TARGET_KEYS[stepsAreEpochs ? 'epochs' : 'steps']
    .flatMap(key => TARGET_SECTIONS.map(section => Number(config.get(section + key))))
    .find(target => target > 1 && target >= step && Number.isInteger(target));
}

/** The first and last step of each metric, but for those far past the loss, which count samples or batches. */
function loggedEnds(run: Run): number[] {
  const lossEnd = highest(metricFor(run, 'loss')?.step.at(-1), run.lostLoss.at(-1)?.to);
  const limit = lossEnd === undefined ? Infinity : 2 * (lossEnd + strideOf(run));
  const ends: number[] = [];
  for (const {step} of run.metrics.values()) {
    if (step[step.length - 1] <= limit) ends.push(step[0], step[step.length - 1]);
  }
  return ends;
}

function savedSteps(run: Run): number[] {
  return run.checkpoints.flatMap(({step}) => step ?? []);
}

/** Steps from one point to the next, lately. */
export function strideOf(run: Run): number {
  const step = run.metrics.get(leadOf(run) ?? '')?.step ?? saveTiming(run)?.step;
  return max(pairs(step?.subarray(-4) ?? [], (before, after) => after - before)) ?? 1;
}

/** The newest time that the files hold. Unlike their modification times, it survives a copy. */
export function statedTime(run: Run): number | undefined {
  if (run.metrics.size === 0) return lastSavedAt(run);
  const lead = pointTiming(run)?.time.at(-1);
  return lead === undefined || Number.isNaN(lead) ? undefined : max(run.metrics.values(), ({time}) => time?.at(-1));
}

export function lastSavedAt(run: Run): number | undefined {
  return max(run.checkpoints, ({savedAt}) => savedAt);
}

export function writtenAt(run: Run): number | undefined {
  return max(run.files, ({modifiedAt}) => modifiedAt);
}

export function highest(...values: (number | undefined)[]): number | undefined {
  return max(values, value => value);
}
