import {renameSync} from 'node:fs';
import {setTimeout as sleep} from 'node:timers/promises';
import fc from 'fast-check';
import {expect, test} from 'vitest';
import {paceOf} from '../../src/analysis/pace.ts';
import {
  csv,
  eventFile,
  events,
  jsonl,
  load,
  lossAt,
  namesOf,
  open,
  range,
  stepsOf,
  T0,
  trainerState,
  tree,
  valuesOf,
} from './tree.ts';

const HASTE = 25;
const STEPS = range(1, 20);
const until = read => expect.poll(read, {interval: 5, timeout: 10_000});
/** Lets seconds pass on the catalog's clock. */
const pass = seconds => sleep((seconds * 1000) / HASTE);

/** Follows a new tree, and keeps every snapshot that was published. */
async function follow(files) {
  const disk = tree(files);
  const catalog = await open(disk.root, {follow: true, haste: HASTE});
  const seen = [];
  catalog.subscribe(() => seen.push(catalog.snapshot));
  return {...disk, catalog, seen, runs: () => catalog.snapshot.runs, run: () => catalog.snapshot.runs[0]};
}

test('new points change their run and no other, and silence publishes nothing', async () => {
  const live = await follow({'a/log.jsonl': jsonl(STEPS), 'b/log.jsonl': jsonl(STEPS)});
  const [a, b] = live.runs();
  await pass(8);
  expect(live.seen).toEqual([]);
  live.append('a/log.jsonl', jsonl([21]));
  await until(() => stepsOf(live.run())).toEqual(range(1, 21));
  expect(live.run().id).toBe(a.id);
  expect(stepsOf(a)).toEqual(STEPS);
  expect(live.runs()[1]).toBe(b);
});

test('half a number is never shown', async () => {
  const live = await follow({'log.csv': csv(STEPS)});
  live.append('log.csv', '21,0.7');
  await pass(12);
  live.append('log.csv', '31\n');
  await until(() => valuesOf(live.run()).at(-1)).toBe(0.731);
  expect(live.seen.flatMap(({runs}) => valuesOf(runs[0]))).not.toContain(0.7);
});

test('a last row without a newline shows after a pause, and only once when the file goes on', async () => {
  const live = await follow({'log.jsonl': jsonl(STEPS).trimEnd()});
  await until(() => stepsOf(live.run())).toEqual(STEPS);
  live.append('log.jsonl', `\n${jsonl([21])}`);
  await until(() => stepsOf(live.run())).toEqual(range(1, 21));
});

test('runs come and go, also under a path that did not exist', async () => {
  const disk = tree();
  const catalog = await open(disk.path('later'), {follow: true, haste: HASTE});
  expect(catalog.snapshot.problems).toHaveLength(1);
  disk.write('later/a/deep/log.jsonl', '');
  await pass(4);
  disk.append('later/a/deep/log.jsonl', jsonl(STEPS));
  disk.write('later/b/log.jsonl', jsonl(STEPS));
  await until(() => namesOf(catalog.snapshot.runs)).toEqual(['b', 'deep']);
  expect(catalog.snapshot.problems).toEqual([]);
  disk.remove('later/b');
  await until(() => namesOf(catalog.snapshot.runs)).toEqual(['deep']);
  disk.write('later/b/log.jsonl', jsonl(STEPS));
  await until(() => namesOf(catalog.snapshot.runs)).toEqual(['b', 'deep']);
});

test('a file rewritten in place with other columns keeps its data up meanwhile', async () => {
  const live = await follow({'metrics.csv': csv(STEPS)});
  const rows = range(1, 21).map(step => `${step / 100},${lossAt(step)},${step}\n`);
  live.write('metrics.csv', `acc,loss,step\n${rows.slice(0, 3).join('')}`);
  await pass(2);
  live.append('metrics.csv', rows.slice(3).join(''));
  await until(() => stepsOf(live.run(), 'acc')).toEqual(range(1, 21));
  expect(live.seen.map(({runs}) => stepsOf(runs[0]).length >= 20)).not.toContain(false);
});

