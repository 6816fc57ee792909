import {parseStatement} from '../language/statement.ts';
import {Mistake, type Statement} from '../language/syntax.ts';
import {exportFile, openFile, saveFile} from './actions/files.ts';
import {goto} from './actions/goto.ts';
import {focus, join, list, select} from './actions/runs.ts';
import {steps, where, zoom} from './actions/steps.ts';
import {at} from './cells/at.ts';
import {best} from './cells/best.ts';
import {checkpoints} from './cells/checkpoints.ts';
import {compare} from './cells/compare.ts';
import {diff} from './cells/diff.ts';
import {events} from './cells/events.ts';
import {helpOn} from './cells/help.ts';
import {info} from './cells/info.ts';
import {log} from './cells/log.ts';
import {memory} from './cells/memory.ts';
import {note} from './cells/note.ts';
import {plot} from './cells/plot/index.ts';
import {points} from './cells/points.ts';
import {problems} from './cells/problems.ts';
import {runs} from './cells/runs.ts';
import {stats} from './cells/stats.ts';
import {summary} from './cells/summary.ts';
import {table} from './cells/table.ts';
import {timeline} from './cells/timeline.ts';
import type {Command} from './command.ts';

const CELLS = [
  runs,
  summary,
  plot,
  table,
  stats,
  at,
  checkpoints,
  timeline,
  best,
  events,
  info,
  memory,
  diff,
  compare,
  log,
  points,
  problems,
  note,
  helpOn(() => COMMANDS),
];

const ACTIONS = [steps, where, goto, zoom, focus, select, list, join, saveFile, openFile, exportFile];

/** Every command by its verb, in the order of the manual. */
export const COMMANDS: ReadonlyMap<string, Command> = new Map(
  [...CELLS, ...ACTIONS].map(command => [command.name, command]),
);

export type Parsed = {readonly statement: Statement; readonly command: Command};

/** Throws `Mistake`. */
export function parse(text: string): Parsed {
  const statement = parseStatement(text, COMMANDS);
  return {statement, command: COMMANDS.get(statement.verb) as Command};
}

/** Undefined for text that is no command. */
export function tryParse(text: string): Parsed | undefined {
  try {
    return parse(text);
  } catch (error) {
    if (error instanceof Mistake) return undefined;
    throw error;
  }
}
