import {expect, onTestFinished, test, vi} from 'vitest';
import {Link} from '../../src/ui/terminal/link.ts';
import {STATUS_REQUEST} from '../../src/ui/terminal/pace.ts';

/** A link over a made-up wire with endless buffers, on a made-up clock. Rates are bytes a millisecond. */
function wire({rate, roundTrip}) {
  vi.useFakeTimers({toFake: ['setTimeout', 'clearTimeout', 'performance']});
  onTestFinished(() => vi.useRealTimers());
  const state = {sent: '', freeAt: 0, losesAnswers: false};
  const link = new Link({
    write(text, done) {
      state.sent += text;
      state.freeAt = Math.max(state.freeAt, performance.now()) + text.length / rate;
      if (text.endsWith(STATUS_REQUEST) && !state.losesAnswers)
        setTimeout(() => link.answered(), state.freeAt - performance.now() + roundTrip);
      setTimeout(done);
    },
  });
  link.resume();
  /** Shows 30 frames a second, each of which changes all of 160x45 cells. */
  const play = letters => {
    for (const letter of letters) {
      link.show(Array(45).fill(letter.repeat(160)).join('\n'), 160);
      vi.advanceTimersByTime(33);
    }
  };
  return {state, play, rowsOf: letter => state.sent.split(letter.repeat(160)).length - 1};
}

test('at 64 kbit/s, less than a frame is ever queued, and the last frame arrives whole', () => {
  const {state, play, rowsOf} = wire({rate: 8, roundTrip: 80});
  play(`${'ab'.repeat(90)}z`);
  expect((state.freeAt - performance.now()) * 8).toBeLessThan(4000);
  vi.runAllTimers();
  expect(rowsOf('z')).toBe(45);
});

test('a quick link skips nothing, even from far away', () => {
  const {play, rowsOf} = wire({rate: 5000, roundTrip: 200});
  play('ab'.repeat(30));
  play('xy'.repeat(10));
  expect(rowsOf('x') + rowsOf('y')).toBe(20 * 45);
});

test('a terminal that has gone silent is sent next to nothing, and is drawn on again once it answers', () => {
  const {state, play, rowsOf} = wire({rate: 8, roundTrip: 80});
  play('ab'.repeat(60));
  state.losesAnswers = true;
  play('ab'.repeat(60));
  const written = state.sent.length;
  play(`${'ab'.repeat(1000)}z`);
  expect(state.sent.length - written).toBeLessThan(100);
  state.losesAnswers = false;
  vi.runAllTimers();
  expect(rowsOf('z')).toBe(45);
});
