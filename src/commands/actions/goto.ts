import {Lens} from '../../analysis/lens.ts';
import {parseExpression} from '../../language/expression.ts';
import {stepOf} from '../../language/numbers.ts';
import {Scanner} from '../../language/scanner.ts';
import {Mistake, type Statement} from '../../language/syntax.ts';
import {figure, grouped} from '../../model/figures.ts';
import type {Place} from '../../model/result.ts';
import {type ActionCommand, type Context, type Effect, type View, viewEffect} from '../command.ts';
import {find} from '../finder.ts';
import {winnerOf} from '../verdict.ts';

export const goto: ActionCommand = {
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
    if (step !== undefined || target === 'end') return viewEffect({cursor: step, picked: undefined});
    if (words[0].text === 'best') return gotoBest(statement, context);
    const hit = find(target, context.runs, context.scope[0]).find(each => each.place);
    if (!hit?.place)
      throw new Mistake(`no checkpoint or run matches ${target}`, {start: words[0].at.start, end: text.length});
    return viewEffect(going(hit.place));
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
  return viewEffect(going({runId: run.id, step: point.step}), remark);
}

/** The change of view that goes to a place. A place without a step leaves the cursor where it is. */
export function going({runId, step, checkpoint}: Place): Partial<View> {
  return {focus: runId, picked: checkpoint?.path, ...(step === undefined ? {} : {cursor: step})};
}
