import {cpSync, readdirSync, utimesSync} from 'node:fs';
import {join} from 'node:path';
import {DEMO, scratch} from '../cli/run.ts';

const WRITTEN = Date.UTC(2026, 0, 20, 9, 30) / 1000;

/** A folder that holds the demo as `runs`, with the same file times in every checkout. */
export function besideDemo() {
  const folder = scratch();
  cpSync(DEMO, join(folder, 'runs'), {recursive: true});
  for (const name of readdirSync(folder, {recursive: true})) utimesSync(join(folder, name), WRITTEN, WRITTEN);
  return folder;
}
