import {settleMetrics} from '../src/model/metric.ts';
import {NOTHING_KNOWN, type Run} from '../src/model/run.ts';

/** A series from values (steps count from 1) or from `{step, value, time}` lists. */
export function seriesOf(points) {
  const {value, step = value.map((_, index) => index + 1), time} = points.value ? points : {value: points};
  return {step: Float64Array.from(step), value: Float64Array.from(value), time: time && Float64Array.from(time)};
}

/** A run that was never on disk. */
export function makeRun(metrics = {}, rest = {}): Run {
  const name = rest.name ?? 'run';
  const logged = new Map(Object.entries(metrics).map(([metric, points]) => [metric, seriesOf(points)]));
  const run = {id: name, name, folder: `/runs/${name}`, checkpoints: [], files: []};
  return {...NOTHING_KNOWN, ...run, metrics: settleMetrics(logged), ...rest};
}
