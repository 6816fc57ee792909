import {spawnSync} from 'node:child_process';
import {existsSync, readdirSync, readFileSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {quote} from 'shlex';
import {expect, onTestFinished} from 'vitest';
import {csv, range, T0, tree} from '../load/tree.ts';
import {PROGRAM, Pty} from './pty.ts';

export const poll = read => expect.poll(read, {interval: 10, timeout: 20_000});
export const has = program => spawnSync('sh', ['-c', `command -v ${program}`]).status === 0;
export const isShowing = pty => /\d runs?/.test(pty.lines[0]) && !pty.lines[0].includes('loading');

const THREE_RUNS = Object.fromEntries(
  ['alpha', 'beta', 'gamma'].map((name, seed) => [`${name}/metrics.csv`, csv(range(1, 200), {seed})]),
);

/** Runs on disk and a home beside them. The files are dated long ago, so that nothing on the screen ticks. */
export function site(files = THREE_RUNS) {
  const disk = tree(files);
  const home = dirname(disk.root);
  const stateFolder = join(home, '.local/state/trainview');
  for (const name of Object.keys(files)) disk.date(name, T0);

  const run = (command, options) => {
    const pty = new Pty(command, {home, cwd: home, ...options});
    onTestFinished(() => pty.close());
    return pty;
  };
  const start = (args = [], options = {}) => run([...PROGRAM, 'top', ...args], options);
  const stateFiles = () =>
    (existsSync(stateFolder) ? readdirSync(stateFolder) : []).map(name => join(stateFolder, name));
  const stateFile = () => stateFiles().find(path => path.endsWith('.json'));
  return {
    ...disk,
    home,
    run,
    start,
    stateFiles,
    stateFile,
    saved: () => (stateFile() ? readFileSync(stateFile(), 'utf8') : ''),
    /** The shell's words for starting the explorer here. Its process id is then in `pid`. */
    line: `sh -c 'echo $$ >pid; exec "$@"' sh ${PROGRAM.map(quote).join(' ')} top`,
    pid: () => Number(readFileSync(join(home, 'pid'), 'utf8')),
    async explore(args = [], options = {}) {
      const pty = start(args, options);
      await pty.until(isShowing);
      return pty;
    },
    /** The environment that has this script run ahead of the program, in each of its threads. */
    preload(script) {
      disk.write('../preload.cjs', script);
      return {NODE_OPTIONS: `--require ${JSON.stringify(join(home, 'preload.cjs'))}`};
    },
  };
}

/** The state letter of `ps`: T when stopped. Empty once the process is gone. */
export function stateOf(pid) {
  return spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], {encoding: 'utf8'})
    .stdout.trim()
    .slice(0, 1)
    .replace('Z', '');
}

export async function quit(pty) {
  pty.press('\x03');
  expect(await pty.exited).toEqual({status: 0, signal: 0});
}

/** Waits until the first shows what the second does. It may have more rows, such as the status line of tmux. */
export function expectSameScreen(pty, other) {
  const mismatch = () => other.lines.flatMap((line, row) => (line === pty.lines[row] ? [] : [pty.lines[row], line]));
  return poll(mismatch).toEqual([]);
}
