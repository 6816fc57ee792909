import {describe, expect, test} from 'vitest';
import {find} from '../../src/commands/finder.ts';
import {makeRun} from '../make-run.ts';
import {checkpoint, column, curve, printed, resultOf, rowsOf} from '../notebook-of.ts';

describe('best', () => {
  const evaluations = {step: [10, 20, 30, 40], value: [4, 1, 2, 3]};
  const saved = checkpoints =>
    makeRun({loss: [9], eval_loss: evaluations, eval_bleu: evaluations, odd: evaluations}, {checkpoints});

  test.each([
    ['best', 'eval_loss', 20],
    ['best eval_bleu', 'eval_bleu', 10],
    ['best max(eval_loss)', 'eval_loss', 10],
    ['best exp(eval_loss)', 'exp(eval_loss)', 20],
    ['best where step > 20', 'eval_loss', 30],
  ])('%s is %s at %i', (command, metric, step) => {
    expect(rowsOf(saved([]), command)).toMatchObject([{metric, step, checkpoint: null}]);
  });

  test("follows the trainer's own choice of metric and direction", () => {
    const run = makeRun({eval_loss: evaluations, odd: evaluations}, {goals: new Map([['odd', 'max']])});
    expect(rowsOf(run, 'best')).toMatchObject([{metric: 'odd', step: 10}]);
  });

  test('says when it went by the trend', () => {
    expect(printed(saved([]), 'best odd')).toContain('going by its trend');
  });

  test('passes over checkpoints that cannot be used, and says so', () => {
    const run = saved([checkpoint(10), checkpoint(20, {state: 'partial'}), checkpoint(30)]);
    expect(rowsOf(run, 'best')).toMatchObject([{step: 20, value: 1, checkpoint: 'checkpoint-30', checkpointValue: 2}]);
    expect(printed(run, 'best', {width: 200})).toContain('checkpoint-20 is partial; the best on disk is checkpoint-30');
  });

  test('names no other checkpoint as the best beside a best.pt of unknown step', () => {
    const beside = name => saved([checkpoint(40), checkpoint(undefined, {name})]);
    expect(rowsOf(beside('best.pt'), 'best')[0].checkpoint).toBeNull();
    expect(printed(beside('best.pt'), 'best', {width: 200})).toContain('it may be in best.pt');
    expect(printed(beside('last.ckpt'), 'best', {width: 200})).toContain('last.ckpt has no known step');
  });

  test('judges a checkpoint by the step that its metrics were logged at', () => {
    const run = saved([checkpoint(21, {loggedStep: 20}), checkpoint(30)]);
    expect(rowsOf(run, 'best')[0].checkpoint).toBe('checkpoint-21');
  });

  test('quotes the path that it says to resume from', () => {
    const run = saved([checkpoint(20, {path: '/runs/a b; rm x/checkpoint-20'})]);
    expect(rowsOf(run, 'best')[0].resume).toContain("'/runs/a b; rm x/checkpoint-20'");
  });

  test('a NaN loss that the trainer hides as 0 is not the best', () => {
    const loss = curve(60, step => (step > 40 ? 0 : 5 - step / 20));
    const run = makeRun(
      {loss, grad_norm: loss.map(value => value || NaN)},
      {checkpoints: [checkpoint(30), checkpoint(50)]},
    );
    expect(rowsOf(run, 'best')).toMatchObject([{step: 40, checkpoint: 'checkpoint-30'}]);
  });

  test('goto best moves the cursor there', () => {
    expect(rowsOf(saved([]), 'goto best', 'at').find(row => row.metric === 'eval_loss').step).toBe(20);
  });
});

