import {describe, expect, test} from 'vitest';
import {bar, readLog, WIPE} from './logs.ts';

describe('Megatron', () => {
  const iteration = (step, loss, skipped = 0) =>
    ` iteration ${step}/  50 | consumed samples: 8 | elapsed time per iteration (ms): 812.4 |${loss ? ` lm loss: ${loss} |` : ''}` +
    ` loss scale: 1.0 | number of skipped iterations: ${skipped} | number of nan iterations: 0 |`;

  test('gives its arguments as config', () => {
    const {notes, curves} = readLog(
      '0: ------------------------ arguments ------------------------',
      '0:   bf16 ............ True',
      '0:   load ............ None',
      '0:   moe_z_loss ...... 0.001',
      '0:   save ............ /ckpt/a',
      `0:   ${'x'.repeat(48)}  [1, 2]`,
      '0:   train_iters ..... 50',
      '0: -------------------- end of arguments ---------------------',
    );
    expect([...notes.config.values()]).toEqual([true, null, 0.001, '/ckpt/a', '[1, 2]', 50]);
    expect(notes).toMatchObject({isTraining: true, target: 50, outputFolder: '/ckpt/a', hasOutput: true});
    expect(curves).toEqual({});
  });

  test('keeps validation and test data apart, after the end too', () => {
    const {curves, notes} = readLog(
      iteration(40, '4.000000E+00'),
      '[after training is done] datetime: 2026-03-01 10:00:00',
      ' validation loss at iteration 45 on validation set | lm loss value: 4.3E+00 | lm loss PPL: 7.3E+01 |',
      ' validation loss at iteration 45 on test set | lm loss value: 4.1E+00 | lm loss PPL: 6.0E+01 |',
    );
    expect(curves).toMatchObject({
      'lm loss': '40:4',
      'number of nan iterations': '40:0',
      'lm loss validation': '45:4.3',
      'lm loss validation ppl': '45:73',
      'lm loss test': '45:4.1',
    });
    expect(notes.units.get('elapsed time per iteration (ms)')).toBe('ms');
    expect(notes.stop.status).toBe('finished');
  });

  test('notes where the loss is lost, unless steps were skipped', () => {
    const {notes} = readLog(iteration(1, '', 1), iteration(2, '4'), iteration(3), iteration(4), iteration(5, '3'));
    expect(notes.lostLoss).toEqual([{from: 3, to: 4}]);
  });

  test('gives memory by rank, and its saves and loads', () => {
    const {notes, mentions, curves} = readLog(
      '  successfully loaded checkpoint from /ckpt/a [ t 1/2, p 1/4 ] at iteration 10',
      '[Rank 1] (after 11 iterations) memory (MB) | allocated: 3.5 | max allocated: 4.5[Rank 0] (after 11 iterations) memory (MB) | allocated: 1.5',
      '  successfully saved checkpoint from iteration      20 to /ckpt/a [ t 1/2, p 1/4 ]',
    );
    expect(notes.memory).toEqual([
      {rank: 0, unit: 'MiB', amounts: {allocated: 1.5}},
      {rank: 1, unit: 'MiB', amounts: {allocated: 3.5, 'max allocated': 4.5}},
    ]);
    expect(mentions).toEqual([
      {path: '/ckpt/a/iter_0000010', layout: 'megatron', step: 10, how: 'loaded'},
      {path: '/ckpt/a/iter_0000020', layout: 'megatron', step: 20, how: 'saved'},
    ]);
    expect(curves).toEqual({});
  });
});

