import {readdirSync} from 'node:fs';
import {dirname} from 'node:path';
import {child} from '../paths.ts';
import {type Entry, type Found, homeOf} from './found.ts';
import {inspectCheckpoint} from './inspect.ts';
import {type Cited, locate} from './mentions.ts';
import {statsOf} from './parts.ts';
import {spotCheckpoints} from './spot.ts';
import {TENSORFLOW_ENDING} from './spot-files.ts';

/** For each name in a folder, and each TensorFlow prefix, the entries that it stands for. */
type Listing = ReadonlyMap<string, readonly string[]>;

/**
 * The mentioned checkpoints that are on disk, inspected, but for those at a path that is `known` already. Blocks on
 * the file system, and lists each folder once however many of its checkpoints are named.
 */
export function lookUpMentions(mentions: readonly Cited[], known: ReadonlySet<string> = new Set()): Found[] {
  const listings = new Map<string, Listing>();
  const listingOf = (folder: string): Listing =>
    listings.get(folder) ?? (listings.set(folder, list(folder)).get(folder) as Listing);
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
  if (!statsOf(path)?.isDirectory()) return inspectCheckpoint({...named, files});
  const spotted = spotCheckpoints(path, entriesOf(path)).find(checkpoint => checkpoint.path === path);
  // Any other folder may be the whole of a project, which is not for measuring.
  return spotted ? inspectCheckpoint(spotted) : named;
}

function list(folder: string): Listing {
  const listing = new Map<string, string[]>();
  for (const name of namesIn(folder)) {
    const prefix = name.replace(TENSORFLOW_ENDING, '');
    listing.set(prefix, [...(listing.get(prefix) ?? []), name]);
  }
  return listing;
}

function entriesOf(folder: string): Entry[] {
  return namesIn(folder).map(name => ({name, kind: statsOf(child(folder, name))?.isDirectory() ? 'folder' : 'file'}));
}

function namesIn(folder: string): string[] {
  try {
    return readdirSync(folder);
  } catch {
    return [];
  }
}
