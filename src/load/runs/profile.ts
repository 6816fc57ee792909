import {ascending, max, min} from 'd3-array';
import {memo} from '../../model/memo.ts';
import {type Metric, settleMetrics} from '../../model/metric.ts';
import {findRole} from '../../model/roles.ts';
import {NO_POINTS, type Series} from '../../model/series.ts';
import {isTelling, namesByKey} from './curves.ts';
import type {Source} from './source.ts';

/** The outline of a source's points, by which it is compared with others. */
export type Profile = {
  readonly metrics: ReadonlyMap<string, Metric>;
  /** Names by `metricKey` and by role, but only of metrics whose values tell trainings apart. */
  readonly telling: ReadonlyMap<string, string>;
  /** The loss, or else the first telling metric. */
  readonly lead: Series;
  readonly first: number;
  readonly last: number;
  /** Steps between the lead's points; NaN when it has only one step. */
  readonly stride: number;
  /** Unix seconds of its start and its last point; NaN without wall times. */
  readonly start: number;
  readonly end: number;
};

export const profileOf = memo(({series, notes}: Source): Profile => {
  const metrics = settleMetrics(series);
  const telling = new Map(
    [...namesByKey(metrics)].filter(([, name]) => isTelling(name, metrics.get(name) ?? NO_POINTS)),
  );
  const leadName = findRole(metrics, 'loss') ?? [...telling.values(), ...metrics.keys()][0];
  const lead = metrics.get(leadName) ?? NO_POINTS;
  const {step} = lead;
  const times = [...series.values()].flatMap(({time}) => (time ? [time[0], time[time.length - 1]] : []));
  const known = times.filter(Number.isFinite);
  const start = notes.startedAt ?? min(known) ?? NaN;
  const last = step[step.length - 1];
  const stride = (last - step[0]) / (step.length - 1) || NaN;
  // The loss may begin later than the training, as when an agent first only gathers experience.
  const alongside = [...metrics.values()].filter(
    other => other.step.length > step.length && Math.abs(other.step[other.step.length - 1] - last) <= (stride || 0),
  );
  const first = alongside.reduce((earliest, other) => Math.min(earliest, other.step[0]), step[0]);
  const end = max(known) ?? NaN;
  return {metrics, telling, lead, first, last, stride, start, end};
});

/** Oldest attempt first: by wall time if all have one, or else by first step and then by when they were written. */
export function inOrder(sources: readonly Source[]): readonly Source[] {
  if (sources.length < 2) return sources;
  const isTimed = sources.every(source => Number.isFinite(profileOf(source).start));
  const rank = (source: Source): number => (isTimed ? profileOf(source).start : (profileOf(source).first ?? Infinity));
  return sources.toSorted(
    (a, b) => ascending(rank(a), rank(b)) || a.modifiedAt - b.modifiedAt || ascending(a.path + a.part, b.path + b.part),
  );
}

/** An early value of the lead. Mirrors have nearly the same, so sorting by it brings them together. */
export function probeOf(source: Source): number {
  const {value} = profileOf(source).lead;
  return value[Math.min(9, value.length - 1)] || 0;
}
