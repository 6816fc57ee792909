import {relative} from 'node:path';
import type {Problem} from '../../model/run.ts';
import {type Field, stepField, tableOf} from '../columns.ts';
import type {CellCommand} from '../command.ts';
import {runsNamed} from '../coverage.ts';

export const problems: CellCommand = {
  name: 'problems',
  subject: 'nothing',
  clauses: ['in'],
  what: '',
  summary: 'each file or line that could not be read, and why',
  examples: ['problems'],
  show(statement, context) {
    const files =
      statement.in && new Set(runsNamed(statement.in, context.runs).flatMap(run => run.files.map(file => file.path)));
    const rows = files ? context.problems.filter(problem => files.has(problem.file)) : context.problems;
    const fields: Field<Problem>[] = [
      {key: 'file', kind: 'name', value: row => row.file, shown: row => shortPath(row.file)},
      stepField('line', row => row.line),
      {key: 'message', kind: 'sentence', value: row => row.message},
    ];
    return {table: tableOf(rows, fields, {empty: 'every file was read'})};
  },
};

/** A path as seen from the working folder, if it lies below that. */
export function shortPath(path: string): string {
  const near = relative('.', path);
  return near.startsWith('..') ? path : near || '.';
}
