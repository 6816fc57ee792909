import {basename, dirname, isAbsolute, resolve} from 'node:path';
import type {Mention} from '../../model/batch.ts';
import {COPY_FOLDER, TRAINER_STATE} from '../layout.ts';
import {child} from '../paths.ts';

/** A mention, and the file that made it. */
export type Cited = Mention & {readonly file: string};

export type Place = {
  readonly name: string;
  /** Where the checkpoint would be if nothing had moved. */
  readonly path: string;
  /** Where it would be if it had moved along with the file that names it. */
  readonly beside: string;
};

export function isInCheckpoint(file: string): boolean {
  return COPY_FOLDER.test(basename(dirname(file)));
}

export function locate({path: written, file, layout}: Cited): Place {
  const fileFolder = file.slice(0, file.lastIndexOf('/')) || '/';
  const folder = layout === 'hugging-face' && isInCheckpoint(file) ? dirname(fileFolder) : fileFolder;
  if (/^[^./\\][^/\\]*$/.test(written)) {
    const path = child(folder, written);
    return {name: written, path, beside: path};
  }
  const path = written.replaceAll('\\', '/');
  const name = basename(resolve(folder, path));
  const beside = child(folder, name);
  // A trainer's state repeats the output folder as it was typed, and lies in that folder.
  const isStale = /^[a-z]:\//i.test(path) || basename(file) === TRAINER_STATE;
  if (/^[a-z\d]{2,}:\/\//.test(path)) return {name, path, beside};
  return {name, path: isStale ? beside : resolve(isAbsolute(path) ? '/' : startOf(path, folder), path), beside};
}

/** Where the job was started: `out/ckpt.pt` named by `/a/out/train.log` is `/a/out/ckpt.pt`. */
function startOf(relative: string, folder: string): string {
  const names = relative.split('/').filter(name => name && name !== '.');
  for (let count = Math.min(names.length - 1, 16); count > 0; count--) {
    const shared = `/${names.slice(0, count).join('/')}`;
    if (folder.endsWith(shared)) return folder.slice(0, -shared.length) || '/';
  }
  return folder;
}
