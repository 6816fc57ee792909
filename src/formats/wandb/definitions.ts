import type {Field} from '../protobuf.ts';

const METRIC = {name: 1, glob: 2, stepMetric: 4, stepMetricIndex: 5, summary: 7, goal: 8} as const;
const SUMMARY = {min: 1, max: 2} as const;
const GOALS = [undefined, 'min', 'max'] as const;

/** Names under which trainers log their own step without declaring it, the surest first. */
export const USUAL_COUNTERS = [
  'train/global_step',
  'trainer/global_step',
  'global_step',
  'train/step',
  'step',
  'iteration',
  'iter',
];
const COUNTS_STEPS = /(?:^|[^a-z])(?:step|iter|iteration|update)s?$/i;
const CLOCKS = /^_|time$/;

export function countsSteps(name: string): boolean {
  return COUNTS_STEPS.test(name);
}

/** A script that has only the highest or only the lowest value summarised takes that for the best. */
function summaryGoal(summary: Field): 'min' | 'max' | undefined {
  if (summary.has(SUMMARY.min) === summary.has(SUMMARY.max)) return undefined;
  return summary.has(SUMMARY.min) ? 'min' : 'max';
}

type Definition = {stepMetric?: string | undefined; goal?: 'min' | 'max' | undefined};

/** What a script has said of its metrics with `define_metric`, by name or by a glob that ends in `*`. */
export class Definitions {
  readonly #byPattern = new Map<string, Definition>();
  readonly #globs: string[] = [];
  /** A later definition may point at an earlier one by its place. */
  readonly #inOrder: string[] = [];

  /** Returns the name or glob that was defined. */
  add(metric: Field): string {
    const pattern = metric.get(METRIC.name).text || metric.get(METRIC.glob).text;
    const before = this.#byPattern.get(pattern);
    if (!before) (pattern.endsWith('*') ? this.#globs : this.#inOrder).push(pattern);
    const stepMetric =
      metric.get(METRIC.stepMetric).text || this.#inOrder[metric.get(METRIC.stepMetricIndex).integer - 1];
    this.#byPattern.set(pattern, {
      stepMetric: stepMetric ?? before?.stepMetric,
      goal: GOALS[metric.get(METRIC.goal).integer] ?? summaryGoal(metric.get(METRIC.summary)) ?? before?.goal,
    });
    return pattern;
  }

  /** The column that was declared the step of all metrics. */
  get sharedCounter(): string | undefined {
    const name = this.#byPattern.get('*')?.stepMetric;
    return name && !CLOCKS.test(name) ? name : undefined;
  }

  /** The column that was declared this metric's step. One that counts epochs, say, would put it on an axis of its own. */
  counterOf(name: string): string | undefined {
    return this.#matching(name).find(({stepMetric}) => stepMetric && countsSteps(stepMetric))?.stepMetric;
  }

  goalOf(name: string): 'min' | 'max' | undefined {
    return this.#matching(name).find(({goal}) => goal)?.goal;
  }

  /** The most particular first. */
  #matching(name: string): Definition[] {
    const globs = this.#globs.filter(glob => name.startsWith(glob.slice(0, -1))).sort((a, b) => b.length - a.length);
    return [name, ...globs].flatMap(pattern => this.#byPattern.get(pattern) ?? []);
  }
}
