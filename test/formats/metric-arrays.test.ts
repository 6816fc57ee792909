import {expect, test} from 'vitest';
import {metricArrays} from '../../src/formats/metric-arrays.ts';
import {read} from '../read.ts';
import {claimant, curves, everyByte} from './curves.ts';

const json = value => JSON.stringify(value, null, 2);
const FROM_ONE = {loss: {1: 2.5, 2: 1.5}};
const AT_TENS = {loss: {10: 2.5, 20: 1.5}};

test.each([
  ['a Keras history', {loss: [2.5, 1.5], val_loss: [null, 2]}, {...FROM_ONE, val_loss: {2: 2}}],
  ['a history of one epoch', {loss: [2.5]}, {loss: {1: 2.5}}],
  ['a nested history', {params: {betas: [0.9, 0.99]}, history: {loss: [2.5, 1.5]}}, FROM_ONE],
  ['numbers in quotes', {loss: ['2.5', '1.5']}, FROM_ONE],
  ["pandas' columns", {loss: {0: 2.5, 1: 1.5}}, FROM_ONE],
  ["pandas' columns with a step", {step: {0: 10, 1: 20}, loss: {0: 2.5, 1: 1.5}}, AT_TENS],
  [
    "pandas' split form",
    {
      columns: ['step', 'loss'],
      data: [
        [10, 2.5],
        [20, 1.5],
      ],
    },
    AT_TENS,
  ],
  ['values by step', {loss: {10: 2.5, 20: 1.5}}, AT_TENS],
  [
    'pairs',
    {
      loss: [
        [10, 2.5],
        [20, 1.5],
      ],
    },
    AT_TENS,
  ],
  ['rows by step', {10: {loss: 2.5}, 20: {loss: 1.5}}, AT_TENS],
  [
    'a list of rows',
    [
      {step: 10, loss: 2.5},
      {step: 20, loss: 1.5},
    ],
    AT_TENS,
  ],
  [
    'lists with steps of their own',
    {steps: [10, 20], loss: [2.5, 1.5], eval_steps: [15, 30], eval_loss: [3, 2]},
    {...AT_TENS, eval_loss: {15: 3, 30: 2}},
  ],
  [
    'a list of rows for each split',
    {
      train: [
        {step: 10, loss: 2.5},
        {step: 20, loss: 1.5},
      ],
      valid: [{step: 20, loss: 2}],
    },
    {...AT_TENS, 'valid/loss': {20: 2}},
  ],
  ["FlagScale's values", {'loss:': {values: [2.5, 1.5]}}, FROM_ONE],
  ["FlagScale's values in a second list", {'loss:': {values: [[2.5, 1.5]]}}, FROM_ONE],
  [
    'golden values as a list',
    {loss: {start_step: 0, end_step: 10, step_interval: 5, values: [2.5, 1.5]}, mean: 3},
    {loss: {1: 2.5, 6: 1.5}},
  ],
  ['golden values by step, with fillers', {loss: {start_step: 1, values: {1: 'nan', 10: 2.5, 20: 1.5}}}, AT_TENS],
])('reads %s', (_, document, expected) => {
  for (const text of [json(document), JSON.stringify(document), `\ufeff// saved by hand\n${json(document)}`]) {
    const result = read(metricArrays, text);
    expect(claimant(text)).toBe('metric-arrays');
    expect(curves(result)).toEqual(expected);
    expect(result.problems).toEqual([]);
    expect(read(metricArrays, text, {cuts: everyByte(text)})).toEqual(result);
  }
});

test('reads a baseline with its memory, unit and margins', () => {
  const memory = [
    {rank: 0, 'allocated memory': 900.5, format: 'megatron'},
    {rank: 1, iteration: 3, 'allocated memory': 1.5, format: 'fsdp2'},
  ];
  const baseline = {
    'lm loss margin': 0.02,
    'lm loss': [3, 2],
    'grad norm': [],
    'time info': [90, 40],
    'memo info': memory,
  };
  const {series, notes} = read(metricArrays, json(baseline));
  expect(Object.keys(series)).toEqual(['lm loss', 'time info']);
  expect([...notes.units, ...notes.facts]).toEqual([
    ['time info', 'ms'],
    ['lm loss margin', 0.02],
  ]);
  expect(notes.memory).toEqual([
    {rank: 0, unit: 'MiB', amounts: {'allocated memory': 900.5}},
    {rank: 1, unit: 'GB', amounts: {'allocated memory': 1.5}},
  ]);
});

test('takes times from a list of timestamps', () => {
  const {series} = read(metricArrays, json({timestamp: ['2026-03-01T00:00:00Z', 1.8e9], loss: [2, 1]}));
  expect(series).toEqual({loss: {step: [1, 2], value: [2, 1], time: [1_772_323_200, 1.8e9]}});
});

