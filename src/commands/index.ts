import {parseStatement} from '../language/statement.ts';
import {didYouMean} from '../language/suggest.ts';
import {type Clause, Mistake, type Statement} from '../language/syntax.ts';
import {dim} from '../model/result.ts';
import {ACTIONS} from './actions.ts';
import {at} from './cells/at.ts';
import {best} from './cells/best.ts';
import {checkpoints} from './cells/checkpoints.ts';
import {compare} from './cells/compare.ts';
import {diff} from './cells/diff.ts';
import {events} from './cells/events.ts';
import {info} from './cells/info.ts';
import {log} from './cells/log.ts';
import {memory} from './cells/memory.ts';
import {note} from './cells/note.ts';
import {plot} from './cells/plot.ts';
import {points} from './cells/points.ts';
import {problems} from './cells/problems.ts';
import {runs} from './cells/runs.ts';
import {stats} from './cells/stats.ts';
import {summary} from './cells/summary.ts';
import {table} from './cells/table.ts';
import {timeline} from './cells/timeline.ts';
import {proseOf, tableOf} from './columns.ts';
import type {CellCommand, Command} from './command.ts';

const help: CellCommand = {
  name: 'help',
  subject: 'words',
  clauses: [],
  what: '[COMMAND]',
  summary: 'the commands, or all about one of them',
  examples: ['help', 'help plot'],
  show({words: [word]}) {
    const command = word && COMMANDS.get(word.text);
    if (word && !command)
      throw new Mistake(
        `no command ${word.text}; ${didYouMean(word.text, COMMANDS.keys(), 'help lists them')}`,
        word.at,
      );
    const listing = tableOf(
      command ? [command] : [...COMMANDS.values()],
      [
        {key: 'command', value: each => each.name},
        {key: 'summary', kind: 'sentence', value: each => each.summary},
        {key: 'usage', value: usageOf, shown: null},
      ],
      {empty: ''},
    );
    if (!command) return {table: listing};
    const about = [`${command.summary[0].toUpperCase()}${command.summary.slice(1)}.`, command.details ?? '']
      .join(' ')
      .replaceAll('`', '');
    const examples = command.examples.map(example => [dim('  e.g. '), {text: example}]);
    return {table: listing, picture: proseOf([[{text: usageOf(command), bold: true}], [{text: about}], ...examples])};
  },
};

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
  help,
];

/** Every command by its verb, in the order of the manual. */
export const COMMANDS: ReadonlyMap<string, Command> = new Map(
  [...CELLS, ...ACTIONS].map(command => [command.name, command]),
);

const CLAUSE_USAGE: Readonly<Partial<Record<Clause, string>>> = {
  in: 'in RUNS',
  where: 'where CONDITION',
  vs: 'vs X',
  smooth: 'smooth W',
  by: 'by KEY',
  sort: 'sort EXPR [desc]',
  within: 'within N%',
};

export function usageOf({name, what, clauses}: Command): string {
  return [name, what, ...clauses.map(clause => `[${CLAUSE_USAGE[clause] ?? clause}]`)].filter(Boolean).join(' ');
}

export type Parsed = {readonly statement: Statement; readonly command: Command};

/** Throws `Mistake`. */
export function parse(text: string): Parsed {
  const statement = parseStatement(text, COMMANDS);
  return {statement, command: COMMANDS.get(statement.verb) as Command};
}
