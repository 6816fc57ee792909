import {execFileSync} from 'node:child_process';
import {symlinkSync, truncateSync} from 'node:fs';
import {expect, test} from 'vitest';
import {csv, eventFile, events, jsonl, load, namesOf, open, printed, range, runsIn, stepsOf, T0, tree} from './tree.ts';

const STEPS = range(1, 20);
const messagesOf = ({problems}) => problems.map(({file, message}) => `${file.split('/').at(-1)}: ${message}`);

test('finds runs at any depth, in natural order', async () => {
  const runs = await runsIn({
    'run10/log.jsonl': jsonl(STEPS),
    'run2/metrics.csv': csv(STEPS),
    [`deep/er/Alpha/${eventFile()}`]: events(STEPS),
  });
  expect(namesOf(runs)).toEqual(['Alpha', 'run2', 'run10']);
  expect(runs.map(run => stepsOf(run))).toEqual([STEPS, STEPS, STEPS]);
});

test('finds a run behind any number of folders that hold none', async () => {
  const empty = range(1, 60).map(part => [`data/images/part${part}/`, '']);
  const runs = await runsIn({
    ...Object.fromEntries(empty),
    'data/images/part50/probe/log.jsonl': jsonl(STEPS),
    'later/log.jsonl': jsonl(STEPS, {seed: 1}),
  });
  expect(namesOf(runs)).toEqual(['later', 'probe']);
});

test('counts a run once however many paths and links lead to it', async () => {
  const disk = tree({'a/log.jsonl': jsonl(STEPS), 'b/log.jsonl': jsonl(STEPS, {seed: 1})});
  symlinkSync(disk.path('b'), disk.path('_latest'));
  symlinkSync('..', disk.path('a/up'));
  symlinkSync('loop', disk.path('loop'));
  symlinkSync('nowhere', disk.path('broken'));
  symlinkSync('log.jsonl', disk.path('a/again.jsonl'));
  const snapshot = await load([disk.path('a'), disk.root, disk.path('a/log.jsonl'), `${disk.root}/`]);
  expect(snapshot.runs.map(run => [run.name, run.files.length])).toEqual([
    ['a', 1],
    ['b', 1],
  ]);
  expect(snapshot.problems).toEqual([]);
});

test('follows links that lead out of the folder, and back into it no further', async () => {
  const [disk, scratch] = [tree(), tree({'exp/log.jsonl': jsonl(STEPS)})];
  symlinkSync(scratch.path('exp'), disk.path('first'));
  symlinkSync(scratch.path('exp'), disk.path('second'));
  symlinkSync(disk.root, scratch.path('exp/back'));
  expect(namesOf((await load(disk.root)).runs)).toEqual(['first']);
});

test('passes over pipes, weights, environments and hidden folders without a word', async () => {
  const disk = tree({
    'a/log.jsonl': jsonl(STEPS),
    'a/weights.bin': '',
    'a/notes.txt': 'Try a lower rate next time.\n',
    'a/train.py': printed(STEPS),
    '.git/log.jsonl': jsonl(STEPS),
    'node_modules/x/log.jsonl': jsonl(STEPS),
    'env/pyvenv.cfg': '',
    'env/share/log.jsonl': jsonl(STEPS),
  });
  truncateSync(disk.path('a/weights.bin'), 50e9);
  execFileSync('mkfifo', [disk.path('a/live.log')]);
  const snapshot = await load(disk.root);
  expect(snapshot.runs.map(run => run.files.map(file => file.path))).toEqual([[disk.path('a/log.jsonl')]]);
  expect(snapshot.problems).toEqual([]);
});

