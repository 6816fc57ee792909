import {readFile, stat} from 'node:fs/promises';
import {homedir} from 'node:os';
import {resolve} from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import {Mistake} from '../language/syntax.ts';
import {reasonOf} from '../load/disk/files.ts';

/** The files that a notebook may write over, by absolute path, each with a stamp of how the notebook left it. */
export type OwnFiles = Map<string, string>;

const MOST_NOTEBOOK_BYTES = 1e6;
/** The stamp of a folder, pipe or device. */
const NO_REGULAR_FILE = 'no regular file';

export function absolute(file: string): string {
  return resolve(file.replace(/^~(?=\/|$)/, homedir()));
}

/** Undefined where there is no file. */
async function stampOf(path: string): Promise<string | undefined> {
  const found = await stat(path).catch(() => undefined);
  return found && (found.isFile() ? `${found.size} ${found.mtimeMs}` : NO_REGULAR_FILE);
}

export async function readSmallFile(file: string): Promise<string> {
  try {
    const found = await stat(absolute(file));
    if (!found.isFile()) throw new Error('it is not a file');
    if (found.size > MOST_NOTEBOOK_BYTES) throw new Error('it is over 1 MB, too large for a notebook');
    return new TextDecoder().decode(await readFile(absolute(file)));
  } catch (error) {
    throw new Mistake(`cannot open ${file}: ${reasonOf(error)}`);
  }
}

/** Throws unless the file is new, or is as this notebook last left it, or the user has said to replace it. */
export async function checkWritable(file: string, own: OwnFiles, replace: boolean): Promise<void> {
  const path = absolute(file);
  const stamp = await stampOf(path);
  if (stamp === NO_REGULAR_FILE) throw new Mistake(`cannot write ${file}: it is not a file`);
  if (stamp === undefined || replace || stamp === own.get(path)) return;
  const why = own.has(path) ? 'has been changed by something else' : "exists and is not this notebook's";
  throw new Mistake(`${file} ${why}; choose another name, or add the word replace`);
}

/** Writes the file whole or not at all. */
export async function writeOwnFile(file: string, content: string | Buffer, own: OwnFiles): Promise<void> {
  const path = absolute(file);
  await writeFileAtomic(path, content).catch(error => {
    throw new Mistake(`cannot write ${file}: ${reasonOf(error)}`);
  });
  await adopt(file, own);
}

/** Makes the file one of the notebook's own, as it is now. */
export async function adopt(file: string, own: OwnFiles): Promise<void> {
  const path = absolute(file);
  own.set(path, (await stampOf(path)) ?? '');
}
