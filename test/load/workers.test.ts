import {mkdtempSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {Worker} from 'node:worker_threads';
import {build} from 'esbuild';
import {afterAll, beforeAll, expect, onTestFinished, test} from 'vitest';
import {Catalog} from '../../src/load/catalog.ts';
import {jsonl, load, namesOf, range, stepsOf, tree} from './tree.ts';

const folder = mkdtempSync(join(tmpdir(), 'trainview-'));
const outfile = join(folder, 'worker.cjs');
beforeAll(() => build({entryPoints: ['src/load/worker.ts'], bundle: true, platform: 'node', outfile}));
afterAll(() => rmSync(folder, {recursive: true}));

/** Starts workers that run `fault` on opening a file with "bad" in its path. */
function workers(fault = '') {
  const code = `
    const fs = require('node:fs');
    const {openSync} = fs;
    fs.openSync = (path, ...rest) => {
      if (String(path).includes('/bad/')) { ${fault} }
      return openSync(path, ...rest);
    };
    require(${JSON.stringify(outfile)});`;
  const started = [];
  return {started, startWorker: () => started[started.push(new Worker(code, {eval: true})) - 1]};
}

const sweep = (names, steps = range(1, 5)) =>
  tree(Object.fromEntries(names.map((name, seed) => [`${name}/log.jsonl`, jsonl(steps, {seed})])));

test('several workers read the same as none', async () => {
  const {root} = sweep(range(1, 700).map(String));
  const {startWorker} = workers();
  const alone = await load(root);
  expect(alone.runs).toHaveLength(700);
  for (const follow of [true, false]) expect(await load(root, {follow, startWorker})).toEqual(alone);
});

test('a small input starts one worker for the explorer, and none for printed output', async () => {
  for (const follow of [true, false]) {
    const {started, startWorker} = workers();
    await load(sweep(['a', 'b']).root, {follow, startWorker});
    expect(started).toHaveLength(follow ? 1 : 0);
  }
});

test.each([
  [undefined, 'a'],
  ['c/log.jsonl', 'c'],
])('with %s preferred, %s is published first', async (preferred, first) => {
  const disk = tree({'a.jsonl': jsonl([1, 2]), 'c/log.jsonl': jsonl([1, 2], {seed: 1})});
  const paths = ['a.jsonl', 'c/log.jsonl'].map(disk.path);
  const catalog = new Catalog(paths, {follow: true});
  onTestFinished(() => catalog.close());
  if (preferred) catalog.prefer(disk.path(preferred));
  const seen = [];
  catalog.subscribe(() => seen.push(namesOf(catalog.snapshot.runs)));
  await catalog.loaded();
  expect(seen.find(names => names.length > 0)).toEqual([first]);
});

test.each(['process.exit(3)', 'throw new Error("no")'])('a file that does `%s` costs no other run', async fault => {
  const disk = sweep(['a', 'bad', 'c']);
  const snapshot = await load(disk.root, {follow: true, ...workers(fault)});
  expect(snapshot.runs.map(run => [run.name, stepsOf(run).length])).toEqual([
    ['a', 5],
    ['c', 5],
  ]);
  expect(snapshot.problems.map(problem => problem.file)).toEqual([disk.path('bad/log.jsonl')]);
});

test('a worker that cannot start is a problem', async () => {
  const snapshot = await load(sweep(['a']).root, {
    follow: true,
    startWorker: () => new Worker(join(folder, 'none.cjs')),
  });
  expect(snapshot.problems).toMatchObject([{message: expect.stringContaining('reading stopped')}]);
});

test('a read that hangs is named, while what was read stays up', async () => {
  const disk = sweep(['a', 'bad']);
  const {startWorker} = workers('Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)');
  const catalog = new Catalog([disk.root], {follow: true, haste: 20, startWorker});
  await expect.poll(() => catalog.snapshot.stuck, {timeout: 10_000}).toBe(disk.path('bad/log.jsonl'));
  expect(namesOf(catalog.snapshot.runs)).toEqual(['a']);
  await catalog.close();
});
