import {greatest, least, max, min} from 'd3-array';
import type {About, SourceFile, Stop} from '../../model/run.ts';
import {inOrder, profileOf} from './profile.ts';
import {type Group, hasPoints, type Source} from './source.ts';
import {byPrecedence} from './weave.ts';

/** Seconds by which the files of one attempt may differ in when they were last written. */
const WIND_DOWN = 300;

/** What several accounts say together. Where they differ, the later in the list holds; stops are left to the caller. */
export function mergeAbout(accounts: readonly About[]): Omit<About, 'stop' | 'earlierStops'> {
  const table = <Value>(of: (about: About) => ReadonlyMap<string, Value>): Map<string, Value> =>
    new Map(accounts.flatMap(about => [...of(about)]));
  return {
    config: table(about => about.config),
    facts: table(about => about.facts),
    units: table(about => about.units),
    goals: table(about => about.goals),
    memory: accounts.findLast(about => about.memory.length > 0)?.memory ?? [],
    target: accounts.findLast(about => about.target !== undefined)?.target,
    reached: max(accounts, about => about.reached),
    stepsAreEpochs: accounts.findLast(about => about.stepsAreEpochs)?.stepsAreEpochs,
    lostLoss: accounts.flatMap(about => about.lostLoss),
  };
}

export function aboutOf(sources: Group): About {
  if (sources.length === 1) {
    const {id, title, outputFolder, startedAt, isTraining, deleted, hasOutput, ...about} = sources[0].notes;
    return about;
  }
  const strands = byPrecedence(sources.filter(hasPoints)).map(attemptsOf);
  const asides = sources.filter(source => !hasPoints(source)).sort((a, b) => a.modifiedAt - b.modifiedAt);
  // What the trainer itself recorded goes last, and so holds over the files that lie beside it.
  const accounts = [...asides, ...strands.toReversed().flat()].map(source => source.notes);
  return {...mergeAbout(accounts), ...stopsOf(strands, asides)};
}

/** Oldest first; copies of a trainer state by how far they got. */
function attemptsOf(strand: Group): Group {
  if (strand[0].format !== 'trainer-state') return strand[0].format === 'mlflow' ? strand : inOrder(strand);
  const progress = ({notes}: Source): number => (notes.reached ?? 0) + (notes.stop ? 0.5 : 0);
  return strand.toSorted((a, b) => progress(a) - progress(b));
}

function stopsOf(strands: readonly Group[], asides: Group): Pick<About, 'stop' | 'earlierStops'> {
  const logs = strands.flat();
  const newest = [...strands.flatMap(strand => strand.slice(-1)), ...asides];
  const ended = newest.filter(source => source.notes.stop);
  const current = ended.filter(source => !logs.some(other => outlives(other, source)));
  const isFinished = current.some(source => source.notes.stop?.status === 'finished' && hasPoints(source));
  const teller = least(current, source => vagueness(source, isFinished));
  const histories = [...strands, asides].map(strand =>
    strand.flatMap((source): readonly Stop[] => {
      const {stop, earlierStops} = source.notes;
      const isOver = stop && !current.includes(source) && source.format !== 'trainer-state';
      return isOver ? [...earlierStops, {step: profileOf(source).last, ...stop}] : earlierStops;
    }),
  );
  return {stop: teller?.notes.stop, earlierStops: greatest(histories, stops => stops.length) ?? []};
}

/** Whether `other` shows that the training went on after `source` had ended. */
function outlives(other: Source, source: Source): boolean {
  if (other === source || other.format === 'mlflow') return false;
  const [later, ended] = [profileOf(other), profileOf(source)];
  if (!hasPoints(source)) return (later.end || other.modifiedAt) > source.modifiedAt + WIND_DOWN;
  const isFurther = later.last > Math.max(ended.last, source.notes.reached ?? 0) + 2 * (ended.stride || 0);
  const isRelaunch =
    later.start > ended.end || other.modifiedAt > source.modifiedAt + WIND_DOWN || later.first > ended.last;
  return isFurther && isRelaunch;
}

/** A cause says more than an exit code, and a file that merely lies beside a finished training does not fail it. */
function vagueness(source: Source, isFinished: boolean): number {
  const {status, cause} = source.notes.stop ?? {};
  if (status === 'finished') return hasPoints(source) ? 2 : 5;
  if (isFinished && !hasPoints(source)) return 3;
  return (cause ? 0 : 1) + (hasPoints(source) ? 0 : 0.5) + (source.format === 'job-log' ? 0 : 0.25);
}

/** Oldest attempt first, without the files that MLflow keeps for each setting and tag. */
export function filesOf(sources: Group): SourceFile[] {
  const logs = inOrder(sources.filter(hasPoints));
  const isKey = ({format, notes}: Source): boolean => format === 'mlflow' && !notes.isTraining;
  const rest = sources
    .filter(source => !hasPoints(source) && !isKey(source))
    .sort((a, b) => a.modifiedAt - b.modifiedAt);
  const isEarly = (source: Source): boolean =>
    logs.length > 0 && source.modifiedAt + WIND_DOWN < logs[logs.length - 1].modifiedAt;
  const ordered = [...rest.filter(isEarly), ...logs, ...rest.filter(source => !isEarly(source))];
  return [...new Map(ordered.map(source => [source.path, fileOf(source)])).values()];
}

function fileOf({path, format, bytes, modifiedAt, notes, series, growth}: Source): SourceFile {
  const steps = [...series.values()].map(({step}) => step);
  const firstStep = min(steps, step => step[0]);
  const lastStep = max(steps, step => step[step.length - 1]);
  return {path, format, bytes, modifiedAt, hasOutput: notes.hasOutput ?? false, firstStep, lastStep, growth};
}
