import * as real from '@alcalzone/ansi-tokenize';
import fc from 'fast-check';
import realWidth from 'string-width';
import {describe, expect, test} from 'vitest';
import InkOutput from '../../node_modules/ink/build/output.js';
import Output from '../../src/build/stand-ins/ink-output.ts';
import {LazySegmenter} from '../../src/build/stand-ins/segmenter.ts';
import stringWidth from '../../src/build/stand-ins/string-width.ts';
import {isNarrow} from '../../src/render/narrow.ts';

const SEEDED = {seed: 20270102, numRuns: 1000};
const NARROW = Array.from({length: 0x10000}, (_, unit) => String.fromCharCode(unit)).filter(isNarrow);

const narrow = fc.oneof(fc.constantFrom(...'ab m[;38─┤©®▶'), fc.constantFrom(...NARROW));
const unusual = fc.constantFrom(
  '損',
  '失',
  '한',
  '🙂',
  '👩‍🔬',
  '🇫🇷',
  '\u0301',
  '\ufe0f',
  '\u200d',
  '\u00ad',
  '\t',
  '\ud83d',
);
const sgr = fc
  .oneof(
    fc.constantFrom(0, 1, 2, 3, 4, 7, 22, 23, 24, 27, 31, 32, 36, 39, 44, 49, 90, 97),
    fc.nat(255).map(colour => `38;5;${colour}`),
  )
  .map(code => `\x1b[${code}m`);
const otherCode = fc.constantFrom('\x1b[1;31m', '\x1b[48;5;17m', '\x1b[38;2;1;2;3m', '\x1b[m', '\x1b[2K', '\x1b');
const textOf = (...units) => fc.array(fc.oneof(...units), {maxLength: 30}).map(parts => parts.join(''));
const anyLine = fc.oneof(textOf(narrow), textOf(narrow, sgr), textOf(narrow, narrow, sgr, unusual, otherCode));

const charactersOf = (library, line) => library.styledCharsFromTokens(library.tokenize(line));

describe('narrow characters', () => {
  test('each takes one column', () => {
    expect(NARROW.length).toBeGreaterThan(1000);
    expect(NARROW.filter(character => realWidth(character) !== 1)).toEqual([]);
    expect(NARROW.filter(character => charactersOf(real, character)[0].fullWidth)).toEqual([]);
  });

  test('none joins its neighbours', () => {
    const segmenter = new Intl.Segmenter();
    const joins = character => [...segmenter.segment(`a${character}${character}a`)].length !== 4;
    expect(NARROW.filter(joins)).toEqual([]);
  });
});

test('widths are those of string-width', () => {
  fc.assert(
    fc.property(anyLine, line => stringWidth(line) === realWidth(line)),
    SEEDED,
  );
});

test('the lazy segmenter splits as the real one does, with its options', () => {
  for (const granularity of ['grapheme', 'word']) {
    const [lazy, eager] = [LazySegmenter, Intl.Segmenter].map(Segmenter => new Segmenter('en', {granularity}));
    fc.assert(
      fc.property(anyLine, line => void expect([...lazy.segment(line)]).toEqual([...eager.segment(line)])),
      {...SEEDED, numRuns: 100},
    );
  }
});

test("the stand-in for Ink's output gives the same cells for boxes side by side and a footer over them", () => {
  const cellsOf = text => charactersOf(real, text).map(({value, styles}) => [value, styles.map(({code}) => code)]);
  const span = fc.tuple(sgr, fc.stringMatching(/^[a-z損─]{1,6}$/)).map(([code, text]) => `${code}${text}\x1b[0m`);
  const block = fc.array(span, {minLength: 1, maxLength: 4}).map(lines => lines.join('\n'));
  fc.assert(
    fc.property(fc.array(block, {maxLength: 3}), blocks => {
      const [ours, theirs] = [Output, InkOutput].map(Kind => {
        const output = new Kind({width: 45, height: 3});
        for (const [index, text] of blocks.entries()) output.write(index * 15, 0, text, {transformers: []});
        output.write(0, 2, ' ', {transformers: [() => 'footer'.padEnd(45)]});
        return output.get().output.split('\n').map(cellsOf);
      });
      expect(ours).toEqual(theirs);
    }),
    SEEDED,
  );
});
