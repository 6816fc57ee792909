import {basename, dirname, resolve} from 'node:path';
import {group, sort} from 'd3-array';
import {memo} from '../../model/memo.ts';
import {firstWhere} from '../../model/series.ts';
import {foldersAbove} from '../paths.ts';
import {joinById} from './cluster.ts';
import {areMirrors} from './evidence.ts';
import {placeOfFolder} from './place.ts';
import {probeOf} from './profile.ts';
import {type Group, hasPoints, type Source} from './source.ts';
import {anyPair, Unions, witnessesOf} from './unions.ts';

/** Across folders, a value or two in common is not enough. */
const LEAST_COMPARED = 3;
/** Of many trainings started in one folder, this many on each side in the order of their probes are compared. */
const NEIGHBOURS = 8;
/** The most trainings compared of those that name one output folder. */
const MOST_POINTING = 64;

/** The folders that a training's files say it writes to, as far as one can guess where it was started. */
export const outputFoldersOf = memo((sources: Group): string[] => [
  ...new Set(
    sources.flatMap(({notes: {outputFolder}, home, path}) =>
      outputFolder ? [resolve(home, outputFolder), resolve(dirname(path), outputFolder)] : [],
    ),
  ),
]);

/** Where a job was started, if its files are of the kind that is left there while the trainer writes elsewhere. */
const startOf = memo(([{home, format, isTracked}]: Group): string => {
  const store = format === 'mlflow' || isTracked ? foldersAbove(home).find(it => basename(it) === 'mlruns') : undefined;
  return store ? dirname(store) : home;
});

const reachOf = memo(([{home}]: Group): string[] => [home, ...foldersAbove(home)]);

/**
 * Joins trainings of different homes: launches with one tracker id, and a job's output or tracker file with what it
 * mirrors in a folder below it or in the one that it names. Equal results in sibling folders are two experiments.
 */
export function* link(groups: readonly Group[]): Generator<void, Group[]> {
  const logs = groups.filter(sources => sources.some(hasPoints));
  const byStart = group(logs, startOf);
  yield;
  const mirrored = yield* mirrorsAmong(logs, byStart);
  for (const outer of groups.filter(sources => sources[0].format === 'job-log' && !sources.some(hasPoints))) {
    // A log of nothing but settings and saves, as Megatron's first rank leaves, belongs where it saves.
    const inners = outputFoldersOf(outer).flatMap(folder => byStart.get(placeOfFolder(folder).home) ?? []);
    mirrored.set(outer, [...new Set(inners)]);
  }
  const tracked = groups.flatMap(sources => sources.find(source => source.format === 'wandb') ?? []);
  if (mirrored.size + tracked.length === 0) return [...groups];
  const unions = new Unions(groups);
  joinById(unions, tracked);
  for (const [outer, inners] of mirrored) if (inners.length === 1) unions.join(inners[0][0], outer[0]);
  return unions.groups;
}

/** For each training, those that it mirrors below where it was started or in the folder that it names. */
function* mirrorsAmong(
  logs: readonly Group[],
  byStart: ReadonlyMap<string, Group[]>,
): Generator<void, Map<Group, Group[]>> {
  const mirrored = new Map<Group, Group[]>();
  // Only files of different formats can be linked as mirrors.
  if (logs.every(sources => sources.every(source => source.format === logs[0][0].format))) return mirrored;
  const byOutput = group(
    logs.flatMap(sources => outputFoldersOf(sources).map(folder => ({sources, folder}))),
    ({folder}) => placeOfFolder(folder).home,
  );
  const inProbeOrder = memo((pool: Group[]) => sort(pool, probeOfGroup));
  for (const inner of logs) {
    const {home} = inner[0];
    const above = reachOf(inner).flatMap(folder => {
      const pool = byStart.get(folder) ?? [];
      return pool.length > 2 * NEIGHBOURS ? nearestIn(inProbeOrder(pool), inner) : pool;
    });
    const pointing = (byOutput.get(home) ?? []).slice(0, MOST_POINTING).map(({sources}) => sources);
    for (const outer of new Set([...above, ...pointing])) {
      if (outer[0].home !== home && anyPair(outer, inner, areWriters))
        mirrored.set(outer, [...(mirrored.get(outer) ?? []), inner]);
    }
    yield;
  }
  return mirrored;
}

function areWriters(a: Source, b: Source): boolean {
  return a.format !== b.format && areMirrors(a, b, LEAST_COMPARED);
}

const probeOfGroup = memo((sources: Group): number => probeOf(witnessesOf(sources)[0]));

function nearestIn(pool: readonly Group[], sources: Group): Group[] {
  const at = firstWhere(pool.length, index => probeOfGroup(pool[index]) >= probeOfGroup(sources));
  return pool.slice(Math.max(0, at - NEIGHBOURS), at + NEIGHBOURS);
}
