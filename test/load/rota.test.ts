import {expect, test} from 'vitest';
import {ROUND, Rota} from '../../src/load/disk/rota.ts';

const TIERS = [
  {age: 10, period: 1, rate: 40},
  {age: Infinity, period: 5, rate: 40},
];
const during = (seconds, rota) => Array.from({length: seconds / ROUND}, () => rota.round()).flat();

test('everything gets its turn within its period, also when nothing is queued again', () => {
  const rota = new Rota(TIERS);
  for (const item of ['a', 'b', 'c']) rota.add(item, 0);
  rota.add('quiet', 99);
  expect(during(1, rota)).toEqual(['a', 'b', 'c']);
  expect(during(4, rota)).toEqual(['quiet']);
});

test('a crowd of quiet things stays within its rate and does not hold up a lively one', () => {
  const rota = new Rota(TIERS);
  for (let item = 0; item < 10_000; item++) rota.add(item, 99);
  during(5, rota);
  rota.add('lively', 0);
  const due = during(1, rota);
  expect(due).toContain('lively');
  expect(due).toHaveLength(41);
});
