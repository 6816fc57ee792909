import {expect, test} from 'vitest';
import {readState, viewOf} from '../../src/notebook/state-format.ts';
import {merge, pastAfterSaving} from '../../src/notebook/state-merge.ts';

const EMPTY = {cells: [], history: [], marked: [], joins: [], files: {}};
const state = (letters, rest = {}) => ({...EMPTY, cells: [...letters].map(text => ({text})), ...rest});

/** Explorers that start from one file and take turns to save to it. Cells are single letters. */
function sharedFile(letters) {
  let file = state(letters);
  const explorer = () => {
    let past = {saved: file, inherited: file};
    return (cells, rest) => {
      file = merge(state(cells, rest), file, past);
      past = pastAfterSaving(state(cells, rest), past);
      return file.cells.map(cell => cell.text).join('');
    };
  };
  return {one: explorer(), two: explorer(), read: () => file};
}

test('alone, an explorer saves just what it has', () => {
  const {one} = sharedFile('abc');
  for (const cells of ['cab', 'cb', 'cab', 'caab', 'abc', '', 'abc']) expect(one(cells)).toBe(cells);
});

test('what each adds stays, in its place', () => {
  const {one, two} = sharedFile('abc');
  one('axbc');
  expect(two('abcy')).toBe('axbcy');
  expect(one('axbcz')).toBe('axbcyz');
});

test('an explorer that is only left open brings back neither deleted cells nor the old order', () => {
  const {one, two} = sharedFile('abc');
  one('ca');
  expect(two('abc', {cursor: 5})).toBe('ca');
  expect(two('abcy')).toBe('acy');
});

test('a setting has the value that was set last', () => {
  const {one, two, read} = sharedFile('a');
  one('a', {steps: 'steps 1..', where: 'where x > 1'});
  two('a', {steps: 'steps 2..'});
  one('ab', {steps: 'steps 1..', where: 'where x > 1'});
  expect(read()).toMatchObject({steps: 'steps 2..', where: 'where x > 1'});
});

test('a part that this release does not understand costs nothing else', () => {
  const cells = [{slot: 'retired'}, {text: 'plot loss'}];
  const found = readState(JSON.stringify({version: 1, ...EMPTY, cells, steps: 'steps 5..', where: 'where ((('}));
  expect(found.cells).toEqual([{text: 'plot loss'}]);
  expect(viewOf(found)).toMatchObject({steps: {text: 'steps 5..'}, where: undefined});
});

test.each(['', 'null', '[]', '\0\0\0', '{"version": 1}', '{"version": "1"}'])('%j is damaged', json => {
  expect(readState(json)).toBe('damaged');
});
