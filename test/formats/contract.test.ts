/** What every reader promises, whatever its format. */
import fc from 'fast-check';
import {describe, expect, test} from 'vitest';
import {HEAD_BYTES} from '../../src/formats/format.ts';
import {FORMATS, formatOf} from '../../src/formats/index.ts';
import {read} from '../read.ts';
import {SAMPLES} from './samples.ts';

const check = (...parts) => fc.assert(fc.property(...parts), {seed: 1, numRuns: 60});

const pointsOf = ({series, parts = {}}) => [
  ...Object.entries(series).flatMap(([name, {step, value, time}]) =>
    step.map((_, at) => `${name} at ${step[at]} is ${value[at]} (${time?.[at]})`),
  ),
  ...Object.values(parts).flatMap(pointsOf),
];

test('every format has a sample', () => {
  expect(new Set(SAMPLES.map(sample => sample.format))).toEqual(new Set(FORMATS.map(format => format.name)));
});

describe.each(SAMPLES)('$format at $path', ({format: name, path, content, points, checksummed}) => {
  const bytes = Buffer.from(content);
  const format = FORMATS.find(candidate => candidate.name === name);
  const readAs = (input, cuts = []) => read(format, input, {path, cuts});
  const place = fc.noBias(fc.nat(bytes.length - 1));
  const flipped = fc.tuple(place, fc.noBias(fc.integer({min: 1, max: 255}))).map(([at, bits]) => {
    const copy = Buffer.from(bytes);
    copy[at] ^= bits;
    return copy;
  });
  const cut = place.map(length => bytes.subarray(0, length));

  test('is claimed by its own format, which reads all its points', () => {
    expect(formatOf(bytes.subarray(0, HEAD_BYTES), path)?.name).toBe(name);
    expect(pointsOf(readAs(bytes))).toHaveLength(points);
  });

  test('gives the same in any pieces', () => {
    const whole = readAs(bytes);
    check(fc.array(place, {maxLength: 12}), cuts => {
      expect(readAs(bytes, cuts)).toEqual(whole);
    });
    expect(readAs(bytes, [...bytes.keys()].slice(0, 3000))).toEqual(whole);
  });

  test('ends without a crash when cut or damaged, and gives the same in pieces then too', () => {
    check(fc.oneof(cut, flipped), fc.array(place, {maxLength: 4}), (input, cuts) => {
      const claimant = formatOf(input.subarray(0, HEAD_BYTES), path) ?? format;
      const inPieces = read(claimant, input, {path, cuts: cuts.filter(at => at < input.length)});
      expect(pointsOf(inPieces)).toEqual(pointsOf(read(claimant, input, {path})));
    });
  });

  if (!checksummed) return;

  test('gives no wrong value when cut or damaged', () => {
    const right = new Set(pointsOf(readAs(bytes)));
    check(fc.oneof(cut, flipped), input => {
      expect(pointsOf(readAs(input)).filter(point => !right.has(point))).toEqual([]);
    });
  });

  test('loses little to one wrong byte, and nothing unreported', () => {
    check(flipped, input => {
      const result = readAs(input);
      const lost = points - pointsOf(result).length;
      expect(lost).toBeLessThanOrEqual(2);
      expect(lost === 0 || result.problems.length > 0).toBe(true);
    });
  });
});
