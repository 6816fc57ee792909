import {closeSync, constants, openSync, readSync, type Stats, statSync} from 'node:fs';
import {getSystemErrorMap} from 'node:util';
import {Refusal} from '../../model/limits.ts';

/** Opens without blocking, so that a pipe which has taken a file's place cannot hang the thread. */
export function openFile(path: string): number {
  return openSync(path, constants.O_RDONLY | constants.O_NONBLOCK);
}

export function withFile<Result>(path: string, use: (file: number) => Result): Result {
  const file = openFile(path);
  try {
    return use(file);
  } finally {
    closeSync(file);
  }
}

/** Fills `room` from `offset` on and returns the filled part, which is shorter only at the end of the file. */
export function readInto(room: Buffer, file: number, offset: number): Buffer {
  let filled = 0;
  while (filled < room.length) {
    const count = readSync(file, room, filled, room.length - filled, offset + filled);
    if (count === 0) break;
    filled += count;
  }
  return room.subarray(0, filled);
}

export function readAt(file: number, offset: number, length: number): Buffer {
  return readInto(Buffer.allocUnsafeSlow(length), file, offset);
}

/** A few bytes of a file; none if it cannot be read, which reading it in earnest will report. */
export function peek(path: string, offset: number, length: number): Buffer {
  try {
    return withFile(path, file => readAt(file, offset, length));
  } catch {
    return Buffer.alloc(0);
  }
}

/** Undefined where there is nothing to be seen, for whatever reason. */
export function statOf(path: string): Stats | undefined {
  try {
    return statSync(path, {throwIfNoEntry: false});
  } catch {
    return undefined;
  }
}

export function isAbsence(error: unknown): boolean {
  const {code} = error as NodeJS.ErrnoException;
  return code === 'ENOENT' || code === 'ENOTDIR';
}

/** The system's own words for what went wrong, without the call and the path. */
export function reasonOf(error: unknown): string {
  const {errno, message} = error as NodeJS.ErrnoException;
  return getSystemErrorMap().get(errno ?? 0)?.[1] ?? message;
}

/** A failure in words for the `problems` table, which has the path already. */
export function causeOf(error: unknown): string {
  if (error instanceof Refusal) return error.message;
  if (isAbsence(error)) return 'no such file or folder';
  return `cannot be read: ${reasonOf(error)}`;
}
