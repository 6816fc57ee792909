import {describe, expect, test} from 'vitest';
import {joinRuns} from '../../src/load/join.ts';
import {makeRun} from '../make-run.ts';
import {event, header, hparams} from '../writers/tfevents.ts';
import * as wandb from '../writers/wandb.ts';
import {
  csv,
  eventFile,
  events,
  jsonl,
  load,
  lossAt,
  namesOf,
  printed,
  range,
  runsIn,
  stepsOf,
  T0,
  trainerState,
  tree,
  valuesOf,
} from './tree.ts';

const STEPS = range(1, 50);
const TENS = range(10, 200, 10);
const TIME_LIMIT = 'slurmstepd: error: *** JOB 4242 ON node07 CANCELLED AT 2026-03-01T10:00:00 DUE TO TIME LIMIT ***\n';
const metricsOf = run => [...run.metrics.keys()].sort();
const checkpointsOf = run => run.checkpoints.map(({name}) => name);

function tracked(id, steps, {seed = 0, name = '', start = T0} = {}) {
  const rows = steps.map(step => wandb.history({loss: lossAt(step, seed), _step: step, _timestamp: start + step}));
  return wandb.wandbFile([wandb.run({id, name, startedAt: start}), ...rows]);
}

describe('mirrors', () => {
  test('are one curve, at full precision, with wall times and as far as any has got', async () => {
    const runs = await runsIn({
      'sft/checkpoint-100/trainer_state.json': trainerState(range(10, 100, 10)),
      [`sft/runs/Jan02_10-00-00_node/${eventFile()}`]: events(TENS, {name: 'train/loss'}),
      'sft/train.log': printed(TENS),
    });
    expect(runs.map(run => [run.name, metricsOf(run)])).toEqual([['sft', ['epoch', 'loss']]]);
    expect(stepsOf(runs[0])).toEqual(TENS);
    expect(valuesOf(runs[0]).slice(0, 10)).toEqual(range(10, 100, 10).map(step => lossAt(step)));
    expect([...runs[0].metrics.get('loss').time]).toEqual(TENS.map(step => T0 + step - 9));
  });

  test('keep the denser copy', async () => {
    const [run, ...others] = await runsIn({'a.csv': csv(TENS), [eventFile()]: events(range(1, 200))});
    expect([stepsOf(run), others]).toEqual([range(1, 200), []]);
  });

  test('under unrelated names do not double a curve', async () => {
    const runs = await runsIn({'a.csv': csv(STEPS), [eventFile()]: events(STEPS, {name: 'objective'})});
    expect(runs.map(metricsOf)).toEqual([['loss']]);
  });

  test('include a twin file that lags', async () => {
    const runs = await runsIn({'a.json': jsonl(range(1, 30)), 'b.json': jsonl(STEPS)});
    expect(runs.map(run => [...run.metrics.get('loss').logged.step])).toEqual([STEPS]);
  });

  test('join output and trackers where a job was started with its folder below', async () => {
    const runs = await runsIn({
      'slurm-4242.out': printed(TENS) + TIME_LIMIT,
      'wandb/run-20260101_100000-abc/run-abc.wandb': tracked('abc', TENS, {seed: 1}),
      'out/a/trainer_state.json': trainerState(TENS),
      'out/b/trainer_state.json': trainerState(TENS, {seed: 1}),
    });
    expect(runs.map(run => [run.name, run.files.length, run.stop?.status])).toEqual([
      ['a', 2, 'timed-out'],
      ['b', 2, undefined],
    ]);
  });

  test('are not equal results in sibling folders, nor a repeat in a later version', async () => {
    const runs = await runsIn({
      'seed_1/metrics.csv': csv(STEPS),
      'seed_2/log.jsonl': jsonl(STEPS),
      'net/lightning_logs/version_0/metrics.csv': csv(STEPS),
      [`net/lightning_logs/version_0/${eventFile()}`]: events(STEPS),
      'net/lightning_logs/version_1/metrics.csv': csv(STEPS),
      [`net/lightning_logs/version_1/${eventFile(T0 + 900)}`]: events(STEPS, {start: T0 + 900}),
    });
    expect(namesOf(runs)).toEqual(['net/version_0', 'net/version_1', 'seed_1', 'seed_2']);
  });

  test('are not trainings that only begin alike', async () => {
    const runs = await runsIn({'a.jsonl': jsonl(STEPS), 'b.jsonl': jsonl([1, 2]) + jsonl(range(3, 50), {seed: 0.01})});
    expect(namesOf(runs)).toEqual(['a', 'b']);
  });
});

