import {basename, dirname} from 'node:path';
import {tooManyMetrics} from '../../formats/complaints.ts';
import {LIMITS} from '../../model/limits.ts';
import {haveSameItems} from '../../model/memo.ts';
import {settleMetrics} from '../../model/metric.ts';
import type {Checkpoint, Problem, Run} from '../../model/run.ts';
import {type Found, settleCheckpoints} from '../checkpoints/index.ts';
import {COPY_FOLDER, TRAINER_STATE} from '../layout.ts';
import {child} from '../paths.ts';
import {aboutOf, filesOf} from './about.ts';
import {withEpochsPlaced, withoutClosingLoss} from './amend.ts';
import {isVersion} from './place.ts';
import {inOrder} from './profile.ts';
import {CROWDED} from './shelves.ts';
import {citedIn, type Group, hasPoints, keyOf, type Source} from './source.ts';
import {byPrecedence, weave} from './weave.ts';

/** What one run is made from. A training that left only checkpoints has no sources. */
export type Training = {
  readonly home: string;
  /** Whether its home has no other training. */
  readonly isAlone: boolean;
  readonly sources: Group;
  readonly found: readonly (readonly Found[])[];
};

/** A run that has no name yet, with what it was made from, so that it is made again only when that changes. */
export type Built = Training & {readonly run: Run; readonly problem: Problem | undefined};

export function isUnchanged(built: Training, training: Training): boolean {
  return (
    built.isAlone === training.isAlone &&
    haveSameItems(built.sources, training.sources) &&
    haveSameItems(built.found, training.found)
  );
}

/** The file that a run is known by: the first attempt in its best format. */
export function firstOf(sources: Group): Source | undefined {
  const [best] = byPrecedence(sources.filter(hasPoints));
  if (!best) return sources.find(source => source.notes.isTraining) ?? sources.at(0);
  return best[0].format === 'mlflow' ? best[0] : inOrder(best)[0];
}

/** The ids that would suit a run, the best first. The first stays when newer checkpoints take over its history. */
export function idsFor({sources, home}: Training): string[] {
  const first = firstOf(sources);
  if (!first) return [child(home, 'checkpoints')];
  if (first.format === 'mlflow' && first.isTracked) return [child(first.launch, 'meta.yaml'), keyOf(first)];
  const folder = dirname(first.path);
  return COPY_FOLDER.test(basename(folder)) ? [child(dirname(folder), TRAINER_STATE), keyOf(first)] : [keyOf(first)];
}

/** `before` is what was last built under this id. */
export function* build(training: Training, id: string, before?: Built): Generator<void, Built> {
  const {sources, found} = training;
  const folder = folderOf(training);
  const {about, curves} = withoutClosingLoss(aboutOf(sources), yield* weave(sources));
  const isCut = curves.size > LIMITS.metricsPerRun;
  const metrics = withEpochsPlaced(settleMetrics(isCut ? new Map([...curves].slice(0, LIMITS.metricsPerRun)) : curves));
  yield;
  const checkpoints =
    lastingCheckpoints(training, before) ??
    settleCheckpoints({found: found.flat(), mentions: sources.flatMap(citedIn), about, metrics});
  // Spreads come last where objects are many: a key added after one gives each object a hidden class of its own in V8.
  const run = {id, name: '', folder, metrics, checkpoints, files: filesOf(sources), ...about};
  const problem = isCut ? {file: folder, message: `${tooManyMetrics().message}; the rest are left out`} : undefined;
  return {run, problem, ...training};
}

function folderOf({sources, home, isAlone}: Training): string {
  const launch = sources.at(0)?.launch ?? home;
  const isOneLaunch = sources.every(source => source.launch === launch);
  return isOneLaunch && (!isAlone || isVersion(launch)) ? launch : home;
}

/** A great many checkpoints that all have a step are not settled again for new points alone. */
function lastingCheckpoints(training: Training, before: Built | undefined): readonly Checkpoint[] | undefined {
  const checkpoints = before?.run.checkpoints ?? [];
  if (!before || checkpoints.length <= CROWDED || checkpoints.at(-1)?.step === undefined) return undefined;
  const mentionsOf = ({sources}: Training): unknown[] => sources.map(it => it.mentions).filter(list => list.length > 0);
  const isSame = haveSameItems(before.found, training.found) && haveSameItems(mentionsOf(before), mentionsOf(training));
  return isSame ? checkpoints : undefined;
}
