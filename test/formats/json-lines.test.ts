import fc from 'fast-check';
import {describe, expect, test} from 'vitest';
import {jsonLines} from '../../src/formats/json-lines.ts';
import {Sink} from '../../src/formats/sink.ts';
import {read} from '../read.ts';
import {claimant, curves, everyByte} from './curves.ts';

const lines = (...rows) => rows.map(row => `${typeof row === 'string' ? row : JSON.stringify(row)}\n`).join('');

function readRows(...rows) {
  const text = lines(...rows);
  const result = read(jsonLines, text);
  expect(claimant(text)).toBe('json-lines');
  expect(read(jsonLines, text, {cuts: everyByte(text)})).toEqual(result);
  return result;
}

test('joins nested keys, and keeps settings and bookkeeping out of the curves', () => {
  const result = readRows({
    training_iteration: 1,
    info: {learner: {loss: 2.5}},
    hist_stats: {episode_reward: [1, 2, 3]},
    config: {lr: 0.1, model: {sizes: [8, 8]}},
    pid: 77,
    done: false,
  });
  expect(curves(result)).toEqual({'info/learner/loss': {1: 2.5}});
  expect(Object.fromEntries(result.notes.config)).toEqual({lr: 0.1, 'model.sizes': '[8,8]'});
  expect(Object.fromEntries(result.notes.facts)).toEqual({pid: 77, done: false});
});

test('reads non-finite and quoted numbers, and takes null for a blank', () => {
  const result = readRows('{"step": 1, "loss": NaN, "a": -Infinity, "b": "1.5", "c": null, "d": inf}');
  expect(curves(result)).toEqual({loss: {1: NaN}, a: {1: -Infinity}, b: {1: 1.5}, d: {1: Infinity}});
});

describe('the step', () => {
  test.each([
    [{_step: 3, 'train/global_step': 40}, []],
    [{epoch: 2, iter: 40}, ['epoch']],
    [{iter: 40, step: 40}, []],
    [{step: 8, global_step: 40}, ['step']],
    [{timesteps_total: 9000, training_iteration: 40}, ['timesteps_total']],
    [{'time/iterations': 2, 'time/total_timesteps': 40}, ['time/iterations']],
    [{episode: 40, steps: 7, total_steps: 900}, ['steps', 'total_steps']],
  ])('of %o is 40, and leaves %o as curves', (counters, others) => {
    const {series} = readRows({...counters, train_loss: 1});
    expect(series.train_loss.step).toEqual([40]);
    expect(Object.keys(series)).toEqual([...others, 'train_loss']);
  });

  test('is the one reached for a row that has only an epoch', () => {
    const result = readRows({step: 50, loss: 2}, {epoch: 1, val_loss: 3}, {step: 60, loss: 1});
    expect(curves(result).val_loss).toEqual({50: 3});
    expect(result.notes.stepsAreEpochs).toBeUndefined();
  });

  test('counts from 1 when there is none, and not an opening row of settings', () => {
    const result = readRows({lr: 0.1, max_steps: 9}, {loss: 2}, {loss: 1});
    expect(curves(result)).toEqual({loss: {1: 2, 2: 1}});
    expect(result.notes.config.get('lr')).toBe(0.1);
    expect(result.notes.target).toBe(9);
  });
});

test.each([
  1_772_359_200.5,
  1_772_359_200_500,
  1_772_359_200_500_000,
  '2026-03-01T10:00:00.500Z',
  '2026-03-01 12:00:00.5+02:00',
])('reads the time %s', timestamp => {
  const {series} = readRows({step: 1, timestamp, loss: 2});
  expect(series).toEqual({loss: {step: [1], value: [2], time: [1_772_359_200.5]}});
});

test('keeps a time that is no time of day as a curve', () => {
  expect(curves(readRows({step: 1, time: 0.25, loss: 2})).time).toEqual({1: 0.25});
});

test('takes progress fields as the target and as facts', () => {
  const progress = step => ({current_steps: step, total_steps: 2, epoch: step / 2, percentage: step * 50});
  const result = readRows({...progress(1), loss: 2}, progress(2));
  expect(curves(result)).toEqual({epoch: {1: 0.5}, loss: {1: 2}});
  expect(result.notes).toMatchObject({target: 2, reached: 2});
});

