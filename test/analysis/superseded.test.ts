/** A resume can supersede every point of a metric. Such a one counts as if it had not been logged yet. */
import {expect, test} from 'vitest';
import {judgedBy} from '../../src/analysis/best.ts';
import {CLOCKS} from '../../src/analysis/clocks.ts';
import {makeRun} from '../make-run.ts';
import {curve, eventsOf} from './events/curves.ts';

/** Reaches step 55, and has got to 45 again since it resumed at 41. */
const STEPS = [...curve(55, step => step), ...curve(5, step => 40 + step)];
const each = value => ({step: STEPS, value: STEPS.map(value)});
const SUPERSEDED = {step: [50], value: [1]};
const resumed = (metrics, rest) => makeRun({loss: each(step => 1 / step), ...metrics}, rest);

test('it is empty', () => {
  expect(resumed({eval_loss: SUPERSEDED}).metrics.get('eval_loss').step).toHaveLength(0);
});

test.each(['eval_loss', 'grad_norm'])('%s is not taken for NaN beside a loss that has reached 0', name => {
  const run = resumed({loss: each(step => (step < 44 ? 0.001 : 0)), [name]: SUPERSEDED});
  expect(eventsOf(run).map(({kind}) => kind)).toEqual(['resume']);
});

test('a run is not judged by it', () => {
  const goals = new Map([['f1', 'max']]);
  expect(judgedBy(resumed({f1: SUPERSEDED, eval_loss: SUPERSEDED, val_acc: SUPERSEDED}, {goals}))).toBe('loss');
});

test('it is no clock', () => {
  const elapsed = metrics => CLOCKS.time(resumed({...metrics, step_time: each(() => 2)}))?.value.at(-1);
  expect(elapsed({runtime: SUPERSEDED})).toBe(90);
  expect(elapsed({eval_loss: {...SUPERSEDED, time: [1.7e9]}})).toBe(90);
  const config = new Map([['seq_length', 10]]);
  const counted = resumed({tokens: SUPERSEDED, consumed_samples: each(step => step)}, {config});
  expect(CLOCKS.tokens(counted)?.value.at(-1)).toBe(450);
  expect(CLOCKS.epoch(resumed({epoch: SUPERSEDED}))).toBeUndefined();
});
