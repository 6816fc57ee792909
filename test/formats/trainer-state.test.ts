import {describe, expect, test} from 'vitest';
import {Sink} from '../../src/formats/sink.ts';
import {trainerState} from '../../src/formats/trainer-state.ts';
import {read} from '../read.ts';
import {claimant, curves, everyByte} from './curves.ts';

const ROWS = [
  {epoch: 0.5, grad_norm: 'NaN', loss: 2.5, step: 10},
  {epoch: 0.5, eval_f1: 0.4, eval_loss: 2.4, eval_runtime: 3, step: 10},
  {epoch: 1, grad_norm: '-Infinity', loss: 1.5, step: 20},
  {epoch: 1, eval_f1: 0.7, eval_loss: 1.9, eval_runtime: 4, step: 20},
];
const SUMMARY = {epoch: 1, step: 20, total_flos: 9e9, train_loss: 2, train_runtime: 60};

const stateText = (changes = {}, indent = 2) =>
  JSON.stringify(
    {best_model_checkpoint: null, global_step: 20, log_history: ROWS, max_steps: 40, save_steps: 10, ...changes},
    null,
    indent,
  ).replace(/"(NaN|-?Infinity)"/g, '$1');
const readState = changes => read(trainerState, stateText(changes));

test.each([
  ['indented', stateText()],
  ['minified', stateText({}, 0)],
  ['with CRLF and a byte order mark', `\ufeff${stateText().replaceAll('\n', '\r\n')}`],
  ['in a code fence', `\`\`\`json\n${stateText()}\n\`\`\`\n`],
  ['with its lines in bars', `${stateText().replace(/^.*$/gm, '| $& |')}\n|\n`],
])('reads a state that is %s, in any pieces', (_, text) => {
  const result = read(trainerState, text);
  expect(claimant(text)).toBe('trainer-state');
  expect(curves(result)).toMatchObject({loss: {10: 2.5, 20: 1.5}, grad_norm: {10: NaN, 20: -Infinity}});
  expect(result.series.epoch.value).toEqual([0.5, 0.5, 1, 1]);
  expect(result.notes).toMatchObject({target: 40, reached: 20, stop: undefined});
  expect(result.problems).toEqual([]);
  expect(read(trainerState, text, {cuts: everyByte(text)})).toEqual(result);
});

test('leaves NaN and brackets alone within strings', () => {
  const {notes, series} = readState({log_history: [{loss: 'NaN', note: 'NaN } in "a" ]', step: 1}]});
  expect(notes.facts.get('note')).toBe('NaN } in "a" ]');
  expect(series.loss.value).toEqual([NaN]);
});

test('uses rows as they come, without holding the file', () => {
  const bytes = Buffer.from(stateText({log_history: Array.from({length: 999}, (_, step) => ({loss: 1, step}))}));
  expect(trainerState.open(new Sink(), '').read(bytes.subarray(0, 20_000))).toBeGreaterThan(19_900);
});

test('keeps settings, and passes over fields of the wrong type', () => {
  const {notes} = readState({train_batch_size: 8, trial_params: {model: {depth: 4}}, global_step: 'x'});
  expect(Object.fromEntries(notes.config)).toEqual({
    max_steps: 40,
    save_steps: 10,
    train_batch_size: 8,
    'model.depth': 4,
  });
  expect(notes.reached).toBeUndefined();
});

describe('the closing summary', () => {
  const {total_flos, ...bare} = SUMMARY;

  test.each([SUMMARY, bare])('is facts, and says that training has finished', summary => {
    const {series, notes} = readState({log_history: [...ROWS, summary]});
    expect(series.train_loss).toBeUndefined();
    expect(series.epoch.step).toHaveLength(4);
    expect(notes.facts.get('train_loss')).toBe(2);
    expect(notes.stop).toEqual({status: 'finished', step: 20});
  });

  test('does not finish a run that went on', () => {
    expect(
      readState({log_history: [...ROWS, SUMMARY, {loss: 1, step: 30}], global_step: 30}).notes.stop,
    ).toBeUndefined();
  });

  test('is not an evaluation on the training set that comes again', () => {
    const log_history = [{...bare, step: 10}, ROWS[2], {...bare, train_loss: 1}];
    expect(curves(readState({log_history})).train_loss).toEqual({10: 2, 20: 1});
  });
});

test('infers the goal of the metric that the best value belongs to', () => {
  expect([...readState({best_metric: 0.7}).notes.goals]).toEqual([['eval_f1', 'max']]);
  expect([...readState({best_metric: 1.9}).notes.goals]).toEqual([['eval_loss', 'min']]);
  expect([...readState({best_metric: 2.4}).notes.goals]).toEqual([]);
});

test.each([
  [{}, [10, 20]],
  [{save_steps: 3}, [20]],
  [{save_steps: 0.25}, [10, 20]],
  [{save_steps: undefined}, [20]],
  [{global_step: 0}, []],
])('with %o, implies checkpoints at %o', (changes, steps) => {
  expect(readState(changes).mentions.map(({path, how}) => `${how} ${path}`)).toEqual(
    steps.map(step => `implied checkpoint-${step}`),
  );
});

test('mentions the best checkpoint as written', () => {
  const {mentions, notes} = readState({best_model_checkpoint: 'C:\\out\\checkpoint-10'});
  expect(mentions[0]).toEqual({path: 'C:\\out\\checkpoint-10', layout: 'hugging-face', step: 10, how: 'saved'});
  expect(notes.outputFolder).toBe('C:\\out');
});

test('gives every whole row and one problem wherever the file is cut', () => {
  const text = stateText();
  for (let length = text.indexOf('[') + 1; length < text.length; length++) {
    const cut = text.slice(0, length);
    const {series, problems, notes} = read(trainerState, cut);
    expect(series.epoch?.step.length ?? 0).toBe(cut.split('}').length - 1);
    expect(problems).toEqual([{line: cut.split('\n').length, message: expect.stringContaining('cut off')}]);
    expect(notes.reached).toBe(20);
    expect([undefined, 40]).toContain(notes.target);
  }
});

test.each([
  ['a spoilt number', '2.4', '2.x'],
  ['a lost quote', '"eval_f1": 0.4', '"eval_f1: 0.4'],
  ['a lost brace', /(?<="eval_runtime": 3,\s+"step": 10\s+)\}/, ''],
])('loses one row to %s', (_, good, bad) => {
  const result = read(trainerState, stateText().replace(good, bad));
  expect(curves(result)).toMatchObject({loss: {10: 2.5, 20: 1.5}, eval_loss: {20: 1.9}});
  expect(result.problems.map(({line}) => line)).toEqual([11]);
  expect(result.notes.target).toBe(40);
});