describe('runs', () => {
  const trial = (name, lr, seed, losses) =>
    makeRun(
      {val_loss: losses},
      {
        name,
        config: new Map([
          ['lr', lr],
          ['seed', seed],
          ['optimizer', lr > 1e-3 ? 'sgd' : 'adam'],
          ['layers', 12],
        ]),
      },
    );
  const runs = [
    trial('a', 1e-4, 1, [3, 2]),
    trial('b', 1e-3, 1, [1, 4]),
    trial('c', 1e-3, 2, [2, 1.5]),
    trial('d', 1e-2, 1, [NaN]),
    makeRun({x: [1]}, {name: 'e'}),
  ];
  const names = (...commands) => column(rowsOf(runs, ...commands), 'run').join('');

  test('filters and sorts by aggregates and config, with what is absent last', () => {
    expect(names('runs min(eval_loss) where config.lr > 1e-4 sort min(eval_loss)')).toBe('bcd');
    expect(names('runs sort eval_loss desc')).toBe('bacde');
    expect(names('runs where config.optimizer == "SGD" or name == e')).toBe('de');
    expect(names('runs where status != failed and step > 1')).toBe('abc');
  });

  test('shows the config keys that vary', () => {
    expect(Object.keys(rowsOf(runs, 'runs')[0]).filter(key => key.startsWith('config.'))).toEqual([
      'config.lr',
      'config.seed',
      'config.optimizer',
    ]);
  });

  test('covers all runs whatever is marked, while other cells follow the marks and the list', () => {
    expect(names('select b c', 'runs')).toBe('abcde');
    expect(names('select b c', 'stats')).toBe('bc');
    expect(names('list where config.seed == 1 sort min(eval_loss)', 'stats')).toBe('bad');
  });

  test('by ranks the groups by their mean', () => {
    expect(
      rowsOf(runs, 'runs min(eval_loss) by lr').map(row => [row['config.lr'], row.members, row['min(eval_loss)']]),
    ).toEqual([
      [1e-3, 2, 1.25],
      [1e-4, 1, 2],
      [1e-2, 1, null],
    ]);
  });

  test('by blames no key when the condition leaves no run', () => {
    expect(resultOf(runs, 'runs where config.lr > 1 by lr').table.empty).toBe('no run matches');
  });

  test('by says when the first two groups cannot be told apart', () => {
    const seeds = (lr, losses) => losses.map((loss, seed) => trial(`${lr}-${seed}`, lr, seed, [loss]));
    const captionWith = losses => resultOf([...seeds(1, [1, 2]), ...seeds(2, losses)], 'runs by lr').caption?.text;
    expect([captionWith([1.2, 2.2]), captionWith([9, 10])]).toEqual(['the first two are too close to call', undefined]);
  });

  test('join goes by the order in which launches ran, and by roles', () => {
    const launches = [
      makeRun({'train/loss': {step: [2, 3, 4], value: [40, 30, 20]}}, {name: 'a'}),
      makeRun({loss: [5, 4, 3]}, {name: 'z'}),
    ];
    expect(column(rowsOf(launches, 'join a z', 'table loss'), 'loss')).toEqual([5, 40, 30, 20]);
  });

  test('diff has only the keys that differ', () => {
    expect(rowsOf(runs, 'diff in b, c')).toEqual([{key: 'seed', b: 1, c: 2}]);
  });

  test('join shows launches as one run, the later one superseding', () => {
    const launches = [
      makeRun({loss: [5, 4, 3]}, {name: 'try-1'}),
      makeRun({loss: {step: [2, 3, 4], value: [40, 30, 20]}}, {name: 'try-2'}),
    ];
    expect(column(rowsOf(launches, 'join try*', 'table loss'), 'loss')).toEqual([5, 40, 30, 20]);
    expect(rowsOf(launches, 'join try*', 'join', 'runs')).toHaveLength(2);
  });
});

describe('compare', () => {
  const base = makeRun({'lm loss': [100, 50, 25], 'time info': [1, 1, 1]}, {name: 'base'});
  const against = (metrics, rest = 'within 1%') => {
    const runs = [base, makeRun(metrics, {name: 'new'})];
    return {rows: rowsOf(runs, `compare base new ${rest}`), failed: resultOf(runs, `compare base new ${rest}`).failed};
  };

  test('holds across formats, up to and including the tolerance, whatever the speed', () => {
    expect(against({'train/loss': [101, 50, 25, 1], 'time info': [9, 9, 9]})).toEqual({
      rows: [{metric: 'loss', steps: 3, maxAbs: 1, maxRel: 0.01, firstStep: null, ok: true}],
      failed: false,
    });
  });

  test('gives the first step where the runs part', () => {
    expect(against({loss: [100, 51, 30]})).toMatchObject({
      rows: [{firstStep: 2, maxRel: 0.2, ok: false}],
      failed: true,
    });
  });

  test.each([
    ['a NaN on one side', {loss: [100, NaN, 25]}, 'within 50%'],
    ['no shared step', {loss: {step: [7], value: [1]}}, 'within 50%'],
    ['no shared metric', {reward: [1]}, 'within 50%'],
    ['a metric that one side lacks', {loss: [100, 50, 25]}, 'loss, step_time within 50%'],
  ])('fails on %s', (_, metrics, rest) => {
    expect(against(metrics, rest).failed).toBe(true);
  });

  test('never fails the exit status without within', () => {
    expect(against({loss: [1, 1, 1]}, '').failed).toBeUndefined();
  });
});

describe('searching checkpoints', () => {
  const steps = [427, 4000, 4273, 42000, 42730, 43000];
  const run = makeRun(
    {accuracy: [1]},
    {
      name: 'electra',
      checkpoints: [
        ...steps.map(step => checkpoint(step, {name: `iter_rank_12-${step}`})),
        checkpoint(undefined, {name: 'best_weights'}),
      ],
    },
  );
  const found = query => column(rowsOf(run, `checkpoints ${query}`), 'step');

  test('a number is a step: the exact one, those that start so, then the nearest', () => {
    expect(found('4273').slice(0, 3)).toEqual([4273, 42730, 4000]);
    expect(found('42k').slice(0, 3)).toEqual([42000, 42730, 43000]);
    expect(found('42,730')[0]).toBe(42730);
  });

  test('words may have typos, and mix with numbers', () => {
    expect(found('best_wieghts')).toEqual([null]);
    expect(found('rank12 42k')[0]).toBe(42000);
    expect(found('iter_rank_12-4000')[0]).toBe(4000);
    expect(found('zzzz')).toEqual([]);
  });

  test('the finder offers checkpoints first, unless a run or a metric matches better', () => {
    const first = query => find(query, [run], run)[0];
    expect([first(''), first('4273'), first('electra'), first('acuracy')].map(hit => hit.kind)).toEqual([
      'checkpoint',
      'checkpoint',
      'run',
      'metric',
    ]);
  });
});

test('info works out tokens a step and the number of GPUs', () => {
  const at = value => ({step: [125, 250, 375], value});
  const run = makeRun({training_tokens: at([1000, 2000, 3000]), walltime: at([1, 2, 3]), gputime: at([32, 64, 96])});
  const facts = Object.fromEntries(rowsOf(run, 'info').map(({key, value}) => [key, value]));
  expect(facts).toMatchObject({tokens: 3000, 'tokens a step': 8, GPUs: 32, step: 375});
});
