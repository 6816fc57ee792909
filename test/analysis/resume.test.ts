import fc from 'fast-check';
import {split} from 'shlex';
import {expect, test} from 'vitest';
import {resumeHint} from '../../src/analysis/resume.ts';

const hint = (layout, path, state = 'resumable') => resumeHint({name: '', layout, path, state, step: 200});

test.each([
  ['hugging-face', '/my out/checkpoint-200', "--resume_from_checkpoint '/my out/checkpoint-200'"],
  ['megatron', '/out/iter_0000200', '--load /out --ckpt-step 200'],
  ['torchtitan', '/out/step-200', '--checkpoint.folder /out --checkpoint.load_step 200'],
  ['deepspeed', '/out/global_step200', 'engine.load_checkpoint("/out", tag="global_step200")'],
  ['lightning', '/a"b\n/last.ckpt', 'trainer.fit(model, ckpt_path="/a\\"b\\n/last.ckpt")'],
  ['orbax', '/out/200', 'ocp.CheckpointManager("/out").restore(200)'],
  [
    'orbax',
    '/out/run_0200',
    'ocp.CheckpointManager("/out", options=ocp.CheckpointManagerOptions(step_prefix="run", step_format_fixed_length=4)).restore(200)',
  ],
  ['orbax', '/out/final', 'ocp.StandardCheckpointer().restore("/out/final")'],
  ['olmo-core', '/out/step200', '--trainer.load_path=/out/step200'],
  ['mmengine', "/it's\n", "--resume $'/it\\'s\\x0a'"],
  ['mmengine', '/a\u200e', "--resume $'/a\\xe2\\x80\\x8e'"],
  ['tensorflow', '/a\u200e', 'checkpoint.restore("/a\\u200e")'],
  ['file', '/out/ckpt.pt', undefined],
])('%s', (layout, path, expected) => {
  expect(hint(layout, path)).toBe(expected);
});

test.each(['partial', 'missing', 'scheduled'])('has none for a checkpoint that is %s', state => {
  expect(hint('hugging-face', '/out/checkpoint-200', state)).toBeUndefined();
});

test('tells Megatron not to look for an optimizer that was not saved', () => {
  expect(hint('megatron', '/out/iter_0000200', 'weights-only')).toBe(
    '--load /out --ckpt-step 200 --no-load-optim --no-load-rng',
  );
});

test('any path stays one word on one line', () => {
  const names = fc.string({unit: fc.constantFrom(...'a \'"$`\\;()\n\x1b')});
  fc.assert(
    fc.property(names, name => {
      const line = hint('hugging-face', `/${name}`);
      expect(line).not.toMatch(/[\x00-\x1f]/);
      expect(split(line)).toEqual(['--resume_from_checkpoint', `/${name}`]);
    }),
    {seed: 1},
  );
});
