import fc from 'fast-check';
import {expect, test} from 'vitest';
import {chartLines} from '../../src/render/chart/index.ts';
import {yTicks as ticksFor, yLabels} from '../../src/render/chart/scale.ts';
import {widthOf} from '../../src/render/text.ts';
import {makeRun} from '../make-run.ts';
import {checkpoint, curve, printed, resultOf} from '../notebook-of.ts';

const noise = step => Math.sin(step * step) * 0.005;
const plotRows = text => text.split('\n').filter(line => /^[\s\d.ekMB+,-]+[┤│]/.test(line));
const yTicks = text =>
  plotRows(text)
    .filter(line => line.includes('┤'))
    .map(line => Number.parseFloat(line));
const axisOf = text => text.split('\n').find(line => line.includes('└'));

test('a steep start is left off the scale, with a mark', () => {
  const text = printed(
    makeRun({x: curve(5000, step => 0.1 + 30 * Math.exp(-step / 10) - step * 1e-5 + noise(step))}),
    'plot x',
  );
  expect(Math.max(...yTicks(text))).toBeLessThan(0.2);
  expect(plotRows(text)[0]).toMatch(/[┤│]▲/);
});

test('y labels keep a free row between them', () => {
  for (const rows of [12, 13, 15, 20]) {
    for (let to = 1.1; to < 12; to += 0.37) {
      const ticks = ticksFor({from: 1, to}, rows, false);
      const labels = yLabels(ticks, at => ((to - at) / (to - 1)) * (rows - 1), rows).map(label => label.trim());
      expect(labels.map(label => (label ? '#' : ' ')).join('')).toMatch(/^ *(# +)+# *$/);
    }
  }
});

test('two spikes under one sign have one name', () => {
  const loss = curve(20_000, step => (step === 10_100 || step === 10_130 ? 9 : 1 + noise(step)));
  expect(printed(makeRun({loss}), 'events').match(/spike/g)).toHaveLength(2);
  expect(printed(makeRun({loss}), 'plot loss').match(/10,1[03]0/g)).toEqual(['10,100']);
});

test('the name of the x axis is whole, and apart from its first label', () => {
  expect(printed(makeRun({loss: curve(100, step => 1 / step)}), 'plot loss vs progress')).toMatch(/^progress 0 /m);
});

test('full shows the whole range', () => {
  const run = makeRun({x: curve(5000, step => 0.1 + 30 * Math.exp(-step / 10))});
  expect(Math.max(...yTicks(printed(run, 'plot x full')))).toBeGreaterThan(20);
});

test('one slow step among few does not flatten the rest', () => {
  const text = printed(
    makeRun({x: [4556, 1027, 1018, 1031, 1011, 1021, 1016, 1012, 1010, 1021, 1017, 1019]}),
    'plot x',
  );
  expect(text).toMatch(/1\.02k┤|1,020┤/);
});

test.each(['line', 'dots', 'smooth 0.99', 'log', 'full'])('one point in 200,000 leaves its mark with %s', option => {
  const run = makeRun({
    x: curve(200_000, step =>
      step === 50_000 ? 1.9 : step === 100_000 ? 0.2 : step === 150_000 ? NaN : 2 - step / 1e5 + 1e-3,
    ),
  });
  const high = makeRun({x: curve(200_000, step => (step === 150_000 ? 1.8 : 2 - step / 2e5))});
  expect(printed(high, `plot x ${option}`)).toMatch(/[▴▲]/);
  expect(printed(run, `plot x ${option}`)).toMatch(/[▾▼]/);
  expect(axisOf(printed(run, `plot x ${option}`))).toContain('✕');
});

test('a few evaluations stand out on a dense curve', () => {
  const run = makeRun({
    loss: curve(900, step => 2 - step / 1000),
    eval_loss: {step: [300, 600, 900], value: [1.8, 1.6, 1.5]},
  });
  expect(plotRows(printed(run, 'plot loss, eval_loss')).join('').match(/●/g)).toHaveLength(3);
});

test('one or two curves are lines, and more are dots with a tag each', () => {
  const runs = ['a', 'b', 'c'].map((name, index) => makeRun({x: curve(100, step => index + step / 100)}, {name}));
  expect(printed(runs.slice(0, 2), 'plot x')).not.toMatch(/[⠁-⣿]/);
  const drawn = plotRows(printed(runs, 'plot x'))
    .map(row => row.slice(6))
    .join('');
  expect(drawn).toMatch(/[⠁-⣿]/);
  expect(drawn.match(/\d/g)).toEqual(['3', '2', '1']);
});

test('a straight line stays straight, and ends in the last column', () => {
  const rows = plotRows(printed(makeRun({x: curve(1000, step => step)}), 'plot x', {width: 60}));
  expect(rows[0]).toHaveLength(60);
  for (let row = 1; row < rows.length; row++) expect(rows[row].indexOf('╯')).toBe(rows[row - 1].indexOf('╭'));
});

test('a constant series is labelled with its value', () => {
  expect(yTicks(printed(makeRun({x: curve(50, () => 3e-4)}), 'plot x'))).toContain(3e-4);
});

test('checkpoints sit on the axis, and a resume shows what it replaced', () => {
  const step = [...curve(60, each => each), ...curve(60, each => each + 40)];
  const run = makeRun(
    {x: {step, value: step.map((each, index) => each + (index < 60 ? 0 : -20))}},
    {checkpoints: [checkpoint(20), checkpoint(80, {state: 'missing'})]},
  );
  const text = printed(run, 'plot x');
  expect(axisOf(text)).toMatch(/◆.*↻.*◇/);
  expect(text).toMatch(/[⠁-⣿]/);
});

test('outside a UTF-8 locale a chart is plain ASCII of the same shape', () => {
  const runs = ['a', 'b', 'é'].map(name => makeRun({x: curve(100, step => (step === 9 ? NaN : step))}, {name}));
  const [fancy, plain] = [true, false].map(unicode => printed(runs, 'plot x', {unicode}));
  expect(plain).toMatch(/^[ -~\n]+$/);
  expect(plain.replace(/\S/g, '#')).toBe(fancy.replace(/\S/g, '#'));
});

test('any values fit any size', () => {
  const values = fc.array(fc.oneof(fc.double(), fc.integer({min: -3, max: 3})), {minLength: 1, maxLength: 40});
  const option = fc.constantFrom('', 'log', 'dots', 'full', 'smooth 0.9', 'vs y');
  fc.assert(
    fc.property(
      values,
      option,
      fc.integer({min: 10, max: 120}),
      fc.integer({min: 1, max: 30}),
      (x, rest, width, height) => {
        const {picture} = resultOf(makeRun({x, y: x.map((_, index) => -index)}), `plot x, y ${rest}`);
        const lines = chartLines(picture, {width, height, cursor: 2});
        expect(lines.length).toBeLessThanOrEqual(height);
        for (const line of lines) expect(widthOf(line)).toBeLessThanOrEqual(width);
      },
    ),
    {seed: 5, numRuns: 400},
  );
});
