import {spawn} from 'node:child_process';
import {once} from 'node:events';
import {readFileSync, renameSync} from 'node:fs';
import {join} from 'node:path';
import {expect, onTestFinished, test} from 'vitest';
import {csv, eventFile, events, jsonl, range, trainerState} from '../load/tree.ts';
import {history, run, wandbFile} from '../writers/wandb.ts';
import {KEYS} from './pty.ts';
import {poll, quit, site} from './session.ts';

const STEPS = range(1, 100);
const rows = (steps, seed = 0) => csv(steps, {seed}).replace(/.*\n/, '');

/** A process that appends what it is fed to a file. */
function writer(path) {
  const child = spawn('sh', ['-c', 'exec cat >>"$0"', path]);
  onTestFinished(() => child.kill('SIGKILL'));
  return child;
}

test('a writer that is killed mid-record and resumes from an earlier step: live equals a fresh start', async () => {
  const start = Math.floor(Date.now() / 1000) - 200;
  const first = events(range(1, 161), {start});
  const opening = events(STEPS, {start}).length;
  const here = site({[`job/${eventFile(start)}`]: first.subarray(0, opening)});
  const live = await here.explore(['--fresh']);

  const killed = writer(here.path(`job/${eventFile(start)}`));
  killed.stdin.write(first.subarray(opening, -9));
  await live.until(/step 160\b/);
  killed.kill('SIGKILL');
  await once(killed, 'exit');
  writer(here.path(`job/${eventFile(start + 170)}`)).stdin.end(
    events(range(141, 180), {start: start + 170, seed: 0.01}),
  );
  await live.until(/step 180\b/);
  await live.until('resum');

  live.press(':points\r:export live.json\r');
  await quit(live);
  const fresh = await here.explore(['--fresh']);
  fresh.press(':points\r:export fresh.json\r');
  await quit(fresh);
  const pointsIn = file =>
    JSON.parse(readFileSync(join(here.home, file), 'utf8')).find(({cell}) => cell === 'points').rows;
  expect(pointsIn('live.json')).toEqual(pointsIn('fresh.json'));
  expect(pointsIn('live.json').flatMap(point => (point.superseded ? [] : point.step))).toEqual(range(1, 180));
  expect(pointsIn('live.json').flatMap(point => (point.superseded ? point.step : []))).toEqual(range(141, 160));
});

test('files are polled, the quiet ones less often, and only new bytes are read', async () => {
  const long = csv(range(1, 40_000));
  const here = site({'lively/metrics.csv': long, 'quiet/metrics.csv': csv(STEPS, {seed: 1})});
  const env = here.preload(`
    const fs = require('node:fs');
    const {readSync, statSync} = fs;
    const note = (what, result) => (fs.appendFileSync('calls', what + '\\n'), result);
    fs.watch = undefined;
    fs.statSync = (path, options) => note(path, statSync(path, options));
    fs.readSync = (...args) => (count => note(count, count))(readSync(...args));
  `);
  const pty = await here.explore([], {env});
  const calls = () => readFileSync(join(here.home, 'calls'), 'utf8').split('\n');
  const looksAt = run => calls().filter(path => path === here.path(`${run}/metrics.csv`)).length;
  const bytesRead = () => calls().reduce((sum, count) => sum + (Number(count) || 0), 0);
  expect(bytesRead()).toBeGreaterThan(long.length);

  here.write('../calls', '');
  here.append('lively/metrics.csv', '40001,0.911\n');
  await pty.until('0.911');
  await poll(() => looksAt('quiet') > 0 && looksAt('lively') > looksAt('quiet') + 2).toBe(true);
  expect(bytesRead()).toBeLessThan(long.length / 10);
});

test('half a number waits for its rest, while a finished file keeps a last row without a newline', async () => {
  const here = site({'going/metrics.csv': csv(STEPS), 'over/metrics.csv': `${csv(STEPS)}101,0.4567`});
  const pty = await here.explore();
  await pty.until('0.457');
  here.append('going/metrics.csv', '101,0.911\n102,0.7');
  await pty.until('0.911');
  expect(pty.text).not.toMatch(/step 102|loss 0\.7\b/);
  here.append('going/metrics.csv', '31\n');
  await pty.until('0.731');
});

