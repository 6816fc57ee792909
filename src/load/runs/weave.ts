/** Makes one set of curves out of all the files of a training. */
import {group, sort} from 'd3-array';
import {type Metric, settleMetrics} from '../../model/metric.ts';
import {isHeldOut} from '../../model/roles.ts';
import {concat, firstFrom, lastUpTo, type Series, slice} from '../../model/series.ts';
import {compare, type Likeness, metricKey, namesByKey, varies} from './curves.ts';
import {areMirrors} from './evidence.ts';
import {inOrder, profileOf} from './profile.ts';
import {type Group, hasPoints, type Source} from './source.ts';

type Curves = Map<string, Series>;

/** Whose names and values are kept where formats mirror each other. Event files hold float32, and output is rounded. */
const PRECEDENCE = ['trainer-state', 'wandb', 'mlflow', 'json-lines', 'table', 'metric-arrays', 'tfevents', 'job-log'];
/** Renamed duplicates are looked for among at most this many pairs of curves. */
const SEARCHED_PAIRS = 4000;

/** The sources by format, the most trusted first. */
export function byPrecedence(sources: Group): Group[] {
  if (sources.length === 1) return [sources];
  const rank = ([{format}]: Group): number => (PRECEDENCE.includes(format) ? PRECEDENCE.indexOf(format) : -1);
  return sort(group(sources, source => source.format).values(), rank);
}

/** Every curve once, with its points in the order logged. */
export function* weave(sources: Group): Generator<void, ReadonlyMap<string, Series>> {
  const logs = sources.filter(hasPoints);
  if (logs.length === 1 && !logs[0].isSeries) return logs[0].series;
  const nameOf = namer(logs);
  let woven: Curves | undefined;
  for (const strand of byPrecedence(logs)) {
    const curves = yield* spliced(strand, nameOf);
    woven = woven ? yield* folded(woven, curves, strand) : curves;
  }
  return woven ?? new Map();
}

/** Names a source's tags so that the sides of a training stay apart. */
function namer(logs: Group): (source: Source, tag: string) => string {
  const sidesByTag = new Map<string, Set<string | undefined>>();
  for (const {series, side} of logs) {
    for (const tag of series.keys()) sidesByTag.set(tag, (sidesByTag.get(tag) ?? new Set<string>()).add(side));
  }
  const hasSides = logs.some(source => source.side !== logs[0].side);
  return ({side, isSeries}, tag) => {
    if (side === undefined) return tag;
    if (isSeries) return `${tag}/${side}`;
    const clashes = (sidesByTag.get(tag)?.size ?? 0) > 1;
    return clashes || (hasSides && isHeldOut(side) && !isHeldOut(tag)) ? `${side}/${tag}` : tag;
  };
}

/** The curves of one format's files, attempt after attempt. Of copies of one file, the fullest counts. */
function* spliced(strand: Group, nameOf: (source: Source, tag: string) => string): Generator<void, Curves> {
  const isKeyed = strand[0].format === 'mlflow';
  const parts = new Map<string, {source: Source; series: Series}[]>();
  for (const source of isKeyed ? strand : inOrder(strand)) {
    for (const [tag, series] of source.series) {
      const name = nameOf(source, tag);
      const earlier = parts.get(name) ?? [];
      const twin = earlier.findIndex(other => areTwins(other.source, source));
      if (twin < 0) earlier.push({source, series});
      else if (series.step.length > earlier[twin].series.step.length) earlier[twin] = {source, series};
      parts.set(name, earlier);
    }
    yield;
  }
  const curves: Curves = new Map();
  for (const [name, pieces] of parts) {
    curves.set(name, concat(pieces.map(piece => piece.series)));
    yield;
  }
  return curves;
}

/** Files of one format are twins when they mirror each other, wherever a copy was put. */
function areTwins(a: Source, b: Source): boolean {
  if (a.launch === b.launch || a.notes.id === undefined) return areMirrors(a, b);
  return a.notes.id === b.notes.id && profileOf(a).start === profileOf(b).start;
}

/** `held` with what another format adds: new curves, points before and after, and wall times. */
function* folded(held: Curves, more: Curves, strand: Group): Generator<void, Curves> {
  const [{format}] = strand;
  // A tracker keeps the job's output beside its own record, which stays as the tracker has it.
  const isEcho = strand.every(source => source.isTracked && source.format === 'job-log');
  const [heldSettled, moreSettled] = [settleMetrics(held), settleMetrics(more)];
  const heldByKey = namesByKey(heldSettled);
  const keysByName = group(namesByKey(moreSettled), ([, name]) => name);
  const result = new Map(held);
  const unmatched = new Map(heldSettled);
  for (const [name, metric] of moreSettled) {
    const keys = [metricKey(name), ...(keysByName.get(name) ?? []).map(([key]) => key)];
    const namesakes = [name, ...keys.flatMap(key => heldByKey.get(key) ?? [])];
    const isSearched = held.size * more.size <= SEARCHED_PAIRS && metric.step.length >= 3 && varies(metric);
    const match = matchOf(metric, unmatched, namesakes, isSearched);
    const twin = match && unmatched.get(match.name);
    if (match && twin) {
      unmatched.delete(match.name);
      if (match.verdict !== 'in-order' && !isEcho) result.set(match.name, fullest(twin, metric));
    } else result.set(result.has(name) ? `${name} (${format})` : name, metric.logged);
    yield;
  }
  return result;
}

/** The curve that `metric` copies. One under the same name may also lie wholly before or after it. */
function matchOf(
  metric: Series,
  held: ReadonlyMap<string, Series>,
  namesakes: readonly string[],
  isSearched: boolean,
): {name: string; verdict: Likeness['verdict']} | undefined {
  for (const name of new Set([...namesakes, ...(isSearched ? held.keys() : [])])) {
    const other = held.get(name);
    if (!other) continue;
    const {verdict, compared} = compare(other, metric, false);
    if (verdict === 'apart' ? metricKey(name) === metricKey(namesakes[0]) : verdict !== 'different') {
      if (namesakes.includes(name) || compared >= 3) return {name, verdict};
    }
  }
  return undefined;
}

/** Two copies of a curve as one: the denser where both have points, or else the first, and the other beyond its ends. */
function fullest(first: Metric, second: Metric): Series {
  if (first.step.length === 0 || second.step.length === 0) return (second.step.length > 0 ? second : first).logged;
  const from = Math.max(first.step[0], second.step[0]);
  const to = Math.min(first.step[first.step.length - 1], second.step[second.step.length - 1]);
  const density = ({step, logged}: Metric): number =>
    lastUpTo(step, to) + 1 - firstFrom(step, from) + logged.step.length - step.length;
  const [base, other] = density(second) > density(first) ? [second, first] : [first, second];
  const before = slice(other, 0, firstFrom(other.step, base.step[0]));
  const after = slice(other, lastUpTo(other.step, base.step[base.step.length - 1]) + 1, other.step.length);
  return concat([before, timed(base.logged, other), after].filter(part => part.step.length > 0));
}

/** The series with the wall times that an ascending `clock` has for its steps, if it has none of its own. */
function timed(series: Series, clock: Series): Series {
  const {step, time} = clock;
  if (series.time || !time) return series;
  const timeAt = (wanted: number): number => {
    const index = firstFrom(step, wanted);
    return step[index] === wanted ? time[index] : NaN;
  };
  return {...series, time: series.step.map(timeAt)};
}
