import {type Expression, isAggregate, type Name} from '../language/syntax.ts';
import type {Value} from '../model/result.ts';
import type {Series} from '../model/series.ts';
import {align} from './align.ts';
import {aggregate, asNumber, BINARY, combineValues, delta, UNARY} from './operations.ts';

/** Something that is known at any step, such as `step > 100`, and so has no points of its own. */
export type Rule = (step: number) => number;
/** What an expression comes to. Null: it names something that the run does not have. */
export type Outcome = Series | Rule | Value;

export type Environment = {
  /** Undefined for a name that means nothing here. */
  lookUp(name: Name): Outcome | undefined;
  /** The points of an outcome that count towards an aggregate. */
  narrow(outcome: Series | Rule): Series;
  /** Set where one value is wanted of a whole run, so that a bare metric stands for its last value. */
  readonly wholeRun?: boolean;
};

export function isSeries(outcome: Outcome): outcome is Series {
  return typeof outcome === 'object' && outcome !== null;
}

export function isSingle(outcome: Outcome): outcome is Value {
  return !isSeries(outcome) && typeof outcome !== 'function';
}

/** Metrics are combined on the steps that they share, so a result has a point only where all of them were logged. */
export function evaluate(expression: Expression, environment: Environment): Outcome {
  switch (expression.kind) {
    case 'number':
      return expression.value;
    case 'name':
      return single(environment.lookUp(expression) ?? null, environment);
    case 'binary': {
      const {operator, left, right} = expression;
      let [a, b] = [evaluate(left, environment), evaluate(right, environment)];
      if (!isSingle(a) || !isSingle(b)) return combine(BINARY[operator], a, b);
      // In `status == failed` or `config.optimizer == "adamw"`, the word on the right is text.
      if (b === null && right.kind === 'name' && !right.name.startsWith('config.') && typeof a !== 'number')
        b = right.name;
      return combineValues(operator, a, b);
    }
    case 'call': {
      const {name, argument} = expression;
      if (name !== 'delta' && !isAggregate(name)) {
        const operand = evaluate(argument, environment);
        return operand === null && name === 'not' && environment.wholeRun ? 1 : combine(UNARY[name], operand, 0);
      }
      const operand = evaluate(argument, {...environment, wholeRun: false});
      if (isSingle(operand)) return operand;
      if (name !== 'delta') return aggregate(name, environment.narrow(operand));
      return single(delta(isSeries(operand) ? operand : environment.narrow(operand)), environment);
    }
  }
}

function single(outcome: Outcome, environment: Environment): Outcome {
  return environment.wholeRun && !isSingle(outcome) ? aggregate('last', environment.narrow(outcome)) : outcome;
}

function combine(operate: (a: number, b: number) => number, left: Outcome, right: Outcome): Outcome {
  const [a, b] = [left, right].map(operand => (isSingle(operand) ? asNumber(operand) : operand));
  if (a === undefined || b === undefined) return null;
  if (isSeries(a) && isSeries(b)) {
    const [first, second] = align(a, b);
    return withValues(first, index => operate(first.value[index], second.value[index]));
  }
  if (isSeries(a)) return withValues(a, index => operate(a.value[index], valueAt(b as Rule | number, a.step[index])));
  if (isSeries(b)) return withValues(b, index => operate(valueAt(a, b.step[index]), b.value[index]));
  if (typeof a === 'number' && typeof b === 'number') return operate(a, b);
  return step => operate(valueAt(a, step), valueAt(b, step));
}

function valueAt(operand: Rule | number, step: number): number {
  return typeof operand === 'number' ? operand : operand(step);
}

function withValues({step, time}: Series, valueAt: (index: number) => number): Series {
  const value = new Float64Array(step.length);
  for (let index = 0; index < value.length; index++) value[index] = valueAt(index);
  return {step, value, time};
}
