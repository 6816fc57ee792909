/** The habits of particular trainers, which show only when a folder is read whole. */
import {truncateSync} from 'node:fs';
import {expect, test} from 'vitest';
import {joinRuns} from '../../src/load/join.ts';
import {eventFile, events, load, lossAt, namesOf, range, runsIn, stepsOf, T0, trainerState, tree} from './tree.ts';

const lines = rows => rows.map(row => `${Array.isArray(row) ? row : JSON.stringify(row)}\n`).join('');

test('an agent whose loss begins after its first rollout resumes no other', async () => {
  const agent = (steps, seed) =>
    lines([['step', 'reward', 'loss'], ...steps.map((step, at) => [step, at + seed, at ? lossAt(at, seed) : ''])]);
  const runs = await runsIn({'a.csv': agent(range(10, 2000, 10), 0), 'b.csv': agent(range(256, 2560, 256), 1)});
  expect(namesOf(runs)).toEqual(['a', 'b']);
});

test('a log of mostly other metrics is no resume', async () => {
  const log = (names, steps) => lines([['step', 'loss', ...names], ...steps.map(step => [step, lossAt(step), 1, 2])]);
  const runs = await runsIn({'a.csv': log(['x', 'y'], range(1, 50)), 'b.csv': log(['u', 'v'], range(40, 90))});
  expect(namesOf(runs)).toEqual(['a', 'b']);
});

test('a seeded training that was started again beside the first keeps its own points', async () => {
  const runs = await runsIn({
    [eventFile()]: events(range(100, 3000, 100)),
    [eventFile(T0 + 1000)]: events([100, 200, 250], {start: T0 + 1000}),
  });
  expect(runs.map(run => stepsOf(run).at(-1))).toEqual([3000, 250]);
});

test('a leftover checkpoint that opens alike is told by its target, and stays its own', async () => {
  const state = (last, target, change = text => text) =>
    change(trainerState(range(1, last)).replace('"max_steps": 1000', `"max_steps": ${target},\n  "save_steps": 100`));
  const runs = await runsIn({
    'checkpoint-100/trainer_state.json': state(100, 100, text => text.replace(`${lossAt(100)}`, '9')),
    'checkpoint-200/trainer_state.json': state(200, 900),
  });
  expect(runs.map(run => run.checkpoints.map(({name}) => name))).toEqual([['checkpoint-100'], ['checkpoint-200']]);
});

const mmengineLog = epochs =>
  lines(
    epochs.flatMap(epoch => [
      ...[epoch * 20 - 10, epoch * 20].map(step => ({data_time: 0.1, loss: lossAt(step), epoch, iter: step, step})),
      {top1: epoch / 8, step: epoch},
    ]),
  );

test("mmengine's validation stays at the end of its epoch when launches are joined", async () => {
  const runs = await runsIn({'a/scalars.json': mmengineLog(range(1, 3)), 'b/scalars.json': mmengineLog(range(4, 6))});
  expect(runs).toHaveLength(2);
  expect(stepsOf(joinRuns(runs), 'top1')).toEqual(range(20, 120, 20));
});

test("mmengine's validation sits at the end of its epoch, and is logged at the epoch", async () => {
  const log = mmengineLog(range(1, 3));
  const runs = await runsIn({'vis_data/scalars.json': log, 'vis_data/20260101_100000.json': log});
  expect(runs.map(run => stepsOf(run, 'top1'))).toEqual([[20, 40, 60]]);
  expect([...runs[0].metrics.get('top1').logged.step]).toEqual([1, 2, 3]);
});

test("Hugging Face's closing train_loss in MLflow is a fact", async () => {
  const metrics = `mlruns/0/${'ab'.repeat(16)}/metrics`;
  const [run] = await runsIn({
    [`${metrics}/loss`]: '1700000000000 2.5 1\n1700000001000 1.5 2\n',
    [`${metrics}/train_loss`]: '1700000002000 2.0 2\n',
    [`${metrics}/total_flos`]: '1700000002000 900.0 2\n',
  });
  expect([[...run.metrics.keys()], run.facts.get('train_loss')]).toEqual([['loss'], 2]);
});

test("TensorBoard's exports are named after their run", async () => {
  const exported = (start, seed) =>
    lines([['Wall time', 'Step', 'Value'], ...range(1, 9).map(step => [start + step, step, lossAt(step, seed)])]);
  const runs = await runsIn({
    'run-wide-tag-loss.csv': exported(T0, 0),
    'run-wide-tag-acc.csv': exported(T0, 1),
    'run-deep-tag-loss.csv': exported(T0 + 900, 2),
  });
  expect(namesOf(runs)).toEqual(['deep', 'wide']);
});

test('a log in UTF-16 is a problem that says so, and other such text is passed over', async () => {
  const wide = text => Buffer.from(`\ufeff${text}`, 'utf16le');
  const {runs, problems} = await load(tree({'a.csv': wide('epoch,loss\n1,2\n'), 'notes.txt': wide('hello\n')}).root);
  expect([runs, problems.map(({message}) => message)]).toEqual([[], [expect.stringContaining('UTF-16')]]);
});

test('a log that goes on as a vast hole gives its points and is then refused', async () => {
  const disk = tree({[eventFile()]: events(range(1, 9))});
  truncateSync(disk.path(eventFile()), 200e6);
  const {runs, problems} = await load(disk.root);
  expect(stepsOf(runs[0])).toEqual(range(1, 9));
  expect(problems.at(-1)?.message).toContain('zero bytes in a row');
});

test("an Estimator's evaluations, each in a file of its own, join a training that has lost some steps", async () => {
  const launch = (folder, steps, start) => [`${folder}${eventFile(T0 + start)}`, events(steps, {start: T0 + start})];
  const runs = await runsIn(
    Object.fromEntries([
      launch('', range(1, 100), 0),
      launch('eval/', [100], 500),
      launch('', range(140, 300), 1000),
      launch('eval/', [300], 1500),
    ]),
  );
  expect(runs.map(run => [stepsOf(run, 'loss').length, stepsOf(run, 'eval/loss')])).toEqual([[261, [100, 300]]]);
});

test('a launch that has logged only one side is named after the launch', async () => {
  const runs = await runsIn({
    [`net/20260101-1000/train/${eventFile()}`]: events(range(1, 9)),
    [`net/20260102-1000/train/${eventFile(T0 + 900)}`]: events(range(1, 9), {seed: 1, start: T0 + 900}),
  });
  expect(namesOf(runs)).toEqual(['net/20260101-1000', 'net/20260102-1000']);
});
