import {expect, test} from 'vitest';
import {makeRun} from '../make-run.ts';
import {checkpoint, column, resultOf, rowsOf} from '../notebook-of.ts';

const seeded = (name, lr, loss) => makeRun({loss}, {name, config: new Map([['lr', lr]])});

test('a role overlays the runs that have it, whatever each calls it', () => {
  const runs = ['lm loss', 'training_loss', 'train/loss', 'reward'].map(name => makeRun({[name]: [1]}, {name}));
  expect(column(rowsOf(runs, 'plot loss'), 'metric')).toEqual(['lm loss', 'training_loss', 'train/loss']);
  expect(resultOf(runs, 'plot loss').caption.text).toBe('nothing for reward');
});

test('smoothing is the debiased average, and steps over NaN', () => {
  const values = column(rowsOf(makeRun({loss: [1, NaN, 3, 5]}), 'plot loss smooth 0.5'), 'value');
  expect(values).toEqual([1, 'NaN', expect.closeTo(1.75 / 0.75, 12), expect.closeTo(3.375 / 0.875, 12)]);
});

test('a filter does not change a smoothed value', () => {
  const run = makeRun({loss: [9, 5, 3, 1]});
  const all = rowsOf(run, 'plot loss smooth 0.9');
  expect(rowsOf(run, 'steps 3..', 'plot loss smooth 0.9')).toEqual(all.slice(2));
});

test('tokens are read off between their points, so evaluations have a place', () => {
  const run = makeRun({'consumed tokens': {step: [10, 20], value: [100, 200]}, val_loss: {step: [15], value: [1]}});
  expect(column(rowsOf(run, 'plot eval_loss vs tokens'), 'x')).toEqual([150]);
});

test('against any other metric, only shared steps count, in the order of x', () => {
  const run = makeRun({lr: [3, 1, 2], loss: {step: [1, 2, 4], value: [10, 20, 40]}});
  expect(rowsOf(run, 'plot loss vs lr').map(({x, value}) => [x, value])).toEqual([
    [1, 20],
    [3, 10],
  ]);
});

test('time leaves out the gap between attempts', () => {
  const loss = {
    step: [1, 2, 3, 4, 5, 4, 5, 6],
    value: [8, 7, 6, 5, 4, 5, 4, 3],
    time: [0, 10, 20, 30, 40, 9000, 9010, 9020].map(time => 1.7e9 + time),
  };
  expect(column(rowsOf(makeRun({loss}), 'plot loss vs time'), 'x')).toEqual([0, 10, 20, 30, 40, 50]);
});

test('step times in different units are drawn in seconds', () => {
  const runs = [
    makeRun({'time info': [1500]}, {name: 'a', units: new Map([['time info', 'ms']])}),
    makeRun({'iteration-time': [1.5]}, {name: 'b', units: new Map([['iteration-time', 's']])}),
  ];
  expect(column(rowsOf(runs, 'plot step_time'), 'value')).toEqual([1.5, 1.5]);
});

test('step times that a resume replaced are drawn in the same unit as the rest', () => {
  const resumed = {step: [1, 2, 3, 2, 3], value: [1000, 2000, 3000, 1500, 1500]};
  const runs = [
    makeRun({'time info': resumed}, {name: 'a', units: new Map([['time info', 'ms']])}),
    makeRun({'iteration-time': [1.5]}, {name: 'b', units: new Map([['iteration-time', 's']])}),
  ];
  const [drawn] = resultOf(runs, 'plot step_time').picture.panels[0].curves;
  expect([...drawn.superseded[0].value]).toEqual([2, 3]);
});

test('by gives the mean, spread and member count of each group, and invents nothing past a member', () => {
  const runs = [seeded('a', 0.1, [1, 2, 3]), seeded('b', '0.1', [3, 4]), seeded('c', 0.02, [7])];
  expect(
    rowsOf(runs, 'plot loss by config.lr').map(({run, x, value, spread, members}) => [run, x, value, spread, members]),
  ).toEqual([
    ['lr=0.1', 1, 2, Math.SQRT2, 2],
    ['lr=0.1', 2, 3, Math.SQRT2, 2],
    ['lr=0.1', 3, 3, 0, 1],
    ['lr=0.02', 1, 7, 0, 1],
  ]);
});

test('losses share a panel, and other kinds get their own', () => {
  const run = makeRun({loss: [2, 1], eval_loss: [2, 1.5], lr: [1e-4, 1e-5]});
  expect(column(resultOf(run, 'plot loss, lr, eval_loss').picture.panels, 'title')).toEqual(['loss, eval_loss', 'lr']);
});

test('a run with only checkpoints shows their timeline', () => {
  const checkpoints = [100, 200, 300, 400].map(step => checkpoint(step, {savedAt: 1.7e9 + step * 3}));
  const {picture, caption} = resultOf(makeRun({}, {checkpoints}), 'plot loss');
  expect([...picture.panels[0].curves[0].value]).toEqual([3, 3, 3]);
  expect(caption.text).toBe('4 checkpoints, 3 s a step');
});
