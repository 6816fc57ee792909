import {expect, test} from 'vitest';
import {compact, duration, figure, size} from '../../src/model/figures.ts';
import {findRole} from '../../src/model/roles.ts';

test.each([
  [figure(8.539045), '8.539'],
  [figure(1016.9), '1,017'],
  [figure(4194304), '4,194,304'],
  [figure(0.0002), '2e-4'],
  [figure(-1.5e-5), '-1.5e-5'],
  [figure(-Infinity), '-Inf'],
  [compact(42000), '42k'],
  [compact(24998051840), '25.0B'],
  [compact(999999), '1.00M'],
  [duration(465), '465 s'],
  [duration(11100), '3 h 5 min'],
  [size(2.14e9), '2.1 GB'],
])('%s is %s', (actual, expected) => {
  expect(actual).toBe(expected);
});

test.each([
  ['loss', ['loss scale', 'lm loss', 'lm loss validation'], 'lm loss'],
  ['loss', ['eval/loss', 'train/loss'], 'train/loss'],
  ['loss', ['loss_cls', 'total_loss'], 'total_loss'],
  ['loss', ['training_loss', 'loss'], 'loss'],
  ['loss', ['val_loss', 'loss_scale'], undefined],
  ['eval_loss', ['lm loss', 'lm loss validation ppl', 'lm loss validation'], 'lm loss validation'],
  ['eval_loss', ['test_loss', 'val_loss'], 'val_loss'],
  ['eval_loss', ['loss', 'eval_g0_loss', 'eval_g1_loss'], 'eval_g0_loss'],
  ['lr', ['learning-rate'], 'learning-rate'],
  ['grad_norm', ['params norm', 'grad norm'], 'grad norm'],
  ['step_time', ['elapsed time per iteration (ms)'], 'elapsed time per iteration (ms)'],
  ['tokens', ['tokens_per_s', 'training_tokens'], 'training_tokens'],
])('the %s among %j is %s', (role, names, expected) => {
  expect(findRole(new Map(names.map(name => [name, 0])), role)).toBe(expected);
});