describe('Hugging Face', () => {
  const dict = loss => `{'loss': ${loss}, 'learning_rate': 1e-05, 'epoch': 0.5}`;

  test('takes steps from the training bar, not from that of an evaluation', () => {
    const {curves, notes} = readLog(
      bar(9, 90) + bar(10, 90) + WIPE + dict(2),
      `${bar(10, 90)}${bar(4, 4)}${WIPE}{'eval_loss': '2.5', 'eval_runtime': '3', 'epoch': '0.5'}`,
      bar(19, 90) + bar(20, 90) + WIPE + dict("'nan'"),
      "{'train_runtime': 12.5, 'train_loss': 1.9, 'epoch': 1.0}",
      '  train_loss               =     1.9',
    );
    expect(curves).toMatchObject({loss: '10:2 20:NaN', eval_loss: '10:2.5', epoch: '10:0.5 20:0.5'});
    expect(curves.train_loss).toBeUndefined();
    expect(notes).toMatchObject({target: 90, stop: {status: 'finished'}});
    expect(notes.facts.get('train_runtime')).toBe(12.5);
  });

  test('takes the bar that is drawn after the dict where the one before lags', () => {
    expect(readLog(bar(41, 900) + bar(48, 900) + WIPE + dict(2), bar(50, 900)).curves.loss).toBe('50:2');
  });

  test('follows the bar of a second training in the file', () => {
    const first = [bar(89, 90) + bar(90, 90) + WIPE + dict(2), bar(90, 90)];
    const {curves, notes} = readLog(...first, bar(4, 50) + bar(5, 50) + WIPE + dict(3));
    expect([curves.loss, notes.target]).toEqual(['90:2 5:3', 50]);
  });

  test('takes steps from the bar for dicts without a learning rate, unless their epochs are whole', () => {
    const lines = (...epochs) =>
      epochs.map((epoch, at) => `${bar(10 + at, 90)}${WIPE}{'loss': 2.5, 'epoch': ${epoch}}`);
    expect(readLog(...lines(0.5, '1.0')).curves).toEqual({loss: '10:2.5 11:2.5', epoch: '10:0.5 11:1'});
    expect(readLog(...lines(0, 1)).curves).toEqual({loss: '0:2.5 1:2.5'});
  });

  test('places dicts that a buffer has held back', () => {
    const bars = [10, 20].map(step => bar(step, 90) + WIPE + bar(step, 90)).join('');
    expect(readLog(bars + bar(27, 90) + dict(2), dict(1)).curves.loss).toBe('10:2 20:1');
  });

  test.each([[[]], [[bar(829, 900)]]])('counts from 1 without a bar for each dict', before => {
    const {curves, notes} = readLog(...before, dict(3), dict(2), "{'eval_loss': 4.0, 'epoch': 0.5}", dict(1));
    expect(curves).toMatchObject({loss: '1:3 2:2 3:1', eval_loss: '2:4'});
    expect(notes.target).toBeUndefined();
  });
});

test('torchtitan gives each step once, without dummy losses', () => {
  const line = (rank, loss, label = '') =>
    `[rank${rank}]:[titan] 2026-03-01 10:00:00,123 - root - INFO - \x1b[31m${label}step: 20  \x1b[32mloss: ${loss}  memory: 40.12GiB(50.68%)  tps: 6,120  mfu: N/A`;
  const {curves} = readLog(line(0, '-2.0'), line(2, '7.5'), line(3, '7.5'), line(3, '7.7', 'validate '));
  expect(curves).toMatchObject({loss: '20:7.5', memory: '20:40.12', tps: '20:6120', 'validation loss': '20:7.7'});
});

test('torchtitan takes a rank that lags for no resume', () => {
  const lines = [1, 2, 1, 2, 3].map(step => `step: ${step}  loss: 7.5  memory: 4.1GiB(5.0%)`);
  expect(readLog(...lines).series.loss.step).toEqual([1, 2, 3]);
});

test('nanoGPT and modded-nanogpt lose their placeholders', () => {
  const nano = readLog('iter 0: loss 4.5, time 9.5ms, mfu -100.00%', 'iter 5: loss 4.1, time 2.5ms, mfu 31.5%');
  expect(nano.curves.mfu).toBe('5:31.5');
  const modded = readLog(
    'step:0/9 val_loss:10.8 train_time:0ms step_avg:nanms',
    'step:1/9 train_time:90ms step_avg:90.0ms',
  );
  expect(modded.curves).toEqual({val_loss: '0:10.8', train_time: '0:0 1:90', step_avg: '1:90'});
});

test('llm.c is read from its log file and from its output', () => {
  expect(readLog('s:0 tel:11.5', 's:0 trl:11.25 lr:0.000001').curves).toEqual({
    tel: '0:11.5',
    trl: '0:11.25',
    lr: '0:0.000001',
  });
  const {curves} = readLog(
    'val loss 11.5',
    'step    1/3 | loss 11.2 (+nanz)| lr 8e-07 | 250.5 ms | 40.2% bf16 MFU | 2096 tok/s',
  );
  expect(curves).toEqual({
    'val loss': '0:11.5',
    loss: '1:11.2',
    lr: '1:8e-7',
    'step time': '1:250.5',
    MFU: '1:40.2',
    'tok/s': '1:2096',
  });
});

test.each([
  ['1', '600/600 [======] - 5s - loss: 1.5'],
  [
    '2',
    '1/5 [>...] - ETA: 1s - loss: 9.0\b\b\r5/5 [====] - ETA: 0s - loss: 8.0\b\b\r5/5 [====] - 2s 3ms/step - loss: 1.5',
  ],
  ['2, terse', '5/5 - 2s - loss: 1.5 - 2s/epoch - 3ms/step'],
  ['3', '1/5 ━━━━ 3s 3ms/step - loss: 9.0\b\b\r5/5 ━━━━ 0s 3ms/step - loss: 8.0\b\b\r5/5 ━━━━ 2s 3ms/step - loss: 1.5'],
  ['3, within a second', '5/5 ━━━━ 0s 3ms/step - loss: 8.0\n5/5 ━━━━ 0s 3ms/step - loss: 1.5'],
  ['2, labelled by srun', '0: 1/5 [>...] - ETA: 1s - loss: 9.0\n0: 5/5 [====] - 2s 3ms/step - loss: 1.5'],
  ['2, labelled by Horovod', '[1,0]<stdout>:5/5 [====] - 2s 3ms/step - loss: 1.5'],
  ['2, among other steps', 'tuner: step 8\n5/5 [====] - 2s 3ms/step - loss: 1.5'],
])('Keras %s gives the finished line of each epoch', (_, epoch) => {
  const {curves, notes} = readLog('Epoch 1/2', epoch, 'Epoch 1: loss improved from inf to 1.5', 'Epoch 2/2', epoch);
  expect(curves).toEqual({loss: '1:1.5 2:1.5'});
  expect(notes).toMatchObject({stepsAreEpochs: true, target: 2});
});

