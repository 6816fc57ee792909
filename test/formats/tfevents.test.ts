import {describe, expect, test} from 'vitest';
import {Sink} from '../../src/formats/sink.ts';
import {tfevents} from '../../src/formats/tfevents/index.ts';
import {read} from '../read.ts';
import {double, float, integer, nested, varint} from '../writers/protobuf.ts';
import * as tb from '../writers/tfevents.ts';

const file = (...records) => Buffer.concat([tb.header(1000), ...records]);
const load = (...records) => read(tfevents, file(...records));
const losses = steps => steps.map(step => tb.scalars(step, 1000 + step, {loss: step / 4}));
const raw = (Type, number) => nested(4, new Uint8Array(Type.of(number).buffer));

describe('scalars', () => {
  test('keep their tags, steps, times and non-finite values', () => {
    const {series, notes, problems} = load(
      tb.scalars(0, 1001, {'train/loss': 0, lr: 0.5}),
      tb.scalars(300, 1002, {'train/loss': NaN}),
      tb.scalars(2 ** 40, 1003, {lr: -Infinity, 'train/loss': 2}),
      tb.scalars(-1, 1004, {lr: 1}),
    );
    expect(series).toEqual({
      'train/loss': {step: [0, 300, 2 ** 40], value: [0, NaN, 2], time: [1001, 1002, 1003]},
      lr: {step: [0, 2 ** 40, -1], value: [0.5, -Infinity, 1], time: [1001, 1003, 1004]},
    });
    expect(notes.startedAt).toBe(1000);
    expect(problems).toEqual([]);
  });

  test.each([
    ['simple', false],
    ['simple', true],
    ['tensor', false],
    ['tensor', true],
  ])('of like tags are never mixed up (%s, together: %s)', (encoding, together) => {
    const tags = Array.from({length: 40}, (_, index) => `layer_${index}`);
    const valueAt = (step, index) => step * 100 + index;
    const {series} = load(tb.curves({tags, from: 1, to: 300, valueAt, timeAt: step => step, encoding, together}));
    for (const [index, tag] of tags.entries()) {
      expect(series[tag].value).toEqual(Array.from({length: 300}, (_, at) => valueAt(at + 1, index)));
    }
  });

  test.each([
    ['float32', 1, nested(5, new Uint8Array(Float32Array.of(1.5).buffer)), 1.5],
    ['unpacked float32', 1, float(5, 1.5), 1.5],
    ['float64', 2, double(6, 0.1), 0.1],
    ['raw float64', 2, raw(Float64Array, 0.1), 0.1],
    ['int32', 3, nested(7, varint(-7)), -7],
    ['raw int32', 3, raw(Int32Array, -7), -7],
    ['raw uint8', 4, raw(Uint8Array, 200), 200],
    ['raw int16', 5, raw(Int16Array, -300), -300],
    ['raw int8', 6, raw(Int8Array, -3), -3],
    ['int64', 9, integer(10, 2 ** 45), 2 ** 45],
    ['raw int64', 9, raw(BigInt64Array, -5n), -5],
    ['bool', 10, nested(11, varint(1)), 1],
    ['bfloat16', 14, nested(13, varint(0xbfc0)), -1.5],
    ['raw uint16', 17, raw(Uint16Array, 65535), 65535],
    ['float16', 19, nested(13, varint(0x3e00)), 1.5],
    ['subnormal float16', 19, raw(Uint16Array, 1), 2 ** -24],
    ['infinite float16', 19, raw(Uint16Array, 0xfc00), -Infinity],
    ['uint32', 22, integer(16, 2 ** 32 - 1), 2 ** 32 - 1],
    ['uint64', 23, integer(17, 2n ** 63n), 2 ** 63],
  ])('may be %s tensors', (_, dtype, content, number) => {
    const value = tb.value('x', nested(8, integer(1, dtype), content), tb.metadata('scalars'));
    expect(load(tb.event(1, 1, value), tb.event(2, 2, value)).series.x.value).toEqual([number, number]);
  });

  test('go by the plugin that their first value named', () => {
    const first = tb.event(1, 1, tb.tensor('loss', 1), tb.tensor('other', 1, {plugin: 'mesh'}));
    const later = step => tb.event(step, 1, ...['loss', 'other'].map(tag => tb.tensor(tag, step, {plugin: null})));
    const {series} = load(first, later(2), later(3));
    expect(Object.keys(series)).toEqual(['loss']);
    expect(series.loss.value).toEqual([1, 2, 3]);
  });

  test('are found in an event without a time, with its fields in another order', () => {
    const {series} = load(tb.record(nested(5, tb.simple('loss', 2)), integer(2, 9)));
    expect(series.loss).toEqual({step: [9], value: [2], time: undefined});
  });

  test('are found beside large media, and despite a long description', () => {
    const described = tb.value('b', float(2, 2), nested(9, nested(3, 'x'.repeat(5000))));
    const {series} = load(tb.event(1, 1, tb.image('i', 9000), tb.simple('a', 1)), tb.event(1, 1, described));
    expect([series.a.value, series.b.value]).toEqual([[1], [2]]);
  });
});