test('says why each path that was asked for gives no run', async () => {
  const disk = tree({'empty.log': '', 'noise.dat': Buffer.alloc(100), 'words.log': 'hello\n'});
  execFileSync('mkfifo', [disk.path('pipe')]);
  const snapshot = await load(['empty.log', 'gone', 'noise.dat', 'pipe', 'words.log'].map(disk.path));
  expect(snapshot.runs).toEqual([]);
  expect(messagesOf(snapshot)).toEqual([
    expect.stringMatching(/^empty.log: (is empty|holds no metrics)/),
    'gone: no such file or folder',
    expect.stringMatching(/^noise.dat: is not a training log/),
    expect.stringMatching(/^pipe: is a pipe/),
    'words.log: holds no metrics or checkpoints',
  ]);
});

test('reports a file that its name shows to be a damaged log, and opens the rest', async () => {
  const snapshot = await load(tree({'a/run-x.wandb': Buffer.alloc(500, 1), 'b/log.jsonl': jsonl(STEPS)}).root);
  expect(stepsOf(snapshot.runs.at(-1))).toEqual(STEPS);
  expect(snapshot.problems.map(problem => problem.file)).toEqual([expect.stringMatching(/run-x.wandb$/)]);
});

test('gives up on a crowd of files that are no logs, but not on the log among them or on a crowd of logs', async () => {
  const files = {'data/metrics.json': jsonl(STEPS), 'data/sample_77.json': jsonl(STEPS, {seed: 1})};
  for (const index of range(1, 200)) files[`data/sample_${index}.json`] ??= '{"label": "cat"}';
  for (const index of range(1, 80)) files[`sweep/trial_${index}.json`] = jsonl(STEPS, {seed: index});
  expect(namesOf(await runsIn(files))).toEqual(['data', ...range(1, 80).map(index => `trial_${index}`)]);
});

test('keeps the last row of a finished file without a final newline, and holds back one being written', async () => {
  const cut = `${jsonl(STEPS)}{"step": 21, "loss": 0.7`;
  const disk = tree({'whole/log.jsonl': jsonl(STEPS).trimEnd(), 'writing/log.jsonl': cut, 'old/log.jsonl': cut});
  disk.date('old/log.jsonl', T0);
  const snapshot = await load(disk.root);
  expect(snapshot.runs.map(run => stepsOf(run))).toEqual([STEPS, STEPS, STEPS]);
  expect(snapshot.problems).toEqual([
    {file: disk.path('old/log.jsonl'), line: 21, message: expect.any(String)},
    {file: disk.path('writing/log.jsonl'), message: 'last line is still being written'},
  ]);
});

test('reads a file of many pieces, with a record longer than a piece', async () => {
  const steps = range(1, 40_000);
  const long = `${JSON.stringify({step: 40_001, loss: 1, text: 'x'.repeat(4e6)})}\n`;
  const [run] = await runsIn({'log.jsonl': jsonl(steps) + long + jsonl([40_002])});
  expect(stepsOf(run)).toEqual(range(1, 40_002));
});

test('refuses further runs past the memory limit', async () => {
  const files = Object.fromEntries(['a', 'b', 'c'].map(name => [`${name}/log.jsonl`, jsonl(range(1, 1000))]));
  const snapshot = await load(tree(files).root, {pointBytes: 20_000});
  expect(snapshot.runs.map(run => [run.name, stepsOf(run).length])).toEqual([
    ['a', 1000],
    ['b', 1000],
  ]);
  expect(messagesOf(snapshot)).toEqual([expect.stringContaining('memory limit of 20 kB')]);
});

test("gives a job's output around a step", async () => {
  const disk = tree({'slurm-1.out': printed(STEPS)});
  const catalog = await open(disk.root);
  const lines = await catalog.output(disk.path('slurm-1.out'), {step: 10}, 1);
  expect(lines.map(({line}) => line)).toEqual([9, 10, 11]);
  expect(await catalog.output(disk.path('other.out'), 'end', 1)).toEqual([]);
});

test('no paths, or an empty folder, load as nothing', async () => {
  for (const paths of [[], tree().root]) expect(await load(paths)).toEqual({runs: [], problems: []});
});
