import {basename, dirname} from 'node:path';
import {child} from '../paths.ts';
import {type Entry, type Found, homeOf} from './found.ts';
import {CHECKPOINT_WORD, CHOSEN_WORD, countsIn} from './names.ts';
import {spotFiles} from './spot-files.ts';
import {layoutOfFolder} from './spot-folder.ts';

/** The folder itself if it is a checkpoint, and otherwise those among its files. By names alone, so all are `present`. */
export function spotCheckpoints(folder: string, entries: readonly Entry[]): Found[] {
  const name = basename(folder);
  const files = spotFiles(name, entries);
  const layout = layoutOfFolder(name, entries, files);
  if (layout) {
    // A checkpoint's files copied to the top of a training's folder make that folder both.
    const isRun = layout === 'hugging-face' && !isNamedAsCheckpoint(name);
    return [{name, layout, state: 'present', path: folder, home: isRun ? folder : homeOf(dirname(folder))}];
  }
  const home = files.length > 0 ? homeOf(folder) : folder;
  return files.map(file => ({state: 'present', path: child(folder, file.name), home, ...file}));
}

/** Whether a folder, given what was spotted in it, has nothing below it but the parts of one checkpoint. */
export function holdsOnlyParts(folder: string, spotted: readonly Found[]): boolean {
  return spotted.length === 1 && spotted[0].path === folder && spotted[0].home !== folder;
}

function isNamedAsCheckpoint(name: string): boolean {
  return CHECKPOINT_WORD.test(name) || CHOSEN_WORD.test(name) || countsIn(name).step !== undefined;
}
