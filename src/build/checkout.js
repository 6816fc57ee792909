import {existsSync, readdirSync, statSync} from 'node:fs';
import {join} from 'node:path';
import {fileURLToPath} from 'node:url';

/** The top folder of the checkout. */
export const root = fileURLToPath(new URL('../..', import.meta.url));

/** The files at any depth in a folder, sorted. All paths are relative to `root`. */
export function filesIn(folder) {
  if (!existsSync(join(root, folder))) return [];
  const paths = readdirSync(join(root, folder), {recursive: true}).map(name => join(folder, name));
  return paths.filter(path => statSync(join(root, path), {throwIfNoEntry: false})?.isFile()).sort();
}
