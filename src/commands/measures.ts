import {Lens, NO_FILTER} from '../analysis/lens.ts';
import {metricsByInterest} from '../analysis/names.ts';
import {secondsPerUnit} from '../analysis/pace.ts';
import {smooth} from '../analysis/smooth.ts';
import type {Expression, Statement} from '../language/syntax.ts';
import type {Run} from '../model/run.ts';
import type {Series} from '../model/series.ts';
import {chained, type Rows} from './columns.ts';
import type {Context} from './command.ts';
import {askedOf, labelOf} from './expressions.ts';

/** One metric or expression of one run, with the points that the filter lets through. */
export type Measure = {readonly run: Run; readonly metric: string; readonly series: Series};

/** For each run, the statement's expressions that it has or, with none given, all its metrics. */
export function measuresOf(statement: Statement, lenses: readonly Lens[], context: Context): Rows<Measure> {
  const expressions = askedOf(statement.expressions, lenses, context);
  if (expressions.length > 0) {
    return lenses.flatMap(lens =>
      expressions.flatMap(expression => {
        const series = lens.series(expression);
        return series ? [{run: lens.run, metric: labelOf(expression, lens.run), series}] : [];
      }),
    );
  }
  return chained(
    lenses,
    lens => lens.run.metrics.size,
    (lens, index) => {
      const metric = metricsByInterest(lens.run)[index];
      return {run: lens.run, metric, series: lens.metric(metric)};
    },
  );
}

/**
 * An expression's points in each run. Times that the runs log in different units are all put into seconds. Smoothing
 * comes before the filter, so that a point's value does not depend on which others are shown.
 */
export function comparable(expression: Expression, lenses: readonly Lens[], smoothing = 0): (Series | undefined)[] {
  const scales = scalesOf(expression, lenses);
  return lenses.map((lens, index) => {
    const whole = smoothing > 0 && Lens.of(lens.run, NO_FILTER).series(expression);
    const series = whole ? lens.narrow({...whole, value: smooth(whole.value, smoothing)}) : lens.series(expression);
    return series && scaled(series, scales[index]);
  });
}

/** For each run, the factor that puts its values into the unit that `comparable` gives them in. */
export function scalesOf(expression: Expression, lenses: readonly Lens[]): number[] {
  const scales = lenses.map(({run}) => secondsPerUnit(run, labelOf(expression, run)));
  const mixed = new Set(scales.filter(Boolean)).size > 1;
  return scales.map(scale => (mixed && scale) || 1);
}

export function scaled(series: Series, scale: number): Series {
  return scale === 1 ? series : {...series, value: series.value.map(value => value * scale)};
}
