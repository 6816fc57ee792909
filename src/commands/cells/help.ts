import {didYouMean} from '../../language/suggest.ts';
import {Mistake} from '../../language/syntax.ts';
import {dim, type Prose} from '../../model/result.ts';
import {type Field, tableOf} from '../columns.ts';
import type {CellCommand, Command} from '../command.ts';
import {usageOf} from '../usage.ts';
import {proseOf} from '../wording.ts';

const FIELDS: readonly Field<Command>[] = [
  {key: 'command', value: command => command.name},
  {key: 'summary', kind: 'sentence', value: command => command.summary},
  {key: 'usage', value: usageOf, shown: null},
];

/** The commands are asked for late, since this is one of them. */
export function helpOn(commands: () => ReadonlyMap<string, Command>): CellCommand {
  return {
    name: 'help',
    subject: 'words',
    clauses: [],
    what: '[COMMAND]',
    summary: 'the commands, or all about one of them',
    examples: ['help', 'help plot'],
    show({words: [word]}) {
      const all = commands();
      if (!word) return {table: tableOf([...all.values()], FIELDS, {empty: ''})};
      const command = all.get(word.text);
      if (!command)
        throw new Mistake(`no command ${word.text}; ${didYouMean(word.text, all.keys(), 'help lists them')}`, word.at);
      return {table: tableOf([command], FIELDS, {empty: ''}), picture: describe(command)};
    },
  };
}

function describe(command: Command): Prose {
  const {summary, details = '', examples} = command;
  const about = `${summary[0].toUpperCase()}${summary.slice(1)}. ${details}`.replaceAll('`', '');
  return proseOf([
    [{text: usageOf(command), bold: true}],
    [{text: about}],
    ...examples.map(text => [dim('  e.g. '), {text}]),
  ]);
}
