import {closeSync, constants, openSync, readdirSync, readSync, type Stats, statSync} from 'node:fs';
import {child} from '../paths.ts';

/** One regular file of a checkpoint. */
export type Part = {
  /** Its path from the checkpoint's folder. */
  readonly name: string;
  readonly path: string;
  readonly bytes: number;
  /** Unix seconds. */
  readonly modifiedAt: number;
};

/** Undefined for what is gone, a broken link or a loop of links. */
export function statsOf(path: string): Stats | undefined {
  try {
    return statSync(path, {throwIfNoEntry: false});
  } catch {
    return undefined;
  }
}

/** Undefined unless there is a regular file: a pipe or a device is never a part, and so never opened. */
export function partAt(folder: string, name: string): Part | undefined {
  const path = child(folder, name);
  return partOf(name, path, statsOf(path));
}

function partOf(name: string, path: string, stats: Stats | undefined): Part | undefined {
  return stats?.isFile() ? {name, path, bytes: stats.size, modifiedAt: stats.mtimeMs / 1000} : undefined;
}

/** The files in and below a folder. Links to folders are not followed: they loop, or lead to a base model or data. */
export function partsBelow(folder: string, prefix = '', parts: Part[] = []): Part[] {
  for (const entry of readdirSync(folder, {withFileTypes: true})) {
    const path = child(folder, entry.name);
    if (entry.isDirectory()) {
      if (entry.name !== '.git') partsBelow(path, `${prefix}${entry.name}/`, parts);
      continue;
    }
    const part = partOf(prefix + entry.name, path, statsOf(path));
    if (part) parts.push(part);
  }
  return parts;
}

/** Up to `length` bytes from `offset`; a negative one counts from the end. */
export function bytesOf(part: Part, offset: number, length: number): Buffer {
  const start = offset < 0 ? Math.max(0, part.bytes + offset) : offset;
  const bytes = Buffer.allocUnsafe(Math.max(0, Math.min(length, part.bytes - start)));
  // A pipe may have taken the file's place since it was listed.
  const file = openSync(part.path, constants.O_RDONLY | constants.O_NONBLOCK);
  try {
    return bytes.subarray(0, readSync(file, bytes, 0, bytes.length, start));
  } finally {
    closeSync(file);
  }
}

/** The start of a file, a character for each byte. */
export function headOf(part: Part | undefined, length: number): string {
  return part ? bytesOf(part, 0, length).toString('latin1') : '';
}
