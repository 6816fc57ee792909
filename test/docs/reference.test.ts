import {spawnSync} from 'node:child_process';
import {readFileSync} from 'node:fs';
import {split} from 'shlex';
import {describe, expect, test} from 'vitest';
import {USAGE} from '../../src/cli/options.ts';
import {COMMANDS} from '../../src/commands/index.ts';
import {usageOf} from '../../src/commands/usage.ts';
import {labelsOf} from '../../src/ui/binding.ts';
import {SIGNS} from '../../src/ui/help.ts';
import {KEYMAP} from '../../src/ui/keymap.ts';
import {PROGRAM, trainview} from '../cli/run.ts';
import {besideDemo} from './demo.ts';

// Each page is compared with what it should be now. `npm run docs` writes that instead.

const code = text => `\`${text}\``;
const row = cells => `| ${cells.map(cell => cell.replaceAll('|', '\\|')).join(' | ')} |`;
const table = (titles, rows) => [titles, titles.map(() => '---'), ...rows].map(row).join('\n');
const sentence = text => `${text[0].toUpperCase()}${text.slice(1)}.`;

/** Puts `text` in place of what stands between a page's two markers of that name. */
function filled(page, parts) {
  return readFileSync(page, 'utf8').replace(
    /(<!-- generated: (\w+) -->\n)[\s\S]*?(<!-- end -->)/g,
    (_, start, name, end) => `${start}${parts[name]}\n${end}`,
  );
}

function columnsOf(command, cwd) {
  const [header] = trainview(['runs', '-e', command.examples[0], '--format', 'csv'], {cwd}).stdout.split('\n');
  return `Columns of the first example: ${header.split(',').map(code).join(', ')}.`;
}

test('the command reference is up to date', async () => {
  const cwd = besideDemo();
  const entry = command =>
    [
      `### ${code(command.name)}`,
      code(usageOf(command)),
      [sentence(command.summary), command.details].filter(Boolean).join(' '),
      ['```', ...command.examples, '```'].join('\n'),
      ...('show' in command ? [columnsOf(command, cwd)] : []),
    ].join('\n\n');
  const entries = kind =>
    [...COMMANDS.values()]
      .filter(command => kind in command)
      .map(entry)
      .join('\n\n');
  const parts = {usage: `\`\`\`\n${USAGE}\`\`\``, cells: entries('show'), actions: entries('act')};
  await expect(filled('docs/commands.md', parts)).toMatchFileSnapshot('../../docs/commands.md');
});

test('the key reference is up to date', async () => {
  const places = {
    runs: 'run list',
    cells: 'notebook',
    enlarged: 'full screen',
    bar: 'command bar',
    finder: 'finder',
    help: 'help',
  };
  const where = modes => (modes.length === 6 ? 'anywhere' : modes.map(mode => places[mode]).join(', '));
  const sections = KEYMAP.map(({title, bindings}) => {
    const rows = bindings.map(binding => [labelsOf(binding).map(code).join(', '), binding.help, where(binding.modes)]);
    return `## ${title}\n\n${table(['Keys', 'Do', 'Where'], rows)}`;
  });
  const parts = {
    keys: sections.join('\n\n'),
    signs: table(
      ['Sign', 'Means'],
      SIGNS.map(([sign, text]) => [code(sign), text]),
    ),
  };
  await expect(filled('docs/keys.md', parts)).toMatchFileSnapshot('../../docs/keys.md');
});

describe("each command's examples run on the demo", () => {
  test.each([...COMMANDS.values()].map(command => [command.name, command]))('%s', (name, command) => {
    const before = name === 'open' ? ['save review.tv'] : [];
    const args = [...before, ...command.examples].flatMap(example => ['-e', example]);
    const {status, stdout} = trainview(['runs', ...args, '--format', 'json'], {cwd: besideDemo()});
    expect(status).toBe(0);
    if ('show' in command && name !== 'problems')
      for (const line of stdout.trimEnd().split('\n')) expect(JSON.parse(line)).not.toEqual([]);
  });
});

test.each(['README.md', 'docs/tour.md'])('the console examples in %s are what the program prints', async page => {
  const cwd = besideDemo();
  const run = line => {
    const args = split(line)
      .slice(2)
      .map(arg => (arg === '--demo' ? 'runs' : arg));
    const {stdout, stderr} = spawnSync(process.execPath, [PROGRAM, ...args], {cwd, encoding: 'utf8'});
    return `${line}\n${`${stdout}${stderr}`.replaceAll(cwd, '/home/you')}`;
  };
  const refreshed = readFileSync(page, 'utf8').replace(
    /```console\n([\s\S]*?)```/g,
    (_, example) =>
      `\`\`\`console\n${example
        .match(/^\$ trainview .*/gm)
        .map(run)
        .join('')}\`\`\``,
  );
  await expect(refreshed).toMatchFileSnapshot(`../../${page}`);
});
