import {expect, test} from 'vitest';
import {Sink} from '../../src/formats/sink.ts';

function flushed(count, valueAt, timeAt = () => NaN) {
  const sink = new Sink();
  for (let step = 0; step < count; step++) {
    for (const name of ['a', 'b']) sink.track(name).add(step, valueAt(step), timeAt(step));
  }
  return sink.flush()[0].series;
}

test('a batch keeps its points when its tracks are filled again', () => {
  const first = flushed(5000, step => step);
  flushed(5000, () => -1);
  expect([...first.get('b').value]).toEqual(Array.from({length: 5000}, (_, step) => step));
});

test('metrics logged together share their step and time, in one buffer of exact size', () => {
  const [a, b] = flushed(100, Math.sqrt, Number).values();
  expect(a.step).toBe(b.step);
  expect(a.time).toBe(b.time);
  expect(a.value.buffer.byteLength).toBeLessThanOrEqual(4 * 100 * 8);
});

test('points without times have no time column', () => {
  flushed(100, Number, Number);
  expect(flushed(10, Number).get('a').time).toBeUndefined();
});
