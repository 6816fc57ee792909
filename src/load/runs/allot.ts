/** Decides which training saved which of the checkpoints on disk. */
import {basename, dirname, resolve} from 'node:path';
import {group} from 'd3-array';
import {memo} from '../../model/memo.ts';
import type {Found} from '../checkpoints/index.ts';
import {currentOf} from './attach.ts';
import {outputFoldersOf} from './link.ts';
import {profileOf} from './profile.ts';
import type {Shelf} from './shelves.ts';
import type {Group, Source} from './source.ts';

/** Each training's checkpoints, a list for each shelf; and by home, those of trainings that left no log. */
export type Allotment = {
  readonly owned: ReadonlyMap<Group, (readonly Found[])[]>;
  readonly unowned: ReadonlyMap<string, (readonly Found[])[]>;
};

/** Seconds after its last point in which a training may still be saving. */
const SAVING = 600;

const pathsSavedIn = memo((mentions: Source['mentions']): string[] =>
  mentions.filter(mention => mention.how !== 'loaded').map(mention => mention.path.replaceAll('\\', '/')),
);
const foldersSavedIn = memo((mentions: Source['mentions']): string[] => [
  ...new Set(pathsSavedIn(mentions).map(dirname)),
]);

/** The folders in which a training's files say that it saves, wherever those are. */
export const savingFoldersOf = memo((sources: Group): string[] => [
  ...new Set([
    ...outputFoldersOf(sources),
    ...sources.flatMap(({mentions, path, home}) =>
      foldersSavedIn(mentions).flatMap(folder => [resolve(dirname(path), folder), resolve(home, folder)]),
    ),
  ]),
]);

const homesOf = memo((sources: Group): string[] => [...new Set(sources.map(source => source.home))]);

function indexed(groups: readonly Group[], keysOf: (sources: Group) => readonly string[]): Map<string, Group[]> {
  const index = new Map<string, Group[]>();
  for (const sources of groups) {
    for (const key of keysOf(sources)) if (!index.get(key)?.push(sources)) index.set(key, [sources]);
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
  const strays = group(
    shelves.filter(shelf => !byHome.has(shelf.home) && !shelf.isOutside),
    shelf => dirname(shelf.home),
  );
  const claimantsOf = (shelf: Shelf): readonly Group[] => {
    const local = shelf.launch === shelf.home ? byHome.get(shelf.home) : byLaunch.get(shelf.launch);
    if (local) return local;
    const pointing = new Set([shelf.home, ...shelf.folders].flatMap(folder => bySaving.get(folder) ?? []));
    if (pointing.size > 0) return [...pointing];
    // The only folder of checkpoints below a log is that log's, whatever it is called.
    const above = dirname(shelf.home);
    const isOnlyChild = strays.get(above)?.length === 1 && byHome.get(above)?.length === 1;
    return (isOnlyChild && byHome.get(above)) || [];
  };
  for (const shelf of shelves) {
    for (const [owner, found] of divide(shelf, claimantsOf(shelf))) {
      if (owner) owned.set(owner, [...(owned.get(owner) ?? []), found]);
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

export function haveSameItems<Item>(a: readonly Item[], b: readonly Item[]): boolean {
  return a.length === b.length && a.every((item, index) => item === b[index]);
}

/** By the history in a checkpoint, by who wrote of saving it, by its name, by who was running then, by who ran last. */
function ownerAmong(claimants: readonly Group[]): (found: Found) => Group | undefined {
  const byCopy = indexed(claimants, sources =>
    sources.flatMap(({job}) => [job.path, ...(job.olderCopies ?? [])].map(dirname)),
  );
  const byMention = indexed(claimants, sources => [
    ...new Set(sources.flatMap(source => pathsSavedIn(source.mentions).map(path => basename(path)))),
  ]);
  const byStem = indexed(claimants, sources => [
    ...new Set(sources.map(({path}) => basename(path).replace(/\.[^.]*$/, ''))),
  ]);
  const current = currentOf(claimants);
  return ({path, name, savedAt = NaN}) => {
    const mentioning = byMention.get(basename(path)) ?? [];
    const starts = [...name.matchAll(/[._-]/g)].map(cut => name.slice(0, cut.index)).reverse();
    const namesakes = starts.map(start => byStem.get(start)).find(Boolean) ?? [];
    const wasRunning = (sources: Group): boolean =>
      sources.some(source => profileOf(source).start <= savedAt && savedAt <= profileOf(source).end + SAVING);
    const only = (groups: readonly Group[] = []): Group | undefined => (groups.length === 1 ? groups[0] : undefined);
    const pool = mentioning.length > 0 ? mentioning : claimants.slice(-64);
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
