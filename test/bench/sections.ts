import {availableParallelism, cpus} from 'node:os';
import {commands} from './commands.ts';
import {events} from './events.ts';
import {live} from './live.ts';
import {readers} from './readers.ts';
import type {Section} from './section.ts';
import {shapes} from './shapes.ts';

const SECTIONS: Record<string, Section> = {readers, commands, events, shapes, live};

/** Prints a Markdown table for each `SECTION`, or for those of its rows whose name has `ROW` in it. Gives the exit status. */
export async function runSections(args: readonly string[]): Promise<number> {
  const chosen = (args.length > 0 ? args : Object.keys(SECTIONS)).map(arg => arg.split(':'));
  if (process.platform !== 'linux' || chosen.some(([name]) => !Object.hasOwn(SECTIONS, name))) {
    console.error(`usage, on Linux: npm run bench -- [${Object.keys(SECTIONS).join('|')}][:ROW] ...`);
    return 2;
  }
  console.log(`Node ${process.versions.node}, ${availableParallelism()} cores of ${cpus()[0].model}.`);
  let status = 0;
  for (const [name, part = ''] of chosen) if (!(await print(SECTIONS[name], part))) status = 1;
  return status;
}

/** Tells whether every row could be measured. */
async function print({title, columns, rows}: Section, part: string): Promise<boolean> {
  const line = (cells: readonly string[]): void => console.log(`| ${cells.join(' | ')} |`);
  console.log(`\n### ${title}\n`);
  line(columns);
  line(columns.map((_, index) => (index === 0 ? '---' : '--:')));
  let isWhole = true;
  for (const [name, measure] of Object.entries(rows).filter(([name]) => name.includes(part))) {
    try {
      line([name, ...(await measure())]);
    } catch (error) {
      line([name, 'failed']);
      console.error(error);
      isWhole = false;
    }
  }
  return isWhole;
}
