import {describe, expect, test} from 'vitest';
import {Sink} from '../../src/formats/sink.ts';
import {wandb} from '../../src/formats/wandb/index.ts';
import {read} from '../read.ts';
import * as wb from '../writers/wandb.ts';

const load = (...records) => read(wandb, wb.wandbFile(records));
const logged = (...rows) => rows.map((row, index) => wb.history({...row, _step: index}));
const stepsOf = ({series}) => Object.fromEntries(Object.entries(series).map(([name, {step}]) => [name, step]));
const many = to => wb.rows({names: ['loss'], from: 1, to, valueAt: step => 1 / step, timeAt: step => step});

describe.each(['old', 'new'])('rows of %s clients', client => {
  const rows = (...all) => load(...all.map((row, index) => wb.history({...row, _step: index}, {client})));

  test('give exact values with their times, and nested keys joined', () => {
    const {series} = rows(...[0.1 + 0.2, 1 / 3e9].map(lr => ({'a/b': {lr}, _timestamp: 1700000000.25, _runtime: 3})));
    expect(series).toEqual({
      'a/b.lr': {step: [0, 1], value: [0.1 + 0.2, 1 / 3e9], time: [1700000000.25, 1700000000.25]},
    });
  });

  test('may spell non-finite values bare or quoted', () => {
    const values = [NaN, 'NaN', Infinity, '-Infinity'];
    expect(rows(...values.map(loss => ({loss}))).series.loss.value).toEqual([NaN, NaN, Infinity, -Infinity]);
  });

  test('give no curves for media, text, lists, booleans or None', () => {
    const row = {image: {width: 64, _type: 'image-file'}, note: '7', list: [1], ok: true, none: null, loss: 1};
    expect(Object.keys(rows(row, row).series)).toEqual(['loss']);
  });
});

test('null is NaN only in a loss that has always had a number', () => {
  const steady = Array.from({length: 10}, () => ({loss: 1, val_loss: null, reward: 1}));
  const {series} = load(...logged(...steady, {val_loss: 1}, {loss: null, val_loss: null, reward: null}));
  expect(series.loss.value.slice(-2)).toEqual([1, NaN]);
  expect([series.val_loss.value.length, series.reward.value.length]).toEqual([1, 10]);
});

describe('steps', () => {
  const declared = stepMetric => wb.metric({glob: '*', stepMetric});

  test("are the trainer's own, and a row without one stays where the trainer was", () => {
    const rows = logged({loss: 1, 'train/global_step': 10}, {acc: 1}, {loss: 1, 'train/global_step': 20});
    expect(stepsOf(load(...rows))).toEqual({loss: [10, 20], acc: [10]});
  });

  test('are 0 before a declared counter first appears', () => {
    const rows = logged({size: 7}, {acc: 0}, {loss: 1, updates: 50}, {acc: 1, updates: 50});
    expect(stepsOf(load(declared('updates'), ...rows))).toEqual({size: [0], acc: [0, 50], loss: [50]});
  });

  test('are those of W&B when a declared counter never appears', () => {
    const rows = logged({loss: 1}, {loss: 1}, {loss: 1, acc: 1});
    expect(stepsOf(load(declared('trainer/global_step'), ...rows))).toEqual({loss: [0, 1, 2], acc: [2]});
  });

  test('neither fall back nor pile up when a counter appears late', () => {
    const rows = logged({a: 1, b: 1}, {a: 1, b: 1}, {a: 1, b: 1}, {a: 1, global_step: 1}, {b: 1}, {b: 1});
    expect(stepsOf(load(...rows))).toEqual({a: [0, 1, 2, 3], b: [0, 1, 2, 4, 5]});
  });

  test('come from the counter declared for each group, unless that counts epochs', () => {
    const definitions = [
      wb.metric({glob: 'train/*', stepMetric: 'train/step'}),
      wb.metric({glob: 'eval/*', stepMetric: 'eval/step'}),
      wb.metric({name: 'bleu', stepMetric: 'epoch'}),
    ];
    const rows = logged({'train/loss': 1, 'train/step': 90}, {'eval/step': 80, 'eval/loss': 1}, {bleu: 1, epoch: 1});
    expect(stepsOf(load(...definitions, ...rows))).toEqual({
      'train/loss': [90],
      'eval/loss': [80],
      bleu: [90],
      epoch: [90],
    });
  });

  test('count from 1 in rows that have none', () => {
    expect(stepsOf(load(wb.history({loss: 1}), wb.history({loss: 2})))).toEqual({loss: [1, 2]});
  });
});

describe('notes', () => {
  test('config follows its changes, without the internal key', () => {
    const {notes} = load(
      wb.run({id: 'abc', name: 'warm-dawn', startedAt: 1700, config: {_wandb: {t: 1}, opt: {lr: 1, eps: 2}, old: 1}}),
      wb.config({opt: {lr: 3}, max_steps: 40, clip: Infinity}, ['old']),
    );
    expect(Object.fromEntries(notes.config)).toEqual({'opt.lr': 3, max_steps: 40, clip: Infinity});
    expect(notes).toMatchObject({id: 'abc', title: 'warm-dawn', startedAt: 1700, target: 40});
  });

  test('goals apply by name and by glob', () => {
    const goals = [wb.metric({name: 'wer', goal: 'minimize'}), wb.metric({glob: 'score/*', goal: 'maximize'})];
    expect(Object.fromEntries(load(...goals, ...logged({'score/a': 1})).notes.goals)).toEqual({
      wer: 'min',
      'score/a': 'max',
    });
  });

  test('summaries are facts where no curve has their name, and system statistics are nothing', () => {
    const closing = {'train/train_loss': 0.5, 'train/total_flos': 9};
    const {series, notes} = load(
      wb.summary({loss: 1, best: 0.25, _runtime: 3}),
      ...logged({loss: 1}, closing),
      wb.summary({loss: 1, ...closing}),
      wb.stats({'gpu.0.gpu': 99}),
    );
    expect(Object.keys(series)).toEqual(['loss']);
    expect(Object.fromEntries(notes.facts)).toEqual({best: 0.25, train_loss: 0.5, total_flos: 9});
  });

  test('a file that is only its header is a training, known by its name', () => {
    const {notes, problems} = read(wandb, wb.wandbFile([]), {path: '/wandb/run-1-x7k2/run-x7k2.wandb'});
    expect(notes).toMatchObject({isTraining: true, id: 'x7k2'});
    expect(problems).toEqual([]);
  });
});

