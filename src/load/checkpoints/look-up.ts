import {readdirSync} from 'node:fs';
import {dirname} from 'node:path';
import {group} from 'd3-array';
import {statOf} from '../disk/files.ts';
import {child} from '../paths.ts';
import {type Entry, type Found, homeOf} from './found.ts';
import {inspectCheckpoint} from './inspect.ts';
import {type Cited, locate} from './mentions.ts';
import {spotCheckpoints} from './spot.ts';
import {TENSORFLOW_ENDING} from './spot-files.ts';

/** For each name in a folder, and each TensorFlow prefix, the entries that it stands for. */
type Listing = ReadonlyMap<string, readonly string[]>;

/**
 * The mentioned checkpoints that are on disk, inspected, but for those at a path that is `known` already. Blocks on
 * the file system, and lists each folder once however many of its checkpoints are named.
 */
export function lookUpMentions(mentions: readonly Cited[], known: {has(path: string): boolean} = new Set()): Found[] {
  const listings = new Map<string, Listing>();
  const listingOf = (folder: string): Listing => {
    const listing = listings.get(folder) ?? list(folder);
    listings.set(folder, listing);
    return listing;
  };
  const found = new Map<string, Found | undefined>();
  for (const mention of mentions) {
    const {name, path, beside} = locate(mention);
    // A copy of a run holds its own checkpoints, even while those at the path that it names are still there.
    const place = [beside, path].find(option => option[0] === '/' && listingOf(dirname(option)).has(name));
    if (!place || known.has(place) || found.has(place)) continue;
    found.set(place, foundAt(place, name, listingOf(dirname(place)).get(name) ?? [], mention));
  }
  return [...found.values()].flatMap(checkpoint => checkpoint ?? []);
}

function foundAt(path: string, name: string, files: readonly string[], {layout}: Cited): Found | undefined {
  const named: Found = {name, layout, state: 'present', path, home: homeOf(dirname(path))};
  if (!statOf(path)?.isDirectory()) return inspectCheckpoint({...named, files});
  const spotted = spotCheckpoints(path, entriesOf(path)).find(checkpoint => checkpoint.path === path);
  // Any other folder may be the whole of a project, which is not for measuring.
  return spotted ? inspectCheckpoint(spotted) : named;
}

function list(folder: string): Listing {
  return group(namesIn(folder), name => name.replace(TENSORFLOW_ENDING, ''));
}

function entriesOf(folder: string): Entry[] {
  return namesIn(folder).map(name => ({name, kind: statOf(child(folder, name))?.isDirectory() ? 'folder' : 'file'}));
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
