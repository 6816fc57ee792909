import {extent, pairs} from 'd3-array';
import {memo} from '../model/memo.ts';
import type {Run, Status} from '../model/run.ts';
import {lastUpTo} from '../model/series.ts';
import {metricFor, paceOf, pointTiming, saveTiming, type Timing} from './pace.ts';
import {highest, lastSavedAt, progressOf, statedTime, strideOf, writtenAt} from './progress.ts';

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

/** Whether no further point was due before the target: the log is sparse, or counts from 0. */
function loggedItsLast(run: Run): boolean {
  const {firstStep, step = -Infinity, target = Infinity} = progressOf(run);
  const left = target - step;
  const stride = strideOf(run);
  if (left <= 1 && (firstStep === 0 || stride > 1)) return true;
  const due = firstStep === 0 ? left > stride : left >= stride;
  return run.reached === undefined && !due && left <= 0.05 * target;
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
  const points = pointTiming(run);
  const saves = saveTiming(run);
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
function usualSilence({time}: Timing): number | undefined {
  const gaps = pairs(time.subarray(-64), (before, after) => after - before).filter(gap => gap > 0);
  return gaps.sort((a, b) => b - a)[Math.min(1, gaps.length - 1)];
}

/** The shorter of the pauses that the last two evaluations made. */
function evaluationSilence(run: Run, {step, time}: Timing): number | undefined {
  const pauses = [...(metricFor(run, 'eval_loss')?.step.subarray(-3) ?? [])]
    .map(evaluated => lastUpTo(step, evaluated))
    .map(at => Math.max(time[at] - time[at - 1], time[at + 1] - time[at]))
    .filter(pause => pause > 0);
  return extent(pauses.slice(-2))[0];
}
