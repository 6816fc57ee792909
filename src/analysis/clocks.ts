import {greatest} from 'd3-array';
import {memo} from '../model/memo.ts';
import type {Metric} from '../model/metric.ts';
import {findRole, plainName} from '../model/roles.ts';
import type {Run} from '../model/run.ts';
import {firstFrom, gather, indexesWhere, type Series} from '../model/series.ts';
import {findMetric, findSetting} from './names.ts';
import {asNumber} from './operations.ts';
import {metricFor, paceOf, secondsPerUnit} from './pace.ts';
import {progressOf} from './progress.ts';

/** Something that grows as a run goes on, by step, so that it can be read off between its points. */
export type Clock = Series & {readonly isSeconds?: boolean};

const ELAPSED =
  /^(?:wall_?time|train(?:ing)?_time|(?:time_)?elapsed(?:_time)?(?:_s|_sec)?|time_total_s|total_time|runtime|time)$/;

export const CLOCKS: Readonly<Record<string, (run: Run) => Clock | undefined>> = {
  time: memo(run => trainingTime(run) ?? loggedTime(run)),
  tokens: memo(tokensSeen),
  epoch: run => metricFor(run, 'epoch') ?? stepsAsEpochs(run),
  progress: percentDone,
};

/** Seconds since the first point. From one attempt to the next, the steps count at the run's own pace. */
function trainingTime(run: Run): Clock | undefined {
  const timed = greatest(run.metrics.values(), metric => (metric.time ? metric.step.length : undefined));
  if (!timed?.time) return undefined;
  const stamps = timed.time;
  const known = indexesWhere(stamps.length, index => !Number.isNaN(stamps[index]));
  if (known.length === 0) return undefined;
  const [step, time] = [gather(timed.step, known), gather(stamps, known)];
  const attempts = new Set(attemptStarts(run, timed).map(first => firstFrom(step, first)));
  const pace = paceOf(run) ?? 0;
  const value = new Float64Array(step.length);
  for (let index = 1; index < step.length; index++) {
    const taken = Math.max(0, time[index] - time[index - 1]);
    value[index] =
      value[index - 1] + (attempts.has(index) ? Math.min(taken, pace * (step[index] - step[index - 1])) : taken);
  }
  return {step, value, isSeconds: true};
}

/** The steps from which a new attempt holds. One that follows a stop begins just past the step of that. */
function attemptStarts({files, earlierStops}: Run, {resumes}: Metric): number[] {
  const followsAnother = (first: number): boolean =>
    files.some(({firstStep, lastStep}) => lastStep !== undefined && lastStep <= first && firstStep !== first);
  return [
    ...resumes.map(resume => resume.to),
    ...[...new Set(files.flatMap(file => file.firstStep ?? []))].filter(followsAnother),
    ...earlierStops.flatMap(({step}) => (step === undefined ? [] : step + 0.5)),
  ];
}

function onlyGrows({value}: Series): boolean {
  return value.length > 0 && value.every((each, index) => index === 0 || each >= value[index - 1]);
}

/** Without timestamps: the trainer's own running total, or else its step times added up. */
function loggedTime(run: Run): Clock | undefined {
  for (const [name, metric] of run.metrics) {
    if (ELAPSED.test(plainName(name)) && onlyGrows(metric)) return inSeconds(run, name, metric);
  }
  const name = findRole(run.metrics, 'step_time');
  const metric = metricFor(run, 'step_time');
  if (!name || !metric) return undefined;
  const {step} = metric;
  let total = 0;
  const value = metric.value.map((each, index) => {
    total += (each || 0) * (step[index] - (index > 0 ? step[index - 1] : 0));
    return total;
  });
  return inSeconds(run, name, {step, value});
}

function inSeconds(run: Run, name: string, {step, value}: Series): Clock {
  const scale = secondsPerUnit(run, name);
  return scale ? {step, value: value.map(amount => amount * scale), isSeconds: true} : {step, value};
}

function tokensSeen(run: Run): Clock | undefined {
  const logged = metricFor(run, 'tokens');
  const samples = run.metrics.get(findMetric(run, 'consumed samples') ?? '');
  const length = asNumber(findSetting(run, 'seq_length') ?? null);
  if (logged || !samples || !length) return logged;
  return {step: samples.step, value: samples.value.map(count => count * length)};
}

/** From 0 to 100 over the steps logged so far, so that the shapes of runs of very different lengths can be compared. */
function percentDone(run: Run): Clock | undefined {
  const {firstStep = 0, step = 0} = progressOf(run);
  return step > firstStep ? {step: Float64Array.of(firstStep, step), value: Float64Array.of(0, 100)} : undefined;
}

function stepsAsEpochs(run: Run): Clock | undefined {
  const step = greatest(run.metrics.values(), metric => metric.step.length)?.step;
  return run.stepsAreEpochs && step ? {step, value: step} : undefined;
}
