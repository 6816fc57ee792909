import {group} from 'd3-array';
import {settleMetrics} from '../model/metric.ts';
import {byStep, type Run} from '../model/run.ts';
import {concat} from '../model/series.ts';
import {mergeAbout} from './runs/about.ts';

/** Launches, oldest first, as one resumed run with the first one's id and name. Where steps overlap, the later holds. */
export function joinRuns(runs: readonly Run[]): Run {
  const [first] = runs;
  const last = runs[runs.length - 1];
  const curves = group(
    runs.flatMap(run => [...run.metrics]),
    ([name]) => name,
  );
  const logged = Array.from(
    curves,
    ([name, parts]) => [name, concat(parts.map(([, metric]) => metric.logged))] as const,
  );
  const checkpoints = new Map(runs.flatMap(run => run.checkpoints).map(checkpoint => [checkpoint.path, checkpoint]));
  return {
    ...first,
    ...mergeAbout(runs),
    reached: last.reached,
    stop: last.stop,
    earlierStops: runs.flatMap(run => (run.stop && run !== last ? [...run.earlierStops, run.stop] : run.earlierStops)),
    metrics: settleMetrics(new Map(logged)),
    checkpoints: [...checkpoints.values()].sort(byStep),
    files: runs.flatMap(run => run.files),
  };
}
