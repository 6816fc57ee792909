import {expect, test} from 'vitest';
import {lfsPointer} from '../../src/formats/lfs-pointer.ts';
import {read} from '../read.ts';

const POINTER = Buffer.from(`version https://git-lfs.github.com/spec/v1\noid sha256:${'0'.repeat(64)}\nsize 52000\n`);

test.each([
  ['events.out.tfevents.1.host', true],
  ['run-a1.wandb', true],
  ['trainer_state.json', true],
  ['train_log.jsonl', true],
  ['slurm-7.out', true],
  ['model.safetensors', false],
  ['tokenizer.json', false],
  ['dialogs.jsonl', false],
])('a pointer named %s stands in for a log: %s', (name, isLog) => {
  expect(lfsPointer.claims(POINTER, `/logs/${name}`)).toBe(isLog);
});

test('the problem says what to do', () => {
  expect(read(lfsPointer, POINTER).problems).toEqual([{message: expect.stringMatching(/52 kB.*git lfs pull/)}]);
});
