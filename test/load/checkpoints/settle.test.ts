import {expect, test} from 'vitest';
import {lookUpMentions, spotCheckpoints} from '../../../src/load/checkpoints/index.ts';
import {scan, settle, writeTree} from './tree.ts';

const files = (names, folder = '/run/checkpoints') =>
  spotCheckpoints(
    folder,
    names.split(' ').map(name => ({name, kind: 'file'})),
  );
const steps = input =>
  settle(input).map(({step, loggedStep}) => (loggedStep === undefined ? step : [step, loggedStep]));
const states = input => settle(input).map(({name, state}) => `${name} ${state}`);
const listed = paths => paths.map(path => ({path, file: '/run/checkpoint', layout: 'tensorflow', how: 'listed'}));
const step = [49, 99, 149, 199, 249, 299];
const BY_STEP = {loss: {step, value: [6, 5, 4, 3, 2, 1]}, epoch: {step, value: [0, 0, 1, 1, 2, 2]}};
const byEpoch = first => ({
  metrics: {loss: {step: [first, first + 1, first + 2], value: [3, 2, 1]}},
  stepsAreEpochs: true,
});

test.each([
  [
    ['ckpt-1', 'ckpt-2'],
    [undefined, undefined],
  ],
  [
    ['ckpt-1411', 'ckpt-1412'],
    [undefined, undefined],
  ],
  [
    ['net-98', 'net-99'],
    [98, 99],
  ],
  [['net-99'], [undefined]],
  [['ckpt_20'], [undefined]],
  [['model_20260102'], [undefined]],
  [
    ['C:\\run7\\model.ckpt-0', 'C:\\run7\\model.ckpt-35', 'C:\\run7\\model.ckpt'],
    [0, 35, undefined],
  ],
  [
    ['iter_ckpt_rank_3-1000', 'iter_ckpt_rank_3-2150'],
    [1000, 2150],
  ],
])('the steps of %j are %j', (paths, expected) => {
  expect(steps({mentions: listed(paths)})).toEqual(expected);
});

test.each([
  ['epoch=1-step=200.ckpt', [[200, 199]]],
  ['epoch=1-step=199.ckpt', [199]],
  ['epoch=1-step=400.ckpt', [[400, 199]]],
  ['epoch=1.ckpt', [[200, 199]]],
  ['model_epoch_1.pt', [199]],
  ['model_epoch_9.pt', [undefined]],
  ['model_0.pt model_1.pt model_2.pt', [99, 199, 299]],
  ['epoch_1.pth last_checkpoint', [99]],
])('places %s among logged epochs', (names, expected) => {
  expect(steps({found: files(names), metrics: BY_STEP})).toEqual(expected);
});

test('minds where each trainer starts to count epochs', () => {
  expect(steps({found: files('weights.02-0.25.h5'), ...byEpoch(0)})).toEqual([[2, 1]]);
  expect(steps({found: files('epoch0.pt last.pt', '/run/weights'), ...byEpoch(1)})).toEqual([[0, 1], 3]);
  expect(steps({found: files('model_epoch_2.pt')})).toEqual([undefined]);
});

test('finds a stale path by its name, prefers the logged time, and marks what is gone', () => {
  const root = writeTree('iter_0000200/mp_rank_00/model_optim_rng.pt');
  const mentions = [100, 200].map(step => ({
    path: `/elsewhere/iter_0000${step}`,
    file: `${root}/job.out`,
    layout: 'megatron',
    how: 'saved',
    step,
    savedAt: step * 10,
  }));
  expect(settle({found: scan(root), mentions})).toMatchObject([
    {state: 'missing', path: '/elsewhere/iter_0000100'},
    {state: 'resumable', path: `${root}/iter_0000200`, savedAt: 2000},
  ]);
});

test('looks up a checkpoint outside the opened folder', () => {
  const root = writeTree('saves/net.pt');
  const mentions = [{path: '../saves/net.pt', file: `${root}/logs/a.out`, layout: 'file', how: 'saved', step: 7}];
  expect(settle({found: lookUpMentions(mentions), mentions})).toMatchObject([{state: 'present', step: 7}]);
});

test('only a lone trainer state schedules checkpoints', () => {
  const implied = file => [{path: 'checkpoint-5', file, layout: 'hugging-face', how: 'implied', step: 5}];
  const found = files('trainer_state.json', '/run/checkpoint-10');
  expect(states({mentions: implied('/run/trainer_state.json')})).toEqual(['checkpoint-5 scheduled']);
  expect(states({mentions: implied('/run/trainer_state.json'), found})).toEqual(['checkpoint-10 present']);
  expect(states({mentions: implied('/run/checkpoint-10/trainer_state.json')})).toEqual([]);
});

test("places Ultralytics' best.pt by its fitness, unless versions would disagree", () => {
  const column = value => ({step: [1, 2, 3], value});
  const bestAt = (loose, strict) =>
    steps({
      found: files('best.pt', '/run/weights'),
      metrics: {'metrics/mAP50(B)': column(loose), 'metrics/mAP50-95(B)': column(strict)},
      stepsAreEpochs: true,
    });
  expect(bestAt([0.5, 0.7, 0.72], [0.3, 0.5, 0.4])).toEqual([2]);
  expect(bestAt([0.5, 0.6, 0.9], [0.3, 0.5, 0.49])).toEqual([undefined]);
});
