import {expect, test} from 'vitest';
import {readLog} from './logs.ts';

const RULE = '-'.repeat(30);

test('a box of Stable-Baselines3 gives its cells at the step within it', () => {
  const box = (step, reward) => [
    RULE,
    '| rollout/           |      |',
    `|    ep_rew_mean     | ${reward} |`,
    '| time/              |      |',
    `|    total_timesteps | ${step} |`,
    '| train/             |      |',
    '|    learning_rate   | 3e-04 |',
    RULE,
  ];
  expect(readLog(...box(512, -4.5), ...box(1024, 2)).curves).toEqual({
    'rollout/ep_rew_mean': '512:-4.5 1024:2',
    'train/learning_rate': '512:0.0003 1024:0.0003',
  });
});

test('a box without a step or without a measure gives no curves', () => {
  expect(readLog(RULE, '| loss | 0.5 |', RULE, '| step | 4 |', '| pressure | 1.5 |', RULE).curves).toEqual({});
});

test('the columns of Ultralytics give the finished row of each epoch, and its scores once', () => {
  const row = (epoch, loss, share) =>
    `\r  ${epoch}/2  2.5G  ${loss}  20  640: ${share}%|██| 8/8 [00:04<00:00, 1.9it/s]`;
  const scores = score => [
    '  Class  Images  Instances  Box(P  mAP50-95): 100%|██| 4/4 [00:01<00:00, 2.1it/s]',
    `  all  12  90  0.5  ${score}`,
  ];
  const epoch = (count, loss, score) => [
    '  Epoch  GPU_mem  box_loss  Instances  Size',
    row(count, 9, 50) + row(count, 8, 100) + row(count, loss, 100),
    ...scores(score),
  ];
  const {curves, notes} = readLog(...epoch(1, 1.5, 0.25), ...epoch(2, 1.25, 0.75), 'Validating', ...scores(0.8));
  expect(curves).toEqual({
    'train/box_loss': '1:1.5 2:1.25',
    'metrics/precision(B)': '1:0.5 2:0.5',
    'metrics/mAP50-95(B)': '1:0.25 2:0.75',
  });
  expect(notes).toMatchObject({stepsAreEpochs: true, target: 2});
});
