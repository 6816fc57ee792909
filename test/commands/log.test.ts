import {expect, test} from 'vitest';
import {parse} from '../../src/commands/index.ts';
import {makeRun} from '../make-run.ts';

test('the output of hundreds of marked runs is shown', () => {
  const files = [{path: '/runs/job.out', hasOutput: true}];
  const scope = Array.from({length: 500}, (_, index) => makeRun({}, {name: `run-${index}`, files}));
  const lines = Array.from({length: 401}, (_, index) => ({line: index + 1, text: 'x'}));
  const {command, statement} = parse('log');
  const {table} = command.show(statement, {scope, outputAt: () => lines, colourOf: () => 0});
  expect(table.count).toBe(500 * 401);
});