describe('what is no curve', () => {
  test('media, texts and vectors', () => {
    const vector = tb.value(
      'v',
      nested(8, integer(1, 1), nested(2, nested(2, integer(1, 2))), float(5, 1), float(5, 2)),
    );
    expect(load(tb.event(1, 1, tb.image('i', 10), tb.histogram('h'), tb.text('t', '1'), vector)).series).toEqual({});
  });

  test('a large image is skipped without being read', () => {
    const bytes = file(tb.event(1, 1, tb.image('sample', 1e6)));
    expect(tfevents.open(new Sink(), '').read(bytes.subarray(0, 4096))).toBe(bytes.length);
  });

  test("Lightning's placeholder, but not a real hp_metric", () => {
    const {series} = load(...[-1, 0.5].map((value, step) => tb.scalars(step, 1, {hp_metric: value})));
    expect(series.hp_metric.value).toEqual([0.5]);
  });

  test("Hugging Face's closing summary, which also says that the run finished", () => {
    const closing = {'train/train_runtime': 60, 'train/total_flos': 1024, 'train/train_loss': 0.5};
    const {series, notes} = load(...losses([1, 2]), tb.scalars(3, 1, closing));
    expect(Object.keys(series)).toEqual(['loss']);
    expect(Object.fromEntries(notes.facts)).toEqual({train_runtime: 60, total_flos: 1024, train_loss: 0.5});
    expect(notes.stop).toEqual({status: 'finished', step: 3});
  });

  test("a script's own curves with the summary's names lose no point", () => {
    const row = step => tb.scalars(step, 1, {train_samples_per_second: step, 'train/train_loss': step});
    const {series, notes} = load(...[1, 2, 3, 4].map(row));
    expect(Object.values(series).map(({value}) => value)).toEqual([
      [1, 2, 3, 4],
      [1, 2, 3, 4],
    ]);
    expect(notes.facts.size).toBe(0);
  });

  test("Megatron's copies over samples, unless there is no original", () => {
    const row = step => [
      tb.scalars(step, 1, {'lm loss': 1, 'iteration-time': 2}),
      tb.scalars(step * 512, 1, {'lm loss vs samples': 1, 'alone vs samples': 1}),
    ];
    const {series, notes} = load(...row(1), ...row(2));
    expect(Object.keys(series)).toEqual(['lm loss', 'iteration-time', 'alone vs samples']);
    expect([...notes.units]).toEqual([['iteration-time', 's']]);
  });
});

