import {median, sum} from 'd3-array';
import {clamp} from './clamp.ts';
import {memo} from './memo.ts';
import {inRole} from './roles.ts';
import {indexesWhere, lastUpTo, pick, type Series, sameColumn, slice} from './series.ts';

/** A fall of the step that began a newer attempt. */
export type Resume = {
  /** The last step of the older attempt, and the first of the newer. */
  readonly from: number;
  readonly to: number;
  /** The points that the newer attempt replaced, ascending. */
  readonly replaced: Series;
};

/** The points that hold, by ascending step, and the history that they were taken from. */
export type Metric = Series & {
  /** Every point, in the order and with the steps logged. */
  readonly logged: Series;
  /** 1 for each point of `logged` that a newer attempt replaced; undefined when there is none. */
  readonly superseded?: Uint8Array | undefined;
  readonly resumes: readonly Resume[];
};

/** The indexes at which the step is lower than the one before. */
const fallsOf = memo((step: Float64Array): number[] => {
  const falls: number[] = [];
  for (let index = 1; index < step.length; index++) if (step[index] < step[index - 1]) falls.push(index);
  return falls;
});

/** Settles what each fall of a step means: a resume, a counter that restarts each epoch, or writers taking turns. */
export function settleMetrics(logged: ReadonlyMap<string, Series>): Map<string, Metric> {
  const offsets = epochOffsets(logged);
  const metrics = new Map<string, Metric>();
  for (const [name, series] of logged) {
    metrics.set(name, offsets ? settle(countOn(series, offsets), series) : settleAsLogged(series));
  }
  const lead = inRole(metrics, 'loss');
  if (!lead || offsets || lead.resumes.length === 0) return metrics;
  for (const [name, metric] of metrics) {
    if (!sameColumn(metric.logged.step, lead.logged.step)) metrics.set(name, afterResumesOf(lead, metric));
  }
  return metrics;
}

const settleAsLogged = memo((series: Series): Metric => settle(series, series));

function settle(series: Series, logged: Series): Metric {
  const {step, value, time} = series;
  const falls = fallsOf(step);
  if (falls.length === 0) return {step, value, time, logged, resumes: []};

  const superseded = new Uint8Array(step.length);
  const resumes: Resume[] = [];
  const held = new Uint32Array(step.length);
  const starts = resumingFalls(series, falls);
  const takesTurns = starts.length < falls.length;
  let count = 0;
  let index = 0;
  for (const end of [...starts, step.length]) {
    while (index < end) held[count++] = index++;
    if (takesTurns) sortByStep(held.subarray(0, count), step);
    if (end === step.length) break;
    const before = count;
    while (count > 0 && step[held[count - 1]] >= step[end]) superseded[held[--count]] = 1;
    resumes.push({from: step[end - 1], to: step[end], replaced: pick(series, held.subarray(count, before))});
  }
  return {...pick(series, held.subarray(0, count)), logged, superseded, resumes};
}

/** Sorts indexes in place; those of equal steps stay in the order logged. */
function sortByStep(indexes: Uint32Array, step: Float64Array): Uint32Array {
  return indexes.sort((a, b) => step[a] - step[b] || a - b);
}

/** A metric that is logged seldom, such as an evaluation, may not fall when the run resumes, and so goes by the lead. */
function afterResumesOf(lead: Metric, metric: Metric): Metric {
  const {logged} = metric;
  const held = indexesWhere(logged.step.length, index => !metric.superseded?.[index]);
  const stale = staleAmong(held, logged, lead);
  if (stale.length === 0) return metric;
  const superseded = metric.superseded?.slice() ?? new Uint8Array(logged.step.length);
  for (const index of stale) superseded[index] = 1;
  const kept = held.filter(index => !superseded[index]);
  const replaced = pick(logged, sortByStep(stale, logged.step));
  const resumes = [...metric.resumes, {from: replaced.step[replaced.step.length - 1], to: replaced.step[0], replaced}];
  return {...pick(logged, sortByStep(kept, logged.step)), logged, superseded, resumes};
}

/**
 * Of the points in a stretch that the lead went over again, those that are surely of the older attempt: they are older
 * than the resume, the newer attempt has not got that far, or it has logged that step again.
 */
