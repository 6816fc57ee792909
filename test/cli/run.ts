import {spawnSync} from 'node:child_process';
import {mkdirSync, mkdtempSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {dirname, join, resolve} from 'node:path';
import {onTestFinished} from 'vitest';

export const PROGRAM = resolve(process.env.TRAINVIEW ?? 'bin/trainview.js');
export const DEMO = resolve('fixtures');

/** Runs the built program with its output piped. */
export function trainview(args, options = {}) {
  return spawnSync(process.execPath, [PROGRAM, ...args], {encoding: 'utf8', ...options});
}

/** A folder with these files, which goes when the test ends. */
export function scratch(files = {}) {
  const folder = mkdtempSync(join(tmpdir(), 'trainview-'));
  onTestFinished(() => rmSync(folder, {recursive: true, force: true}));
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(folder, name)), {recursive: true});
    writeFileSync(join(folder, name), content);
  }
  return folder;
}
