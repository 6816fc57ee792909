import fc from 'fast-check';
import {describe, expect, test} from 'vitest';
import {jobLog} from '../../../src/formats/job-log/index.ts';
import {Sink} from '../../../src/formats/sink.ts';
import {read} from '../../read.ts';
import {bar, readLog, traceback, WIPE} from './logs.ts';

describe('a step with named values', () => {
  test.each([
    'step 7 loss 0.5 lr 3e-4',
    'step=7, loss=0.5, lr=0.0003',
    'Step: 7 | loss: 0.5 | lr: 3.0E-04 |',
    'iter 7/100; loss = 0.5; lr = .0003',
    '[7/100]\tloss 0.5\tlr 0.0003\r',
    '\ufeffstep 7 loss 0.5 lr 3e-4',
    'INFO:tensorflow:loss = 0.5, lr = 0.0003, step = 7 (19.2 sec)',
    ' 3: [rank3]: step 7 loss 0.5 lr 3e-4',
    '\x1b[36m(Worker pid=812)\x1b[0m step:7 - loss:0.5 - lr:0.0003',
    'I0301 10:00:00.123456 1402 train.py:224] Step #7: loss 0.5, lr 0.0003',
    '10:00:00 | INFO | main:fit:88 - step 7 loss 0.5 lr 3e-4 eta: 1 day, 2:00:00',
    '{"step": 7, "loss": 0.5, "mode": "fast", "lr": 0.0003}',
    "{'loss': tensor(0.5), 'lr': np.float64(0.0003), 'global_step': 7}",
    'step 7 loss: 0.5 mfu: N/A lr: 0.0003',
    'step7 loss:0.5 lr:0.0003',
    'step 7 | loss - 0.5 | lr - 0.0003',
    'Step 7: loss = 0.5 (N=64), lr = 0.0003',
    'Sun Mar 1 10:00:00 step 7 loss 0.5 lr 0.0003',
    'step 7 loss: 20/40=0.5 lr: 0.0003',
    'step\u00a0 7\u00a0 loss\u00a0 0.5, lr is 0.0003',
    'WARNING:root:step 7, output #0: loss = 0.5, lr = 0.0003',
  ])('%j', line => {
    expect(readLog(line).curves).toEqual({loss: '7:0.5', lr: '7:0.0003'});
  });

  test('reads every spelling of a value that is not finite', () => {
    const lines = ['nan', 'NaN', '-nan', 'INF', '-inf', 'Infinity'].map((value, step) => `step ${step} loss ${value}`);
    expect(readLog(...lines).series.loss.value).toEqual([NaN, NaN, NaN, Infinity, -Infinity, Infinity]);
  });

  test('reads any number exactly', () => {
    const numbers = fc.array(fc.double({noNaN: true, noDefaultInfinity: true}), {minLength: 1});
    const property = fc.property(numbers, values => {
      const printed = values.flatMap(value => [String(value), value.toExponential(6), value.toFixed(5)]);
      const {series} = readLog(...printed.map((text, step) => `step ${step} loss ${text}`));
      expect(series.loss.value).toEqual(printed.map(Number));
    });
    fc.assert(property, {seed: 1});
  });

  test('states units, and keeps a curve in its first', () => {
    const {curves, notes} = readLog(
      'step 1,000 loss 2 time 900ms acc 91.5% tokens 4.5M tps 6,120',
      'step 2,000 loss 1 time 1.5s acc 92% tokens 1.5B tps 999',
    );
    expect(curves).toMatchObject({
      time: '1000:900 2000:1500',
      tokens: '1000:4500000 2000:1500000000',
      tps: '1000:6120 2000:999',
    });
    expect(Object.fromEntries(notes.units)).toEqual({time: 'ms', acc: '%'});
  });

  test('takes the time from a timestamp', () => {
    const {series} = readLog(
      '2026-03-01 10:00:05,250 - INFO - step 1 loss 2',
      '2026-03-01T10:00:06Z step 2 loss 2',
      '2026-03-01T12:00:07+02:00 step 3 loss 2',
    );
    const utc = Date.UTC(2026, 2, 1, 10) / 1000;
    expect(series.loss.time).toEqual([new Date(2026, 2, 1, 10).getTime() / 1000 + 5.25, utc + 6, utc + 7]);
  });

  test('keeps digits in names apart', () => {
    expect(readLog('step 1 top1 0.5 top5 0.9 layer.3/loss 2').curves).toEqual({
      top1: '1:0.5',
      top5: '1:0.9',
      'layer.3/loss': '1:2',
    });
  });

  test('splits rows that were printed without a newline', () => {
    expect(readLog('step 1 loss 0.5step 2 loss 0.4step 3 loss 0.3').curves).toEqual({loss: '1:0.5 2:0.4 3:0.3'});
  });

  test('counts from 1 where there is no counter', () => {
    expect(readLog('loss: 2.5', 'loss: 2.25', 'loss: 2.125', 'loss: 2').curves.loss).toBe('1:2.5 2:2.25 3:2.125 4:2');
  });

  test('counts no lines that come once a launch', () => {
    const start = 'Initial: loss=2.5';
    expect(readLog(start, start, start, 'Epoch 7: loss=1.5').curves).toEqual({loss: '7:1.5'});
  });

  test('keeps equal values that one line prints at one step', () => {
    expect(readLog('step 1 loss 2', 'step 1 loss 2').curves.loss).toBe('1:2 1:2');
  });

  test('is found among lines that never repeat, and so is an error', () => {
    const word = count => count.toString(26).replace(/\d/g, digit => 'qrstuvwxyz'[digit]);
    const noise = Array.from({length: 6000}, (_, at) => `test of ${word(at)} ${'-='.repeat(90)}`);
    const {curves, notes} = readLog(...noise, 'Epoch 4', 'val loss: 0.5', ...traceback('ValueError: no'));
    expect([curves, notes.stop.status]).toEqual([{'val loss': '4:0.5'}, 'failed']);
  });

  test('takes a label from the line above', () => {
    const {curves} = readLog('step 1, loss 2', 'Evaluation:', 'step 1, loss 3', 'step 2, loss 1');
    expect(curves).toEqual({loss: '1:2 2:1', 'eval loss': '1:3'});
  });

  test('takes no sentence about a batch for a heading', () => {
    const {curves} = readLog('step 5 loss 2', 'fetched batch 90 from the store', 'val loss 2.5');
    expect(curves).toEqual({loss: '5:2', 'val loss': '5:2.5'});
  });

  test('takes no remark for a point', () => {
    const {curves} = readLog(
      'step 5 loss 2',
      'Saving best model at step 3, loss 1.5',
      'wandb: train/loss 2.5',
      'Step 1/9 : size 3',
    );
    expect(curves).toEqual({loss: '5:2'});
  });
});