describe('notes', () => {
  const configOf = (...values) => Object.fromEntries(load(tb.event(0, 1, ...values)).notes.config);

  test('hparams are config', () => {
    const config = configOf(tb.hparams({lr: 0.1, amp: false, name: 'a', none: null, opt: {betas: [0.9, 1]}}));
    expect(config).toEqual({lr: 0.1, amp: false, name: 'a', none: null, 'opt.betas': '[0.9,1]'});
  });

  test("Hugging Face's arguments give config, target and output folder, however long they are", () => {
    const args = `{"max_steps": 500, "output_dir": "out/a", "clip": Infinity, "note": "${'x'.repeat(5000)}"}`;
    const {notes} = load(tb.event(0, 1, tb.text('args/text_summary', args)));
    expect(notes).toMatchObject({target: 500, outputFolder: 'out/a'});
    expect(notes.config.get('clip')).toBe(Infinity);
  });

  test('settings may come as a table, or as a text each', () => {
    const table = tb.text('hyperparameters/text_summary', '|param|value|\n|-|-|\n|seed|1|\n|env|Pong|');
    expect(configOf(table, tb.text('bf16/text_summary', 'True'))).toEqual({seed: 1, env: 'Pong', bf16: true});
  });

  test('a text written during training is no setting', () => {
    expect(load(...losses([1]), tb.event(1, 1, tb.text('sample/text_summary', 'Once'))).notes.config.size).toBe(0);
  });

  test('the end of an hparams session counts only if training lay within it', () => {
    const [start, end] = [tb.hparams({lr: 1}), tb.hparamsEnd('success')].map(value => tb.event(0, 1, value));
    expect(load(start, end, ...losses([1])).notes.stop).toBeUndefined();
    expect(load(...losses([1]), start, end).notes.stop).toBeUndefined();
    expect(load(start, ...losses([1]), end).notes.stop).toEqual({status: 'finished'});
    expect(load(start, tb.event(0, 1, tb.hparamsEnd('failure'))).notes.stop).toEqual({status: 'failed'});
  });

  test('the session log tells of stops, starts and checkpoints', () => {
    const {notes, mentions} = load(tb.session(70, 1070, 'checkpoint', 'out/model.ckpt'), tb.session(70, 1, 'stop'));
    expect(notes.stop).toEqual({status: 'finished'});
    expect(mentions).toEqual([
      {path: 'out/model.ckpt-70', layout: 'tensorflow', step: 70, savedAt: 1070, how: 'saved'},
    ]);
    expect(load(tb.session(1, 1, 'stop'), tb.session(1, 2, 'start')).notes.stop).toBeUndefined();
  });

  test("Keras's steps are epochs", () => {
    expect(load(tb.event(0, 1, tb.tensor('epoch_loss', 1))).notes.stepsAreEpochs).toBe(true);
    expect(load(tb.scalars(391, 1, {epoch_loss: 1})).notes.stepsAreEpochs).toBeUndefined();
  });

  test('a header alone is no training', () => {
    expect(load().notes.isTraining).toBeUndefined();
  });
});

describe('damage', () => {
  const [one, two, three] = losses([1, 2, 3]);

  test.each([
    ['a wrong length', Buffer.from(two).fill(9, 0, 1)],
    ['a wrong value', Buffer.from(two).fill(9, two.length - 5, two.length - 4)],
    ['half a record', two.subarray(0, 20)],
    ['a hole of zeros', Buffer.alloc(5000)],
  ])('%s costs only itself, and is reported once with its place', (_, damaged) => {
    const {series, problems} = load(one, damaged, three);
    expect(series.loss.step).toEqual([1, 3]);
    expect(problems).toEqual([{message: expect.stringContaining(`wrong checksum at byte ${file(one).length};`)}]);
  });

  test('a cut-off file gives all before the cut', () => {
    const {series, problems} = load(one, two.subarray(0, -1));
    expect(series.loss.step).toEqual([1]);
    expect(problems[0].message).toContain(`cut off in the record at byte ${file(one).length}`);
  });
});

test('content tells event files from data sets, and the name vouches for a damaged start', () => {
  expect(tfevents.claims(file(), '/runs/renamed')).toBe(true);
  expect(tfevents.claims(tb.record(nested(1, 'features')), '/data/train-0001')).toBe(false);
  const damaged = file(...losses([1])).fill(0, 0, 12);
  expect(tfevents.claims(damaged, '/runs/events.out.tfevents.1.host')).toBe(true);
  expect(tfevents.claims(damaged, '/runs/renamed')).toBe(false);
});
