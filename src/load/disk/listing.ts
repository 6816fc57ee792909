import {type Dirent, readdirSync, realpathSync} from 'node:fs';
import {basename, sep} from 'node:path';
import type {Entry} from '../checkpoints/index.ts';
import {child, isWithin} from '../paths.ts';
import {statOf} from './files.ts';
import {mayBeLog, mayHoldLogs} from './screen.ts';

/** A path as the user knows it, and with its links resolved: the same thing always has the same `real`. */
export type Spot = {readonly path: string; readonly real: string};

/** An entry of a folder; `target` is where it leads if it is a link. */
export type Listed = Entry & {readonly target?: string};

/** The files and folders in a folder. Pipes, sockets, devices, and links that lead nowhere new, are left out. */
export function list(folder: Spot, realRoots: readonly string[]): Listed[] {
  const entries: Listed[] = [];
  for (const entry of readdirSync(folder.path, {withFileTypes: true})) {
    const listed = entry.isSymbolicLink() ? followed(folder, entry.name, realRoots) : plain(entry);
    if (listed) entries.push(listed);
  }
  return entries;
}

function plain(entry: Dirent): Listed | undefined {
  if (entry.isFile()) return {name: entry.name, kind: 'file'};
  return entry.isDirectory() ? {name: entry.name, kind: 'folder'} : undefined;
}

function followed(folder: Spot, name: string, realRoots: readonly string[]): Listed | undefined {
  const path = child(folder.path, name);
  const stats = statOf(path);
  if (!stats?.isFile() && !stats?.isDirectory()) return undefined;
  const kind = stats.isFile() ? 'file' : 'folder';
  const target = realPathOf(path);
  const leadsUp = isWithin(folder.real, target) || realRoots.some(root => root !== target && isWithin(root, target));
  const foundAnyway =
    realRoots.some(root => isReached(target, root)) && (kind === 'folder' || isNamedAlike(name, target));
  return leadsUp || foundAnyway ? undefined : {name, kind, target};
}

/** Whether a scan from `root` gets to `path` without following a link. */
function isReached(path: string, root: string): boolean {
  if (!isWithin(path, root)) return false;
  const names = path.slice(root.length).split(sep);
  return names.every((name, index) => index === 0 || mayHoldLogs(name, names[index - 1]));
}

/** Caches keep files under hashes, and only the link tells what they are. */
function isNamedAlike(name: string, target: string): boolean {
  return mayBeLog(name, '') === mayBeLog(basename(target), '');
}

export function realPathOf(path: string): string {
  try {
    return realpathSync.native(path);
  } catch {
    return path;
  }
}