describe('epochs', () => {
  test('are the steps of a log that has no others', () => {
    const {curves, notes} = readLog(
      'Epoch 1/9',
      'train Loss: 0.6 Acc: 0.7',
      'val Loss: 0.3 Acc: 0.8',
      'Epoch 2/9',
      'train Loss: 0.5 Acc: 0.9',
    );
    expect(curves).toEqual({'train Loss': '1:0.6 2:0.5', Acc: '1:0.7 2:0.9', 'val Loss': '1:0.3', 'val Acc': '1:0.8'});
    expect(notes).toMatchObject({stepsAreEpochs: true, target: 9});
  });

  test('of a known length give a global step, at which their summaries stand', () => {
    const {curves, notes} = readLog(
      'Epoch [1/5], Step [300/600], loss: 4',
      'Epoch [1/5], Step [600/600], loss: 3',
      'Epoch 1 | loss: 3.5 | Val: loss 3.2',
      'Epoch [2/5], Step [300/600], loss: 2',
    );
    expect(curves).toEqual({
      loss: '300:4 600:3 900:2',
      epoch: '300:1 600:1 900:2',
      'epoch loss': '600:3.5',
      'val loss': '600:3.2',
    });
    expect(notes.target).toBe(3000);
    expect(notes.stepsAreEpochs).toBeUndefined();
  });

  test('leave a counter alone that goes on across them', () => {
    expect(readLog('epoch 1 step 10/900 loss 4', 'epoch 2 step 310/900 loss 3').curves.loss).toBe('10:4 310:3');
  });

  test('of unknown length leave steps as logged', () => {
    expect(readLog('epoch 1 step 50 loss 4', 'epoch 2 step 10 loss 3').curves).toEqual({
      loss: '50:4 10:3',
      epoch: '50:1 10:2',
    });
  });

  test('that are named only as they end make no resume', () => {
    const epoch = ['step 10 loss 4', 'step 20 loss 3'];
    expect(readLog(...epoch, 'epoch 1 val_loss 5', ...epoch).series.loss.step).toEqual([10, 20, 30, 40]);
  });

  test('count from 1 though the untrained model is evaluated as epoch 0', () => {
    expect(readLog('Epoch 0 val_loss 3', 'Epoch 1 [10/20] loss 2').curves.loss).toBe('10:2');
  });

  test('are not taken from a setting', () => {
    expect(readLog('epoch: 100', '[5/50] loss 2').curves).toEqual({loss: '5:2'});
  });

  test('are not displaced by a total of steps', () => {
    const epoch = count => ['Total optimization steps = 900', `Epoch ${count}`, 'loss: 2.5'];
    expect(readLog(...epoch(1), ...epoch(2)).curves).toEqual({loss: '1:2.5 2:2.5'});
  });

  test('count on in lines that only validate', () => {
    const lines = [1, 2].map(epoch => `epoch ${epoch}, minibatch 40/40, validation error 8.5`);
    expect(readLog(...lines).curves['validation error']).toBe('40:8.5 80:8.5');
  });

  test("give only the result of an evaluation's own batches", () => {
    const {curves} = readLog(
      'Epoch: [3][100/500] Loss 0.5 (0.6)',
      'Test: [0/48] Loss 0.9 (0.9)',
      'Test: [48/48] Loss 0.1 (0.7)',
    );
    expect(curves).toMatchObject({Loss: '1600:0.5', 'test Loss': '1600:0.7'});
  });

  test('of progress bars give each value once', () => {
    const bars = [bar(1, 2, ', loss=0.9'), bar(2, 2, ', loss=0.9'), bar(2, 2, ', loss=0.8')].join('');
    expect(readLog(bars, bar(1, 2, ', loss=0.7')).curves).toEqual({loss: '1:0.9 2:0.8 3:0.7'});
  });
});

