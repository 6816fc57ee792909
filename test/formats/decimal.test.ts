import fc from 'fast-check';
import {expect, test} from 'vitest';
import {decimalAt} from '../../src/formats/decimal.ts';

const parse = text => decimalAt(Buffer.from(`7${text}7`), 1, text.length + 1);
const agreesOn = texts =>
  fc.assert(
    fc.property(texts, text => Object.is(parse(text), Number(text))),
    {seed: 3, numRuns: 10_000},
  );

test('any double reads back to the bit', () => {
  agreesOn(fc.double({noNaN: true, noDefaultInfinity: true}).map(String));
});

test('any digits with any point and exponent read as Number reads them', () => {
  const parts = fc.tuple(fc.bigInt(0n, 10n ** 20n).map(String), fc.nat(20), fc.integer({min: -40, max: 25}));
  agreesOn(parts.map(([digits, at, exponent]) => `-${digits.slice(0, at)}.${digits.slice(at)}e${exponent}`));
});

test.each([
  '9007199254740993',
  '9007199254740993.001',
  '4503599627370497.5',
  '4503599627370496.5',
  '-0',
  '1E+22',
  '1e400',
])('%s, at an edge of rounding or range, is exact', text => expect(parse(text)).toBe(Number(text)));

test.each(['', '-', '.', '1e', '1e+', '1.2.3', '1x', '"1"', 'true', '[1]', 'Infinity'])('%j is no number', text => {
  expect(parse(text)).toBeNaN();
});