test("names TensorBoard's export after its file", () => {
  const {series, notes} = read(metricArrays, '[[1.7e9, 5, 0.5], [1.8e9, 9, NaN]]', {path: '/a/run-big-tag-loss.json'});
  expect(series).toEqual({loss: {step: [5, 9], value: [0.5, NaN], time: [1.7e9, 1.8e9]}});
  expect(notes.title).toBe('big');
});

test.each([
  ['cut off', '{"loss": [2.5, 1.5, 0.7'],
  ['cut off', '[{"loss": 2.5}, {"loss": 1.5}, {"loss": 0.7'],
  ['damaged', '{"loss": [2.5, 1.5, 0.x, 4]}'],
])('gives the whole values of a file that is %s', (cause, text) => {
  const result = read(metricArrays, text);
  expect(claimant(text)).toBe('metric-arrays');
  expect(curves(result)).toEqual(FROM_ONE);
  expect(result.problems).toEqual([{line: 1, message: expect.stringContaining(cause)}]);
});

test('claims a history whose first list is longer than the head', () => {
  expect(claimant(json({accuracy: Array(20_000).fill(0.125), loss: [1]}))).toBe('metric-arrays');
});

test("takes lists under any names from a file that is named as a training's history", () => {
  const text = json({wide: [0.9, 0.5, 0.4], deep: [0.8, 0.6, 0.3]});
  expect(claimant(text, '/a/training_history.json')).toBe('metric-arrays');
  expect(claimant(text, '/a/scales.json')).toBeUndefined();
});

test.each([
  ['a model config', {hidden_sizes: [64, 128], image_mean: [0.5, 0.4, 0.3], loss_weights: [0.3, 0.7]}],
  ['inference results', {0: {tokens: [5, 9], logprobs: [-0.1, -2.5], count_map: {8: 30}}, throughput: [6.5, 7.5]}],
  [
    'a data set',
    [
      {id: 1, text: 'a', label: 0, loss: 0.3},
      {id: 2, text: 'b', label: 1, loss: 0.2},
    ],
  ],
  ['final results', {epoch: 3, eval_loss: 0.5}],
  ['an empty object', {}],
])('leaves %s alone', (_, document) => {
  expect(claimant(json(document), '/a/data.json')).toBeUndefined();
});

test('refuses nesting past the limit', () => {
  const {problems} = read(metricArrays, `{"loss": [1, 2], "a": ${'{"a": '.repeat(99)}1${'}'.repeat(100)}`);
  expect(problems[0].message).toContain('nested more than');
});

test.each([
  "{'loss': [2.5, np.float32(1.5), nan]}",
  `"{'loss': [2.5, 1.5, nan]}"\n`,
  JSON.stringify('{"loss": [2.5, 1.5, NaN]}'),
])('reads a history that was saved as the text %s', text => {
  expect(claimant(text)).toBe('metric-arrays');
  expect(curves(read(metricArrays, text))).toEqual({loss: {1: 2.5, 2: 1.5, 3: NaN}});
});

test('reads a list of histories as a run for each', () => {
  const text = json([{loss: [2.5, 1.5]}, {loss: [3.5]}]);
  expect(claimant(text)).toBe('metric-arrays');
  expect(Object.values(read(metricArrays, text).parts).map(curves)).toEqual([FROM_ONE, {loss: {1: 3.5}}]);
});

const rows = (...points) => points.map(([step, loss]) => ({step, loss}));

test.each(['values', 'latest', 'interval_log'])('does not take a list of rows named %s for held-out data', name => {
  const text = json({[name]: rows([10, 2.5], [20, 1.5]), evalLog: rows([10, 3.5], [20, 2])});
  expect(curves(read(metricArrays, text))).toEqual({...AT_TENS, 'eval/loss': {10: 3.5, 20: 2}});
});

test('reads lists of rows that start alike as a run for each, and one that goes on as the same run', () => {
  const adam = {train: rows([10, 2.5], [20, 1.5]), val: rows([10, 3.5], [20, 2])};
  const {parts} = read(metricArrays, json({adam, sgd: rows([10, 4.5], [20, 4])}));
  expect(Object.keys(parts)).toEqual(['adam', 'sgd']);
  expect(curves(parts.adam)).toEqual({...AT_TENS, 'val/loss': {10: 3.5, 20: 2}});
  expect(curves(parts.sgd)).toEqual({loss: {10: 4.5, 20: 4}});
  const stages = json({warmup: adam.train, main: rows([30, 1], [40, 0.5])});
  expect(curves(read(metricArrays, stages))).toEqual({loss: {10: 2.5, 20: 1.5, 30: 1, 40: 0.5}});
});