describe('resumes', () => {
  test('supersede what they go over again', async () => {
    const [run, ...others] = await runsIn({
      [eventFile()]: events(STEPS),
      [eventFile(T0 + 900)]: events(range(41, 80), {start: T0 + 900}),
    });
    expect([stepsOf(run), others]).toEqual([range(1, 80), []]);
    expect(run.metrics.get('loss').resumes).toMatchObject([{from: 50, to: 41}]);
  });

  test('leave the stop of the earlier attempt behind', async () => {
    const [run] = await runsIn({
      'slurm-9999.out': printed(STEPS) + TIME_LIMIT,
      'slurm-10001.out': printed(range(51, 80)),
    });
    expect([stepsOf(run), run.stop]).toEqual([range(1, 80), undefined]);
    expect(run.earlierStops).toMatchObject([{status: 'timed-out', step: 50}]);
  });

  test('chain through several attempts from one checkpoint', async () => {
    const attempts = [STEPS, range(41, 45), range(41, 90), range(81, 120)];
    const files = attempts.map((steps, at) => [eventFile(T0 + at * 900), events(steps, {start: T0 + at * 900})]);
    expect((await runsIn(Object.fromEntries(files))).map(run => stepsOf(run))).toEqual([range(1, 120)]);
  });

  test('go to the version whose values they carry on', async () => {
    const runs = await runsIn({
      'lightning_logs/version_0/metrics.csv': csv(STEPS),
      'lightning_logs/version_1/metrics.csv': csv(STEPS, {seed: 1}),
      'lightning_logs/version_2/metrics.csv': csv(range(51, 80)),
    });
    expect(runs.map(run => [run.name, stepsOf(run).length])).toEqual([
      ['top/version_0', 80],
      ['top/version_1', 50],
    ]);
  });

  test('are not a second start, a sparser log, or a start far beyond the end', async () => {
    const runs = await runsIn({
      [`a/${eventFile()}`]: events(STEPS),
      [`a/${eventFile(T0 + 900)}`]: events(STEPS, {seed: 1, start: T0 + 900}),
      'b/dense.csv': csv(STEPS),
      'b/sparse.csv': csv(TENS, {seed: 1}),
      'b/far.csv': csv(range(900, 950), {seed: 2}),
    });
    expect(namesOf(runs)).toEqual([`a/${T0}`, `a/${T0 + 900}`, 'dense', 'far', 'sparse']);
  });

  test('are not a second branch from one checkpoint, nor a log that leaves out its warm-up', async () => {
    const runs = await runsIn({
      'a/base.csv': csv(STEPS),
      'a/cosine.csv': csv(range(51, 80)),
      'a/linear.csv': csv(range(51, 80), {seed: 0.1}),
      'b/full.csv': csv(range(1, 500)),
      'b/warm.csv': csv(range(5, 500), {seed: 1}),
    });
    expect(runs.map(run => run.metrics.get('loss').logged.step.length)).toEqual([80, 500, 30, 496]);
  });

  test('with one tracker id are one run, and other ids are named by their titles', async () => {
    const runs = await runsIn({
      'wandb/run-20260101_100000-abc/run-abc.wandb': tracked('abc', STEPS, {name: 'warm'}),
      'wandb/run-20260101_100000-abc/logs/debug.log': printed(STEPS, {seed: 5}),
      'wandb/run-20260102_100000-abc/run-abc.wandb': tracked('abc', range(400, 410), {name: 'warm', start: T0 + 900}),
      'wandb/run-20260103_100000-xyz/run-xyz.wandb': tracked('xyz', STEPS, {name: 'cold'}),
    });
    expect(runs.map(run => [run.name, stepsOf(run).length])).toEqual([
      ['cold', 50],
      ['warm', 61],
    ]);
  });

  test('that only the user can connect are joined by hand', () => {
    const first = makeRun({loss: [4, 3, 2]}, {name: 'first', stop: {status: 'preempted'}});
    const joined = joinRuns([first, makeRun({loss: {step: [2, 3, 4], value: [3.5, 2.5, 1]}, acc: [1]})]);
    expect([joined.name, valuesOf(joined), metricsOf(joined)]).toEqual(['first', [4, 3.5, 2.5, 1], ['acc', 'loss']]);
    expect([joined.stop, joined.earlierStops]).toEqual([undefined, [{status: 'preempted'}]]);
  });
});

