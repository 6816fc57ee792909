import fc from 'fast-check';
import {expect, test} from 'vitest';
import {SeriesStore} from '../../src/model/store.ts';
import {summarize} from '../../src/model/summary.ts';
import {seriesOf} from '../make-run.ts';

test('a summary of any slice equals a plain pass over it', () => {
  const values = Float64Array.from({length: 5000}, (_, index) =>
    index % 97 === 0 ? NaN : Math.round(Math.sin(index * index) * 1e4),
  );
  const index = fc.integer({min: 0, max: 2500});
  fc.assert(
    fc.property(index, index, (offset, start) => {
      const view = values.subarray(offset);
      const finite = [...view.subarray(start)].filter(Number.isFinite);
      const [min, max] = [Math.min(...finite), Math.max(...finite)];
      expect(summarize(view, start)).toEqual({
        finite: finite.length,
        sum: finite.reduce((sum, value) => sum + value, 0),
        min,
        max,
        minAt: view.indexOf(min, start),
        maxAt: view.indexOf(max, start),
      });
    }),
    {seed: 3, numRuns: 40},
  );
});

test('appending keeps each metric whole and never changes a series that was handed out', () => {
  const batch = fc.record({a: fc.array(fc.nat(2), {maxLength: 4}), b: fc.array(fc.nat(2), {maxLength: 4})});
  fc.assert(
    fc.property(fc.array(batch, {maxLength: 8}), batches => {
      const store = new SeriesStore();
      const first = seriesOf({step: [0], value: [0]});
      store.append(
        new Map([
          ['a', first],
          ['b', first],
        ]),
      );
      const expected = {a: [0], b: [0]};
      const handedOut = [];
      for (const each of batches) {
        const names = ['a', 'b'].filter(name => each[name].length > 0);
        store.append(new Map(names.map(name => [name, seriesOf({step: each[name], value: each[name]})])));
        for (const name of ['a', 'b']) {
          expected[name] = [...expected[name], ...each[name]];
          handedOut.push([store.series.get(name), expected[name]]);
        }
      }
      for (const [series, points] of handedOut) expect([[...series.step], [...series.value]]).toEqual([points, points]);
    }),
    {seed: 4},
  );
});

test('metrics logged together go on sharing their steps', () => {
  const store = new SeriesStore();
  for (const step of [Float64Array.of(1, 2), Float64Array.of(3)]) {
    store.append(new Map(['a', 'b'].map(name => [name, {step, value: step.slice()}])));
  }
  expect(store.series.get('a').step).toBe(store.series.get('b').step);
});