describe('a second training in the file', () => {
  test('gives points after the first has finished', () => {
    const training = ['Epoch 0/1', 'train Loss: 0.5', 'Epoch 1/1', 'train Loss: 0.25', 'Training complete in 1m 3s'];
    expect(readLog(...training, ...training).curves['train Loss']).toBe('0:0.5 1:0.25 0:0.5 1:0.25');
  });

  test('is no further epoch of a counter that went on across epochs', () => {
    const training = ['step 10 loss 4', 'epoch 1 val_loss 5', 'step 20 loss 3', 'epoch 2 val_loss 4'];
    expect(readLog(...training, ...training).series.loss.step).toEqual([10, 20, 10, 20]);
  });

  test('counts its dicts from 1 again', () => {
    const dict = "{'loss': 1.5, 'learning_rate': 0.1}";
    expect(readLog(dict, dict, "{'train_runtime': 2.5, 'epoch': 1.0}", dict).series.loss.step).toEqual([1, 2, 1]);
  });
});

describe('what is no training', () => {
  test.each([
    ['Step 100 Temp 300.1 E_pair -5.2', 'step 200 pos 1.5 vel 2.5 acc 9.8'],
    ['Iteration 5: residual = 1e-3, cost 12.5', 'step 3 heat loss 0.25'],
    [
      'Step 3/10 : RUN pip install torch',
      '[12/80] Building CXX object loss.o',
      '5 sent, 0.5% packet loss, time 4005ms',
    ],
    ['step = 0', 'val_loss = 0', 'print(f"step {step} loss {loss:.4f}")'],
    ['iter 1 energy: -76.5 gnorm: 0.01', 'step 2 radiation loss: 1.5', 'iter 3 sent: 10 loss: 0.5%'],
    ["Hyperparameters: {'batch': 512, 'dice': 0.5, 'loss_a': 0.5}"],
    ['Namespace(epoch=10, step=5, loss_weight=0.5, dice=0.5)'],
  ])('%j gives no curves', (...lines) => {
    expect(readLog(...lines).curves).toEqual({});
  });

  test.each([
    ['README.md', 'step 1 loss 0.5'],
    ['notes.txt', 'It prints:\n```\nstep 1 loss 0.5\n```'],
    ['launch', '#!/bin/sh\n# step 1 loss 0.5'],
    ['results', '{\n  "step": 1, "loss": 0.5\n}\n'],
    ['weights.out', '\x80\x02\0\0\x01\x03\x04'],
  ])('%s is not claimed', (name, text) => {
    expect(jobLog.claims(Buffer.from(text, 'latin1'), `/runs/${name}`)).toBe(false);
  });

  test('a text data set is skipped, but a log is read past any amount of noise', () => {
    const text = Buffer.from(`${'the river ran past the mill\n'.repeat(200_000)}step 1 loss 0.5\n`);
    expect(jobLog.open(new Sink(), '/data/corpus.txt').read(text)).toBeGreaterThan(text.length);
    expect(read(jobLog, text, {path: '/runs/job.log'}).series.loss.value).toEqual([0.5]);
  });
});

