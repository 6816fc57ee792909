import {extent, max, pairs} from 'd3-array';
import {memo} from '../model/memo.ts';
import type {Run, Status} from '../model/run.ts';
import {lastUpTo} from '../model/series.ts';
import {type Clock, leadOf, metricFor, paceOf, pointClock, saveClock} from './pace.ts';

export type Progress = {
  readonly firstStep?: number | undefined;
  readonly step?: number | undefined;
  readonly target?: number | undefined;
  /** How much of the target is done, from 0 to 1. */
  readonly share?: number | undefined;
  /** Unix seconds: when the last point was logged or, if the files do not say, when they were last written. */
  readonly lastPointAt?: number | undefined;
};

/** Seconds of silence that any run is allowed: writers buffer for minutes, and clocks differ between machines. */
const LEAST_PATIENCE = 300;
/** The same for a run whose pace nothing tells. */
const BLIND_PATIENCE = 900;
/** A run has gone quiet after this many of its own longest usual silences. */
const SILENCES = 3;
/** Files and saves whose times are within this many seconds of each other were written by one copy. */
const AT_ONCE = 2;

/** `now` is in Unix seconds. */
export function statusOf(run: Run, now: number): Status {
  if (run.stop) return run.stop.status;
  const {step, target} = progressOf(run);
  if (step !== undefined && target !== undefined && step >= target) return 'finished';
  if (now <= aliveUntil(run)) return 'running';
  if (target === undefined) return 'unknown';
  return loggedItsLast(run) ? 'finished' : 'stopped';
}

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

export const progressOf = memo((run: Run): Progress => {
  const [firstStep, lastStep] = extent(run.metrics.size > 0 ? loggedEnds(run) : savedSteps(run));
  const step = highest(lastStep, run.reached);
  const target = run.target !== undefined && run.target > 0 ? run.target : undefined;
  const share = step === undefined || target === undefined ? undefined : Math.min(1, Math.max(0, step / target));
  return {firstStep, step, target, share, lastPointAt: statedTime(run) ?? writtenAt(run)};
});

/** The first and last step of each metric, but for those far past the loss, which count samples or batches. */
function loggedEnds(run: Run): number[] {
  const lost = run.lostLoss.at(-1)?.to;
  const lossEnd = highest(metricFor(run, 'loss')?.step.at(-1), lost);
  const limit = lossEnd === undefined ? Infinity : 2 * (lossEnd + strideOf(run));
  const ends = lost === undefined ? [] : [lost];
  for (const {step} of run.metrics.values()) {
    if (step[step.length - 1] <= limit) ends.push(step[0], step[step.length - 1]);
  }
  return ends;
}

function savedSteps(run: Run): number[] {
  return run.checkpoints.flatMap(({step}) => step ?? []);
}

/** Steps from one point to the next, lately. */
function strideOf(run: Run): number {
  const step = run.metrics.get(leadOf(run) ?? '')?.step ?? saveClock(run)?.step;
  return max(pairs(step?.subarray(-4) ?? [], (before, after) => after - before)) ?? 1;
}

/** Whether no further point was due before the target: the log is sparse, or counts from 0. */
function loggedItsLast(run: Run): boolean {
  const {firstStep, step = -Infinity, target = Infinity} = progressOf(run);
  const left = target - step;
  const stride = strideOf(run);
  if (left <= 1 && (firstStep === 0 || stride > 1)) return true;
  const due = firstStep === 0 ? left > stride : left >= stride;
  return run.reached === undefined && !due && left <= 0.05 * target;
}

/** The newest time that the files hold. Unlike their modification times, it survives a copy. */
function statedTime(run: Run): number | undefined {
  if (run.metrics.size === 0) return lastSavedAt(run);
  const lead = pointClock(run)?.time.at(-1);
  return lead === undefined || Number.isNaN(lead) ? undefined : max(run.metrics.values(), ({time}) => time?.at(-1));
}

function lastSavedAt(run: Run): number | undefined {
  return max(run.checkpoints, ({savedAt}) => savedAt);
}

function writtenAt(run: Run): number | undefined {
  return max(run.files, ({modifiedAt}) => modifiedAt);
}

/** The Unix second up to which the run counts as running if nothing more is heard of it. */
const aliveUntil = memo((run: Run): number => {
  const formats = run.files.map(({format}) => format).filter(format => format !== 'config');
  if (formats.length > 0 && formats.every(format => format === 'metric-arrays')) return -Infinity;
  return (lastSignOfLife(run, formats) ?? -Infinity) + patienceOf(run, formats);
});

function lastSignOfLife(run: Run, formats: readonly string[]): number | undefined {
  const stated = statedTime(run);
  const written = writtenAt(run);
  if (stated === undefined) {
    return wasCopied(run) ? undefined : highest(written, lastSavedAt(run));
  }
  if (written === undefined || run.metrics.size === 0) return stated;
  return stated > written || (formats.includes('job-log') && isZoneOffset(written - stated)) ? written : stated;
}

/** Job logs give local times with no zone, so those of a job in another zone are off by whole half hours. */
function isZoneOffset(seconds: number): boolean {
  return seconds < 24 * 3600 && seconds % 1800 < 60;
}

/** No trainer saves several steps and writes its log in the same moment. */
function wasCopied(run: Run): boolean {
  const saves = run.checkpoints.filter(({step, savedAt}) => step !== undefined && savedAt !== undefined);
  const [first = 0, last = Infinity] = extent([...saves.map(({savedAt}) => savedAt), writtenAt(run)], time => time);
  return saves[0]?.step !== saves.at(-1)?.step && last - first < AT_ONCE;
}

function patienceOf(run: Run, formats: readonly string[]): number {
  const pace = paceOf(run);
  const points = pointClock(run);
  const saves = saveClock(run);
  // A trainer state is written only with a save, however often its points were logged.
  const onlySaves = run.metrics.size === 0 || formats.every(format => format === 'trainer-state');
  const silence = highest(
    pace && pace * strideOf(run),
    points && usualSilence(points),
    points && evaluationSilence(run, points),
    onlySaves ? saves && usualSilence(saves) : undefined,
  );
  if (silence === undefined) return BLIND_PATIENCE;
  // A `.wandb` file is written a block at a time, which can hold back hundreds of points.
  const buffered = formats.every(format => format === 'wandb') ? Math.min(3600, 100 * silence) : 0;
  return Math.max(LEAST_PATIENCE, SILENCES * silence, buffered);
}

/** The longest recent gap but one, since the longest may be a wait in the queue. */
function usualSilence({time}: Clock): number | undefined {
  const gaps = pairs(time.subarray(-64), (before, after) => after - before).filter(gap => gap > 0);
  return gaps.sort((a, b) => b - a)[Math.min(1, gaps.length - 1)];
}

/** The shorter of the pauses that the last two evaluations made. */
function evaluationSilence(run: Run, {step, time}: Clock): number | undefined {
  const pauses = [...(metricFor(run, 'eval_loss')?.step.subarray(-3) ?? [])]
    .map(evaluated => lastUpTo(step, evaluated))
    .map(at => Math.max(time[at] - time[at - 1], time[at + 1] - time[at]))
    .filter(pause => pause > 0);
  return extent(pauses.slice(-2))[0];
}

function highest(...values: (number | undefined)[]): number | undefined {
  return max(values, value => value);
}
