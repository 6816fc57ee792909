import {basename, dirname} from 'node:path';
import {group} from 'd3-array';
import type {Checkpoint} from '../../model/run.ts';
import {foldersAbove} from '../paths.ts';
import type {Found} from './found.ts';
import {type Cited, isInCheckpoint, locate, type Place} from './mentions.ts';

const ABSENCE = {
  saved: 'saved, but no longer there',
  loaded: 'resumed from, but no longer there',
  listed: 'listed, but not there',
  implied: 'follows from the save schedule',
} as const;

/** What is on disk and what the logs name, each checkpoint once. Steps are only those that a file states. */
export function merge(found: readonly Found[], mentions: readonly Cited[]): Checkpoint[] {
  const onDisk = outermost(found);
  const byName = group(mentions.length > 0 ? onDisk.values() : [], checkpoint => checkpoint.name);
  const hasFolders = found.some(({layout}) => layout === 'hugging-face');
  const absent = new Map<string, Checkpoint>();
  for (const mention of mentions) {
    const place = locate(mention);
    const twin = onDisk.get(place.path) ?? onDisk.get(movedTo(place, byName.get(place.name)) ?? '');
    if (twin) {
      onDisk.set(twin.path, informed(twin, mention));
    } else if (isOwn(mention, hasFolders)) {
      // A name that holds its step is one checkpoint, however each file spells the way to it.
      const key = mention.step !== undefined && place.name.includes(String(mention.step)) ? place.name : place.path;
      const earlier = absent.get(key);
      const isNews = !earlier || (earlier.state === 'scheduled' && mention.how !== 'implied');
      absent.set(key, isNews ? absentAt(place, mention) : informed(earlier, mention));
    }
  }
  return [...onDisk.values(), ...absent.values()];
}

/** By path, without those that lie inside another. */
function outermost(found: readonly Found[]): Map<string, Checkpoint> {
  const folders = new Set(found.filter(({files, path, home}) => !files && path !== home).map(({path}) => path));
  const isInner = (home: string): boolean => [home, ...foldersAbove(home)].some(folder => folders.has(folder));
  const innerHomes = new Set([...new Set(found.map(({home}) => home))].filter(isInner));
  const outer = new Map<string, Checkpoint>();
  for (const {name, step, state, layout, path, savedAt, bytes, detail, home} of found) {
    if (!innerHomes.has(home)) outer.set(path, {name, step, state, layout, path, savedAt, bytes, detail});
  }
  return outer;
}

/** The path of the checkpoint of the same name, for a run that was copied or moved. */
function movedTo(place: Place, namesakes: readonly Checkpoint[] = []): string | undefined {
  if (namesakes.length <= 1) return namesakes[0]?.path;
  const parent = basename(dirname(place.path));
  return (namesakes.find(({path}) => basename(dirname(path)) === parent) ?? {path: place.beside}).path;
}

/** A schedule says nothing where the real folders can be seen, and a start from step 0 is from another's weights. */
function isOwn({how, step, file}: Cited, hasFolders: boolean): boolean {
  if (how === 'implied') return !hasFolders && !isInCheckpoint(file);
  return how !== 'loaded' || (step ?? 0) > 0;
}

/** The newest mention holds, since a name may be saved to again and again. A logged time outlasts any copying. */
function informed(checkpoint: Checkpoint, {step, savedAt, how}: Cited): Checkpoint {
  if (how === 'loaded') return {...checkpoint, step: checkpoint.step ?? step};
  return {...checkpoint, step: step ?? checkpoint.step, savedAt: savedAt ?? checkpoint.savedAt};
}

function absentAt({name, path}: Place, {how, layout, step, savedAt}: Cited): Checkpoint {
  const state = how === 'implied' ? 'scheduled' : 'missing';
  return {name, step, state, layout, path, savedAt: how === 'loaded' ? undefined : savedAt, detail: ABSENCE[how]};
}