describe('sides', () => {
  test('train/ and validation/ of one job are one run, and of separate jobs two', async () => {
    const runs = await runsIn({
      [`one/train/${eventFile()}`]: events(STEPS),
      [`one/validation/${eventFile()}`]: events(STEPS, {seed: 1, start: T0 + 2}),
      [`two/train/${eventFile()}`]: events(STEPS),
      [`two/eval/${eventFile()}`]: events(STEPS, {seed: 1, start: T0 + 9000}),
    });
    expect(runs.map(run => [run.name, metricsOf(run)])).toEqual([
      ['one', ['train/loss', 'validation/loss']],
      ['two/eval', ['loss']],
      ['two/train', ['loss']],
    ]);
  });

  test("Keras's two folders and its CSV are one run with each curve once", async () => {
    const rows = STEPS.map(step => `${step},${lossAt(step)},${lossAt(step, 1)}\n`);
    const runs = await runsIn({
      'history.csv': `epoch,loss,val_loss\n${rows.join('')}`,
      [`logs/train/${eventFile()}`]: events(STEPS, {name: 'epoch_loss'}),
      [`logs/validation/${eventFile()}`]: events(STEPS, {name: 'epoch_loss', seed: 1}),
    });
    expect(runs.map(metricsOf)).toEqual([['loss', 'val_loss']]);
  });

  test('the folders of add_scalars and add_hparams are no runs', async () => {
    const runs = await runsIn({
      [eventFile()]: header(T0),
      [`top_1_train/${eventFile()}`]: events(STEPS, {name: 'top/1'}),
      [`top_1_test/${eventFile()}`]: events(STEPS, {name: 'top/1', seed: 1}),
      [`${T0 + 99}.25/${eventFile()}`]: Buffer.concat([header(T0 + 99), event(0, T0 + 99, hparams({lr: 0.5}))]),
    });
    expect(runs.map(run => [metricsOf(run), run.config.get('lr')])).toEqual([[['top/1/test', 'top/1/train'], 0.5]]);
  });

  test('an evaluation log goes with the only training of its folder, and with neither of two', async () => {
    const evaluation = csv(range(10, 50, 10), {name: 'val_acc', seed: 3});
    const runs = await runsIn({
      'one/steps.jsonl': jsonl(STEPS),
      'one/scores.csv': evaluation,
      'two/a.jsonl': jsonl(STEPS),
      'two/b.jsonl': jsonl(STEPS, {seed: 1}),
      'two/scores.csv': evaluation,
    });
    expect(namesOf(runs)).toEqual(['a', 'b', 'one', 'scores']);
  });
});

describe('trainer states', () => {
  test('only the newest copy is read, and a leftover of another training keeps its own checkpoints', async () => {
    const runs = await runsIn({
      'checkpoint-50/trainer_state.json': trainerState(range(10, 50, 10), {seed: 1}),
      'checkpoint-70/trainer_state.json': trainerState(range(10, 70, 10), {seed: 1}),
      'checkpoint-90/trainer_state.json': trainerState(range(10, 90, 10)),
      'checkpoint-200/trainer_state.json': trainerState(TENS),
    });
    expect(runs.map(run => [run.files.length, stepsOf(run).at(-1), checkpointsOf(run)])).toEqual([
      [1, 70, ['checkpoint-50', 'checkpoint-70']],
      [1, 200, ['checkpoint-90', 'checkpoint-200']],
    ]);
  });

  test.each([0, 700])('a newest copy cut off after %i bytes gives way to the one before', async length => {
    const runs = await runsIn({
      'checkpoint-190/trainer_state.json': trainerState(range(10, 190, 10)),
      'checkpoint-200/trainer_state.json': trainerState(TENS).slice(0, length),
    });
    expect(runs.map(run => [...run.metrics.get('loss').logged.step])).toEqual([range(10, 190, 10)]);
  });
});

