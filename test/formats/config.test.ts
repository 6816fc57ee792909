import {expect, test} from 'vitest';
import {config} from '../../src/formats/config.ts';
import {read} from '../read.ts';

const open = (name, text) => read(config, text, {path: `/runs/a/${name}`});
const settings = (name, text) => Object.fromEntries(open(name, text).notes.config);
const claims = (name, text) => config.claims(Buffer.from(text), `/runs/a/${name}`);

test('flattens YAML, with exponents as numbers and merges applied', () => {
  const text = '\ufeffbase: &b\r\n  lr: 1e-4\r\nopt:\r\n  <<: *b\r\n  betas: [0.9, 0.95]\r\nday: 2026-01-02\r\n';
  expect(settings('config.yaml', text)).toEqual({
    'base.lr': 1e-4,
    'opt.lr': 1e-4,
    'opt.betas': '[0.9,0.95]',
    day: '2026-01-02',
  });
});

test('reads Python tags as plain data', () => {
  const text = `size: !!python/tuple [3, 4]
act: !!python/name:torch.nn.GELU ''
root: !!python/object/apply:pathlib.PosixPath [/, data, set]
args: &a !!python/object:argparse.Namespace
  depth: 12
  parent: *a
ref: !ref <folder>/save
`;
  expect(settings('hparams.yaml', text)).toEqual({
    size: '[3,4]',
    act: 'torch.nn.GELU',
    root: '/data/set',
    'args.depth': 12,
    'args.parent': null,
    ref: '<folder>/save',
  });
});

test("unwraps W&B's values", () => {
  const text = 'wandb_version: 1\n_wandb:\n  value: {cli: 1}\nlr:\n  desc: null\n  value: 0.1\n';
  expect(settings('config.yaml', text)).toEqual({lr: 0.1});
});

test('notes a target in steps and the output folder', () => {
  expect(open('args.json', '{"max_steps": 90, "output_dir": "out"}').notes).toMatchObject({
    target: 90,
    outputFolder: 'out',
  });
  expect(open('args.yaml', 'max_steps: -1\nepochs: 5\n').notes.target).toBeUndefined();
});

test('keeps results as facts', () => {
  const {notes} = open('all_results.json', '{"eval_loss": 0.5}');
  expect([[...notes.facts], notes.config.size]).toEqual([[['eval_loss', 0.5]], 0]);
});

test.each([
  ['config.yaml', 'a: 1\nb: [1, 2\n'],
  ['config.json', '{"a": 1,\n"b": 0.7'],
])('a broken %s is a problem, and gives what comes before', (name, text) => {
  expect(open(name, text).problems).toHaveLength(1);
  expect(settings(name, text)).toEqual({a: 1});
});

test.each(['', '{}\n', '# nothing\n'])('an empty config is no problem: %j', text => {
  expect(open('hparams.yaml', text).problems).toEqual([]);
});

test('refuses aliases that multiply, and a huge file', () => {
  const levels = Array.from({length: 20}, (_, n) => `k${n + 1}: &k${n + 1} [${`*k${n},`.repeat(9)}]`);
  expect(open('config.yaml', `k0: &k0 x\n${levels.join('\n')}`).problems[0].message).toMatch(/expands/);
  expect(open('config.yaml', 'a: 1\n'.repeat(500_000)).problems[0].message).toMatch(/larger than 2 MB/);
});

test.each([
  ['config.json', '{"model_type": "bert", "hidden_size": 8}', false],
  ['config.json', '{"model_type": "bert", "lr": 0.1}', true],
  ['tokenizer_config.json', '{"a": 1}', false],
  ['params.json', '{"loss": [3, 2, 1]}', false],
  ['params.json', '{"loss_weights": [3, 2, 1]}', true],
  ['eval_results.json', '{"step": 1, "loss": 3}\n{"step": 2, "loss": 2}\n', false],
  ['training_args.json', '{"seed": 1}', true],
  ['meta.yaml', 'a: 1', false],
])('claims %s with %s: %s', (name, text, expected) => {
  expect(claims(name, text)).toBe(expected);
});
