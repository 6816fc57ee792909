import {spawnSync} from 'node:child_process';
import {mkdirSync} from 'node:fs';
import {join} from 'node:path';
import {expect, onTestFinished, test} from 'vitest';
import {csv, range} from '../load/tree.ts';
import {KEYS, PROGRAM} from './pty.ts';
import {expectSameScreen, has, isShowing, poll, quit, site} from './session.ts';

const METRICS = csv(range(1, 200));
const CHECKPOINT = 'job/checkpoints/step_100.pt';
const coloursOn = pty => new Set(pty.cells.flat().flatMap(cell => cell.colour ?? []));

/** All that the terminal is asked to put on the clipboard. */
function clipboardOf(pty) {
  const copied = [];
  pty.terminal.parser.registerOscHandler(52, data => {
    copied.push(Buffer.from(data.split(';')[1], 'base64').toString());
    return true;
  });
  return () => copied;
}

test('resizing to 20x5 and back leaves what a start at that size shows', async () => {
  const here = site();
  const [pty, large, small] = await Promise.all([
    here.explore(),
    here.explore(),
    here.start([], {columns: 20, rows: 5}),
  ]);
  await small.until(isShowing);
  pty.resize(20, 5);
  await expectSameScreen(pty, small);
  pty.resize(100, 30);
  await expectSameScreen(pty, large);

  // So quickly that the program sees no change of size, while the terminal has lost most of what it showed.
  pty.terminal.resize(20, 5);
  pty.terminal.resize(100, 30);
  pty.kill('SIGWINCH');
  await expectSameScreen(pty, large);
});

test('every view can be opened at the smallest sizes', async () => {
  const pty = await site().explore();
  for (const [columns, rows, mark] of [
    [20, 5, 'one'],
    [12, 2, 'two'],
  ]) {
    pty.resize(columns, rows);
    for (const keys of ['?\r', 'rf', 'if', '/alp\x07', '\tjjj\t', 'ff', ':plot nonsense\r\x07', `\x07:${mark}`]) {
      const written = pty.bytes.length;
      pty.press(`${keys.slice(0, -1)}\x0c`);
      await pty.until(() => pty.bytes.includes('\x1b[2J', written));
      pty.press(keys.slice(-1));
    }
    await pty.until(`:${mark}`);
    pty.press('\x07');
  }
  await quit(pty);
});

