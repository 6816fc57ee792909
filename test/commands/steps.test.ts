import {describe, expect, test} from 'vitest';
import {makeRun} from '../make-run.ts';
import {checkpoint, column, rowsOf} from '../notebook-of.ts';

const run = makeRun(
  {
    'lm loss': [5, 4, 3, NaN, 2, 2.5],
    grad_norm: [Infinity, 1, 2, 3, 4, 5],
    eval_loss: {step: [2, 4, 6], value: [4.5, 3.5, 3.75]},
  },
  {config: new Map([['optimizer.lr', '0.001']]), checkpoints: [checkpoint(2), checkpoint(5)]},
);
const stepsOf = (...commands) => column(rowsOf(run, ...commands), 'step');

describe('table', () => {
  test('has a column for each expression as typed, null where nothing was logged', () => {
    expect(rowsOf(run, 'table loss, eval_loss - lm_loss').slice(1, 4)).toEqual([
      {run: 'run', step: 2, loss: 4, 'eval_loss - lm_loss': 0.5},
      {run: 'run', step: 3, loss: 3, 'eval_loss - lm_loss': null},
      {run: 'run', step: 4, loss: 'NaN', 'eval_loss - lm_loss': 'NaN'},
    ]);
  });

  test('gives each value of a repeated step its row', () => {
    const repeated = makeRun({a: {step: [1, 1, 2], value: [1, 2, 3]}, b: {step: [1, 2], value: [4, 5]}});
    expect(rowsOf(repeated, 'table a, b').map(({a, b}) => [a, b])).toEqual([
      [1, 4],
      [2, null],
      [3, 5],
    ]);
    expect(column(rowsOf(repeated, 'table a where a > 1'), 'a')).toEqual([2, 3]);
  });

  test('calculates with steps, settings, changes and aggregates', () => {
    const [row] = rowsOf(
      run,
      'table step * config.lr, delta(eval_loss), eval_loss / max(eval_loss), ln(exp(abs(-loss))) where step == 6',
    );
    expect(Object.values(row).slice(2)).toEqual([0.006, 0.25, 3.75 / 4.5, expect.closeTo(2.5)]);
  });

  test('expands globs to the logged names', () => {
    expect(Object.keys(rowsOf(run, 'table *loss')[0])).toEqual(['run', 'step', 'lm loss', 'eval_loss']);
  });
});

describe('filters', () => {
  test('a range includes both ends, and a bare command clears it', () => {
    expect(stepsOf('steps 2..4', 'table loss')).toEqual([2, 3, 4]);
    expect(stepsOf('steps last 2', 'table loss')).toEqual([5, 6]);
    expect(stepsOf('steps 2..4', 'steps', 'table loss')).toHaveLength(6);
  });

  test('a condition holds only where all that it names was logged', () => {
    expect(stepsOf('table loss where loss > 4.5 or eval_loss > 4')).toEqual([2]);
    expect(stepsOf('table loss where not eval_loss > 4')).toEqual([4, 6]);
    expect(stepsOf('table grad_norm where not finite(grad_norm)')).toEqual([1]);
  });

  test("the view's condition and a cell's both apply", () => {
    expect(stepsOf('where grad_norm < 5', 'steps 3..', 'table loss where finite(loss)')).toEqual([3, 5]);
  });

  test('an aggregate in a condition is of the step range', () => {
    expect(stepsOf('steps 2..', 'table loss where loss == max(loss)')).toEqual([2]);
  });

  test('they apply to checkpoints, points and events too', () => {
    expect(stepsOf('steps 3..', 'checkpoints')).toEqual([5]);
    expect(stepsOf('points eval_loss where step > 2')).toEqual([4, 6]);
    expect(stepsOf('steps 2..', 'events where kind == non-finite')).toEqual([4]);
  });

  test('a condition about rows names nothing that they lack', () => {
    expect(stepsOf('events where kind == "non-finite" and step > 1')).toEqual([4]);
    expect(() => stepsOf('events where kind == non-finite and loss > 0')).toThrow('these rows have no loss');
    expect(() => stepsOf('checkpoints where state == resumable and byts > 0')).toThrow('did you mean bytes?');
  });
});

test('stats are of the finite values that hold', () => {
  expect(rowsOf(run, 'stats loss')).toEqual([
    {
      run: 'run',
      metric: 'lm loss',
      count: 6,
      nonFinite: 1,
      first: 5,
      last: 2.5,
      lastStep: 6,
      min: 2,
      minStep: 5,
      max: 5,
      maxStep: 1,
      mean: 3.3,
    },
  ]);
  expect(rowsOf(run, 'stats loss where step == 4')[0]).toMatchObject({count: 1, min: null, minStep: null, mean: null});
});

test('superseded points are in points and not in stats', () => {
  const resumed = makeRun({loss: {step: [1, 2, 3, 2, 3], value: [3, 2, 0.1, 2, 1]}});
  expect(column(rowsOf(resumed, 'points'), 'superseded')).toEqual([false, true, true, false, false]);
  expect(rowsOf(resumed, 'stats')[0]).toMatchObject({count: 3, min: 1});
});

test('at gives the last value at or before the cursor, with its own step', () => {
  const rows = rowsOf(run, 'goto 3', 'at').map(({metric, step, value, checkpoint}) => [
    metric,
    step,
    value,
    checkpoint,
  ]);
  expect(rows).toEqual([
    ['lm loss', 3, 3, 'checkpoint-2'],
    ['eval_loss', 2, 4.5, 'checkpoint-2'],
    ['grad_norm', 3, 2, 'checkpoint-2'],
  ]);
  expect(column(rowsOf(run, 'at 1'), 'metric')).not.toContain('eval_loss');
});

test.each([
  ['plot los', 'no metric los; did you mean loss?'],
  ['plot loss*2', 'put spaces around *'],
  ['where gradnorm > 1', 'did you mean grad_norm?'],
  ['runs config.rl', 'no run has the setting rl'],
  ['plot tokens', 'run has no tokens; try "lm loss"'],
  ['stats in rnu', 'no run matches rnu; did you mean run?'],
  ['list failed', 'did you mean where status == failed?'],
  ['runs where status == runing', 'did you mean running?'],
  ['share', 'did you mean export?'],
  ['plot loss vs time', 'does not record time'],
])('%s says what to do', (command, message) => {
  expect(() => rowsOf(run, command)).toThrow(message);
});