describe('files without points', () => {
  test('tell about their run, and make none', async () => {
    const runs = await runsIn({
      'a/job-4242.out': printed(STEPS),
      'a/job-4242.err': TIME_LIMIT,
      'a/.hydra/config.yaml': 'optim:\n  lr: 0.1\n',
      'b/config.yaml': 'lr: 0.2\n',
      'b/job-5555.err': TIME_LIMIT,
    });
    expect(runs.map(run => [run.name, run.config.get('optim.lr'), run.stop?.status])).toEqual([
      ['a', 0.1, 'timed-out'],
    ]);
  });

  test("another job's failure is not the run's", async () => {
    const [run] = await runsIn({'slurm-4241.out': printed(STEPS), 'slurm-4242.out': TIME_LIMIT});
    expect([run.files.length, run.stop]).toEqual([1, undefined]);
  });

  test('a later script that fails beside a finished training does not fail it', async () => {
    const crash = 'Traceback (most recent call last):\n  File "plot.py", line 1, in <module>\nValueError: no\n';
    const [run] = await runsIn({'trainer_state.json': trainerState(range(100, 1000, 100)), 'plot.log': crash});
    expect(run.stop.status).toBe('finished');
  });

  test('checkpoints alone are a run, and downloaded weights are not', async () => {
    const runs = await runsIn({
      'trained/checkpoints/model_step100.pt': 'x',
      'trained/checkpoints/model_step200.pt': 'x',
      'pretrained/model.safetensors': 'x',
      'pretrained/config.json': '{"hidden_size": 8}',
    });
    expect(runs.map(run => [run.name, run.checkpoints.map(({step}) => step)])).toEqual([['trained', [100, 200]]]);
  });

  test('a checkpoint state among unrelated logs is a run of its own', async () => {
    const state = 'model_checkpoint_path: "model.ckpt-100"\nall_model_checkpoint_paths: "model.ckpt-100"\n';
    const runs = await runsIn({
      'mixed/a.txt': jsonl(STEPS),
      'mixed/b.txt': csv(STEPS, {seed: 1}),
      'mixed/c.txt': state,
      [`own/${eventFile()}`]: events(STEPS),
      'own/checkpoint': state,
    });
    expect(runs.map(run => [run.name, run.checkpoints.length])).toEqual([
      ['a', 0],
      ['b', 0],
      ['c', 1],
      ['own', 1],
    ]);
  });

  test('checkpoints that a log names are found outside the opened folder', async () => {
    const scratch = tree({'iter_0000050/mp_rank_00/model_optim_rng.pt': 'x'});
    const saved = step => `  successfully saved checkpoint from iteration      ${step} to ${scratch.root}\n`;
    const {runs} = await load(tree({'slurm-1.out': printed(STEPS) + saved(25) + saved(50)}).root);
    expect(runs.map(run => run.checkpoints.map(({state}) => state === 'missing'))).toEqual([[true, false]]);
  });
});

test('names are the shortest that tell runs apart and mean something', async () => {
  const paths = ['x/seed1/a.csv', 'y/seed1/a.csv', 'y/seed2/logs/a.csv', 'sweep/0/a.csv', 'z/m.csv', 'z/m.jsonl'];
  const files = paths.map((path, seed) => [path, (path.endsWith('csv') ? csv : jsonl)(STEPS, {seed})]);
  const runs = await runsIn(Object.fromEntries(files));
  expect(namesOf(runs)).toEqual(['m.csv', 'm.jsonl', 'seed2', 'sweep/0', 'x/seed1', 'y/seed1']);
});

test("MLflow's files are one run under its name, and deleted runs are left out", async () => {
  const store = (id, stage) => {
    const folder = `mlruns/1/${id.repeat(32)}`;
    return {
      [`${folder}/meta.yaml`]: `experiment_id: '1'\nlifecycle_stage: ${stage}\nrun_id: ${id.repeat(32)}\nrun_name: ${stage}\n`,
      [`${folder}/metrics/train/loss`]: STEPS.map(step => `${(T0 + step) * 1000} ${lossAt(step)} ${step}\n`).join(''),
      [`${folder}/params/script.py`]: 'yes',
    };
  };
  const runs = await runsIn({...store('a', 'active'), ...store('b', 'deleted')});
  expect(runs.map(run => [run.name, metricsOf(run), [...run.config.keys()]])).toEqual([
    ['active', ['train/loss'], ['script.py']],
  ]);
});

describe('logs that nearly agree', () => {
  const LONG = range(1, 1000);
  const baseline = JSON.stringify({'lm loss': LONG.map(step => lossAt(step))});

  test.each([
    ['in one value', {'a.csv': csv(LONG), 'b.csv': csv(LONG).replace(/^601,.*/m, '601,9.5')}],
    ['across formats', {'a.jsonl': jsonl(LONG), 'b.csv': csv(LONG).replace(/^601,.*/m, '601,9.5')}],
    [
      'after a shared start',
      {'base.json': baseline, 'new.csv': csv(range(1, 700)) + csv(range(701, 1200), {seed: 1}).slice(10)},
    ],
  ])('but differ %s are two runs', async (_, files) => {
    expect(await runsIn(files)).toHaveLength(2);
  });

  test('are two runs even when equal, if both were asked for', async () => {
    const {path} = tree({'base.json': baseline, 'new.json': baseline});
    expect(namesOf((await load([path('base.json'), path('new.json')])).runs)).toEqual(['base', 'new']);
  });
});

test('runs that differ only in a folder like logs/ are named by it', async () => {
  expect(namesOf(await runsIn({'logs/m.csv': csv(STEPS), 'tb/m.csv': csv(STEPS, {seed: 1})}))).toEqual([
    'tb',
    'top/logs',
  ]);
});