test.each([
  ['truncated', range(1, 5), disk => disk.write('log.jsonl', jsonl(range(1, 5), {seed: 1}))],
  ['overwritten with more', range(1, 30), disk => disk.write('log.jsonl', jsonl(range(1, 30), {seed: 1}))],
  [
    'replaced',
    range(1, 9),
    disk => {
      disk.write('.log.jsonl.tmp', jsonl(range(1, 9), {seed: 1}));
      renameSync(disk.path('.log.jsonl.tmp'), disk.path('log.jsonl'));
    },
  ],
])('a file that is %s is read anew', async (_, steps, change) => {
  const live = await follow({'log.jsonl': jsonl(STEPS)});
  change(live);
  await until(() => valuesOf(live.run())).toEqual(steps.map(step => lossAt(step, 1)));
});

test('a run keeps its id and its history while checkpoints rotate, and deleted ones are missing', async () => {
  const save = step => ({
    [`checkpoint-${step}/trainer_state.json`]: trainerState(range(10, step, 10)),
    [`checkpoint-${step}/pytorch_model.bin`]: 'weights',
  });
  const live = await follow(save(100));
  const {id} = live.run();
  for (const [name, content] of Object.entries(save(200))) live.write(name, content);
  live.remove('checkpoint-100');
  const states = () => live.run().checkpoints.map(({step, state}) => [step, state === 'missing']);
  await until(states).toEqual([
    [100, true],
    [200, false],
  ]);
  await until(() => live.run().files.map(file => file.path)).toEqual([live.path('checkpoint-200/trainer_state.json')]);
  expect(stepsOf(live.run())).toEqual(range(10, 200, 10));
  expect(new Set(live.seen.map(({runs}) => runs.map(run => run.id).join()))).toEqual(new Set([id]));
});

test('a trainer state that is never finished does not take the place of the one before', async () => {
  const live = await follow({'checkpoint-100/trainer_state.json': trainerState(range(10, 100, 10))});
  live.write('checkpoint-200/trainer_state.json', trainerState(range(10, 200, 10)).slice(0, 400));
  await until(() => live.catalog.snapshot.problems).toHaveLength(1);
  await pass(10);
  expect(live.runs().map(run => stepsOf(run))).toEqual([range(10, 100, 10)]);
});

test('what was followed through a kill and a resume equals what a fresh start reads', async () => {
  const first = events(range(1, 60)).subarray(0, -9);
  const second = events(range(41, 90), {start: T0 + 900, seed: 0.01});
  const cutsOf = bytes => fc.sample(fc.nat(bytes.length), {seed: 7, numRuns: 8}).sort((a, b) => a - b);
  const live = await follow({});
  for (const [name, bytes] of [
    [eventFile(), first],
    [eventFile(T0 + 900), second],
  ]) {
    let written = 0;
    for (const cut of [...cutsOf(bytes), bytes.length]) {
      live.append(name, bytes.subarray(written, cut));
      written = cut;
      await pass(0.6);
    }
  }
  const outline = runs => runs.map(({id, name, metrics}) => ({id, name, metrics}));
  const fresh = await load(live.root);
  expect(stepsOf(fresh.runs[0])).toEqual(range(1, 90));
  await until(() => outline(live.runs())).toEqual(outline(fresh.runs));
});

test('a log without times gets its pace from being watched', async () => {
  const live = await follow({'log.csv': csv(STEPS)});
  for (const step of [21, 22, 23, 24]) {
    live.append('log.csv', `${step},1\n`);
    live.date('log.csv', T0 + step * 7);
    await until(() => live.run().files[0].modifiedAt).toBe(T0 + step * 7);
  }
  expect(paceOf(live.run())).toBe(7);
});
