import {describe, expect, test} from 'vitest';
import {at, checkpoint, curve, events, found, from, healthy} from './curves.ts';

/** 1,000 steps of 2 s, with `pauses[step]` seconds more after each of those steps. */
function timed(pauses, step = curve(1000, one => one)) {
  let now = 1.7e9;
  const time = step.map((_, index) => {
    now += 2 + (pauses[step[index - 1]] ?? 0);
    return now;
  });
  return {step, time, value: step.map(() => 1)};
}

describe('stall', () => {
  test("is time lost against the run's own pace", () => {
    expect(events({loss: timed({400: 900, 700: 20})})).toMatchObject([
      {kind: 'stall', step: 400, detail: 'Lost 15 min between steps 400 and 401, against its usual 2 s a step.'},
    ]);
  });

  test('is not warm-up, nor a pause on a schedule of steps or of one length', () => {
    expect(found({loss: timed({1: 600})})).toEqual([]);
    expect(found({loss: timed({200: 100, 400: 130, 600: 90, 800: 110, 850: 120})})).toEqual(['stall@850']);
    const hourly = Object.fromEntries(curve(9, hour => [100 * hour + hour ** 2, 120]));
    expect(found({loss: timed(hourly)})).toEqual([]);
  });

  test('is not an evaluation or a save, unless it took far longer than the others', () => {
    const eval_loss = {step: [300, 500, 900], value: [1, 1, 1]};
    expect(found({loss: timed({300: 200, 500: 210, 900: 190}), eval_loss})).toEqual([]);
    expect(found({loss: timed({300: 200, 500: 4000, 900: 190}), eval_loss})).toEqual(['stall@500']);
    const checkpoints = [250, 500, 750].map(step => checkpoint(step));
    expect(found({loss: timed({250: 90, 500: 95, 750: 80})}, {checkpoints})).toEqual([]);
    expect(found({loss: timed({250: 5, 500: 600, 750: 5})}, {checkpoints})).toEqual(['stall@500']);
  });

  test('is not the wait between two attempts', () => {
    const steps = [...curve(340, step => step), ...curve(300, step => step + 300)];
    const resumed = timed({}, steps);
    const time = resumed.time.map((one, index) => (index < 340 ? one : one + 7200));
    expect(found({loss: {...resumed, time}})).toEqual(['resume@301']);
    expect(found({loss: timed({500: 7200})}, {files: [{firstStep: 1}, {firstStep: 501}]})).toEqual([]);
  });

  test('shows in the times of checkpoints, where a run that slows down is none', () => {
    const steps = [...curve(30, count => 1000 * count), 12_400].sort((a, b) => a - b);
    const extra = step => (step > 12_400 ? 450 : 0) + ({29000: 100, 30000: 700}[step] ?? 0);
    const checkpoints = steps.map(step => checkpoint(step, {savedAt: 3 * step + extra(step)}));
    expect(events({}, {checkpoints})).toMatchObject([{kind: 'stall', step: 12_400, checkpoint: {step: 12_400}}]);
  });
});

describe('resume', () => {
  test('is one event for all metrics, with the steps done again', () => {
    const step = [10, 20, 30, 40, 50, 30, 40, 50, 60];
    const metrics = {loss: {step, value: [5, 4, 3, 3, NaN, 3, 3, 3, 2]}, lr: {step, value: step}};
    expect(events(metrics).map(({detail}) => detail)).toEqual([
      'Resumed at step 30 after reaching 50 with loss at NaN, so 30 steps had to be done again.',
    ]);
  });

  test('is not the fall of a counter that only evaluation has', () => {
    expect(found({loss: healthy(50), val_step: {step: [0, 1, 2, 0, 1, 2], value: [1, 1, 1, 1, 1, 1]}})).toEqual([]);
  });
});

describe('crash', () => {
  test('tells each attempt that was cut short, with its cause, rank and first error', () => {
    const earlierStops = [
      {status: 'finished', step: 10},
      {status: 'timed-out', cause: 'time limit', step: 40},
    ];
    const stop = {status: 'failed', cause: 'out of GPU memory', rank: 3, step: 90, message: 'CUDA out of memory.'};
    expect(events({loss: healthy(90)}, {earlierStops, stop})).toMatchObject([
      {step: 40, severity: 'note', detail: 'Hit its time limit after step 40.'},
      {
        severity: 'fatal',
        detail: 'Failed after step 90: out of GPU memory on rank 3. First error: "CUDA out of memory".',
      },
    ]);
  });

  test('one with no step is at the last point, and may name a checkpoint with none', () => {
    const checkpoints = [checkpoint(undefined, {name: 'last.pt'})];
    expect(events({loss: healthy(90)}, {stop: {status: 'failed'}, checkpoints})).toMatchObject([
      {step: 90, detail: 'Failed. Last usable checkpoint before it: last.pt.'},
    ]);
  });
});

describe('the checkpoint that an event names', () => {
  const loss = healthy(500, at([300], 9));

  test('is whole, on disk, and from before the fault', () => {
    const checkpoints = [checkpoint(100), checkpoint(200, {state: 'partial'}), checkpoint(300)];
    expect(events({loss}, {checkpoints})[0].checkpoint.name).toBe('ckpt-100');
  });

  test('is told as gone, or as not there', () => {
    const detail = checkpoints => events({loss}, {checkpoints})[0].detail;
    expect(detail([checkpoint(200, {state: 'missing'})])).toMatch(/ckpt-200, is not on disk\.$/);
    expect(detail([checkpoint(400)])).toMatch(/No usable checkpoint before it\.$/);
  });

  test('is never one saved after a divergence', () => {
    const rest = {checkpoints: [checkpoint(200), checkpoint(400)], stop: {status: 'timed-out', step: 500}};
    expect(events({loss: healthy(500, from(300, NaN))}, rest).at(-1).detail).toBe(
      'Hit its time limit after step 500. Last usable checkpoint before the divergence: ckpt-200.',
    );
  });
});
