import {readdirSync, readFileSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {expect, test} from 'vitest';
import {DEMO, scratch, trainview} from './run.ts';

/** Format 1, as it was first written. Every later release must open it whole. */
const FORMAT_1 = `trainview notebook 1
list sweep sort min(eval_loss)
select lr3e-4-seed1, lr3e-4-seed2
focus lr3e-4-seed2
steps 100..
where finite(loss)
goto 500
zoom 200..900

# Seeds of the winning rate
plot loss log smooth 0.9
at
`;

const each = (...commands) => commands.flatMap(command => ['-e', command]);
const linesOf = stdout =>
  stdout
    .trimEnd()
    .split('\n')
    .map(line => JSON.parse(line));

test('a notebook of format 1 opens whole', () => {
  const cwd = scratch({'a.tv': FORMAT_1});
  const {stdout, stderr, status} = trainview([DEMO, '-n', 'a.tv', '--format', 'json'], {cwd});
  const [note, plot, at] = linesOf(stdout);
  expect([status, stderr, note]).toEqual([0, '', [{text: 'Seeds of the winning rate'}]]);
  expect(plot[0]).toMatchObject({run: 'lr3e-4-seed2', x: 100});
  expect(new Set(at.map(row => `${row.run} ${row.step <= 500}`))).toEqual(
    new Set(['lr3e-4-seed2 true', 'lr3e-4-seed1 true']),
  );
});

test('what is saved prints the same again', () => {
  const cwd = scratch();
  const typed = trainview(
    [DEMO, ...each('select bert', 'steps last 200', 'stats loss', 'table eval_loss', 'save a.tv')],
    {cwd},
  );
  expect(readFileSync(join(cwd, 'a.tv'), 'utf8')).toBe(
    'trainview notebook 1\nselect bert-base\nsteps last 200\n\nstats loss\ntable eval_loss\n',
  );
  expect(trainview([DEMO, '-n', 'a.tv'], {cwd}).stdout).toBe(typed.stdout);
});

test('it fits another folder of runs, with a word on what does not', () => {
  const cwd = scratch({'a.tv': FORMAT_1.replace(/^list.*\n/m, ''), 'runs/m.csv': 'step,loss\n100,2\n200,1\n'});
  const {stdout, stderr, status} = trainview(['runs', '-n', 'a.tv', '--format', 'json'], {cwd});
  expect([status, linesOf(stdout)[1].length]).toEqual([0, 2]);
  expect(stderr).toContain('skipped "select lr3e-4-seed1');
});

test('opening one never writes a file, and a line that is wrong costs only its own cell', () => {
  const cwd = scratch({
    'a.tv': '\ufefftrainview notebook 1\r\nexport out.md\r\nsave b.tv\r\nopen a.tv\r\npolt\r\nbest in bert\r\n',
  });
  const {stdout, status} = trainview([DEMO, '-n', 'a.tv'], {cwd});
  expect(stdout).toMatch(/export is not run from a cell[\s\S]*did you mean plot\?[\s\S]*checkpoint-1200/);
  expect([status, readdirSync(cwd)]).toEqual([2, ['a.tv']]);
});

test.each([
  ['trainview notebook 2\nplot loss\n', 'needs a newer trainview'],
  ['import torch\n', 'is not a notebook'],
  ['x'.repeat(2e6), 'too large'],
])('a file that is no notebook of ours is refused (%#)', (content, message) => {
  const {stderr, status} = trainview([DEMO, '-n', 'a.tv'], {cwd: scratch({'a.tv': content})});
  expect([status, stderr]).toEqual([2, expect.stringContaining(message)]);
});

test.each(['save mine.md', 'export mine.md'])(
  "%s leaves a file alone that is not this notebook's, unless told",
  command => {
    const cwd = scratch({'mine.md': 'precious'});
    const refused = trainview([DEMO, ...each('best', command)], {cwd});
    expect([refused.status, readFileSync(join(cwd, 'mine.md'), 'utf8')]).toEqual([2, 'precious']);
    expect(refused.stderr).toContain('add the word replace');
    expect(trainview([DEMO, ...each('best', `${command} replace`)], {cwd}).status).toBe(0);
    expect([readFileSync(join(cwd, 'mine.md'), 'utf8'), readdirSync(cwd)]).toEqual([
      expect.stringContaining('best'),
      ['mine.md'],
    ]);
  },
);

test('a notebook is saved over the file that it was opened from', () => {
  const cwd = scratch();
  writeFileSync(join(cwd, 'a.tv'), 'best\n');
  expect(trainview([DEMO, '-n', 'a.tv', ...each('events', 'save a.tv')], {cwd}).status).toBe(0);
  expect(readFileSync(join(cwd, 'a.tv'), 'utf8')).toBe('trainview notebook 1\n\nbest\nevents\n');
});

test('export gives a report with its charts, or the numbers in full', () => {
  const cwd = scratch({'runs/m.csv': 'step,loss\n1,0.12345678901234568\n2,0.1\n'});
  trainview(['runs', ...each('# Why', 'plot loss', 'stats', 'export r.md', 'export r.csv', 'export r.json')], {cwd});
  const read = name => readFileSync(join(cwd, name), 'utf8');
  expect(read('r.md')).toMatch(/Why\n\n### plot loss\n\n```text\n[\s\S]*┤[\s\S]*```\n\n### stats\n\n\| metric \|/);
  expect(read('r.csv')).toMatch(/^run,metric,x,value\n\w+,loss,1,0.12345678901234568\n/);
  expect(JSON.parse(read('r.json'))[1]).toMatchObject({
    cell: 'plot loss',
    rows: [{value: 0.12345678901234568}, {value: 0.1}],
  });
});

test('notebooks and reports that are kept beside the runs are no runs', () => {
  const cwd = scratch({'a/m.csv': 'step,loss\n1,3\n2,2\n3,1\n'});
  trainview(each('table loss where loss > 1', 'save n.tv', 'export r.md', 'export r.json'), {cwd});
  const {stdout, stderr} = trainview(['-e', 'runs', '--format', 'json'], {cwd});
  expect([readdirSync(cwd).length, JSON.parse(stdout).length, stderr]).toEqual([4, 1, '']);
});
