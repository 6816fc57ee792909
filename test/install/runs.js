/** Usage: runs.js COMMAND…. Fails unless that command is a whole trainview: printing, notices, demo and explorer. */
import assert from 'node:assert/strict';
import {execFileSync} from 'node:child_process';
import {readFileSync} from 'node:fs';
import {spawn} from '@lydell/node-pty';

const [program, ...first] = process.argv.slice(2);
const {version, dependencies} = JSON.parse(readFileSync(new URL('../../package.json', import.meta.url), 'utf8'));
const printed = (...args) => execFileSync(program, [...first, ...args], {encoding: 'utf8'});

assert.equal(printed('--version'), `${version}\n`);
const runs = JSON.parse(printed('--demo', '-e', 'runs', '--format', 'json'));
assert.equal(runs.find(({run}) => run === 'bert-base')?.status, 'finished');
const licences = printed('--licences');
for (const name of Object.keys(dependencies)) assert.ok(licences.includes(`\n${name} `), `no notice for ${name}`);

// The explorer does all its reading in workers, so a chart shows that they run.
const env = {...process.env, LC_ALL: 'C.UTF-8', TERM: 'xterm-256color'};
const explorer = spawn(program, [...first, '--demo'], {cols: 120, rows: 40, env});
let screen = '';
explorer.onData(text => {
  if (text.includes('┤') && !screen.includes('┤')) explorer.write('q');
  screen += text;
});
setTimeout(() => explorer.kill('SIGKILL'), 30_000).unref();
const {exitCode, signal} = await new Promise(resolve => explorer.onExit(resolve));
assert.ok(exitCode === 0 && !signal && screen.includes('┤'), `the explorer showed ${JSON.stringify(screen)}`);
