import type {Metric} from '../../model/metric.ts';
import {type About, byStep, type Checkpoint} from '../../model/run.ts';
import type {Found} from './found.ts';
import type {Cited} from './mentions.ts';
import {merge} from './merge.ts';
import {timelineOf, withSteps} from './steps.ts';

/** One run's checkpoints, in the order of `Run.checkpoints`. `mentions` are oldest first. Pure. */
export function settleCheckpoints(input: {
  found: readonly Found[];
  mentions: readonly Cited[];
  folder: string;
  about: About;
  metrics: ReadonlyMap<string, Metric>;
}): Checkpoint[] {
  const {found, mentions, about, metrics} = input;
  if (found.length + mentions.length === 0) return [];
  return withSteps(merge(found, mentions), timelineOf(metrics, about.stepsAreEpochs ?? false)).sort(byStep);
}
