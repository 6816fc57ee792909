import {expect, test} from 'vitest';
import {jobLog} from '../../../src/formats/job-log/index.ts';
import {Sink} from '../../../src/formats/sink.ts';
import {bar, WIPE} from './logs.ts';

function outputOf(text, place, reach) {
  const bytes = Buffer.from(text);
  const reader = jobLog.open(new Sink(), 'a.log');
  reader.read(bytes);
  let bytesRead = 0;
  const lines = reader.output(place, reach, (offset, length) => {
    bytesRead += length;
    return bytes.subarray(offset, offset + length);
  });
  return {lines, bytesRead};
}

const steps = (from, to) =>
  Array.from({length: to - from + 1}, (_, index) => `step ${(from + index) * 10} loss 1.5\n`).join('');

test('finds the last step at or before the one asked for, reading little', () => {
  const text = steps(1, 200_000);
  const {lines, bytesRead} = outputOf(text, {step: 1_500_009}, 1);
  expect(lines).toEqual([
    {line: 149_999, text: 'step 1499990 loss 1.5'},
    {line: 150_000, text: 'step 1500000 loss 1.5', anchor: true},
    {line: 150_001, text: 'step 1500010 loss 1.5'},
  ]);
  expect(bytesRead).toBeLessThan(text.length / 5);
});

test.each([
  [{step: 40}, 8],
  [{step: 20}, 2],
  [{step: 0}, 1],
  [{line: 6}, 6],
  [{line: 99}, 9],
  ['end', 9],
])('%j of a resumed log is line %i', (place, line) => {
  expect(outputOf(`${steps(1, 5)}again\n${steps(3, 5)}`, place, 0).lines).toMatchObject([{line, anchor: true}]);
});

test('shows of a redrawn line its words and its last bar, without colours', () => {
  const bars = Array.from({length: 2000}, (_, count) => bar(count, 2000)).join('');
  const {lines} = outputOf(`one\r\n${bars}${WIPE}\x1b[31mtwo\x1b[0m\nhalf`, 'end', 5);
  expect(lines.map(({text}) => text)).toEqual(['one', `${bar(1999, 2000).slice(1)}  two`, 'half']);
});

test('clips a long line', () => {
  expect(outputOf(`${'x'.repeat(1e6)}\n`, 'end', 0).lines[0].text).toBe(`${'x'.repeat(2000)}...`);
});

test('finds a step of a counter that restarts with each epoch, as the curves count it', () => {
  const text = [1, 2, 3].flatMap(epoch => [0, 10, 20].map(step => `epoch ${epoch} step ${step} loss 1.5\n`)).join('');
  const lineOf = step => outputOf(text, {step}, 0).lines[0].text;
  expect([10, 30, 80].map(lineOf)).toEqual([
    'epoch 1 step 10 loss 1.5',
    'epoch 2 step 0 loss 1.5',
    'epoch 3 step 20 loss 1.5',
  ]);
});
