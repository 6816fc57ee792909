import fc from 'fast-check';
import {describe, expect, test} from 'vitest';
import {parse} from '../../src/commands/index.ts';
import {spell, spellRun} from '../../src/language/expression.ts';
import {withClause} from '../../src/language/statement.ts';
import {Mistake} from '../../src/language/syntax.ts';

function shape(node) {
  if (node.kind === 'binary') return `(${shape(node.left)} ${node.operator} ${shape(node.right)})`;
  if (node.kind === 'call') return `${node.name}[${shape(node.argument)}]`;
  return node.kind === 'name' ? `<${node.name}>` : String(node.value);
}

function mistakeIn(text) {
  try {
    parse(text);
  } catch (error) {
    return {message: error.message, word: text.slice(error.at?.start, error.at?.end)};
  }
  throw new Error(`${text} was accepted`);
}

describe('expressions', () => {
  test.each([
    ['1 + 2 * 3 ^ 2', '(1 + (2 * (3 ^ 2)))'],
    ['2 ^ 3 ^ 2', '(2 ^ (3 ^ 2))'],
    ['8 - 2 - 1', '((8 - 2) - 1)'],
    ['-loss ^ 2', '-[(<loss> ^ 2)]'],
    ['a > 2 and not finite(b) or c = 1', '(((<a> > 2) and not[finite[<b>]]) or (<c> == 1))'],
    ['train/loss / val-loss', '(<train/loss> / <val-loss>)'],
    ['2*loss', '(2 * <loss>)'],
    ['"lm loss" - \'a "b"\'', '(<lm loss> - <a "b">)'],
    ['42k + 1.5M + 3e-4 + 1.1k', '(((42000 + 1500000) + 0.0003) + 1100)'],
    ['step > 21,350', '(<step> > 21350)'],
    ['metrics/mAP50-95(B)', '<metrics/mAP50-95(B)>'],
    ['max(metrics/recall(B))', 'max[<metrics/recall(B)>]'],
    ['3d_loss', '<3d_loss>'],
    ['notes', '<notes>'],
  ])('%s', (text, expected) => {
    expect(parse(`table ${text}`).statement.expressions.map(shape)).toEqual([expected]);
  });

  test('a comma between numbers separates them, unless a step is expected', () => {
    expect(parse('table 1,200').statement.expressions).toHaveLength(2);
    expect(parse('at 1,200').statement.step).toBe(1200);
  });

  test('any name can be spelt so that it reads back', () => {
    const names = fc.oneof(
      fc.string({unit: 'grapheme', minLength: 1}),
      fc.constantFrom('in', 'log', 'step', 'a b', '1k', 'x*'),
    );
    fc.assert(
      fc.property(names, name => {
        expect(parse(`plot ${spell(name)}`).statement.expressions[0].name).toBe(name);
        expect(parse(`select ${spellRun(name)}`).statement.words[0].text).toBe(name);
      }),
      {seed: 1},
    );
  });
});

describe('statements', () => {
  test('clauses come in any order', () => {
    const {statement} = parse('PLOT loss, lr log vs tokens in a, b* smooth 0.9 where step > 5 by lr');
    expect(statement).toMatchObject({verb: 'plot', smooth: 0.9, vs: {name: 'tokens'}, where: {text: 'step > 5'}});
    expect(statement.in.map(word => word.text)).toEqual(['a', 'b*']);
    expect([...statement.clauses.keys()]).toContain('log');
  });

  test.each([
    ['steps 1k..5k', {from: 1000, to: 5000}],
    ['steps 100..', {from: 100, to: Infinity}],
    ['steps ..21,350', {from: -Infinity, to: 21350}],
    ['steps last 500', {last: 500}],
    ['steps', undefined],
  ])('%s', (text, range) => {
    expect(parse(text).statement.range).toEqual(range);
  });

  test('a file name may hold spaces', () => {
    const {statement} = parse('save my notes.tv replace');
    expect([statement.words[0].text, statement.clauses.has('replace')]).toEqual(['my notes.tv', true]);
  });

  test('a clause is edited in place', () => {
    const {statement} = parse('plot loss smooth 0.6 in a');
    expect(withClause(statement, 'smooth', 'smooth 0.9')).toBe('plot loss smooth 0.9 in a');
    expect(withClause(statement, 'smooth')).toBe('plot loss in a');
    expect(withClause(statement, 'log', 'log')).toBe('plot loss smooth 0.6 in a log');
  });
});

describe('mistakes point at their word', () => {
  test.each([
    ['polt loss', 'polt', 'did you mean plot?'],
    ['plot loss smoth 0.9', 'smoth', 'did you mean smooth?'],
    ['plot lm loss', 'loss', 'quotes around a name with spaces'],
    ['plot log(loss)', 'log', 'did you mean ln?'],
    ['plot "lm loss', '"lm loss', 'never closed'],
    ['plot loss smooth 2', '2', 'from 0 to below 1'],
    ['where 1 < loss < 2', '<', 'two comparisons'],
    ['steps 5k..1k', '5k..1k', 'ends before it starts'],
    ['compare a b within 0.01', '0.01', 'a percentage'],
    ['plot loss in a in b', 'in', 'twice'],
  ])('%s', (text, word, message) => {
    expect(mistakeIn(text)).toEqual({word, message: expect.stringContaining(message)});
  });

  test('deep nesting is refused, not overflowed', () => {
    expect(mistakeIn(`plot ${'('.repeat(5000)}1`).message).toContain('nested too deeply');
  });

  test('no text fails in any other way', () => {
    const words = fc.constantFrom(
      'plot',
      'runs',
      'compare',
      'steps',
      'in',
      'where',
      'sort',
      '(',
      ')',
      ',',
      '"',
      '..',
      '1k',
      '-',
      'not',
      'min(',
      'x',
      '%',
      ' ',
    );
    fc.assert(
      fc.property(fc.array(words, {maxLength: 9}), parts => {
        try {
          parse(parts.join(' '));
        } catch (error) {
          expect(error).toBeInstanceOf(Mistake);
        }
      }),
      {seed: 2, numRuns: 1000},
    );
  });
});
