import {extent, max, rollup} from 'd3-array';
import {headlineOf} from '../../../analysis/names.ts';
import {placed} from '../../../analysis/nearby.ts';
import type {Expression, Statement} from '../../../language/syntax.ts';
import {counted} from '../../../model/figures.ts';
import {type Chart, type Curve, dim, type Result} from '../../../model/result.ts';
import {findRole} from '../../../model/roles.ts';
import type {Run} from '../../../model/run.ts';
import type {CellCommand, Context} from '../../command.ts';
import {coverage, coveredRuns, nothingLeft, picturedRuns} from '../../coverage.ts';
import {askedOf, nameExpression} from '../../expressions.ts';
import {timeline} from '../timeline.ts';
import {type Axis, axesOf} from './axes.ts';
import {curvesOf, tableOfCurves} from './curves.ts';
import {panelsOf} from './panels.ts';

export const plot: CellCommand = {
  name: 'plot',
  subject: 'expressions',
  clauses: ['in', 'where', 'vs', 'log', 'smooth', 'by', 'full', 'line', 'dots'],
  what: '[EXPR, …]',
  summary: 'curves',
  details:
    'X is `tokens`, `time`, `epoch`, `progress` or any metric; `time` leaves out the gaps between attempts, and `progress` stretches each run from 0 to 100. `smooth` is the debiased ' +
    'moving average that TensorBoard uses, over all points. `by` draws the mean and standard deviation of each group of ' +
    'runs, over the marked runs or else all listed ones. The explorer overlays up to 64 runs. `full` makes the y range hold every point instead of the body of ' +
    'the curve. Metrics of different kinds get a panel each.',
  examples: [
    'plot loss, eval_loss in bert',
    'plot exp(loss) in sweep log smooth 0.9',
    'plot loss in sweep by lr',
    'plot grad_norm, lr in bert vs epoch',
  ],
  show(statement, context) {
    const {runs, caption} = statement.by ? {runs: groupedRuns(statement, context)} : picturedRuns(statement, context);
    if (runs.length > 0 && runs.every(run => run.metrics.size === 0 && run.checkpoints.length > 0)) {
      return timeline.show(statement, context);
    }
    const lenses = coverage(statement, context, runs);
    const wanted = statement.expressions.length > 0 ? statement.expressions : headlines(runs);
    const expressions = askedOf(wanted, lenses, context);
    const axes = axesOf(statement.vs, runs, context);
    const groups = expressions.map(expression => ({
      expression,
      curves: curvesOf(expression, lenses, axes, statement, context),
    }));
    const curves = groups.flatMap(group => group.curves);
    const table = tableOfCurves(curves, statement, nothingLeft(statement, context, 'points'));
    if (table.count === 0) return {table};
    const owners = new Set(curves.map(curve => curve.owner));
    const drawn = runs.filter(run => axes.has(run) && owners.has(run.name));
    const lead = drawn[0] ?? (axes.keys().next().value as Run);
    const {ofStep, isSeconds} = axes.get(lead) as Axis;
    const chart: Chart = {
      kind: 'chart',
      panels: panelsOf(groups),
      x: {name: statement.vs?.text ?? 'step', isSeconds, ofStep},
      byOwner: runs.length > 1,
      log: statement.clauses.has('log'),
      full: statement.clauses.has('full'),
      style: (['line', 'dots'] as const).find(style => statement.clauses.has(style)),
      checkpoints: statement.by ? [] : placed(lead.checkpoints).checkpoints,
      events: statement.by ? [] : (context.eventsOf(lead) ?? []),
    };
    return {
      table,
      picture: chart,
      caption: caption || (!statement.vs && unequal(curves)) || (statement.by ? undefined : leftOut(drawn, runs)),
    };
  },
};

/** Groups do not follow the focus, so moving through the runs never works them out again. */
function groupedRuns(statement: Statement, context: Context): readonly Run[] {
  if (statement.in) return coveredRuns(statement, context);
  return context.marked.length > 0 ? context.marked : context.listed;
}

function headlines(runs: readonly Run[]): Expression[] {
  if (runs.some(run => findRole(run.metrics, 'loss'))) return [nameExpression('loss')];
  return [...new Set(runs.flatMap(run => headlineOf(run) ?? []))].map(nameExpression);
}

/** A run that is this many times shorter than another takes up only a few columns. */
const UNEQUAL_LENGTHS = 20;

function unequal(curves: readonly Curve[]): Result['caption'] {
  const ends = rollup(
    curves,
    own => max(own, ({x}) => x[x.length - 1]),
    curve => curve.owner,
  );
  const [shortest = 0, longest = 0] = extent(ends.values(), end => end);
  return shortest > 0 && longest > UNEQUAL_LENGTHS * shortest ? dim('unequal; try vs progress') : undefined;
}

function leftOut(drawn: readonly Run[], runs: readonly Run[]): Result['caption'] {
  const missing = runs.length - drawn.length;
  if (missing === 0) return undefined;
  return dim(`nothing for ${missing === 1 ? runs.find(run => !drawn.includes(run))?.name : counted(missing, 'run')}`);
}
