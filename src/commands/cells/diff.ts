import {differingKeys} from '../../analysis/settings.ts';
import {dim} from '../../model/result.ts';
import type {Run} from '../../model/run.ts';
import {type Field, tableOf} from '../columns.ts';
import type {CellCommand} from '../command.ts';
import {coveredRuns, runsNamed} from '../coverage.ts';
import {chosenRuns} from '../ranking.ts';
import {settingText} from '../wording.ts';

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
    const runs = chosenRuns(statement, named, context);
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
    return {table: tableOf(keys, fields, {empty: whyEmpty(runs)})};
  },
};

function whyEmpty(runs: readonly Run[]): string {
  if (runs.length < 2) return 'mark a second run with Space, or name two: diff A B';
  return runs.some(run => run.config.size > 0) ? 'the configs are the same' : 'these runs have no config';
}
