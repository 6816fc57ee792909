import {readdirSync} from 'node:fs';
import {clamp} from '../../model/clamp.ts';
import {readInto, statOf, withFile} from '../disk/files.ts';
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

export function partAt(folder: string, name: string): Part | undefined {
  return partOf(name, child(folder, name));
}

/** Undefined unless there is a regular file: a pipe or a device is never a part, and so never opened. */
function partOf(name: string, path: string): Part | undefined {
  const stats = statOf(path);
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
    const part = partOf(prefix + entry.name, path);
    if (part) parts.push(part);
  }
  return parts;
}

/** Up to `length` bytes from `offset`; a negative one counts from the end. */
export function bytesOf(part: Part, offset: number, length: number): Buffer {
  const start = offset < 0 ? Math.max(0, part.bytes + offset) : offset;
  const bytes = Buffer.allocUnsafe(clamp(length, 0, part.bytes - start));
  return withFile(part.path, file => readInto(bytes, file, start));
}

/** The start of a file, a character for each byte. */
export function headOf(part: Part | undefined, length: number): string {
  return part ? bytesOf(part, 0, length).toString('latin1') : '';
}