test('a terminal of 16 colours gets only those, and neither black nor white', async () => {
  const pty = await site().explore([], {env: {TERM: 'xterm'}});
  expect(pty.bytes.toString()).not.toMatch(/\x1b\[[\d;]*38;/);
  expect(coloursOn(pty).size).toBeGreaterThan(1);
  expect([...coloursOn(pty)].filter(colour => [0, 7, 8, 15].includes(colour))).toEqual([]);
});

test('the 256 colours that are used stand out on white and on black, and no background is set', async () => {
  const pty = await site().explore([], {env: {TERM: 'xterm-kitty'}});
  pty.press('A');
  await pty.until('3 marked');
  const level = step => (step === 0 ? 0 : 55 + 40 * step);
  const rgbOf = colour =>
    colour >= 232
      ? [0, 1, 2].map(() => 8 + 10 * (colour - 232))
      : [36, 6, 1].map(by => level(Math.floor((colour - 16) / by) % 6));
  const luminance = colour =>
    rgbOf(colour).reduce((sum, part, index) => sum + [0.2126, 0.7152, 0.0722][index] * (part / 255) ** 2.2, 0) + 0.05;
  expect(coloursOn(pty).size).toBeGreaterThan(3);
  for (const colour of coloursOn(pty))
    expect(Math.min(1.05 / luminance(colour), luminance(colour) / 0.05)).toBeGreaterThan(2.5);
  expect(pty.bytes.toString()).not.toMatch(/\x1b\[(?:\d;)*4\d[;m]/);
});

test('NO_COLOR gives no colours, and the mouse is never captured', async () => {
  const pty = await site().explore([], {env: {NO_COLOR: '1'}});
  expect(coloursOn(pty)).toEqual(new Set());
  expect(pty.terminal.modes.mouseTrackingMode).toBe('none');
});

test('LANG=C gets nothing but ASCII', async () => {
  const pty = await site({'größe-模型/metrics.csv': METRICS, 'b/metrics.csv': METRICS, [CHECKPOINT]: 'w'}).explore([], {
    env: {LANG: 'C'},
  });
  for (const [keys, shown] of [
    ['AS', '3 marked'],
    ['r', 'status'],
    ['?', 'next run'],
    ['?/step', 'step_100'],
    ['\x07:plot é\r', /:plot \?/],
  ]) {
    pty.press(keys);
    await pty.until(shown);
  }
  await quit(pty);
  expect(pty.bytes.filter(byte => byte > 127).toString()).toBe('');
});

test('wide, very long and unruly names keep to their place', async () => {
  const names = [
    'a-模型训练-実験',
    `b-${'long'.repeat(50)}-end`,
    'c-\x1b[2J\x1b]0;title\x07\r\nx',
    'd-e\u0301',
    'e-plain',
  ];
  const here = site(Object.fromEntries(names.map(name => [`${name}/metrics.csv`, METRICS])));
  const pty = await here.explore();
  const titles = [];
  pty.terminal.onTitleChange(title => titles.push(title));
  const rule = pty.cells[2].findIndex(cell => cell.glyph === '│');
  for (const name of ['模型训练', /b-long.*-end/, 'title', 'd-e', 'e-plain']) {
    await pty.until(() => pty.lines[0].match(name));
    await pty.until(() => pty.cells.slice(2, -2).every(row => row[rule].glyph === '│'));
    pty.press('j');
  }
  expect(titles).toEqual([]);
  expect(pty.bytes.includes('\x1b]0;')).toBe(false);
});

test('pasted text waits in the command bar and is never taken for keys', async () => {
  const pty = await site().explore();
  expect(pty.terminal.modes.bracketedPasteMode).toBe(true);
  pty.press('\x1b[200~# quid\x03 损失\rpro quo\r\x1b[201~');
  await pty.until(() => /:# quid.* 损失 pro quo/.test(pty.lines.at(-1)));
  await quit(pty);
});

test('keys count when they come in a batch, in pieces, or right after Escape', async () => {
  const pty = await site().explore();
  pty.press(`j${KEYS.down}k:goto 50\r,,`);
  await pty.until(() => /beta +step 48/.test(pty.lines[0]));
  pty.press(`:half${KEYS.escape}j.\x1b[`);
  await pty.until(() => /gamma +step 49/.test(pty.lines[0]));
  pty.press('A:# 损');
  await pty.until(() => pty.lines[0].includes('beta') && pty.text.includes(':# 损'));
  pty.press(KEYS.escape);
  await pty.until(() => !pty.text.includes(':# 损'));
});

test('TERM=dumb gets printed output without any codes', async () => {
  const pty = site().start([], {env: {TERM: 'dumb'}});
  expect(await pty.exited).toEqual({status: 0, signal: 0});
  expect(pty.bytes.toString()).toMatch(/alpha[\s\S]*beta[\s\S]*gamma/);
  expect(pty.bytes.includes('\x1b')).toBe(false);
});

test('a terminal that answers nothing is drawn on all the same', async () => {
  const here = site();
  const pty = here.start();
  pty.terminal.parser.registerCsiHandler({final: 'n'}, () => true);
  await pty.until(isShowing);
  for (let round = 0; round < 6; round++) {
    pty.press(round % 2 ? 'g\x0c' : 'G\x0c');
    await pty.until(() => pty.lines[0].includes(round % 2 ? 'alpha' : 'gamma'));
  }
  await quit(pty);
});

/** The explorer must look as it does without anything in between, copy to the outer terminal, and end cleanly. */
async function expectWorkingIn(here, pty, rows) {
  const copied = clipboardOf(pty);
  const direct = await here.explore([], {rows});
  await pty.until(isShowing);
  for (const each of [pty, direct]) each.press(`${KEYS.left}${KEYS.left}`);
  await direct.until(() => direct.lines[0].includes('step'));
  await expectSameScreen(pty, direct);
  pty.press('y');
  await poll(copied).toContain(here.path(CHECKPOINT));
  pty.press('q');
  expect(await pty.exited).toEqual({status: 0, signal: 0});
}

const jobSite = () => site({'job/metrics.csv': METRICS, [CHECKPOINT]: 'weights'});

test('y copies the path with OSC 52, and shows it', async () => {
  const here = jobSite();
  const pty = await here.explore([], {columns: 200});
  const copied = clipboardOf(pty);
  pty.press('y');
  await poll(copied).toEqual([here.path(CHECKPOINT)]);
  await pty.until(here.path(CHECKPOINT));
});

test.skipIf(!has('tmux'))('it works inside tmux with default settings', async () => {
  const here = jobSite();
  const tmux = ['-S', join(here.home, 'tmux'), '-f', '/dev/null'];
  const pty = here.run(['tmux', ...tmux, 'new-session', ...PROGRAM, 'top']);
  onTestFinished(() => void spawnSync('tmux', [...tmux, 'kill-server']));
  await expectWorkingIn(here, pty, 29);
});

test.skipIf(!has('screen'))('it works inside GNU screen with default settings', async () => {
  const here = jobSite();
  const env = {SCREENDIR: join(here.home, 'screens')};
  mkdirSync(env.SCREENDIR, {mode: 0o700});
  const pty = here.run(['screen', '-c', '/dev/null', '-S', 'test', ...PROGRAM, 'top'], {env});
  onTestFinished(() => void spawnSync('screen', ['-S', 'test', '-X', 'quit'], {env: {...process.env, ...env}}));
  await expectWorkingIn(here, pty, 30);
});
