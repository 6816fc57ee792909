/** The folders that are measured. Each is written when it is first needed, and kept under the temporary folder. */
import {closeSync, existsSync, futimesSync, mkdirSync, openSync, renameSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {dirname, join} from 'node:path';
import {eventFile, megatronLog, type Pieces, START, type Training, upTo} from './contents.ts';

/** Files by their path within a folder. */
export type Tree = Iterable<readonly [string, Pieces]>;

/** The number goes up when an input changes. */
const CACHE = join(tmpdir(), 'trainview-bench-1');

export const EVENTS = `events.out.tfevents.${START}.node1`;

export const runName = (index: number): string => `run-${String(index).padStart(2, '0')}`;

/** The files are dated far back, so that no run counts as live. */
export function writeTree(folder: string, tree: Tree): void {
  for (const [name, pieces] of tree) {
    mkdirSync(dirname(join(folder, name)), {recursive: true});
    const file = openSync(join(folder, name), 'w');
    for (const piece of pieces) writeFileSync(file, piece);
    futimesSync(file, START, START);
    closeSync(file);
  }
}

/** The folder that holds a tree. `make` is called only if that is not there yet. */
export function cached(name: string, make: () => Tree): string {
  const folder = join(CACHE, name.replace(/\W+/g, '-'));
  if (!existsSync(folder)) {
    rmSync(`${folder}.part`, {recursive: true, force: true});
    writeTree(`${folder}.part`, make());
    renameSync(`${folder}.part`, folder);
  }
  return folder;
}

export function* eventRuns(runs: number, training: Training, options?: Parameters<typeof eventFile>[1]): Tree {
  for (const seed of upTo(runs)) yield [`${runName(seed)}/${EVENTS}`, eventFile({...training, seed}, options)];
}

/** A folder of like runs. */
export function sweep(runs: number, steps: number, metrics = 8): string {
  return cached(`sweep ${runs} ${steps} ${metrics}`, () => eventRuns(runs, {steps, metrics}));
}

/** The smallest whole zip archive, which is what PyTorch saves. */
const WEIGHTS = Buffer.concat([
  Buffer.from('PK\x03\x04'),
  Buffer.alloc(26),
  Buffer.from('PK\x05\x06'),
  Buffer.alloc(18),
]);

export function* checkpoints(run: number, count: number, every: number): Tree {
  for (const index of upTo(count)) yield [`${runName(run)}/checkpoints/step_${(index + 1) * every}.pt`, [WEIGHTS]];
}

/** Something for every command: five runs with configs and checkpoints, and one that is a job's output. */
export function project(steps: number): string {
  return cached(`project ${steps}`, function* () {
    yield* eventRuns(5, {steps});
    for (const run of upTo(5)) yield* checkpoints(run, steps / 250, 250);
    yield [`${runName(5)}/slurm-7.out`, megatronLog({steps, seed: 5})];
  });
}

/** A data set and a source tree, in folders of a hundred files. */
export function* clutter(files: number): Tree {
  const kinds = ['images/%/sample_#.jpg', 'labels/%/sample_#.txt', 'notes/%/record_#.json', 'src/%/module_#.py'];
  const contents = ['\xff\xd8\xff\xe0', '3 0.5 0.5 0.2 0.3\n', '{"id": 7, "text": "a cat"}\n', 'import os\n'];
  for (const index of upTo(files)) {
    const folder = Math.floor(index / 100);
    const path = kinds[folder % 4].replace('%', `part_${folder}`).replace('#', String(index));
    yield [`project/${path}`, [contents[folder % 4]]];
  }
}