describe('the end of a run', () => {
  const crash = wb.output('Traceback (most recent call last):\n  File "a.py"\nRuntimeError: CUDA out of memory.\n');

  test.each([
    ['no exit', [], undefined],
    ['exit 0', [wb.exit()], {status: 'finished', step: 1}],
    ['exit 0 after an error that was caught', [crash, wb.exit()], {status: 'finished', step: 1}],
    ['exit 0 after an error short of the target', [wb.config({max_steps: 9}), crash, wb.exit()], {status: 'failed'}],
    ['exit 1', [wb.exit(1)], {status: 'failed', cause: 'exit code 1'}],
    [
      'a traceback',
      [crash, wb.exit(1)],
      {status: 'failed', message: 'RuntimeError: CUDA out of memory.', line: 3, step: 1},
    ],
    ['Ctrl-C', [wb.exit(255)], {status: 'stopped'}],
    ['preemption', [wb.preempting()], {status: 'preempted'}],
    ['a notice of preemption, and more rows', [wb.preempting(), ...logged({loss: 1})], undefined],
    ['a notice, more rows and exit 1', [wb.preempting(), ...logged({loss: 1}), wb.exit(1)], {status: 'preempted'}],
  ])('%s', (_, records, stop) => {
    const {notes} = load(...logged({loss: 2}, {loss: 1}), ...records);
    expect(notes.stop).toEqual(stop && expect.objectContaining(stop));
  });
});

describe('console output', () => {
  function outputOf(records) {
    const bytes = wb.wandbFile(records);
    const reader = wandb.open(new Sink(), '');
    reader.read(bytes);
    const asked = [];
    const readAt = (offset, length) => asked.push(length) && bytes.subarray(offset, offset + length);
    return {asked, around: (place, reach) => reader.output(place, reach, readAt)};
  }

  test('is joined from its pieces, a stream at a time, with bars as last drawn and no colours', () => {
    const bar = text => wb.output(text, {stream: 'stderr'});
    const pieces = [wb.output('\x1b[1mhel'), bar('\r1/9'), wb.output('lo\x1b[0m\r'), wb.output('\n'), bar('\r2/9')];
    expect(outputOf(pieces).around('end', 5)).toEqual([
      {line: 1, text: 'hello'},
      {line: 2, text: '2/9', anchor: true},
    ]);
  });

  test('is found by step and by line, reading only a part of a long file', () => {
    const records = [...many(20_000)].flatMap((row, index) => [row, wb.output(`at ${index + 1}\n`, {raw: index % 2})]);
    const {around, asked} = outputOf([wb.output('start\n'), ...records]);
    expect(around({step: 15_000}, 1)).toEqual([
      {line: 15_000, text: 'at 14999'},
      {line: 15_001, text: 'at 15000', anchor: true},
      {line: 15_002, text: 'at 15001'},
    ]);
    expect(asked.length).toBeLessThan(3);
    expect(around({step: 0}, 0)).toEqual([{line: 1, text: 'start', anchor: true}]);
    const texts = around({line: 10_001}, 9000).map(({text}) => text);
    expect(texts).toEqual(Array.from({length: 18_001}, (_, index) => `at ${index + 1000}`));
  });
});

describe('blocks', () => {
  test('a record may end anywhere near the end of a block, or span several', () => {
    for (const length of [...Array.from({length: 30}, (_, index) => 32_725 + index), 100_000]) {
      const {series, problems} = load(wb.output('x'.repeat(length)), ...logged({loss: 1}, {loss: 2}));
      expect([series.loss.value, problems]).toEqual([[1, 2], []]);
    }
  });

  test('damage costs only the record that it is in', () => {
    const bytes = wb.wandbFile(many(2000));
    bytes[40_000] ^= 1;
    const {series, problems} = read(wandb, bytes);
    expect(series.loss.step).toHaveLength(1999);
    expect(problems).toEqual([{message: expect.stringMatching(/^wrong checksum at byte (39,9|40,0)\d\d;/)}]);
  });

  test('a wrong length near the end does not hide the records after it', () => {
    const bytes = wb.wandbFile(many(5));
    bytes[12] = 9;
    expect(read(wandb, bytes).series.loss.step).toEqual([2, 3, 4, 5]);
  });

  test('a file cut off at the end of a block says so', () => {
    const bytes = wb.wandbFile([...many(3), wb.output('x'.repeat(50_000))]).subarray(0, 32_768);
    const {series, problems} = read(wandb, bytes);
    expect(series.loss.step).toEqual([1, 2, 3]);
    expect(problems).toEqual([{message: expect.stringContaining('cut off')}]);
  });

  test('an unknown version is refused', () => {
    expect(read(wandb, wb.wandbFile(many(1)).fill(1, 6, 7)).problems[0].message).toContain('version 1');
  });
});
