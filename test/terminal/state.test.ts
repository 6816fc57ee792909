import {createHash} from 'node:crypto';
import {existsSync, readFileSync, statSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {KEYS, PROGRAM} from './pty.ts';
import {isShowing, poll, quit, site} from './session.ts';

const TALL = {rows: 100, columns: 120};
const notesIn = json => JSON.parse(json).cells.flatMap(({text}) => (text?.startsWith('#') ? text : []));

/** A site whose saved state holds one note. */
async function siteWithState() {
  const here = site();
  const pty = await here.explore();
  pty.press(':# first note\r');
  await quit(pty);
  return here;
}

test('cells, marks, filters and history are saved as they change, and outlive SIGKILL', async () => {
  const here = site();
  const killed = await here.explore();
  killed.press(`${KEYS.down} :steps 20..90\r:where loss > 1\r:# kept note\r`);
  await poll(here.saved).toMatch(/"history":\["# kept note/);
  killed.kill('SIGKILL');
  expect(statSync(here.stateFile()).mode & 0o777).toBe(0o600);

  const pty = await here.explore([], TALL);
  expect(pty.lines[0]).toMatch(/steps 20\.\.90.*where loss > 1.*1 marked/);
  await pty.until('kept note');
  pty.press(`:${KEYS.up}${KEYS.up}${KEYS.up}`);
  await pty.until(() => pty.lines.at(-1).includes(':steps 20..90'));
});

test('a hang-up right after a change keeps it, with the cursor and a half-typed command', async () => {
  const here = site();
  const dropped = await here.explore();
  dropped.press(':# last words\r:goto 77\r:plot half');
  await dropped.until(':plot half');
  dropped.hangUp();
  await dropped.exited;

  const pty = await here.explore([], TALL);
  await pty.until('last words');
  expect(pty.lines[0]).toContain('step 77');
  pty.press(`:${KEYS.up}`);
  await pty.until(':plot half');
});

test('each set of paths has its state, however it is spelt, under XDG_STATE_HOME', async () => {
  const here = site();
  const env = {XDG_STATE_HOME: join(here.home, 'elsewhere')};
  const open = async (...paths) => {
    const pty = here.run([...PROGRAM, ...paths], {env});
    await pty.until(isShowing);
    return pty;
  };
  const first = await open('top/alpha', 'top/beta');
  first.press(':steps 5..\r');
  await quit(first);
  const [same, other] = await Promise.all([open(here.path('beta/'), './top/alpha'), open('top/alpha')]);
  expect(same.text).toContain('steps 5..');
  expect(other.text).not.toContain('steps 5..');
  expect([existsSync(env.XDG_STATE_HOME), here.stateFiles()]).toEqual([true, []]);
});

test('--fresh starts afresh, and sets the old state aside only at the first change', async () => {
  const here = await siteWithState();
  const before = here.saved();
  const pty = await here.explore(['--fresh'], TALL);
  expect(pty.text).not.toContain('first note');
  expect(here.saved()).toBe(before);
  pty.press(':# new note\r');
  await quit(pty);
  expect(notesIn(here.saved())).toEqual(['# new note']);
  expect(readFileSync(`${here.stateFile()}.before`, 'utf8')).toBe(before);
});

test('a notebook that is opened from a file leaves the saved cells alone', async () => {
  const here = await siteWithState();
  const cells = JSON.parse(here.saved()).cells;
  here.write('../shared.txt', 'trainview notebook 1\nsteps 3..\n# from the file\n');
  const pty = await here.explore(['-n', 'shared.txt']);
  await pty.until('from the file');
  pty.press(':# added\r');
  await quit(pty);
  expect(JSON.parse(here.saved())).toMatchObject({cells: [...cells, {text: '# added'}]});
  expect(JSON.parse(here.saved()).steps).toBeUndefined();
});

test('two explorers that change things at the same moment both keep their work', async () => {
  const here = await siteWithState();
  const [one, two] = await Promise.all([here.explore(), here.explore()]);
  one.press(':# from one\r:select alpha\r:steps 9..\r');
  two.press(':# from two\r:select gamma\r');
  await Promise.all([one.until('1 marked'), two.until('1 marked')]);
  await poll(here.saved).toMatch(/select/);
  await quit(one);
  await quit(two);
  const state = JSON.parse(here.saved());
  expect(notesIn(here.saved()).sort()).toEqual(['# first note', '# from one', '# from two']);
  expect(state.marked).toHaveLength(2);
  expect(state.history).toEqual(expect.arrayContaining(['select alpha', 'select gamma', 'steps 9..']));
});

test('a home that cannot be written to is told at once, and the notebook is printed at the end', async () => {
  const here = site();
  here.write('../.local', 'a file where the folder should be');
  const pty = await here.explore();
  pty.press(':# precious\r');
  await pty.until('not being saved');
  await quit(pty);
  expect(pty.text).toMatch(/could not be saved[\s\S]*# precious/);
});

test('saving goes on once the home can be written to again', async () => {
  const here = site();
  here.write('../.local', '');
  const pty = await here.explore();
  pty.press(':# precious\r');
  await pty.until('not being saved');
  here.remove('../.local');
  await quit(pty);
  expect(pty.text.trim()).toBe('');
  expect(notesIn(here.saved())).toEqual(['# precious']);
});

test('a full disk leaves the old state whole, and no scraps', async () => {
  const here = await siteWithState();
  const before = here.saved();
  const pty = here.run(['sh', '-c', 'ulimit -f 0; exec "$@"', 'sh', ...PROGRAM, 'top']);
  await pty.until(isShowing);
  pty.press(':# no room\r');
  await pty.until('not being saved');
  await quit(pty);
  expect(pty.text).toContain('# no room');
  expect([here.saved(), here.stateFiles().length]).toEqual([before, 1]);
});

test('a damaged state is told of, kept, and replaced', async () => {
  const here = await siteWithState();
  const damaged = here.saved().slice(0, 60);
  writeFileSync(here.stateFile(), damaged);
  const pty = await here.explore();
  await pty.until('damaged');
  pty.press(':# anew\r');
  await quit(pty);
  expect(notesIn(here.saved())).toEqual(['# anew']);
  expect(readFileSync(`${here.stateFile()}.damaged`, 'utf8')).toBe(damaged);
});

test('the state of a newer release is never written over', async () => {
  const here = await siteWithState();
  writeFileSync(here.stateFile(), '{"version": 2, "pages": []}');
  const pty = await here.explore();
  await pty.until('newer trainview');
  pty.press(':# mine\r');
  await quit(pty);
  expect(pty.text).toContain('# mine');
  expect(here.saved()).toBe('{"version": 2, "pages": []}');
});

// As version 1 stored it. Every later release must open this, under this name: never change it.
const VERSION_1 = root => `{"version":1,
  "cells":[{"slot":"summary"},{"text":"plot loss smooth 5"},{"text":"# from version one"},{"slot":"stats"}],
  "history":["stats loss in gamma","steps 10..150"],"marked":["${root}/alpha/metrics.csv"],"joins":[],
  "steps":"steps 10..150","where":"where loss > 1","list":"list sort min(loss)",
  "focus":"${root}/beta/metrics.csv","cursor":42,"files":{}}`;

test('a state of version 1 opens', async () => {
  const here = site();
  const name = createHash('sha256').update(here.root).digest('hex').slice(0, 16);
  here.write(`../.local/state/trainview/${name}.json`, VERSION_1(here.root));
  const pty = await here.explore([], TALL);
  expect(pty.lines[0]).toMatch(/steps 10\.\.150.*where loss > 1.*1 marked.*beta.*step 42/);
  await pty.until(/summary[\s\S]*plot loss smooth 5[\s\S]*from version one[\s\S]*stats/);
  pty.press(`:${KEYS.up}`);
  await pty.until(':stats loss in gamma');
});
