import fc from 'fast-check';
import {describe, expect, test} from 'vitest';
import {findEvents} from '../../../src/analysis/events/index.ts';
import {settleMetrics} from '../../../src/model/metric.ts';
import {makeRun} from '../../make-run.ts';
import {at, curve, events, eventsOf, found, from, healthy} from './curves.ts';

describe('spike', () => {
  test.each([20, 200, 5000, 200_000])(
    'a spike and a NaN among %i steps are found at their steps, and no more',
    count => {
      const [spike, nan] = [0.6 * count, 0.8 * count];
      const loss = healthy(count, (value, step) => (step === spike ? 9.5 : step === nan ? NaN : value));
      expect(found({loss})).toEqual([`spike@${spike}`, `non-finite@${nan}`]);
    },
  );

  test('a rise over many steps is one event, with its peak and its gradient', () => {
    const bump = {500: 1.5, 501: 3, 502: 2, 503: 1.4};
    const loss = curve(1000, step => bump[step] ?? 1);
    const grad_norm = curve(1000, step => (step === 500 ? 40 : 0.5));
    expect(events({loss, grad_norm})).toEqual([
      {
        kind: 'spike',
        step: 500,
        metric: 'loss',
        severity: 'warning',
        detail: 'loss jumped from 1 to 3 (at step 501) and took 4 steps to come back; grad_norm went from 0.5 to 40.',
      },
    ]);
  });

  test('a small jump counts on a calm curve, and a hard batch on a noisy one is only a note', () => {
    const calm = curve(1000, (step, noise) => (step === 700 ? 2.4 : 2 + 0.01 * noise()));
    expect(events({loss: calm})).toMatchObject([{step: 700, severity: 'warning'}]);
    const noisy = curve(1000, (step, noise) => (step === 700 ? 5 : Math.exp(0.3 * noise())));
    expect(events({loss: noisy})).toMatchObject([{step: 700, severity: 'note'}]);
  });

  test('one at the last point is told as not over', () => {
    expect(events({loss: healthy(300, at([300], 9))})[0].detail).toMatch(/has not come back yet/);
  });

  test('one stands out from the jumps that a curve makes by habit', () => {
    const loss = curve(3000, (step, noise) => (step === 2000 ? 50 : (noise() > 1.7 ? 2 : 1) + 0.02 * noise()));
    expect(found({loss})).toEqual(['spike@2000']);
  });

  test('a restart of the learning rate explains a modest rise', () => {
    const loss = healthy(1000, (value, step) =>
      step >= 600 ? value * (1 + 0.6 * Math.exp((600 - step) / 40)) : value,
    );
    expect(found({loss})).toEqual(['spike@600']);
    expect(found({loss, lr: curve(1000, step => 600 - (step % 600))})).toEqual([]);
  });
});

describe('healthy curves raise no alarm', () => {
  const fall = share => 1 + 3 * Math.exp(-5 * share);
  const SHAPES = {
    'batch noise': (share, noise) => fall(share) * (1 + 0.15 * noise()),
    'skewed noise': (share, noise) => fall(share) * Math.exp(0.5 * noise()),
    'drops at epoch ends': (share, noise) => 0.7 ** Math.floor(5 * share) * (1 + 0.03 * noise()),
    'a cyclic schedule': (share, noise) => fall(share) * (1 + 0.35 * Math.sin(39 * share) + 0.02 * noise()),
    'a rise with each epoch': (share, noise) => fall(share) * (1.4 - 0.4 * ((8 * share) % 1) + 0.02 * noise()),
    'a hump that passes': (share, noise) => fall(4 * share) + Math.sin(Math.PI * share) ** 4 + 0.02 * noise(),
    'two decimals': (share, noise) => Number((0.012 + Math.exp(-21 * share) + 0.002 * noise()).toFixed(2)),
    'a constant': () => 2,
    'a policy loss around 0': (_, noise) => 0.05 * noise(),
    'a policy loss that grows from 0': (share, noise) => 0.04 * share * (1 + 0.1 * noise()),
    'a fall below 0': (share, noise) => 3 - 8 * Math.sqrt(share) + 0.1 * noise(),
  };
  test.each(Object.keys(SHAPES))('%s', name => {
    for (const count of [48, 400, 4000]) {
      for (const seed of [1, 2, 3]) {
        const loss = curve(count, (step, noise) => SHAPES[name](step / count, noise), seed);
        expect(events({loss}).filter(({severity}) => severity !== 'note')).toEqual([]);
      }
    }
  });
});

