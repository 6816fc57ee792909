import {expect, test} from 'vitest';
import {checkpointState} from '../../src/formats/checkpoint-state.ts';
import {read} from '../read.ts';

const LINES = [
  'model_checkpoint_path: "net-20"',
  'all_model_checkpoint_paths: "net-10"',
  'all_model_checkpoint_paths: "net-20"',
  'all_model_checkpoint_timestamps: 1700000100.5',
  'all_model_checkpoint_timestamps: 1700000200.5',
  'last_preserved_timestamp: 1700000000',
];
const listed = text => read(checkpointState, text).mentions.map(({path, savedAt}) => [path, savedAt]);

test.each([
  ['plain', `${LINES.join('\n')}\n`],
  ['with a BOM and CRLF', `\ufeff${LINES.join('\r\n')}`],
  ['wrapped in pipes', `${LINES.map(line => `| ${line} | |`).join('\n')}\n|\n`],
])('pairs paths and times by index: %s', (_, text) => {
  expect(checkpointState.claims(Buffer.from(text), '/any.txt')).toBe(true);
  expect(read(checkpointState, text).problems).toEqual([]);
  expect(listed(text)).toEqual([
    ['net-10', 1700000100.5],
    ['net-20', 1700000200.5],
  ]);
});

test('takes escapes as bytes of UTF-8', () => {
  expect(listed(String.raw`model_checkpoint_path: "C:\\caf\303\251\\\"é\x41"`)[0][0]).toBe('C:\\café\\"éA');
});

test('a cut gives no wrong name or time', () => {
  const text = LINES.join('\n');
  const times = {'net-10': 1700000100.5, 'net-20': 1700000200.5};
  for (let end = 0; end < text.length; end++) {
    for (const [path, savedAt] of listed(text.slice(0, end))) {
      expect(times).toHaveProperty(path);
      expect([undefined, times[path]]).toContain(savedAt);
    }
  }
  expect(read(checkpointState, text.slice(0, 64)).problems).toMatchObject([{line: 2}]);
});