function staleAmong(held: Uint32Array, {step, time}: Series, lead: Metric): Uint32Array {
  const isRedone = (index: number): boolean => lead.resumes.some(resume => covers(resume, step[index]));
  const isOlder = (index: number): boolean =>
    time !== undefined &&
    lead.resumes.some(resume => covers(resume, step[index]) && time[index] < (resume.replaced.time?.at(-1) ?? NaN));
  const repeats = (index: number, at: number): boolean => step[held[at + 1]] === step[index];
  const repeatsAnyway = held.some((index, at) => repeats(index, at) && !isRedone(index));
  const reached = lead.step[lead.step.length - 1];
  return held.filter(
    (index, at) =>
      isOlder(index) || ((step[index] > reached || (!repeatsAnyway && repeats(index, at))) && isRedone(index)),
  );
}

function covers({from, to}: Resume, step: number): boolean {
  return step >= to && step <= from;
}

/** The falls that are resumes. Writers that take turns fall often, and either briefly or over ground covered twice. */
function resumingFalls({step, time}: Series, falls: readonly number[]): readonly number[] {
  const depth = (fall: number): number => step[fall - 1] - step[fall];
  const usualDepth = median(falls, depth) ?? 0;
  const usualLength = median(falls, (fall, index) => fall - (falls[index - 1] ?? 0)) ?? 0;
  const span = step[step.length - 1] - step[0];
  const areShallow = falls.length >= 50 && usualDepth <= 16 * (span / step.length);
  const areClose = falls.length >= 3 && usualLength <= 4;
  const retraceMost = falls.length >= 5 && sum(falls, depth) / span > 0.8;
  const isCrashLoop = falls.every(fall => step[fall] === step[falls[0]]);
  if (isCrashLoop || !(areShallow || areClose || retraceMost)) return falls;
  // Among turns, a resume shows by the pause before it or by its depth.
  const paused = (fall: number): boolean =>
    time !== undefined && time[fall] - time[fall - 1] > 20 + 5 * Math.abs(time[fall - 1] - time[fall - 2]);
  return falls.filter(fall => paused(fall) || depth(fall) > 50 * usualDepth);
}

/** What to add to the steps of each epoch, when the step counts batches within an epoch; otherwise undefined. */
function epochOffsets(logged: ReadonlyMap<string, Series>): number[] | undefined {
  const lead = inRole(logged, 'loss') ?? logged.values().next().value;
  const falls = lead ? fallsOf(lead.step) : [];
  if (!lead || falls.length === 0) return undefined;
  const {step} = lead;
  const stride = step[1] - step[0];
  if (!falls.every(fall => step[fall] <= step[0] + stride)) return undefined;
  const epoch = inRole(logged, 'epoch');
  if (!(epoch ? risesAtEachFall(epoch) : falls.length > 1 && carriesOn(lead, falls))) return undefined;
  const offsets = [0];
  for (const fall of falls)
    offsets.push(offsets[offsets.length - 1] + step[fall - 1] + (step[fall] === 0 ? stride : 0));
  return offsets;
}

function risesAtEachFall({step, value}: Series): boolean {
  const falls = fallsOf(step);
  const rises = falls.filter(fall => value[fall] > value[fall - 1]).length;
  return rises > 0 && falls.every(fall => value[fall] >= value[fall - 1]);
}

/** Whether passes of equal length go on from the values where the last one stopped, as a new training would not. */
function carriesOn(series: Series, falls: readonly number[]): boolean {
  const {step} = series;
  const reach = clamp(falls[0] >> 2, 1, 10);
  const level = (start: number): number => median(slice(series, start, start + reach).value) ?? NaN;
  const continued = falls.filter(
    fall => Math.abs(level(fall) - level(fall - reach)) <= Math.abs(level(fall) - level(0)),
  );
  return falls.every(fall => step[fall - 1] === step[falls[0] - 1]) && continued.length * 2 >= falls.length;
}

/** The series with steps that count on across epochs. One logged once an epoch stands still where others fall. */
function countOn(series: Series, offsets: readonly number[]): Series {
  const {step} = series;
  const oncePerEpoch = step.length <= offsets.length && step[0] === step[step.length - 1];
  const starts = oncePerEpoch ? indexesWhere(step.length, index => index > 0) : fallsOf(step);
  const offset = (index: number): number => offsets[Math.min(lastUpTo(starts, index) + 1, offsets.length - 1)];
  return {...series, step: step.map((logged, index) => logged + offset(index))};
}
