import fc from 'fast-check';
import {describe, expect, test} from 'vitest';
import {PADDING} from '../../src/render/column-widths.ts';
import {sheetOf} from '../../src/render/table.ts';
import {fit, shorten, widthOf, wrap} from '../../src/render/text.ts';
import {makeRun} from '../make-run.ts';
import {curve, printed, resultOf} from '../notebook-of.ts';

const anyText = fc.string({unit: fc.constantFrom('a', 'b', ' ', '損', 'é', '🙂', '\x1b', '\n')});
const width = fc.integer({min: 4, max: 30});

test('text is fitted, shortened and wrapped by columns, not characters', () => {
  fc.assert(
    fc.property(anyText, width, (text, columns) => {
      expect(widthOf(fit([{text}], columns))).toBe(columns);
      expect(widthOf(shorten(text, columns))).toBeLessThanOrEqual(columns);
      const lines = wrap([{text}], columns);
      for (const line of lines) expect(widthOf(line)).toBeLessThanOrEqual(columns);
      expect(
        lines
          .flat()
          .map(span => span.text)
          .join('')
          .replace(/[\s\x1b\ufffd]/g, ''),
      ).toBe(text.replace(/[\s\x1b]/g, ''));
    }),
    {seed: 6},
  );
});

test('a table fits any width, and shows the row that it is scrolled to', () => {
  const run = makeRun({損失: curve(100_000, step => step), 'a rather long name of a metric': [1]});
  const {table} = resultOf(run, 'table');
  fc.assert(
    fc.property(fc.integer({min: 12, max: 90}), fc.nat(99_999), (columns, row) => {
      const {widths, lines} = sheetOf(table, columns, 9, row);
      expect(widths.reduce((sum, each) => sum + each + PADDING, 0)).toBeLessThanOrEqual(columns);
      expect(lines.map(line => line.row)).toContain(row);
      for (const {cells} of lines) expect(cells.map(widthOf)).toEqual(widths);
    }),
    {seed: 7},
  );
});

describe("text from users' files stays text", () => {
  const named = name => [makeRun({[name]: [1, 2]}, {name}), makeRun({x: [1]})];

  test.each(['text', 'json', 'csv', 'md'])('no control code comes out in %s', format => {
    const runs = named('\x1b]0;title\x07\x1b[31mred\x9b2J\u202e\r');
    for (const command of ['stats', 'plot *', 'at', 'info', 'summary']) {
      expect(printed(runs, command, {format})).not.toMatch(/[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e]/);
    }
  });

  test('JSON keeps the name exactly', () => {
    expect(JSON.parse(printed(named('a\x9b"b'), 'stats', {format: 'json'}))[0].metric).toBe('a\x9b"b');
  });

  test.each(['=1+1', '+cmd', '-cmd', '@SUM(A1)', '\t=1'])('%j is no formula in CSV', name => {
    expect(printed(named(name), 'points', {format: 'csv'}).split('\n')[1]).toMatch(/^'/);
  });

  test('CSV quotes what needs it, and leaves negative numbers alone', () => {
    expect(printed(makeRun({'a,"b"': [-1.25]}), 'points', {format: 'csv'})).toBe(
      'run,metric,step,value,superseded\nrun,"a,""b""",1,-1.25,false\n',
    );
  });

  test('Markdown shows markup literally, and a fence cannot be closed from inside', () => {
    expect(printed(named('<b>|[x](http://y)'), 'stats', {format: 'md'})).toContain('\\<b\\>\\|\\[x\\](http\\://y)');
    expect(printed(named('```'), 'at', {format: 'md'})).toMatch(/^````text$/m);
  });
});
