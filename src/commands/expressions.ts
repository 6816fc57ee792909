import type {Lens} from '../analysis/lens.ts';
import {findMetric, globMatcher, isGlob} from '../analysis/names.ts';
import {type Expression, Mistake, type Name} from '../language/syntax.ts';
import type {Run} from '../model/run.ts';
import type {Context} from './command.ts';
import {runsOf} from './coverage.ts';
import {checkNames, metricsOf, offerMetrics} from './vocabulary.ts';

export function nameExpression(name: string): Name {
  return {kind: 'name', name, quoted: true, text: name, at: {start: 0, end: 0}};
}

/** What a run calls an expression: the logged name for a plain metric or role, otherwise the text as typed. */
export function labelOf(expression: Expression, run: Run): string {
  return (expression.kind === 'name' && findMetric(run, expression.name)) || expression.text;
}

/** What a cell is asked to show: the expressions expanded, of which some covered run must have one. */
export function askedOf(expressions: readonly Expression[], lenses: readonly Lens[], context: Context): Expression[] {
  const expanded = expand(expressions, runsOf(lenses), context);
  demandAny(expanded, lenses);
  return expanded;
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
  const runs = runsOf(lenses);
  const [{text, at}] = expressions;
  const lacks = runs.length === 1 ? `${runs[0].name} has no` : 'none of these runs has';
  throw new Mistake(`${lacks} ${text}; ${offerMetrics(runs)}`, at);
}
