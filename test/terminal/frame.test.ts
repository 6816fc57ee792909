import fc from 'fast-check';
import {expect, test} from 'vitest';
import {paint} from '../../src/render/paint.ts';
import {clip} from '../../src/render/text.ts';
import {Frame} from '../../src/ui/terminal/frame.ts';
import {cellsOf, emulator} from './pty.ts';

const [COLUMNS, ROWS] = [14, 5];

const span = fc.record({
  text: fc.string({unit: fc.constantFrom(' ', ' ', ' ', ' ', 'a', 'a', 'b', '─', '⣿', '模', 'e\u0301'), maxLength: 6}),
  tone: fc.constantFrom(undefined, undefined, 'dim', 'bad', 0, 1),
  bold: fc.boolean(),
  inverse: fc.constantFrom(false, false, false, true),
});
const line = fc.array(span, {maxLength: 6});
/** Each step replaces some spans, so that frames are alike, and may run out of room before the next comes. */
const step = fc.record({
  edits: fc.array(fc.tuple(fc.nat(ROWS - 1), fc.nat(5), span), {maxLength: 6}),
  height: fc.constantFrom(ROWS, ROWS, ROWS, 2),
  room: fc.constantFrom(Infinity, Infinity, 1, 30),
});

const write = (terminal, text) => new Promise(done => terminal.write(text, done));
/** A space shows no style but the inverse. */
const looksOf = terminal =>
  cellsOf(terminal).map(row => row.map(cell => (cell.glyph === ' ' && !cell.inverse ? ' ' : cell)));

test('the changes, fed to a terminal, always give what the whole frame gives', async () => {
  const [patched, whole] = [emulator(COLUMNS, ROWS), emulator(COLUMNS, ROWS)];
  const start = fc.array(line, {minLength: ROWS, maxLength: ROWS});
  const property = fc.asyncProperty(
    start,
    fc.array(step, {minLength: 4}),
    fc.constantFrom(16, 256),
    async (first, steps, colours) => {
      const frame = new Frame();
      const lines = first.map(spans => [...spans]);
      let output = '\x1b[?7l\x1b[2J';
      for (const {edits, height, room} of steps) {
        for (const [row, index, replacement] of edits) lines[row].splice(index, 1, replacement);
        const painted = lines.slice(0, height).map(each => paint(clip(each, COLUMNS), {colours, unicode: true}));
        output += frame.changesTo(painted.join('\n'), COLUMNS, room);
        if (room < Infinity) continue;
        await Promise.all([write(patched, output), write(whole, `\x1b[2J\x1b[H${painted.join('\r\n')}`)]);
        output = '';
        expect(looksOf(patched)).toEqual(looksOf(whole));
      }
    },
  );
  await fc.assert(property, {seed: 5, numRuns: 100});
});

test('only what has changed is sent', () => {
  const frame = new Frame();
  frame.changesTo('step 100 of the run\nloss', 40);
  expect(frame.changesTo('step 101 of the run\nloss', 40)).toBe('\x1b[1;8H1');
  expect(frame.changesTo('step 101 of the run\nloss', 40)).toBe('');
});

test('with little room and ever new frames, every row gets its turn', () => {
  const frame = new Frame();
  const drawn = [...'abcd'].map(letter => frame.changesTo(`${letter}\n${letter}\n${letter}`, 40, 1));
  expect(drawn).toEqual(['\x1b[1;1Ha', '\x1b[2;1Hb', '\x1b[3;1Hc', '\x1b[1;1Hd']);
});
