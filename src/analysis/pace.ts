import {greatest, median, pairs, range} from 'd3-array';
import {memo} from '../model/memo.ts';
import type {Metric} from '../model/metric.ts';
import {findRole, inRole, type Role} from '../model/roles.ts';
import type {Run} from '../model/run.ts';

/** When a run was at each of some ascending steps, in Unix seconds. */
export type Timing = {readonly step: Float64Array; readonly time: Float64Array};

/** The pace is taken over at most this many of the latest points, cut into spans so that coarse clocks even out. */
const LATELY = 2000;
const SPANS = 15;
const SECONDS_IN: Readonly<Record<string, number>> = {ms: 1e-3, s: 1, min: 60, h: 3600};

/** How many seconds one unit of a metric is, if its format says so. */
export function secondsPerUnit(run: Run, metric: string): number | undefined {
  return SECONDS_IN[run.units.get(metric) ?? ''];
}

/** The metric that plays a role, unless a resume has left it no points. */
export function metricFor(run: Run, role: Role): Metric | undefined {
  const metric = inRole(run.metrics, role);
  return metric?.step.length ? metric : undefined;
}

/** The name of the metric whose steps are the run's own: its loss, or else the one logged most often. */
export const leadOf = memo(
  (run: Run): string | undefined =>
    findRole(run.metrics, 'loss') ?? greatest(run.metrics, ([, metric]) => metric.step.length)?.[0],
);

export function pointTiming(run: Run): Timing | undefined {
  const lead = run.metrics.get(leadOf(run) ?? '');
  return lead?.time && {step: lead.step, time: lead.time};
}

/** The times of the saves, unless they are those of a copy: out of order, or under a second apart. */
export const saveTiming = memo((run: Run): Timing | undefined => {
  const steps: number[] = [];
  const times: number[] = [];
  for (const {step, savedAt} of run.checkpoints) {
    if (step === undefined || savedAt === undefined || step === steps.at(-1)) continue;
    steps.push(step);
    times.push(savedAt);
  }
  const believable = pairs(times).filter(([before, after]) => after - before >= 1).length;
  if (believable === 0 || believable < 0.75 * (times.length - 1)) return undefined;
  return {step: Float64Array.from(steps), time: Float64Array.from(times)};
});

/** Typical seconds a step, lately. */
export const paceOf = memo(
  (run: Run): number | undefined =>
    paceBy(pointTiming(run), LATELY) ?? statedPace(run) ?? paceBy(saveTiming(run), SPANS) ?? watchedPace(run),
);

/** For a log without any times: how fast it has been seen to grow. */
function watchedPace({files}: Run): number | undefined {
  const growth = files.findLast(file => (file.growth?.length ?? 0) > 2)?.growth ?? [];
  const [first, last] = [growth[0], growth.at(-1)];
  return last && last.step > first.step ? (last.time - first.time) / (last.step - first.step) : undefined;
}

function paceBy(timing: Timing | undefined, reach: number): number | undefined {
  if (!timing) return undefined;
  const {step, time} = timing;
  const intervals = Math.min(reach, step.length - 1);
  const span = Math.max(1, Math.floor(intervals / SPANS));
  const paces = range(Math.floor(intervals / span)).map(back => {
    const end = step.length - 1 - back * span;
    return (time[end] - time[end - span]) / (step[end] - step[end - span]);
  });
  return median(paces.filter(pace => pace > 0 && pace < Infinity));
}

/** A step time is that of one batch, so it says nothing of a run whose steps are epochs. */
function statedPace(run: Run): number | undefined {
  const seconds = secondsPerUnit(run, findRole(run.metrics, 'step_time') ?? '');
  if (!seconds || run.stepsAreEpochs) return undefined;
  const typical = median(metricFor(run, 'step_time')?.value.subarray(-100) ?? []);
  return typical && typical > 0 && typical < Infinity ? typical * seconds : undefined;
}
