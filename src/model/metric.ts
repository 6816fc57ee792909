import {median} from 'd3-array';
import {memo} from './memo.ts';
import {findRole} from './roles.ts';
import {indexesWhere, lastUpTo, pick, type Series, slice} from './series.ts';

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
  const lead = metrics.get(findRole(logged, 'loss') ?? '');
  if (!lead || offsets || lead.resumes.length === 0) return metrics;
  for (const [name, metric] of metrics)
    if (metric.logged.step !== lead.logged.step) metrics.set(name, afterResumesOf(lead, metric));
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
    if (takesTurns) held.subarray(0, count).sort((a, b) => step[a] - step[b] || a - b);
    if (end === step.length) break;
    const before = count;
    while (count > 0 && step[held[count - 1]] >= step[end]) superseded[held[--count]] = 1;
    resumes.push({from: step[end - 1], to: step[end], replaced: pick(series, held.subarray(count, before))});
  }
  return {...pick(series, held.subarray(0, count)), logged, superseded, resumes};
}

/**
 * A metric that is logged seldom, such as an evaluation, may not fall when the run resumes. Its points in a stretch that
 * was gone over again are superseded where that is certain: they are older than the resume, the newer attempt has not
 * got that far, or it has logged that step again.
 */
function afterResumesOf(lead: Metric, metric: Metric): Metric {
  const {step, time} = metric.logged;
  const held = indexesWhere(step.length, index => !metric.superseded?.[index]);
  const redone = (index: number): Resume[] =>
    lead.resumes.filter(({from, to}) => step[index] >= to && step[index] <= from);
  const repeats = (index: number, at: number): boolean => step[held[at + 1]] === step[index];
  const repeatsAnyway = held.some((index, at) => repeats(index, at) && redone(index).length === 0);
  const stale = held.filter((index, at) => {
    const resumes = redone(index);
    if (resumes.length === 0) return false;
    const isOlder = resumes.some(({replaced}) => (time?.[index] ?? NaN) < (replaced.time?.at(-1) ?? NaN));
    return isOlder || step[index] > lead.step[lead.step.length - 1] || (!repeatsAnyway && repeats(index, at));
  });
  if (stale.length === 0) return metric;
  const superseded = metric.superseded?.slice() ?? new Uint8Array(step.length);
  for (const index of stale) superseded[index] = 1;
  const ascending = (indexes: Uint32Array): Series =>
    pick(
      metric.logged,
      indexes.sort((a, b) => step[a] - step[b] || a - b),
    );
  const replaced = ascending(stale);
  const resumes = [...metric.resumes, {from: replaced.step[replaced.step.length - 1], to: replaced.step[0], replaced}];
  return {...ascending(held.filter(index => !superseded[index])), logged: metric.logged, superseded, resumes};
}

/** The falls that are resumes. Writers that take turns fall often, and either briefly or over ground covered twice. */
function resumingFalls({step, time}: Series, falls: readonly number[]): readonly number[] {
  const depth = (fall: number): number => step[fall - 1] - step[fall];
  const usualDepth = median(falls, depth) ?? 0;
  const usualLength = median(falls, (fall, index) => fall - (falls[index - 1] ?? 0)) ?? 0;
  const retraced = falls.reduce((sum, fall) => sum + depth(fall), 0) / (step[step.length - 1] - step[0]);
  const stride = (step[step.length - 1] - step[0]) / step.length;
  const crashLoop = falls.every(fall => step[fall] === step[falls[0]]);
  const takesTurns =
    !crashLoop &&
    ((falls.length >= 50 && usualDepth <= 16 * stride) ||
      (falls.length >= 3 && usualLength <= 4) ||
      (falls.length >= 5 && retraced > 0.8));
  if (!takesTurns) return falls;
  const paused = (fall: number): boolean =>
    time !== undefined && time[fall] - time[fall - 1] > 20 + 5 * Math.abs(time[fall - 1] - time[fall - 2]);
  return falls.filter(fall => paused(fall) || depth(fall) > 50 * usualDepth);
}

/** What to add to the steps of each epoch, when the step counts batches within an epoch; otherwise undefined. */
function epochOffsets(logged: ReadonlyMap<string, Series>): number[] | undefined {
  const lead = logged.get(findRole(logged, 'loss') ?? '') ?? logged.values().next().value;
  const falls = lead ? fallsOf(lead.step) : [];
  if (!lead || falls.length === 0) return undefined;
  const {step} = lead;
  const stride = step[1] - step[0];
  if (!falls.every(fall => step[fall] <= step[0] + stride)) return undefined;
  const epoch = logged.get(findRole(logged, 'epoch') ?? '');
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
  const reach = Math.max(1, Math.min(10, falls[0] >> 2));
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