describe('a log that is still being written', () => {
  test.each([
    ['step 2 loss 0.7', false],
    ['step 2 loss 0.', false],
    ['step 2', false],
    ['step 2 loss 0.731', true],
    ['done', true],
  ])('%j looks whole: %s', (rest, isWhole) => {
    const reader = jobLog.open(new Sink(), 'a.log');
    reader.read(Buffer.from('step 1 loss 0.812\n'));
    expect(reader.looksWhole(Buffer.from(rest))).toBe(isWhole);
  });

  test('gives the same however it is split', () => {
    const lines = fc.constantFrom(
      'step 4 loss 0.25 lr 1e-3\r',
      `${bar(3, 9)}${bar(6, 9)}${WIPE}{'loss': 1.5, 'learning_rate': 0.1, 'epoch': 0.5}`,
      'Epoch 2/3\n5/5 ━━━━ 0s 3ms/step - loss: 1.5',
      '[step=3/9]\n    train/CE loss=2.5',
      traceback('ValueError: no').join('\n'),
      'val loss 0.5',
      '------------\n| loss | 0.5 |\n| step | 4 |\n------------',
      '5/5 - 2s - loss: 1.5',
    );
    const property = fc.property(fc.array(lines), fc.array(fc.nat(600)), (parts, cuts) => {
      const bytes = Buffer.from(parts.join('\n'));
      const within = cuts.filter(cut => cut < bytes.length);
      expect(read(jobLog, bytes, {cuts: within})).toEqual(read(jobLog, bytes));
    });
    fc.assert(property, {seed: 2, numRuns: 300});
  });
});

test.each([
  ['03/14/2026 01:05:09 PM', new Date(2026, 2, 14, 13, 5, 9)],
  ['03/14/2026 12:05:09 AM', new Date(2026, 2, 14, 0, 5, 9)],
  ['14/03/2026 01:05:09', new Date(2026, 2, 14, 1, 5, 9)],
  ['2026-03-14 01:05:09 UTC', new Date('2026-03-14T01:05:09Z')],
  ['2026-03-14T01:05:09+0530', new Date('2026-03-14T01:05:09+05:30')],
  ['2026-03-14T01:05:09-08', new Date('2026-03-14T01:05:09-08:00')],
  ['2026-03-14T01:05:09-03:30', new Date('2026-03-14T01:05:09-03:30')],
])('reads the time %s', (stamp, date) => {
  expect(readLog(`${stamp} step 1 loss 2.5`).series).toEqual({loss: {step: [1], value: [2.5], time: [date / 1000]}});
});

test.each([
  ['03/05/2026', '03/06/2026', 0],
  ['05/03/2026', '06/03/2026', 1],
  ['12/03/2026', '13/03/2026', 1],
  ['03/03/2026', '04/03/2026', 0],
  ['31/03/2026', '01/04/2026', 0],
])('midnight between %s and %s loses no time', (before, after, problems) => {
  const log = readLog(`${before} 23:59:50 step 1 loss 2.5`, `${after} 00:00:10 step 2 loss 2.4`);
  const [first, second] = log.series.loss.time;
  expect([second - first, log.problems.length]).toEqual([20, problems]);
});

test('keeps every step that is counted in thousands', () => {
  const expected = {loss: '16000:2.5 16100:1.5'};
  expect(readLog('step 16k loss 2.5', 'step 16.1k loss 1.5').curves).toEqual(expected);
  expect(readLog('step 16k', 'loss 2.5', 'step 16.1k', 'loss 1.5').curves).toEqual(expected);
});