test('new runs and checkpoints appear, and a deleted checkpoint is marked', async () => {
  const save = step => ({
    [`job/checkpoint-${step}/trainer_state.json`]: trainerState(range(10, step, 10)),
    [`job/checkpoint-${step}/pytorch_model.bin`]: 'weights',
  });
  const here = site(save(100));
  const pty = await here.explore();
  pty.press('c');
  await pty.until('checkpoint-100');
  for (const [name, content] of Object.entries(save(200))) here.write(name, content);
  here.remove('job/checkpoint-100');
  here.write('later/metrics.csv', csv(STEPS));
  await pty.until(/checkpoint-100.*missing/);
  await pty.until('checkpoint-200');
  await pty.until('2 runs');
});

test('files that are truncated, replaced or rewritten with other columns, and several files of one run', async () => {
  const here = site({
    'cut/log.jsonl': jsonl(STEPS),
    'replaced/log.jsonl': jsonl(STEPS),
    'rewritten/metrics.csv': csv(STEPS),
    'two/train.csv': csv(STEPS),
    'two/eval.csv': csv(range(10, 100, 10), {name: 'eval_loss', seed: 1}),
  });
  const pty = await here.explore([], {columns: 140});
  pty.press(':runs last(loss), last(eval_loss)\rf');
  await pty.until('last(eval_loss)');
  const listed = new Set();
  here.write('cut/log.jsonl', `${jsonl(range(1, 6))}{"step": 7, "loss": 3.111}\n`);
  here.write('replaced/.log.jsonl.tmp', `${jsonl(range(1, 119), {seed: 1})}{"step": 120, "loss": 2.222}\n`);
  renameSync(here.path('replaced/.log.jsonl.tmp'), here.path('replaced/log.jsonl'));
  here.write('rewritten/metrics.csv', '');
  here.append('two/train.csv', '101,1.333\n');
  here.append('two/eval.csv', '101,2.444\n');
  await pty.until(() => listed.add(/rewritten.* 100 /.test(pty.text)) && /two.*1\.333.*2\.444/.test(pty.text));
  expect(listed).toEqual(new Set([true]));
  here.append(
    'rewritten/metrics.csv',
    `eval_loss,loss,step\n${range(1, 110)
      .map(step => `4.555,1.5,${step}\n`)
      .join('')}`,
  );
  for (const row of [/cut.* 7 .*3\.111/, /replaced.* 120 .*2\.222/, /rewritten.* 110 .*4\.555/]) await pty.until(row);
});

test('a .wandb file that is only its header is no problem, and is read once it grows', async () => {
  const file = 'job/wandb/run-20240101_000000-abcd1234/run-abcd1234.wandb';
  const points = range(1, 30).map(step =>
    history({_step: step, _timestamp: Date.now() / 1000 - 30 + step, loss: 9 / step}),
  );
  const whole = wandbFile([run({id: 'abcd1234'}), ...points]);
  const here = site({[file]: whole.subarray(0, 7), 'other/metrics.csv': csv(STEPS, {seed: 3})});
  const pty = await here.explore();
  expect(pty.text).not.toContain('problem');
  here.append(file, whole.subarray(7));
  pty.press('r');
  await pty.until(/running +30\b/);
});

test('cursor, zoom, focus and a half-typed command stay put, and a cursor at the end follows it', async () => {
  const here = site({'m/metrics.csv': csv(STEPS), 'n/metrics.csv': csv(STEPS, {seed: 1})});
  const pty = await here.explore();
  pty.press(`${KEYS.down}:goto 40\r++:plot los`);
  await pty.until(':plot los');
  const place = /zoomed.* n +step 40$/;
  await pty.until(() => place.test(pty.lines[0]));

  here.append('n/metrics.csv', rows(range(101, 150), 1));
  here.write('a/metrics.csv', csv(STEPS, {seed: 2}));
  await pty.until(() => pty.text.includes('3 runs') && /step 150\b/.test(pty.text));
  expect(pty.lines[0]).toMatch(place);
  expect(pty.lines.at(-1)).toContain(':plot los');

  pty.press('\x15at\rf$');
  await pty.until(() => !pty.lines[0].includes('step 40'));
  here.append('n/metrics.csv', '151,1.2345\n');
  await pty.until(/loss +1\.23[45]/);
});

test('a live run shows its progress, pace, time left and time since the last point', async () => {
  const start = Math.floor(Date.now() / 1000) - 102;
  const here = site({'job/config.json': '{"max_steps": 400, "learning_rate": 0.001, "batch_size": 8, "seed": 1}'});
  here.write(`job/${eventFile(start)}`, events(STEPS, {start}));
  const pty = await here.explore([], {columns: 160});
  for (const part of ['1 live', '25%', /s a step/, /\b5 min/, /\d s ago/]) await pty.until(part);
});
