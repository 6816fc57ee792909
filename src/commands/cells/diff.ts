import {differingKeys} from '../../analysis/settings.ts';
import {dim} from '../../model/result.ts';
import {type Field, tableOf} from '../columns.ts';
import type {CellCommand} from '../command.ts';
import {coveredRuns, runsNamed} from '../coverage.ts';
import {checkRanking, ranked, settingText} from '../ranking.ts';

export const diff: CellCommand = {
  name: 'diff',
  subject: 'runs',
  clauses: ['in', 'where'],
  what: '[RUNS]',
  summary: 'only the config keys that differ',
  details: 'A condition is about whole runs, as in `runs`.',
  examples: ['diff in lr1e-3*'],
  show(statement, context) {
    const named =
      statement.words.length > 0 ? runsNamed(statement.words, context.runs) : coveredRuns(statement, context);
    checkRanking(statement, named, context);
    const runs = ranked(statement, named, context);
    const configured = runs.filter(run => run.config.size > 0);
    const fields: Field<string>[] = [
      {key: 'key', kind: 'name', value: key => key},
      ...runs.map(
        ({name, config}, index): Field<string> => ({
          key: name === 'key' ? '"key"' : name,
          kind: 'name',
          spare: index,
          value: key => config.get(key),
          shown: key => (config.has(key) ? settingText(config.get(key)) : dim('–')),
        }),
      ),
    ];
    const keys = differingKeys(runs)
      .sort((a, b) => b.runs - a.runs)
      .map(({key}) => key);
    const empty =
      runs.length < 2
        ? 'mark a second run with Space, or name two: diff A B'
        : configured.length === 0
          ? 'these runs have no config'
          : 'the configs are the same';
    return {table: tableOf(keys, fields, {empty})};
  },
};
