import type {Expression, Name, StepRange} from '../language/syntax.ts';
import {memo} from '../model/memo.ts';
import type {Value} from '../model/result.ts';
import type {Run} from '../model/run.ts';
import {
  firstFrom,
  gather,
  indexesWhere,
  lastUpTo,
  NO_POINTS,
  type Point,
  type Range,
  type Series,
  within,
} from '../model/series.ts';
import {unionOf} from './align.ts';
import {type Environment, evaluate, isSeries, isSingle, type Outcome, type Rule} from './evaluate.ts';
import {findMetric, findSetting} from './names.ts';
import {asNumber} from './operations.ts';
import {progressOf} from './progress.ts';

/** Which steps count. */
export type Filter = {readonly range?: StepRange | undefined; readonly conditions: readonly Expression[]};

export const NO_FILTER: Filter = {conditions: []};

/** A condition worked out for a run: the steps where it holds, and which of its own points those were. */
type Test = {readonly holds: (step: number) => boolean; readonly own?: Series};

const ALL_STEPS: Range = {from: -Infinity, to: Infinity};
const FILTERS_KEPT = 4;
const lensesOf = memo((_: Run): Map<string, Lens> => new Map());
const everyStep = memo((run: Run): Float64Array => unionOf([...run.metrics.values()].map(metric => metric.step)));

/** A run as seen through a filter. It remembers what it works out, and lives no longer than the run. */
export class Lens {
  readonly run: Run;
  readonly range: Range;
  /** Within a step-by-step expression, an aggregate is of the whole step range, whatever the conditions. */
  readonly #unconditional: Lens;
  readonly #tests: readonly Test[];
  readonly #known = new Map<string, Series | undefined>();
  readonly #kept = memo((step: Float64Array): {indexes: Uint32Array; step: Float64Array} => this.#keptOf(step));

  static of(run: Run, filter: Filter): Lens {
    const lenses = lensesOf(run);
    const key = [Object.values(filter.range ?? {}), ...filter.conditions.map(({text}) => text)].join('\n');
    const lens = lenses.get(key) ?? new Lens(run, filter);
    lenses.delete(key);
    lenses.set(key, lens);
    if (lenses.size > FILTERS_KEPT) lenses.delete(lenses.keys().next().value as string);
    return lens;
  }

  private constructor(run: Run, {range, conditions}: Filter) {
    this.run = run;
    this.range =
      range && 'last' in range
        ? {from: (progressOf(run).step ?? 0) - range.last + 1, to: Infinity}
        : (range ?? ALL_STEPS);
    this.#unconditional = conditions.length > 0 ? Lens.of(run, {range, conditions: []}) : this;
    this.#tests = conditions.map(condition => testOf(evaluate(condition, this.#unconditional.#environment())));
  }

  /** Whether the filter lets a step through. */
  keeps(step: number): boolean {
    return this.inRange(step) && this.#tests.every(test => test.holds(step));
  }

  inRange(step: number): boolean {
    return step >= this.range.from && step <= this.range.to;
  }

  get keepsAll(): boolean {
    return this.#tests.length === 0 && this.inRange(-Infinity) && this.inRange(Infinity);
  }

  /** The points of an ascending series that the filter lets through. */
  narrow(series: Series): Series {
    if (this.#tests.length === 0) return within(series, this.range);
    const {indexes, step} = this.#kept(series.step);
    return {step, value: gather(series.value, indexes), time: series.time && gather(series.time, indexes)};
  }

  /** A metric by its logged name. */
  metric(name: string): Series {
    return this.#remember(`metric ${name}`, () => this.narrow(this.run.metrics.get(name) ?? NO_POINTS)) as Series;
  }

  /** A metric's last point at or before a step that the filter lets through, found without copying the others. */
  lastPoint(name: string, upTo: number): Point | undefined {
    const {step, value} = this.run.metrics.get(name) ?? NO_POINTS;
    const kept = this.#tests.length > 0 && this.#kept(step);
    const at = kept ? kept.indexes[lastUpTo(kept.step, upTo)] : lastUpTo(step, Math.min(upTo, this.range.to));
    return this.inRange(step[at]) ? {step: step[at], value: value[at]} : undefined;
  }

  /** The points of an expression; undefined when the run lacks something that it names. */
  series(expression: Expression): Series | undefined {
    return this.#remember(`expression ${expression.text}`, () => {
      const outcome = evaluate(expression, this.#unconditional.#environment());
      if (!isSingle(outcome)) return this.#pointsOf(outcome);
      const constant = asNumber(outcome);
      return constant === undefined ? undefined : this.#pointsOf(() => constant);
    });
  }

  /** One value for the whole run. `traits` are further names, such as `status`. */
  value(expression: Expression, traits?: (name: string) => Value | undefined): Value {
    const environment = this.#environment();
    const lookUp = (name: Name): Outcome | undefined =>
      (name.quoted ? undefined : traits?.(name.name)) ?? environment.lookUp(name);
    return evaluate(expression, {...environment, lookUp, wholeRun: true}) as Value;
  }

  #environment(): Environment {
    const {run} = this;
    return {
      narrow: outcome => this.#pointsOf(outcome),
      lookUp: ({name, quoted}) => {
        if (name === 'step' && !quoted) return step => step;
        if (name.startsWith('config.') && !run.metrics.has(name)) return findSetting(run, name.slice('config.'.length));
        return run.metrics.get(findMetric(run, name) ?? '');
      },
    };
  }

  #pointsOf(outcome: Series | Rule): Series {
    if (isSeries(outcome)) return this.narrow(outcome);
    const step = everyStep(this.run);
    return this.narrow({step, value: step.map(outcome)});
  }

  #keptOf(step: Float64Array): {indexes: Uint32Array; step: Float64Array} {
    const checks = this.#tests.map(({holds, own}) =>
      own?.step === step ? (index: number) => Boolean(own.value[index]) : (index: number) => holds(step[index]),
    );
    const indexes = indexesWhere(step.length, index => {
      for (const check of checks) if (!check(index)) return false;
      return this.inRange(step[index]);
    });
    return {indexes, step: gather(step, indexes)};
  }

  #remember(key: string, compute: () => Series | undefined): Series | undefined {
    if (!this.#known.has(key)) this.#known.set(key, compute());
    return this.#known.get(key);
  }
}

function testOf(outcome: Outcome): Test {
  if (isSingle(outcome)) return {holds: () => Boolean(asNumber(outcome))};
  if (!isSeries(outcome)) return {holds: step => Boolean(outcome(step))};
  const {step, value} = outcome;
  const where = indexesWhere(step.length, index => Boolean(value[index]));
  const held = gather(step, where);
  return {holds: at => held[firstFrom(held, at)] === at, own: outcome};
}
