import {spawnSync} from 'node:child_process';
import {expect, test} from 'vitest';
import {curve} from '../notebook-of.ts';
import {DEMO, PROGRAM, scratch, trainview} from './run.ts';

test('with no terminal and no command, the default notebook is printed', () => {
  const {stdout, stderr, status} = trainview([DEMO]);
  expect([status, stderr]).toEqual([0, '']);
  expect(stdout).toMatch(/^runs\n[\s\S]*bert-base[\s\S]*^plot[\s\S]*┤[\s\S]*^events\n[\s\S]*spike/m);
  expect(stdout).not.toContain('\x1b');
});

test('JSON has one line for each result, at full precision, and none for a change of view', () => {
  const folder = scratch({'m.csv': 'step,loss,lr\n1,0.12345678901234568,\n2,nan,1\n3,-inf,1\n4,1,1\n'});
  const {stdout} = trainview([folder, '-e', 'steps ..3', '-e', 'table loss, lr', '-e', 'problems', '--format', 'json']);
  const [rows, problems, ...rest] = stdout.split('\n').map(line => line && JSON.parse(line));
  expect(rows.map(({loss, lr}) => [loss, lr])).toEqual([
    [0.12345678901234568, null],
    ['NaN', 1],
    ['-Infinity', 1],
  ]);
  expect([problems, rest]).toEqual([[], ['']]);
});

test('the exit status tells whether a comparison held', () => {
  const statusWithin = limit => trainview([DEMO, '-e', `compare gpt-baseline gpt-1b within ${limit}`]).status;
  expect([statusWithin('1%'), statusWithin('0.1%')]).toEqual([0, 1]);
});

test('a wrong cell is pointed at, and the others go on', () => {
  const {stdout, stderr, status} = trainview([DEMO, '-e', 'plot los', '-e', 'best in bert', '--format', 'json']);
  expect(stderr).toBe('trainview: no metric los; did you mean loss?\n  plot los\n       ^^^\n');
  expect([status, JSON.parse(stdout)[0].step]).toEqual([2, 1300]);
});

test.each([
  [[DEMO, '-e', 'polt'], 'did you mean plot?'],
  [[DEMO, '--fromat', 'json'], 'did you mean --format?'],
  [[DEMO, '--format', 'xml'], 'use text, json, csv, md'],
  [[DEMO, '-e'], 'see trainview --help'],
  [[DEMO, '-n', 'absent.tv'], 'cannot open absent.tv: no such file'],
  [[DEMO, '-e', 'select nothing', '-e', 'stats'], 'no run matches nothing'],
  [['no/such/folder'], 'no such file or folder'],
])('%j is a wrong call', (args, message) => {
  const {stdout, stderr, status} = trainview(args);
  expect([status, stdout]).toEqual([2, '']);
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(/^\s+at /m);
});

test('an empty folder gets a message of where it looked and for what', () => {
  const folder = scratch();
  const {stderr, status} = trainview([folder]);
  expect(status).toBe(2);
  expect(stderr).toMatch(new RegExp(`no training run found in ${folder}[^]*trainer_state.json[^]*--demo`));
});

test('a damaged file is told of on stderr, and the other runs open', () => {
  const folder = scratch({'a/m.csv': 'step,loss\n1,2\n', 'b/events.out.tfevents.1.host': 'x'.repeat(200)});
  const {stdout, stderr, status} = trainview([folder, '-e', 'stats', '--format', 'json']);
  expect([status, JSON.parse(stdout).length]).toEqual([0, 1]);
  expect(stderr).toContain('events.out.tfevents.1.host');
});

test('head ends it quietly', () => {
  const folder = scratch({'m.csv': `step,loss\n${curve(50_000, step => `${step},1\n`).join('')}`});
  const script = 'set -o pipefail; "$0" "$1" "$2" -e points | head -n 2';
  const {stdout, stderr, status} = spawnSync('bash', ['-c', script, process.execPath, PROGRAM, folder], {
    encoding: 'utf8',
  });
  expect([status, stderr, stdout.split('\n').length]).toEqual([0, '', 3]);
});

test('outside a UTF-8 locale all is ASCII', () => {
  expect(trainview([DEMO], {env: {LANG: 'C'}}).stdout).toMatch(/^[ -~\n]+$/);
});

test('help needs no runs', () => {
  expect(trainview(['-e', 'help plot'], {cwd: scratch()}).stdout).toContain('plot [EXPR, …] [in RUNS]');
  expect(trainview(['--help']).stdout).toContain('Examples');
  expect(trainview(['--version']).stdout).toMatch(/^\d+\.\d+\.\d+\n$/);
});

test('a path that does not exist makes the call wrong, though the other runs are printed', () => {
  const {stdout, status} = trainview([DEMO, 'mistyped', '-e', 'runs', '--format', 'json']);
  expect([status, JSON.parse(stdout).length]).toEqual([2, 16]);
});
