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
  about: About;
  metrics: ReadonlyMap<string, Metric>;
}): Checkpoint[] {
  const {found, mentions, about, metrics} = input;
  if (found.length + mentions.length === 0) return [];
  const timeline = timelineOf(metrics, about.stepsAreEpochs ?? false, areBySaver(found, mentions));
  return withSteps(merge(found, mentions), timeline).sort(byStep);
}

/**
 * TensorFlow's Saver has no save counter. It shows by its `.meta` files, or by a list of several paths without times:
 * `CheckpointManager` gives times, and `Checkpoint.save` lists only the last.
 */
function areBySaver(found: readonly Found[], mentions: readonly Cited[]): boolean {
  const timeless = mentions.filter(({how, savedAt}) => how === 'listed' && savedAt === undefined);
  return timeless.length > 1 || found.some(({files}) => files?.some(name => name.endsWith('.meta')));
}
