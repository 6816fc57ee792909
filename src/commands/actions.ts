import {Lens} from '../analysis/lens.ts';
import {parseExpression} from '../language/expression.ts';
import {stepOf} from '../language/numbers.ts';
import {Scanner} from '../language/scanner.ts';
import {Mistake, type Statement} from '../language/syntax.ts';
import {counted, figure, grouped} from '../model/figures.ts';
import type {Place} from '../model/result.ts';
import {winnerOf} from './cells/best.ts';
import type {ActionCommand, Context, Effect, View} from './command.ts';
import {checkNames, runsNamed} from './coverage.ts';
import {find} from './finder.ts';
import {checkRanking, ranked} from './ranking.ts';

/** The change of view that goes to a place. A place without a step leaves the cursor where it is. */
export function going({runId, step, checkpoint}: Place): Partial<View> {
  return {focus: runId, picked: checkpoint?.path, ...(step === undefined ? {} : {cursor: step})};
}

function change(changes: Partial<View>, remark?: string): Effect {
  return {kind: 'view', change: changes, remark};
}

const steps: ActionCommand = {
  name: 'steps',
  subject: 'range',
  clauses: [],
  what: '[FROM..TO | last N]',
  summary: 'set the step range of all cells; bare, clear it',
  details: 'Both ends are included, and either may be left out. `last N` counts back from the end of each run.',
  examples: ['steps 1k..2k', 'steps 100..', 'steps last 500', 'steps'],
  act: statement => change({steps: statement.range && statement, zoom: undefined}),
};

const where: ActionCommand = {
  name: 'where',
  subject: 'condition',
  clauses: [],
  what: '[CONDITION]',
  summary: 'set the step condition of all cells; bare, clear it',
  details: 'A condition holds at a step only if every metric that it names was logged there.',
  examples: ['where loss > 2 and not finite(grad_norm)', 'where'],
  act(statement, context) {
    if (statement.where) checkNames(statement.where, context.runs, context);
    return change({where: statement.where && statement});
  },
};

const goto: ActionCommand = {
  name: 'goto',
  subject: 'words',
  clauses: [],
  what: 'STEP | best [METRIC] | end | NAME',
  summary: 'move the cursor',
  details:
    'A NAME is looked up as in the finder: a checkpoint of any run, or a run. At `end` the cursor follows new points.',
  examples: ['goto 1,200', 'goto 2k', 'goto best', 'goto best min(loss)', 'goto checkpoint-1200', 'goto end'],
  act(statement, context) {
    const {words, text} = statement;
    if (words.length === 0)
      throw new Mistake('goto needs a step, a checkpoint, best or end', {start: text.length, end: text.length + 1});
    const target = words.map(word => word.text).join(' ');
    const step = stepOf(target);
    if (step !== undefined || target === 'end') return change({cursor: step, picked: undefined});
    if (words[0].text === 'best') return gotoBest(statement, context);
    const hit = find(target, context.runs, context.scope[0]).find(each => each.place);
    if (!hit?.place)
      throw new Mistake(`no checkpoint or run matches ${target}`, {start: words[0].at.start, end: text.length});
    return change(going(hit.place));
  },
};

function gotoBest({text, words}: Statement, context: Context): Effect {
  const scanner = new Scanner(text);
  scanner.end = words[0].at.end;
  const expression = scanner.done ? undefined : parseExpression(scanner);
  if (!scanner.done) throw scanner.expected('nothing more');
  const lenses = context.scope.map(run => Lens.of(run, context.filter));
  const {run, metric, point} = winnerOf(expression, lenses, context);
  const remark = `best ${metric}: ${figure(point.value)} at step ${grouped(point.step)}`;
  return change(going({runId: run.id, step: point.step}), remark);
}

const zoom: ActionCommand = {
  name: 'zoom',
  subject: 'range',
  clauses: [],
  what: '[FROM..TO]',
  summary: 'show a range of steps in the charts, leaving the other cells as they are; bare, show all',
  examples: ['zoom 500..900', 'zoom'],
  act({range}) {
    if (range && ('last' in range || !Number.isFinite(range.to - range.from)))
      throw new Mistake('zoom needs both ends, such as 1k..2k');
    return change({zoom: range});
  },
};

const focus: ActionCommand = {
  name: 'focus',
  subject: 'runs',
  clauses: [],
  what: 'RUN',
  summary: 'move the focus to a run',
  examples: ['focus gpt-1b'],
  act({words}, context) {
    const [run] = runsNamed(words, context.runs);
    if (!run) throw new Mistake('focus needs the name of a run');
    return change({focus: run.id, picked: undefined});
  },
};

const select: ActionCommand = {
  name: 'select',
  subject: 'runs',
  clauses: ['where'],
  what: '[RUNS]',
  summary: 'mark runs, so that cells overlay them; bare, clear the marks',
  examples: ['select sweep', 'select where config.lr > 5e-4', 'select'],
  act(statement, context) {
    if (statement.words.length === 0 && !statement.where) return change({marked: []});
    checkRanking(statement, context.runs, context);
    const named = statement.words.length > 0 ? runsNamed(statement.words, context.runs) : context.runs;
    const marked = ranked(statement, named, context).map(run => run.id);
    if (marked.length === 0) throw new Mistake('that holds for no run', statement.where?.at);
    const {focus} = context.view;
    return change(
      {marked, focus: focus && (marked.includes(focus) ? focus : marked[0])},
      `${counted(marked.length, 'run')} marked`,
    );
  },
};

const list: ActionCommand = {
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
    return change({list: statement.words.length + statement.clauses.size > 0 ? statement : undefined});
  },
};

const join: ActionCommand = {
  name: 'join',
  subject: 'runs',
  clauses: [],
  what: '[RUNS]',
  summary: 'show several launches of one experiment as one run; bare, part them again',
  details: 'The launches are put in the order in which they ran, and a later one supersedes the steps that it repeats.',
  examples: ['join lr1e-3*', 'join'],
  act(statement, context) {
    const {words} = statement;
    if (words.length === 0) return change({joins: []});
    const {length} = runsNamed(words, context.runs);
    if (length < 2) throw new Mistake('join needs at least two runs', words[0].at);
    return change({joins: [...context.view.joins, statement]}, `${length} launches joined`);
  },
};

function fileCommand(
  name: 'save' | 'open' | 'export',
  rest: Pick<ActionCommand, 'summary' | 'details' | 'examples'>,
): ActionCommand {
  const act = ({words, clauses}: Statement): Effect => ({
    kind: name,
    file: words[0].text,
    replace: clauses.has('replace'),
  });
  return {name, subject: 'file', clauses: name === 'open' ? [] : ['replace'], what: 'FILE', ...rest, act};
}

export const ACTIONS: readonly ActionCommand[] = [
  steps,
  where,
  goto,
  zoom,
  focus,
  select,
  list,
  join,
  fileCommand('save', {
    summary: 'write the notebook as text',
    details: 'Without `replace`, it writes over no file but the one that this notebook was opened from or saved to.',
    examples: ['save review.tv'],
  }),
  fileCommand('open', {
    summary: 'open a saved notebook in place of this one',
    details: 'Opening never writes a file. In the explorer, undo brings back the cells that were there.',
    examples: ['open review.tv'],
  }),
  fileCommand('export', {
    summary: 'write the results as .md with charts, or as full-precision .csv or .json',
    details: 'Without `replace`, it writes over no file but one that this notebook exported.',
    examples: ['export review.md', 'export review.csv', 'export review.json'],
  }),
];