test("Keras's evaluation after the last epoch is a fact", () => {
  const {curves, notes} = readLog('Epoch 1/1', '5/5 - 2s - loss: 1.5', '2/2 - 1s - loss: 1.75');
  expect([curves.loss, notes.facts.get('evaluate loss')]).toEqual(['1:1.5', 1.75]);
});

test("Keras's bar of a validation does not close the epoch", () => {
  const lines = ['Epoch 1/1', '2/2 [====] - 1s - loss: 1.75', '5/5 [====] - 2s - loss: 1.5 - val_loss: 1.75'];
  expect(readLog(...lines).curves).toEqual({loss: '1:1.5', val_loss: '1:1.75'});
});

test('Keras counts epochs that it does not announce', () => {
  const line = '5/5 [====] - 2s - loss: 1.5 - val_loss: 1.75';
  expect(readLog(line, line).curves.loss).toBe('1:1.5 2:1.5');
});

test('Estimator gives each step once, and keeps its evaluation out of the loss', () => {
  const {curves} = readLog(
    'INFO:tensorflow:loss = 2.5, step = 101 (3.0 sec)',
    'I0301 10:00:00.123456 77 hooks.py:26] loss = 2.5, step = 101 (3.0 sec)',
    'INFO:tensorflow:Saving dict for global step 150: global_step = 150, loss = 1.25',
    "{'loss': 1.25, 'global_step': 150}",
  );
  expect(curves).toEqual({loss: '101:2.5', 'eval loss': '150:1.25'});
});

test('the Object Detection API gives the dict below each step', () => {
  const lines = ['INFO:tensorflow:Step 300 per-step time 0.5s', "INFO:tensorflow:{'Loss/a': 0.5,", " 'Loss/b': 1.5}"];
  expect(readLog(...lines).curves).toEqual({'Loss/a': '300:0.5', 'Loss/b': '300:1.5'});
});

test('OLMo gives the block below each step', () => {
  const {curves} = readLog(
    'INFO [olmo.train:816, rank=0] [step=2/70]',
    '    optim/clip=1,004.5',
    '    train/CE loss=11.25',
    'ready',
    '    size=4',
  );
  expect(curves).toEqual({'optim/clip': '2:1004.5', 'train/CE loss': '2:11.25'});
});

test.each([
  [
    'mmengine',
    'mmengine - INFO - Epoch(train)  [2][ 50/100]  eta: 0:00:09  loss: 6.5',
    {loss: '150:6.5', epoch: '150:2'},
  ],
  [
    'fairseq',
    '| INFO | train_inner | epoch 002:  98 / 1102 loss=9.5, num_updates=1200',
    {loss: '1200:9.5', epoch: '1200:2'},
  ],
  [
    'detectron2',
    '[08/17 21:29:44 d2.utils.events]:  eta: 1:14:26  iter: 679  total_loss: 1.75',
    {total_loss: '679:1.75'},
  ],
  ['timm', 'Train: 2 [  50/100 ( 50%)]  Loss: 6.5 (6.9)', {Loss: '250:6.5', epoch: '250:2'}],
  ["fairseq's mean over an epoch", '| epoch 002 | loss 8.5 | num_updates 220', {epoch_loss: '220:8.5', epoch: '220:2'}],
  [
    'Lightning, resumed',
    'Epoch 3:  50%|██ | 5/10 [00:01<00:01, 5.0it/s, v_num=2, loss=0.5]',
    {loss: '35:0.5', epoch: '35:3'},
  ],
  ['CLU', 'I0301 10:00:00.123456 77 logging_writer.py:48] [30] train_loss=0.5', {train_loss: '30:0.5'}],
  ['XGBoost', '[12]\ttrain-logloss:0.5\teval-logloss:0.75', {'train-logloss': '12:0.5', 'eval-logloss': '12:0.75'}],
  ['a sentence', 'Average loss at step 100: 3.25', {'Average loss': '100:3.25'}],
])('%s is read', (_, line, curves) => {
  expect(readLog(line).curves).toEqual(curves);
});
