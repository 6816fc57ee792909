import {writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {COMMANDS} from '../../src/commands/index.ts';
import {KEYS} from '../terminal/pty.ts';
import {project} from './inputs.ts';
import {exploring, inScratch, printed, warmed} from './measure.ts';
import {type Section, whole} from './section.ts';

const STEPS = [5000, 50_000];

/** What follows the verb, for the commands that need something or do little without. */
const SUBJECTS: Record<string, string> = {
  runs: 'min(loss) sort min(loss)',
  plot: 'loss smooth 0.9',
  table: 'loss, grad_norm',
  at: '2,500',
  compare: 'run-00 run-01 within 50%',
  memory: 'in run-05',
  log: '2,500 in run-05',
  '#': 'a note',
  steps: '1k..4k',
  where: 'loss > 1.7',
  goto: 'best',
  zoom: '1k..4k',
  focus: 'run-03',
  select: 'where config.lr > 2e-4',
  list: 'sort min(loss) desc',
  join: 'run-00 run-01',
  save: 'saved.tv replace',
  open: 'review.tv',
  export: 'review.md replace',
};

const NOTEBOOK = ['plot loss', 'stats', 'events', 'best'];

/** The whole call, loading included. */
async function timePrinted(folder: string, text: string, cwd: string): Promise<number> {
  return (await printed([warmed(folder), '-e', text], cwd)).time;
}

/** From Enter to the last paint, with all runs marked, in an explorer that has not done this before. */
function timeExplorer(folder: string, text: string, cwd: string): Promise<number> {
  return exploring(
    folder,
    async explorer => {
      await explorer.pressEach(['A', `:${text}`]);
      return (await explorer.press(KEYS.enter)).time;
    },
    cwd,
  );
}

async function measure(text: string, cwd: string): Promise<string[]> {
  writeFileSync(join(cwd, 'review.tv'), ['trainview notebook 1', ...NOTEBOOK, ''].join('\n'));
  const times = [];
  for (const time of [timePrinted, timeExplorer]) {
    for (const steps of STEPS) times.push(await time(project(steps), text, cwd));
  }
  return times.map(whole);
}

export const commands: Section = {
  title: `Commands on 6 runs of ${whole(STEPS[0])} steps and of ten times as many, in ms`,
  columns: ['Command', 'Printed, with the load', 'x10', 'Explorer', 'x10'],
  rows: Object.fromEntries(
    [...COMMANDS.keys()]
      .map(name => `${name} ${SUBJECTS[name] ?? ''}`.trim())
      .map(text => [`\`${text}\``, () => inScratch(cwd => measure(text, cwd))]),
  ),
};
