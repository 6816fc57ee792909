/** Decides which training saved which of the checkpoints on disk. */
import {basename, dirname} from 'node:path';
import {group} from 'd3-array';
import {haveSameItems, memo} from '../../model/memo.ts';
import type {Found} from '../checkpoints/index.ts';
import {locate} from '../checkpoints/mentions.ts';
import {stemOf} from '../paths.ts';
import {currentOf} from './attach.ts';
import {outputFoldersOf} from './link.ts';
import {profileOf} from './profile.ts';
import type {Shelf} from './shelves.ts';
import {citedIn, type Group, type Source} from './source.ts';

/** Each training's checkpoints, a list for each shelf; and by home, those of trainings that left no log. */
export type Allotment = {
  readonly owned: ReadonlyMap<Group, (readonly Found[])[]>;
  readonly unowned: ReadonlyMap<string, (readonly Found[])[]>;
};

/** Seconds after its last point in which a training may still be saving. */
const SAVING = 600;
/** The most trainings of one folder whose times are held against that of a checkpoint. */
const MOST_TIMED = 64;

/** Where the checkpoints that a source names may be, and the names and folders of those that it saved itself. */
type Cites = {
  readonly paths: ReadonlySet<string>;
  readonly names: readonly string[];
  readonly folders: readonly string[];
};

/** By the list of mentions, which stays the same while only points are added. */
const knownCites = new WeakMap<Source['mentions'], Cites>();

function citesOf(source: Source): Cites {
  const known = knownCites.get(source.mentions);
  if (known) return known;
  // A schedule also implies the checkpoints that a later training in the same folder has saved over.
  const places = citedIn(source)
    .filter(cited => cited.how !== 'implied')
    .map(cited => ({isSaved: cited.how !== 'loaded', ...locate(cited)}));
  const saved = places.filter(place => place.isSaved);
  const cites = {
    paths: new Set(places.flatMap(({path, beside}) => [path, beside])),
    names: saved.map(place => place.name),
    folders: [...new Set(saved.map(place => dirname(place.path)))],
  };
  knownCites.set(source.mentions, cites);
  return cites;
}

/** The folders in which a training's files say that it saves. */
const savingFoldersOf = memo((sources: Group): string[] => [
  ...new Set([...outputFoldersOf(sources), ...sources.flatMap(source => citesOf(source).folders)]),
]);

const foldersIn = memo(({paths}: Cites): string[] => [...new Set(Array.from(paths, path => dirname(path)))]);
const citedFoldersOf = memo((sources: Group): string[] => [
  ...new Set(sources.flatMap(source => foldersIn(citesOf(source)))),
]);

/** The checkpoints of a shelf that a source names, though they may be another run's. */
const citedOn = memo((shelf: Shelf) =>
  memo(({paths}: Cites): Found[] => shelf.found.filter(found => paths.has(found.path))),
);

const homesOf = memo((sources: Group): string[] => [...new Set(sources.map(source => source.home))]);

function indexed(groups: readonly Group[], keysOf: (sources: Group) => readonly string[]): Map<string, Group[]> {
  const index = new Map<string, Group[]>();
  for (const sources of groups) {
    for (const key of keysOf(sources)) {
      const known = index.get(key);
      if (known) known.push(sources);
      else index.set(key, [sources]);
    }
  }
  return index;
}

export function* allot(groups: readonly Group[], shelves: readonly Shelf[]): Generator<void, Allotment> {
  const owned = new Map<Group, (readonly Found[])[]>();
  const unowned = new Map<string, (readonly Found[])[]>();
  if (shelves.length === 0) return {owned, unowned};
  const byHome = indexed(groups, homesOf);
  const byLaunch = indexed(groups, sources => [...new Set(sources.map(source => source.launch))]);
  const bySaving = indexed(groups, savingFoldersOf);
  const byCited = indexed(groups, citedFoldersOf);
  const give = (owner: Group, found: readonly Found[]): void => {
    if (found.length > 0) owned.set(owner, [...(owned.get(owner) ?? []), found]);
  };
  const strays = group(
    shelves.filter(shelf => !byHome.has(shelf.home) && shelf.provesTraining),
    shelf => dirname(shelf.home),
  );
  const claimantsOf = (shelf: Shelf, pointing: readonly Group[]): readonly Group[] => {
    const local = shelf.launch === shelf.home ? byHome.get(shelf.home) : byLaunch.get(shelf.launch);
    if (local || pointing.length > 0) return local ?? pointing;
    // The only folder of checkpoints below a log is that log's, whatever it is called.
    const above = dirname(shelf.home);
    const isOnlyChild = strays.get(above)?.length === 1 && byHome.get(above)?.length === 1;
    return (isOnlyChild && byHome.get(above)) || [];
  };
  for (const shelf of shelves) {
    const pointing = [...new Set([shelf.home, ...shelf.folders].flatMap(folder => bySaving.get(folder) ?? []))];
    const division = divide(shelf, claimantsOf(shelf, pointing));
    const citing = new Set([...shelf.folders].flatMap(folder => byCited.get(folder) ?? []));
    for (const sources of citing) {
      if (division.get(sources)?.length === shelf.found.length) continue;
      for (const source of sources) if (source.mentions.length > 0) give(sources, citedOn(shelf)(citesOf(source)));
    }
    for (const [owner, found] of division) {
      if (owner) give(owner, found);
      else if (shelf.provesTraining) unowned.set(shelf.launch, [...(unowned.get(shelf.launch) ?? []), found]);
    }
    yield;
  }
  return {owned, unowned};
}

type Division = ReadonlyMap<Group | undefined, readonly Found[]>;
const divisions = new WeakMap<Shelf, {claimants: readonly Group[]; division: Division}>();

function divide(shelf: Shelf, claimants: readonly Group[]): Division {
  if (claimants.length <= 1) return new Map([[claimants.at(0), shelf.found]]);
  const known = divisions.get(shelf);
  if (known && haveSameItems(known.claimants, claimants)) return known.division;
  const division = group(shelf.found, ownerAmong(claimants));
  divisions.set(shelf, {claimants, division});
  return division;
}

/** By the history in a checkpoint, by who wrote of saving it, by its name, by who was running then, by who ran last. */
function ownerAmong(claimants: readonly Group[]): (found: Found) => Group | undefined {
  const byCopy = indexed(claimants, sources =>
    sources.flatMap(({job}) => [job.path, ...(job.olderCopies ?? [])].map(dirname)),
  );
  const byMention = indexed(claimants, sources => [...new Set(sources.flatMap(source => citesOf(source).names))]);
  const byStem = indexed(claimants, sources => [...new Set(sources.map(({path}) => stemOf(path)))]);
  const current = currentOf(claimants);
  return ({path, name, savedAt = NaN}) => {
    const mentioning = byMention.get(basename(path)) ?? [];
    const starts = [...name.matchAll(/[._-]/g)].map(cut => name.slice(0, cut.index)).reverse();
    const namesakes = starts.map(start => byStem.get(start)).find(Boolean) ?? [];
    const wasRunning = (sources: Group): boolean =>
      sources.some(source => profileOf(source).start <= savedAt && savedAt <= profileOf(source).end + SAVING);
    const only = (groups: readonly Group[] = []): Group | undefined => (groups.length === 1 ? groups[0] : undefined);
    const pool = mentioning.length > 0 ? mentioning : claimants.slice(-MOST_TIMED);
    return (
      only(byCopy.get(path)) ??
      only(mentioning) ??
      only(namesakes) ??
      only(pool.filter(wasRunning)) ??
      mentioning.at(-1) ??
      current
    );
  };
}