test('tells held-out rows from training rows', () => {
  const result = readRows({mode: 'train', iter: 5, loss: 2}, {mode: 'val', iter: 5, loss: 3});
  expect(curves(result)).toEqual({loss: {5: 2}, 'val/loss': {5: 3}});
});

test("keeps the timings of mmengine's validation rows apart", () => {
  const timings = {data_time: 0.1, time: 0.5};
  const result = readRows({loss: 2, ...timings, iter: 50, step: 50}, {mAP: 0.3, ...timings, step: 1});
  expect(curves(result)).toMatchObject({time: {50: 0.5}, 'val/time': {1: 0.5}, mAP: {1: 0.3}});
});

test('reads rows of one pattern as exactly as rows of many', () => {
  const value = fc.oneof(fc.double({noNaN: true, noDefaultInfinity: true}), fc.nat(), fc.constantFrom('NaN', null));
  const rows = fc.array(fc.tuple(value, fc.constantFrom('a": 1', 'b', 'b', 'b'), fc.nat()), {
    size: 'medium',
    minLength: 1,
  });
  const property = fc.property(rows, values => {
    const text = lines(...values.map(([loss, note, count], step) => ({step, note, train: {loss}, count})));
    const {series, problems} = read(jsonLines, text);
    expect(series['train/loss']?.value ?? []).toEqual(
      values.flatMap(([loss]) => (loss === null ? [] : [Number(loss) + 0])),
    );
    expect([series.count.value, problems]).toEqual([values.map(([, , count]) => count), []]);
  });
  fc.assert(property, {seed: 1, numRuns: 50});
});

test('claims a log whose opening settings are longer than the head', () => {
  expect(claimant(lines({env: 'x', config: 'a = 1 '.repeat(20_000)}, {iter: 1, loss: 2}), '/a/0101.log.json')).toBe(
    'json-lines',
  );
});

test('reports junk by its line and goes on', () => {
  const result = readRows({step: 1, loss: 3}, '', 'oops', '{"step": 2, "lo{"step": 3, "loss": 2}', {step: 4, loss: 1});
  expect(curves(result).loss).toEqual({1: 3, 3: 2, 4: 1});
  expect(result.problems.map(({line}) => line)).toEqual([3, 4]);
});

test('finds how the job ended when the rows are its output', () => {
  const rows = [1, 2, 3].map(step => ({step, loss: 1}));
  const {notes} = readRows(...rows, 'Traceback (most recent call last):', 'ValueError: empty batch');
  expect(notes.stop).toMatchObject({status: 'failed', step: 3, line: 5});
});

test('keeps a last row without its newline only if it is whole', () => {
  expect(curves(read(jsonLines, '{"step": 1, "loss": 0.731}')).loss).toEqual({1: 0.731});
  const cut = read(jsonLines, '{"step": 1, "loss": 0.7');
  expect([cut.series, cut.problems]).toEqual([{}, [{line: 1, message: 'the last line is cut off'}]]);
  const reader = jsonLines.open(new Sink(), '');
  expect(['{"loss": 0.7', '{"loss": 0.7}'].map(rest => reader.looksWhole(Buffer.from(rest)))).toEqual([false, true]);
});

test('claims a file whose first line is longer than the head', () => {
  const wide = Object.fromEntries(Array.from({length: 9000}, (_, at) => [`m${at}`, 0.5]));
  expect(claimant(lines({step: 1, loss: 2, ...wide}))).toBe('json-lines');
});

test.each([
  [
    'prompts',
    [
      {id: 1, prompt: 'a', score: 0.5},
      {id: 2, prompt: 'b', score: 0.7},
    ],
  ],
  [
    'losses of examples',
    [
      {text: 'a', loss: 0.5},
      {text: 'b', loss: 0.7},
    ],
  ],
  [
    'rollouts',
    [
      {step: 1, completion: 'a', reward: 1},
      {step: 2, completion: 'b', reward: 0},
    ],
  ],
  [
    'readings',
    [
      {epoch: 1.7e9, volts: 3},
      {epoch: 1.8e9, volts: 4},
    ],
  ],
  ['settings', [{lr: 0.1, epochs: 10, loss_scale: 8}]],
])('leaves %s alone', (_, rows) => {
  expect(claimant(lines(...rows), '/a/data.jsonl')).toBeUndefined();
});

test('leaves a one-line summary alone', () => {
  expect(claimant(lines({_step: 9, step: 9, loss: 1}), '/a/wandb-summary.json')).toBeUndefined();
});
