import {Lens} from '../analysis/lens.ts';
import {asNumber, compareValues} from '../analysis/operations.ts';
import {progressOf} from '../analysis/progress.ts';
import {etaOf, statusOf} from '../analysis/status.ts';
import type {Expression, Statement} from '../language/syntax.ts';
import type {Value} from '../model/result.ts';
import type {Run} from '../model/run.ts';
import type {Context} from './command.ts';
import {checkNames} from './vocabulary.ts';

/** All that the value of a whole run depends on. */
export type Whole = Pick<Context, 'filter' | 'now'>;

/** What can be asked of a whole run, besides its metrics and config. */
const TRAITS: Readonly<Record<string, (run: Run, context: Whole) => Value | undefined>> = {
  name: run => run.name,
  run: run => run.name,
  status: (run, {now}) => statusOf(run, now),
  step: run => progressOf(run).step,
  progress: run => progressOf(run).share,
  updated: run => progressOf(run).lastPointAt,
  eta: (run, {now}) => etaOf(run, now),
};

export const TRAIT_NAMES = Object.keys(TRAITS);

/** An expression's one value for a run: a bare metric stands for its last value. */
export function runValue(expression: Expression, run: Run, context: Whole): Value {
  return Lens.of(run, context.filter).value(expression, name =>
    Object.hasOwn(TRAITS, name) && !run.metrics.has(name) ? TRAITS[name](run, context) : undefined,
  );
}

export function checkRanking({where, sort}: Statement, runs: readonly Run[], context: Context): void {
  for (const expression of [where, sort?.key]) if (expression) checkNames(expression, runs, context, TRAIT_NAMES);
}

/** The runs for which the statement's `where` holds, in the order of its `sort`. */
export function ranked({where, sort}: Statement, runs: readonly Run[], context: Whole): readonly Run[] {
  const kept = where ? runs.filter(run => asNumber(runValue(where, run, context))) : runs;
  if (!sort) return kept;
  return kept
    .map(run => ({run, value: runValue(sort.key, run, context)}))
    .sort((a, b) => compareValues(a.value, b.value, sort.descending))
    .map(({run}) => run);
}

/** `ranked`, for a statement whose names have yet to be checked. */
export function chosenRuns(statement: Statement, runs: readonly Run[], context: Context): readonly Run[] {
  checkRanking(statement, runs, context);
  return ranked(statement, runs, context);
}
