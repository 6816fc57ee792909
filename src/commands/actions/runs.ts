import {Mistake} from '../../language/syntax.ts';
import {counted} from '../../model/figures.ts';
import {type ActionCommand, viewEffect} from '../command.ts';
import {runsNamed} from '../coverage.ts';
import {checkRanking, ranked} from '../ranking.ts';

export const focus: ActionCommand = {
  name: 'focus',
  subject: 'runs',
  clauses: [],
  what: 'RUN',
  summary: 'move the focus to a run',
  examples: ['focus gpt-1b'],
  act({words}, context) {
    const [run] = runsNamed(words, context.runs);
    if (!run) throw new Mistake('focus needs the name of a run');
    return viewEffect({focus: run.id, picked: undefined});
  },
};

export const select: ActionCommand = {
  name: 'select',
  subject: 'runs',
  clauses: ['where'],
  what: '[RUNS]',
  summary: 'mark runs, so that cells overlay them; bare, clear the marks',
  examples: ['select sweep', 'select where config.lr > 5e-4', 'select'],
  act(statement, context) {
    if (statement.words.length === 0 && !statement.where) return viewEffect({marked: []});
    checkRanking(statement, context.runs, context);
    const named = statement.words.length > 0 ? runsNamed(statement.words, context.runs) : context.runs;
    const marked = ranked(statement, named, context).map(run => run.id);
    if (marked.length === 0) throw new Mistake('that holds for no run', statement.where?.at);
    const {focus} = context.view;
    return viewEffect(
      {marked, focus: focus && (marked.includes(focus) ? focus : marked[0])},
      `${counted(marked.length, 'run')} marked`,
    );
  },
};

export const list: ActionCommand = {
  name: 'list',
  subject: 'runs',
  clauses: ['where', 'sort'],
  what: '[RUNS]',
  summary: 'filter and sort the run list; bare, show all runs again',
  details: 'In printed output, cells then cover the listed runs, in that order.',
  examples: ['list sweep sort min(eval_loss)', 'list where status == finished', 'list sort updated desc', 'list'],
  act(statement, context) {
    runsNamed(statement.words, context.runs);
    checkRanking(statement, context.runs, context);
    return viewEffect({list: statement.words.length + statement.clauses.size > 0 ? statement : undefined});
  },
};

export const join: ActionCommand = {
  name: 'join',
  subject: 'runs',
  clauses: [],
  what: '[RUNS]',
  summary: 'show several launches of one experiment as one run; bare, part them again',
  details: 'The launches are put in the order in which they ran, and a later one supersedes the steps that it repeats.',
  examples: ['join lr1e-3*', 'join'],
  act(statement, context) {
    const {words} = statement;
    if (words.length === 0) return viewEffect({joins: []});
    const {length} = runsNamed(words, context.runs);
    if (length < 2) throw new Mistake('join needs at least two runs', words[0].at);
    return viewEffect({joins: [...context.view.joins, statement]}, `${length} launches joined`);
  },
};
