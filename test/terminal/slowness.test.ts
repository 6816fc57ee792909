import {execFileSync} from 'node:child_process';
import {existsSync} from 'node:fs';
import {join} from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {expect, test} from 'vitest';
import {csv, range} from '../load/tree.ts';
import {KEYS} from './pty.ts';
import {expectSameScreen, poll, site} from './session.ts';

const SIZE = {columns: 160, rows: 45};

test('a terminal that falls behind is sent a fraction of the frames, and ends up with the newest', async () => {
  const runs = range(10, 69).map(seed => [`run-${seed}/metrics.csv`, csv(range(1, 20 * seed), {seed})]);
  const here = site(Object.fromEntries(runs));
  const [slow, quick] = await Promise.all([here.explore([], SIZE), here.explore([], SIZE)]);
  const held = [];
  const quickStart = quick.bytes.length;
  slow.relay = bytes => held.push(bytes);
  for (const seed of range(11, 69)) {
    for (const pty of [slow, quick]) pty.press(KEYS.down);
    await quick.until(() => quick.lines[0].includes(`run-${seed}`));
  }
  slow.press(':goto 7\r');
  await poll(here.saved).toContain('goto 7');
  expect(Buffer.concat(held).length).toBeLessThan((quick.bytes.length - quickStart) / 2);

  quick.press(':goto 7\r');
  await quick.until(/step 7$/m);
  slow.relay = bytes => slow.show(bytes);
  slow.show(Buffer.concat(held));
  await expectSameScreen(slow, quick);
});

test('a screen of finished runs is sent nothing', async () => {
  const pty = await site().explore();
  pty.press('j');
  await pty.until(() => pty.lines[0].includes('beta'));
  const isSilent = async () => {
    const written = pty.bytes.length;
    await sleep(1500);
    return pty.bytes.length === written;
  };
  await poll(isSilent).toBe(true);
});

/** Makes calls on paths that contain `part` block in the kernel for good, by sending them to a pipe without a writer. */
function hanging(here, part) {
  const pipe = join(here.home, 'pipe');
  execFileSync('mkfifo', [pipe]);
  return here.preload(`
    const fs = require('node:fs');
    const {openSync} = fs;
    const {stat} = fs.promises;
    const hangs = path => String(path).includes(${JSON.stringify(part)}) && !fs.writeFileSync('hung', '');
    fs.openSync = (path, ...rest) => (hangs(path) ? openSync(${JSON.stringify(pipe)}, 'r') : openSync(path, ...rest));
    fs.promises.stat = path => (hangs(path) ? fs.promises.open(${JSON.stringify(pipe)}) : stat(path));
  `);
}

test('while a read hangs, progress is shown, keys are answered and q quits', async () => {
  const here = site();
  const pty = here.start([], {...SIZE, env: hanging(here, 'gamma/metrics.csv')});
  await poll(() => existsSync(join(here.home, 'hung'))).toBe(true);
  await pty.until(/loading \d+\/\d/);
  pty.press(':# typed meanwhile\r');
  await pty.until(/waiting for .*metrics\.csv/);
  await pty.until('typed meanwhile');
  pty.press('q');
  await pty.exited;
  expect(pty.terminal.buffer.active.type).toBe('normal');
  expect(pty.text.trim()).toBe('');
  expect(here.saved()).toContain('typed meanwhile');
});

test('while the home hangs, keys are answered, and q quits with the notebook printed', async () => {
  const here = site();
  const pty = await here.explore([], {env: hanging(here, '.local/state')});
  pty.press(':# not saved\r');
  await poll(() => existsSync(join(here.home, 'hung'))).toBe(true);
  pty.press('j');
  await pty.until(() => pty.lines[0].includes('beta'));
  pty.press('q');
  await pty.exited;
  expect(pty.text).toMatch(/could not be saved[\s\S]*# not saved/);
});
