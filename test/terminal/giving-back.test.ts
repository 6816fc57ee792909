import {constants} from 'node:os';
import {expect, test} from 'vitest';
import {KEYS} from './pty.ts';
import {expectSameScreen, isShowing, poll, site, stateOf} from './session.ts';

const {SIGHUP, SIGINT, SIGTERM} = constants.signals;
const isTaken = pty => pty.terminal.buffer.active.type === 'alternate';

function expectModesRestored(pty) {
  expect(isTaken(pty)).toBe(false);
  expect(pty.terminal.modes).toMatchObject({wraparoundMode: true, bracketedPasteMode: false});
  expect(pty.bytes.lastIndexOf('\x1b[?25h')).toBeGreaterThan(pty.bytes.lastIndexOf('\x1b[?25l'));
}

/** A script mends nothing after a command, as an interactive shell would. It then shows what was left for it to read. */
async function inScript(here, options) {
  const after = 'echo "status $?"; [ "$(stty -g)" = "$stty" ] && echo same modes; read -r left; echo "read <$left>"';
  const pty = here.run(['sh', '-c', `stty=$(stty -g); echo earlier output; ${here.line}; ${after}`], options);
  await pty.until(isShowing);
  return pty;
}

async function expectGivenBack(pty, status) {
  await pty.until(/status \d+/);
  pty.press('next\r');
  await pty.exited;
  expect(pty.text).toMatch(new RegExp(`^earlier output\n[^]*status ${status}\n`));
  expect(pty.text).toContain('same modes');
  expect(pty.text).toContain('read <next>');
  expectModesRestored(pty);
}

async function inBash(here) {
  const pty = here.run(['bash', '--norc', '--noprofile', '-i'], {env: {PS1: 'ready> '}});
  await pty.until('ready>');
  pty.press(`${here.line}\r`);
  await pty.until(isShowing);
  return pty;
}

async function suspend(pty) {
  pty.press('\x1a');
  await pty.until(/Stopped[\s\S]*ready>\s*$/);
}

test.each([
  ['q', 0, pty => pty.press('q')],
  ['Ctrl-C', 0, pty => pty.press(':plot\x03')],
  ['SIGINT', 128 + SIGINT, (_, pid) => process.kill(pid, 'SIGINT')],
  ['SIGTERM', 128 + SIGTERM, (_, pid) => process.kill(pid, 'SIGTERM')],
  ['SIGHUP', 128 + SIGHUP, (_, pid) => process.kill(pid, 'SIGHUP')],
  ['SIGXCPU', 128 + SIGTERM, (_, pid) => process.kill(pid, 'SIGXCPU')],
])('the terminal is given back on %s', async (_, status, end) => {
  const here = site();
  const pty = await inScript(here);
  end(pty, here.pid());
  await expectGivenBack(pty, status);
});

test.each([
  ['thrown', 'throw new Error("made to fail")'],
  ['rejected', 'Promise.reject(new Error("made to fail"))'],
])('an error that is %s and not caught gives it back, is told in a line, and costs no work', async (_, fault) => {
  const here = site();
  const pty = await inScript(here, {env: here.preload(`process.on('SIGURG', () => { ${fault} })`)});
  pty.press(':goto 33\r');
  await pty.until('step 33');
  process.kill(here.pid(), 'SIGURG');
  await expectGivenBack(pty, 70);
  expect(pty.text).toContain('made to fail');
  expect(pty.text).not.toMatch(/^ +at /m);
  expect(JSON.parse(here.saved()).cursor).toBe(33);
});

test('an answer that is still on its way is not left for the shell, and keys after q do nothing', async () => {
  const here = site();
  const pty = await inScript(here);
  const held = [];
  pty.relay = bytes => held.push(bytes);
  pty.press(`${KEYS.down}\x0c`);
  await pty.until(() => Buffer.concat(held).includes('\x1b[5n'));
  pty.press('q:# too late\r');
  await pty.until(() => Buffer.concat(held).includes('\x1b[?1049l'));
  pty.relay = bytes => pty.show(bytes);
  pty.show(Buffer.concat(held));
  await expectGivenBack(pty, 0);
  expect(here.saved()).not.toContain('too late');
});

test('a closed terminal ends it as a hang-up, not a crash', async () => {
  const pty = await site().explore();
  pty.hangUp();
  expect((await pty.exited).signal).toBe(SIGHUP);
});

test('no process outlives a hang-up, even if nothing passes the signal on', async () => {
  const here = site();
  const pty = here.run(['sh', '-c', `trap '' HUP; ${here.line}; :`]);
  await pty.until(isShowing);
  pty.hangUp();
  await poll(() => stateOf(here.pid())).toBe('');
});

test('Ctrl-Z gives it back, and fg takes it again, at the size that it has by then', async () => {
  const here = site();
  const pty = await inBash(here);
  for (const [columns, rows] of [
    [100, 30],
    [70, 18],
  ]) {
    await suspend(pty);
    expect([isTaken(pty), stateOf(here.pid())]).toEqual([false, 'T']);
    pty.resize(columns, rows);
    pty.press('clear; stty -a | grep -o -e " icanon" -e " echo " | tr -d "\\n"; echo\r');
    await pty.until(/icanon echo\n/);
    pty.press('fg\r');
    const other = await here.explore([], {columns, rows});
    await expectSameScreen(pty, other);
  }
  pty.press('j');
  await pty.until(() => pty.lines[0].includes('beta'));
  pty.press('q');
  await pty.until(() => !isTaken(pty) && /ready>\s*$/.test(pty.text));
  expect(pty.text).not.toContain('0n');
});

test('a job that is sent to the background waits there without drawing', async () => {
  const here = site();
  const pty = await inBash(here);
  await suspend(pty);
  pty.press('clear; bg; wait %1; echo waited $?\r');
  await pty.until(/waited \d/);
  expect([isTaken(pty), stateOf(here.pid())]).toEqual([false, 'T']);
  pty.press('fg\r');
  await pty.until(isShowing);
  pty.press('j');
  await pty.until(() => pty.lines[0].includes('beta'));
});

test('a job that is stopped from outside takes the terminal again when it goes on', async () => {
  const here = site();
  const pty = await inBash(here);
  process.kill(here.pid(), 'SIGSTOP');
  await pty.until('Stopped');
  pty.press('\x15fg\r');
  await pty.until(() => isShowing(pty) && !pty.text.includes('Stopped'));
  pty.press('j');
  await pty.until(() => pty.lines[0].includes('beta'));
});

test.each([
  ['kill', pty => pty.press('kill %1\r')],
  ['a hang-up', pty => pty.hangUp()],
])('a stopped job is ended by %s', async (_, end) => {
  const here = site();
  const pty = await inBash(here);
  await suspend(pty);
  end(pty);
  await poll(() => stateOf(here.pid())).toBe('');
  expect(isTaken(pty)).toBe(false);
});

test('without a shell to come back from, Ctrl-Z only draws the screen again', async () => {
  const pty = await site().explore();
  pty.press('\x1a');
  await pty.until(() => pty.bytes.lastIndexOf('\x1b[?1049h') > pty.bytes.indexOf('\x1b[?1049h'));
  pty.press('j');
  await pty.until(() => pty.lines[0].includes('beta'));
});
