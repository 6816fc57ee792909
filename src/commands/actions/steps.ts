import {Mistake} from '../../language/syntax.ts';
import {type ActionCommand, viewEffect} from '../command.ts';
import {checkNames} from '../vocabulary.ts';

export const steps: ActionCommand = {
  name: 'steps',
  subject: 'range',
  clauses: [],
  what: '[FROM..TO | last N]',
  summary: 'set the step range of all cells; bare, clear it',
  details: 'Both ends are included, and either may be left out. `last N` counts back from the end of each run.',
  examples: ['steps 1k..2k', 'steps 100..', 'steps last 500', 'steps'],
  act: statement => viewEffect({steps: statement.range && statement, zoom: undefined}),
};

export const where: ActionCommand = {
  name: 'where',
  subject: 'condition',
  clauses: [],
  what: '[CONDITION]',
  summary: 'set the step condition of all cells; bare, clear it',
  details: 'A condition holds at a step only if every metric that it names was logged there.',
  examples: ['where loss > 2 and not finite(grad_norm)', 'where'],
  act(statement, context) {
    if (statement.where) checkNames(statement.where, context.runs, context);
    return viewEffect({where: statement.where && statement});
  },
};

export const zoom: ActionCommand = {
  name: 'zoom',
  subject: 'range',
  clauses: [],
  what: '[FROM..TO]',
  summary: 'show a range of steps in the charts, leaving the other cells as they are; bare, show all',
  examples: ['zoom 500..900', 'zoom'],
  act({range}) {
    if (range && ('last' in range || !Number.isFinite(range.to - range.from)))
      throw new Mistake('zoom needs both ends, such as 1k..2k');
    return viewEffect({zoom: range});
  },
};
