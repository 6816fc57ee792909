import {group, min, sort} from 'd3-array';
import {settleMetrics} from '../model/metric.ts';
import {findRole, ROLES} from '../model/roles.ts';
import {byStep, type Run} from '../model/run.ts';
import {concat} from '../model/series.ts';
import {mergeAbout} from './runs/about.ts';
import {withEpochsPlaced} from './runs/amend.ts';

/** Launches as one resumed run, with the id and name of the first that is given. Where steps overlap, the later holds. */
export function joinRuns(launches: readonly Run[]): Run {
  const runs = inOrder(launches);
  const last = runs[runs.length - 1];
  const curves = group(
    runs.flatMap(run => Array.from(run.metrics, ([name, metric]) => ({name: sharedName(name, run, runs), metric}))),
    ({name}) => name,
  );
  const logged = Array.from(curves, ([name, parts]) => [name, concat(parts.map(({metric}) => metric.logged))] as const);
  const checkpoints = new Map(runs.flatMap(run => run.checkpoints).map(checkpoint => [checkpoint.path, checkpoint]));
  return {
    ...launches[0],
    ...mergeAbout(runs),
    reached: last.reached,
    stop: last.stop,
    earlierStops: runs.flatMap(run => (run.stop && run !== last ? [...run.earlierStops, run.stop] : run.earlierStops)),
    metrics: withEpochsPlaced(settleMetrics(new Map(logged))),
    checkpoints: [...checkpoints.values()].sort(byStep),
    files: runs.flatMap(run => run.files),
  };
}

/** Oldest first: by the clock if all have one, or else by their first steps and then by when they were written. */
function inOrder(runs: readonly Run[]): Run[] {
  const startOf = (run: Run): number | undefined => min(run.metrics.values(), ({logged}) => logged.time?.[0]);
  const isTimed = runs.every(run => startOf(run) !== undefined);
  return sort(
    runs,
    run => (isTimed ? startOf(run) : min(run.metrics.values(), ({step}) => step[0])),
    run => min(run.files, file => file.modifiedAt),
  );
}

/** A metric that plays a role goes by the name that the first launch with that role gave it. */
function sharedName(name: string, run: Run, runs: readonly Run[]): string {
  const role = ROLES.find(each => findRole(run.metrics, each) === name);
  const earliest = role && runs.map(each => findRole(each.metrics, role)).find(Boolean);
  return earliest && !run.metrics.has(earliest) ? earliest : name;
}