describe('divergence', () => {
  test.each([30, 1000, 100_000])('a loss that jumps and stays up, among %i steps', count => {
    const loss = healthy(count, (value, step) => (step >= 0.7 * count ? 6 * value : value));
    expect(found({loss})).toEqual([`divergence@${0.7 * count}`]);
  });

  test('a climb into NaN begins where the climb does', () => {
    const loss = healthy(1000, (value, step) => (step >= 700 ? NaN : step >= 650 ? value * (step - 648) : value));
    expect(found({loss})).toEqual(['divergence@650', 'non-finite@700']);
  });

  test('a loss on its way back from a long spike has not diverged', () => {
    const loss = curve(1000, (step, noise) => 1 + 0.01 * noise() + (step >= 900 ? 5 * Math.exp((900 - step) / 60) : 0));
    expect(found({loss})).toEqual(['spike@900']);
  });

  test('a loss that chases a moving target may rise', () => {
    const loss = healthy(1000, (value, step) => value + Math.max(0, step - 600) / 100);
    expect(events({loss})).toMatchObject([{kind: 'divergence'}]);
    expect(found({loss, reward: curve(1000, step => step)})).toEqual([]);
  });

  test('a loss of exactly 0 hides NaN, unless the gradient is sound', () => {
    const loss = healthy(100, from(61, 0));
    expect(found({loss, grad_norm: healthy(100, from(61, NaN))})).toEqual(['divergence@61', 'non-finite@61']);
    expect(found({loss})).toEqual(['divergence@61']);
    expect(found({loss, grad_norm: healthy(100)})).toEqual([]);
    expect(found({loss: curve(50, () => 0), grad_norm: curve(50, () => NaN)})).toContain('divergence@1');
  });

  test('lines that lost their loss, for good, for a while, or before a resume', () => {
    const lr = curve(100, () => 1);
    expect(found({loss: healthy(60), lr}, {lostLoss: [{from: 61, to: 100}]})).toEqual(['divergence@61']);
    const gapped = {step: curve(99, step => (step < 61 ? step : step + 1)), value: healthy(99)};
    expect(found({loss: gapped, lr}, {lostLoss: [{from: 61, to: 61}]})).toEqual(['non-finite@61']);
    expect(found({loss: healthy(100), lr}, {lostLoss: [{from: 61, to: 120}]})).toEqual([]);
  });
});

