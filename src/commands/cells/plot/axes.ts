import {align, resample} from '../../../analysis/align.ts';
import {CLOCKS, type Clock} from '../../../analysis/clocks.ts';
import {Lens, NO_FILTER} from '../../../analysis/lens.ts';
import {type Expression, Mistake} from '../../../language/syntax.ts';
import type {Points} from '../../../model/result.ts';
import type {Run} from '../../../model/run.ts';
import {gather, indexesWhere, interpolate, nearest, type Series} from '../../../model/series.ts';
import type {Context} from '../../command.ts';
import {checkNames} from '../../vocabulary.ts';

/** How one run's steps turn into places on the x axis. */
export type Axis = {
  readonly place: (series: Series) => Points;
  readonly ofStep: (step: number) => number;
  readonly isSeconds: boolean;
};

const STEP_AXIS: Axis = {place: ({step, value}) => ({x: step, value}), ofStep: step => step, isSeconds: false};

/** The axis of each run that has one. Times whose unit is unknown are never drawn among seconds. */
export function axesOf(vs: Expression | undefined, runs: readonly Run[], context: Context): Map<Run, Axis> {
  if (!vs) return new Map(runs.map(run => [run, STEP_AXIS]));
  const clockOf = vs.kind === 'name' && !vs.quoted && Object.hasOwn(CLOCKS, vs.name) ? CLOCKS[vs.name] : undefined;
  if (!clockOf) checkNames(vs, runs, context);
  const axes = runs.flatMap((run): [Run, Axis][] => {
    const axis = clockOf ? clockAxis(clockOf(run)) : expressionAxis(vs, run);
    return axis ? [[run, axis]] : [];
  });
  if (axes.length === 0)
    throw new Mistake(`${runs.length === 1 ? 'this run does' : 'these runs do'} not record ${vs.text}`, vs.at);
  const timed = axes.filter(([, axis]) => axis.isSeconds);
  return new Map(timed.length > 0 ? timed : axes);
}

/** A clock can be read between its points, so every step has a place. */
function clockAxis(clock: Clock | undefined): Axis | undefined {
  if (!clock?.step.length) return undefined;
  return {
    place: series => byAscendingX(resample(clock.step, clock.value, series.step), series.value),
    ofStep: step => interpolate(clock.step, clock.value, step),
    isSeconds: clock.isSeconds ?? false,
  };
}

/** Against anything else, only the steps that both were logged at have a place. */
function expressionAxis(vs: Expression, run: Run): Axis | undefined {
  if (vs.text === 'step') return STEP_AXIS;
  const along = Lens.of(run, NO_FILTER).series(vs);
  if (!along?.step.length) return undefined;
  const place = (series: Series): Points => {
    const [xs, ys] = align(along, series);
    return byAscendingX(xs.value, ys.value);
  };
  return {place, ofStep: step => along.value[nearest(along.step, step)], isSeconds: false};
}

function byAscendingX(x: Float64Array, value: Float64Array): Points {
  if (x.every((each, index) => Number.isFinite(each) && (index === 0 || each >= x[index - 1]))) return {x, value};
  const order = indexesWhere(x.length, index => Number.isFinite(x[index])).sort((a, b) => x[a] - x[b] || a - b);
  return {x: gather(x, order), value: gather(value, order)};
}
