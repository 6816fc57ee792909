import {evaluate} from '../analysis/evaluate.ts';
import {Lens} from '../analysis/lens.ts';
import {findRuns} from '../analysis/names.ts';
import {asNumber} from '../analysis/operations.ts';
import {didYouMean} from '../language/suggest.ts';
import {type Expression, Mistake, type Name, namesIn, type Statement, type Word} from '../language/syntax.ts';
import {counted} from '../model/figures.ts';
import type {Span, Value} from '../model/result.ts';
import type {Run} from '../model/run.ts';
import {NO_POINTS} from '../model/series.ts';
import type {Context} from './command.ts';
import {checkNames, unknownRun} from './vocabulary.ts';

/** The runs that the words name, in the order named. */
export function runsNamed(words: readonly Word[], runs: readonly Run[]): Run[] {
  const found = words.flatMap(({text, at}) => {
    const matches = findRuns(runs, text);
    if (matches.length === 0) throw new Mistake(unknownRun(text, runs), at);
    return matches;
  });
  return [...new Set(found)];
}

export function coveredRuns(statement: Statement, context: Context): readonly Run[] {
  return statement.in ? runsNamed(statement.in, context.runs) : context.scope;
}

/** As many of the covered runs as a picture may show, and a caption if that is not all. */
export function picturedRuns(statement: Statement, context: Context): {runs: readonly Run[]; caption?: Span} {
  const runs = coveredRuns(statement, context);
  const most = context.mostPictured;
  if (runs.length <= most) return {runs};
  return {
    runs: runs.slice(0, most),
    caption: {text: `the first ${most} of ${counted(runs.length, 'run')}`, tone: 'warning'},
  };
}

/** The runs that a cell covers, each through the view's filter and the cell's own condition. */
export function coverage(statement: Statement, context: Context, runs = coveredRuns(statement, context)): Lens[] {
  const {filter} = context;
  const {where} = statement;
  if (where) checkNames(where, runs, context);
  const narrowed = where ? {...filter, conditions: [...filter.conditions, where]} : filter;
  return runs.map(run => Lens.of(run, narrowed));
}

export function runsOf(lenses: readonly Lens[]): Run[] {
  return lenses.map(lens => lens.run);
}

/**
 * For tables of things other than points: a condition that names one of `traits` is about the rows, as in
 * `events where kind == spike`; any other is about steps, as everywhere.
 */
export function rowCoverage<Row>(
  statement: Statement,
  context: Context,
  traits: Readonly<Record<string, (row: Row) => Value | undefined>>,
): {lenses: Lens[]; keeps: (row: Row) => boolean} {
  const {where} = statement;
  if (!where || !namesIn(where).some(({name}) => name !== 'step' && Object.hasOwn(traits, name))) {
    return {lenses: coverage(statement, context), keeps: () => true};
  }
  checkRowCondition(where, Object.keys(traits));
  const keeps = (row: Row): boolean => {
    const lookUp = ({name, quoted}: Name): Value | undefined =>
      !quoted && Object.hasOwn(traits, name) ? traits[name](row) : undefined;
    return Boolean(asNumber(evaluate(where, {lookUp, narrow: () => NO_POINTS, wholeRun: true}) as Value));
  };
  return {lenses: coverage({...statement, where: undefined}, context), keeps};
}

/** A row knows nothing but its traits, so any other name would quietly hold for none. */
function checkRowCondition(expression: Expression, traits: readonly string[]): void {
  if (expression.kind === 'call') checkRowCondition(expression.argument, traits);
  if (expression.kind === 'binary') {
    const {left, operator, right} = expression;
    checkRowCondition(left, traits);
    const isText = left.kind === 'name' && right.kind === 'name' && /[<>=]/.test(operator);
    if (!isText) checkRowCondition(right, traits);
  }
  if (expression.kind !== 'name' || traits.includes(expression.name)) return;
  const advice = didYouMean(expression.name, traits, `they have ${traits.join(', ')}`);
  throw new Mistake(`these rows have no ${expression.name}; ${advice}`, expression.at);
}

/** The usual reason for a table with no rows. */
export function nothingLeft(statement: Statement, context: Context, things: string): string {
  const filtered = statement.where || context.filter.range || context.filter.conditions.length > 0;
  return filtered ? `no ${things} match the filter` : `no ${things}`;
}