describe('non-finite', () => {
  test('a stretch is one event, however many metrics share it', () => {
    const gapped = healthy(200, at([50, 51, 52], NaN));
    const layers = Object.fromEntries(curve(40, layer => [`norm_${layer}`, gapped]));
    expect(events({loss: gapped, ...layers}).map(({detail}) => detail)).toEqual([
      'loss and 40 other metrics were NaN at steps 50 to 52, then finite again.',
    ]);
    expect(found({loss: healthy(200), ...layers})).toEqual(['non-finite@50']);
  });

  test('a few overflows are harmless, and many are not', () => {
    expect(events({loss: healthy(200), grad_norm: healthy(200, at([1, 2, 9], Infinity))})).toMatchObject([
      {
        step: 1,
        severity: 'note',
        detail: 'grad_norm overflowed at 3 steps (1, 2, 9); harmless, as training carried on.',
      },
    ]);
    const grad_norm = curve(200, step => (step % 3 === 0 ? NaN : 1));
    expect(events({loss: healthy(200), grad_norm})).toMatchObject([{step: 3, severity: 'warning'}]);
  });

  test('placeholders are no alarm', () => {
    const metrics = {
      loss: curve(203, step => (step % 5 === 0 ? 1 : NaN)),
      val_loss: curve(203, step => (step % 50 === 0 ? 1 : NaN)),
      grad_norm: curve(203, () => NaN),
      mean_return: curve(203, step => (step < 30 ? NaN : step)),
    };
    expect(found(metrics)).toEqual([]);
  });

  test('a loss that is NaN once an epoch is told, without a flood', () => {
    const told = events({loss: healthy(3000, (value, step) => (step % 100 === 7 ? NaN : value))});
    expect(told).toHaveLength(10);
    expect(told[9].detail).toMatch(/It happens 20 more times\.$/);
  });

  test('a run that grows is told the same as one read whole', () => {
    const value = Float64Array.from(healthy(30_000, at([9000, 9001, 25_000], NaN)));
    const step = value.map((_, index) => index + 1);
    const upTo = count => {
      const metric = {step: step.subarray(0, count), value: value.subarray(0, count)};
      return eventsOf(makeRun({}, {metrics: settleMetrics(new Map([['loss', metric]]))})).map(event => event.step);
    };
    expect([8000, 8999, 20_000, 30_000, 5000].map(upTo)).toEqual([[], [], [9000], [9000, 25_000], []]);
  });

  test('a stretch across the pieces of a long scan is still one', () => {
    const loss = curve(140_000, step => (step > 60_000 && step <= 135_000 ? NaN : 1));
    expect(events({loss})).toMatchObject([{detail: 'loss was NaN at steps 60,001 to 135,000, then finite again.'}]);
  });
});

describe('overfit', () => {
  const evaluated = value => ({step: value.map((_, index) => ((index + 1) * 300) / value.length), value});

  test('begins at the lowest evaluation', () => {
    expect(events({loss: healthy(300), eval_loss: evaluated([0.9, 0.6, 0.5, 0.55, 0.6, 0.7])})).toMatchObject([
      {step: 150, detail: 'eval_loss was lowest at step 150 (0.5) and has risen 40% to 0.7, while loss kept falling.'},
    ]);
  });

  test('is found in a short curve that turns steeply and unevenly', () => {
    const turning = [4.4, 2.5, 2.1, 1.7, 1.6, 2.5, 3.6, 3.5, 2.9, 3.9, 4.3];
    expect(events({loss: healthy(300), eval_loss: evaluated(turning)})).toMatchObject([{kind: 'overfit'}]);
  });

  test('is not a noisy plateau, one bad evaluation, or a training loss that is flat too', () => {
    const plateau = curve(100, (_, noise) => 1 + 0.05 * noise());
    expect(found({loss: healthy(300), eval_loss: evaluated(plateau)})).toEqual([]);
    expect(found({loss: healthy(300), eval_loss: evaluated([0.9, 0.7, 0.6, 0.5, 0.8])})).toEqual([]);
    expect(found({loss: curve(300, () => 1), eval_loss: evaluated([0.5, 0.6, 0.7])})).toEqual([]);
  });
});

test('long runs are worked through in many pieces', () => {
  expect([...findEvents(makeRun({loss: curve(400_000, () => 1)}))].length).toBeGreaterThan(20);
});

test('any values give events in order, at logged steps, in whole sentences', () => {
  const values = fc.array(fc.oneof(fc.double(), fc.constantFrom(0, 1, 2, NaN)), {minLength: 1, size: 'medium'});
  fc.assert(
    fc.property(values, values, values, (loss, eval_loss, grad_norm) => {
      const told = events({loss, eval_loss, grad_norm});
      const steps = told.map(({step}) => step);
      expect(steps).toEqual(steps.toSorted((a, b) => a - b));
      for (const {step, detail} of told) {
        expect(Number.isInteger(step)).toBe(true);
        expect(detail).not.toMatch(/undefined|step NaN|NaN%/);
      }
    }),
    {seed: 1, numRuns: 500},
  );
});
