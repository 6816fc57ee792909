import {describe, expect, test} from 'vitest';
import {paceOf} from '../../src/analysis/pace.ts';
import {progressOf} from '../../src/analysis/progress.ts';
import {etaOf, statusOf} from '../../src/analysis/status.ts';
import {makeRun} from '../make-run.ts';
import {checkpoint, curve} from './events/curves.ts';

const NOW = 1.8e9;
const HOUR = 3600;
const written = (ago, format = 'table') => [{format, modifiedAt: NOW - ago}];
const untimed = step => ({step, value: step.map(() => 1)});

/** Steps 1 to 100 at a pace, the last of them `ago` seconds before now. */
function timed(pace, ago) {
  const step = curve(100, one => one);
  return {...untimed(step), time: step.map(one => NOW - ago - pace * (100 - one))};
}

function status(loss, rest) {
  return statusOf(makeRun({loss}, rest), NOW);
}

describe('status', () => {
  test('is what the files say, or finished at the target', () => {
    expect(status(timed(1, 0), {files: written(0), stop: {status: 'preempted'}})).toBe('preempted');
    expect(status(timed(1, 0), {files: written(0), target: 100})).toBe('finished');
    expect(status([1], {files: written(0), target: 100, reached: 100})).toBe('finished');
  });

  test("silence is judged against the run's own pace", () => {
    expect(status(timed(1, 60), {files: written(60), target: 500})).toBe('running');
    expect(status(timed(1, HOUR), {files: written(HOUR), target: 500})).toBe('stopped');
    expect(status(timed(HOUR, HOUR), {files: written(HOUR), target: 500})).toBe('running');
    expect(status(timed(1, HOUR), {files: written(HOUR)})).toBe('unknown');
  });

  test('a long evaluation is not silence', () => {
    const step = curve(1500, one => one);
    const time = step.map(one => NOW - 1200 - (1500 - one) - 1800 * Math.floor((1500 - one) / 500));
    const loss = {...untimed(step), time};
    expect(statusOf(makeRun({loss, eval_loss: untimed([500, 1000])}, {files: written(1200)}), NOW)).toBe('running');
    expect(status(loss, {files: written(1200)})).toBe('unknown');
  });

  test('without times, the age of the files decides', () => {
    expect(status([1, 1], {files: written(30), target: 9})).toBe('running');
    expect(status([1, 1], {files: written(HOUR), target: 9})).toBe('stopped');
  });

  test('a fresh copy of an old run is not running', () => {
    expect(status(timed(1, 99 * HOUR), {files: written(0), target: 500})).toBe('stopped');
    expect(status([1, 1], {files: written(0, 'metric-arrays')})).toBe('unknown');
    const checkpoints = [1, 2].map(step => checkpoint(step, {savedAt: NOW}));
    expect(status([1, 1], {files: written(0), target: 9, checkpoints})).toBe('stopped');
  });

  test('a job log from another time zone is judged by its file', () => {
    expect(status(timed(1, 5 * HOUR), {files: written(0, 'job-log')})).toBe('running');
    expect(status(timed(1, -3 * HOUR), {files: written(2 * HOUR, 'job-log')})).toBe('unknown');
  });

  test('a trainer state is due only with the next save', () => {
    const checkpoints = [3, 2, 1].map(left => checkpoint(400 - 100 * left, {savedAt: NOW - left * HOUR}));
    expect(status([1, 1], {files: written(HOUR, 'trainer-state'), target: 900, checkpoints})).toBe('running');
  });

  test('a quiet run with no point due before its target is finished', () => {
    const quiet = (step, target) => status(untimed(step), {files: written(HOUR), target});
    expect(quiet([0, 1, 2], 3)).toBe('finished');
    expect(quiet([49, 99], 100)).toBe('finished');
    expect(quiet([900, 950, 1000], 1020)).toBe('finished');
    expect(quiet([900, 950], 1000)).toBe('stopped');
    expect(quiet([0, 500], 1000)).toBe('stopped');
  });
});

describe('pace', () => {
  test('comes from recent times, even coarse ones, and ignores a pause', () => {
    const step = curve(10_000, one => one);
    const time = step.map(one => Math.floor(Math.min(one, 5000) + 0.1 * one) + (one > 9900 ? 500 : 0));
    expect(paceOf(makeRun({loss: {...untimed(step), time}}))).toBeCloseTo(0.1, 1);
  });

  test('comes from a step time only if its unit is stated', () => {
    const metrics = {step_time: [4500, 1010, 1020, 1015, 1000]};
    expect(paceOf(makeRun(metrics, {units: new Map([['step_time', 'ms']])}))).toBeCloseTo(1.015);
    expect(paceOf(makeRun(metrics))).toBeUndefined();
  });

  test('comes from checkpoints, unless they were copied', () => {
    const saved = pace => [100, 200, 300].map(step => checkpoint(step, {savedAt: NOW + pace * step}));
    expect(paceOf(makeRun({}, {checkpoints: saved(3)}))).toBe(3);
    expect(paceOf(makeRun({}, {checkpoints: saved(0.001)}))).toBeUndefined();
  });
});

test('progress leaves out metrics that count something else', () => {
  const run = makeRun({loss: untimed([10, 20]), lr: untimed([5, 25]), by_samples: untimed([640, 1280])}, {target: 100});
  expect(progressOf(run)).toMatchObject({firstStep: 5, step: 25, share: 0.25});
});

test('only a running run has an ETA', () => {
  const run = makeRun({loss: timed(2, 0)}, {files: written(0), target: 400});
  expect(etaOf(run, NOW)).toBe(600);
  expect(etaOf(run, NOW + HOUR)).toBeUndefined();
});

test('a target may come from the config, in the unit of the steps', () => {
  const target = (config, rest) =>
    progressOf(makeRun({loss: [1, 1, 1]}, {config: new Map(Object.entries(config)), ...rest})).target;
  expect(target({'trainer.max_steps': 50, epochs: 9})).toBe(50);
  expect(target({max_steps: 50, epochs: 9}, {stepsAreEpochs: true})).toBe(9);
  expect(target({max_steps: -1, total_steps: 2})).toBeUndefined();
});
