import type {RankMemory, Run} from '../../model/run.ts';
import {type Field, figureField, runField, tableOf} from '../columns.ts';
import type {CellCommand} from '../command.ts';
import {coveredRuns} from '../coverage.ts';

type Row = RankMemory & {readonly run: Run};

export const memory: CellCommand = {
  name: 'memory',
  subject: 'nothing',
  clauses: ['in'],
  what: '',
  summary: 'the memory of each rank, where the trainer reports it',
  examples: ['memory in gpt-1b'],
  show(statement, context) {
    const runs = coveredRuns(statement, context);
    const rows = runs.flatMap(run => run.memory.map(rank => ({run, ...rank})));
    const names = [...new Set(rows.flatMap(row => Object.keys(row.amounts)))];
    const fields: Field<Row>[] = [
      runField(context, runs),
      figureField('rank', row => row.rank),
      ...names.map((name, index) =>
        figureField<Row>(name, row => row.amounts[name], {title: name.replace(/ memory$/, ''), spare: index}),
      ),
      {key: 'unit', value: row => row.unit},
    ];
    return {table: tableOf(rows, fields, {empty: 'no memory per rank was logged'})};
  },
};
