import {evaluate} from '../analysis/evaluate.ts';
import {Lens} from '../analysis/lens.ts';
import {findMetric, findRuns, findSetting, globMatcher, isGlob, metricsByInterest} from '../analysis/names.ts';
import {asNumber} from '../analysis/operations.ts';
import {spell} from '../language/expression.ts';
import {closest, didYouMean} from '../language/suggest.ts';
import {type Expression, Mistake, type Name, namesIn, type Statement, type Word} from '../language/syntax.ts';
import {counted} from '../model/figures.ts';
import {memo} from '../model/memo.ts';
import type {Span, Value} from '../model/result.ts';
import {isRole, ROLES} from '../model/roles.ts';
import {type Run, STATUSES} from '../model/run.ts';
import {NO_POINTS} from '../model/series.ts';
import type {Context} from './command.ts';

/** The runs that the words name, in the order named. */
export function runsNamed(words: readonly Word[], runs: readonly Run[]): Run[] {
  const found = words.flatMap(({text, at}) => {
    const matches = findRuns(runs, text);
    if (matches.length > 0) return matches;
    if (isStatus(text)) throw new Mistake(`no run matches ${text}; did you mean where status == ${text}?`, at);
    throw new Mistake(
      `no run matches ${text}; ${didYouMean(
        text,
        runs.map(run => run.name),
        'runs lists them',
      )}`,
      at,
    );
  });
  return [...new Set(found)];
}

function isStatus(word: string): boolean {
  return STATUSES.some(status => status === word.toLowerCase());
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
  const keeps = (row: Row): boolean => {
    const lookUp = ({name, quoted}: Name): Value | undefined =>
      !quoted && Object.hasOwn(traits, name) ? traits[name](row) : undefined;
    return Boolean(asNumber(evaluate(where, {lookUp, narrow: () => NO_POINTS, wholeRun: true}) as Value));
  };
  return {lenses: coverage({...statement, where: undefined}, context), keeps};
}

export function nameExpression(name: string): Name {
  return {kind: 'name', name, quoted: true, text: name, at: {start: 0, end: 0}};
}

/** The expressions with each glob replaced by the metrics that it matches, and every name checked. */
export function expand(expressions: readonly Expression[], runs: readonly Run[], context: Context): Expression[] {
  const expanded = expressions.flatMap((expression): Expression[] => {
    if (expression.kind === 'name' && isGlob(expression.name) && !runs.some(run => run.metrics.has(expression.name))) {
      const matched = metricsOf(runs).filter(globMatcher(expression.name));
      if (matched.length > 0) return matched.map(nameExpression);
    }
    checkNames(expression, runs, context);
    return [expression];
  });
  return [...new Map(expanded.map(expression => [expression.text, expression])).values()];
}

/** Throws unless some covered run has points for one of the expressions. */
export function demandAny(expressions: readonly Expression[], lenses: readonly Lens[]): void {
  if (expressions.length === 0 || lenses.some(lens => expressions.some(each => lens.series(each)))) return;
  const runs = lenses.map(lens => lens.run);
  const [{text, at}] = expressions;
  const lacks = runs.length === 1 ? `${runs[0].name} has no` : 'none of these runs has';
  throw new Mistake(`${lacks} ${text}; ${offer(runs)}`, at);
}

/** Throws on a name that means nothing in any run, which is a slip; a name that only other runs have is not. */
export function checkNames(
  expression: Expression,
  runs: readonly Run[],
  context: Context,
  traits: readonly string[] = [],
): void {
  if (expression.kind === 'call') checkNames(expression.argument, runs, context, traits);
  if (expression.kind === 'binary') {
    const {left, right, operator} = expression;
    const holdsText = left.kind === 'name' && (traits.includes(left.name) || left.name.startsWith('config.'));
    checkNames(left, runs, context, traits);
    if (holdsText && left.text === 'status' && right.kind === 'name' && !isStatus(right.name)) {
      throw new Mistake(
        `no status ${right.name}; ${didYouMean(right.name, STATUSES, `there are ${STATUSES.join(', ')}`)}`,
        right.at,
      );
    }
    if (!(holdsText && /[=!]=/.test(operator) && right.kind === 'name')) checkNames(right, runs, context, traits);
  }
  if (expression.kind !== 'name') return;
  const {name, at} = expression;
  const key = name.replace(/^config\./, '');
  const has = (run: Run): boolean =>
    findMetric(run, name) !== undefined || (key !== name && findSetting(run, key) !== undefined);
  if (name === 'step' || isRole(name) || traits.includes(name) || runs.some(has) || context.runs.some(has)) return;
  throw new Mistake(key === name ? unknownMetric(name, runs) : unknownSetting(key, context.runs), at);
}

export function unknownSetting(key: string, runs: readonly Run[]): string {
  const keys = new Set(runs.flatMap(run => [...run.config.keys()]));
  return `no run has the setting ${key}; ${didYouMean(key, keys, 'info lists the settings')}`;
}

function unknownMetric(name: string, runs: readonly Run[]): string {
  const [head] = name.split(/[-*/]/);
  if (head !== name && head && !name.endsWith('*') && runs.some(run => findMetric(run, head))) {
    return `no metric ${name}; to calculate, put spaces around ${name[head.length]}`;
  }
  if (runs.some(run => findSetting(run, name) !== undefined)) return `no metric ${name}; did you mean config.${name}?`;
  const guess = closest(name, [...metricsOf(runs), ...ROLES]);
  return `no metric ${name}; ${guess ? `did you mean ${spell(guess)}?` : offer(runs)}`;
}

function offer(runs: readonly Run[]): string {
  const names = metricsOf(runs);
  if (names.length === 0) return 'there are no metrics here';
  return `try ${names.slice(0, 3).map(spell).join(', ')}${names.length > 3 ? ' or see stats' : ''}`;
}

/** The logged names of all the runs' metrics, the most interesting first. */
export const metricsOf = memo((runs: readonly Run[]): string[] => [...new Set(runs.flatMap(metricsByInterest))]);

/** What a run calls an expression: the logged name for a plain metric or role, otherwise the text as typed. */
export function labelOf(expression: Expression, run: Run): string {
  return (expression.kind === 'name' && findMetric(run, expression.name)) || expression.text;
}

/** The usual reason for a table with no rows. */
export function nothingLeft(statement: Statement, context: Context, things: string): string {
  const filtered = statement.where || context.filter.range || context.filter.conditions.length > 0;
  return filtered ? `no ${things} match the filter` : `no ${things}`;
}
