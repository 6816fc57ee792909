import {extent, max, rollup} from 'd3-array';
import {align, resample} from '../../analysis/align.ts';
import {goalOf} from '../../analysis/best.ts';
import {CLOCKS} from '../../analysis/clocks.ts';
import {bandOf} from '../../analysis/group.ts';
import {Lens, NO_FILTER} from '../../analysis/lens.ts';
import {headlineOf} from '../../analysis/names.ts';
import {placed} from '../../analysis/nearby.ts';
import {compareValues} from '../../analysis/operations.ts';
import {type Expression, Mistake, type Statement} from '../../language/syntax.ts';
import {counted} from '../../model/figures.ts';
import {type Chart, type Curve, dim, type Points, type Result, type Table} from '../../model/result.ts';
import {findRole} from '../../model/roles.ts';
import type {Run} from '../../model/run.ts';
import {gather, indexesWhere, interpolate, nearest, type Series, within} from '../../model/series.ts';
import {chained, type Field, tableOf} from '../columns.ts';
import type {CellCommand, Context} from '../command.ts';
import {
  checkNames,
  coverage,
  coveredRuns,
  demandAny,
  expand,
  labelOf,
  nameExpression,
  nothingLeft,
  picturedRuns,
} from '../coverage.ts';
import {comparable} from '../measures.ts';
import {groupsOf} from '../ranking.ts';
import {panelsOf} from './panels.ts';
import {timeline} from './timeline.ts';

/** `counts` are how many members a group has at each point. */
type Plotted = Curve & {readonly counts?: Float64Array};

/** How one run's steps turn into places on the x axis. */
type Axis = {
  readonly place: (series: Series) => Points;
  readonly ofStep: (step: number) => number;
  readonly isSeconds: boolean;
};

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
    const expressions = expand(
      statement.expressions.length > 0 ? statement.expressions : headlines(runs),
      runs,
      context,
    );
    demandAny(expressions, lenses);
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
      caption: caption || (!statement.vs && unequal(curves)) || leftOut(statement.by ? runs : drawn, runs),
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

/** A run that is a twentieth as long as another takes up only a few columns. */
function unequal(curves: readonly Curve[]): Result['caption'] {
  const [shortest = 0, longest = 0] = extent(
    rollup(
      curves,
      own => max(own, ({x}) => x[x.length - 1]),
      curve => curve.owner,
    ).values(),
    end => end,
  );
  return shortest > 0 && longest > 20 * shortest ? dim('lengths differ; try vs progress') : undefined;
}

function leftOut(drawn: readonly Run[], runs: readonly Run[]): Result['caption'] {
  const missing = runs.length - drawn.length;
  if (missing === 0) return undefined;
  return dim(`nothing for ${missing === 1 ? runs.find(run => !drawn.includes(run))?.name : counted(missing, 'run')}`);
}

/** The axis of each run that has one. Times whose unit is unknown are never drawn among seconds. */
function axesOf(vs: Expression | undefined, runs: readonly Run[], context: Context): Map<Run, Axis> {
  const clockOf = vs?.kind === 'name' && !vs.quoted && Object.hasOwn(CLOCKS, vs.name) ? CLOCKS[vs.name] : undefined;
  if (vs && !clockOf) checkNames(vs, runs, context);
  const axes = runs.flatMap((run): [Run, Axis][] => {
    if (!vs || vs.text === 'step')
      return [[run, {place: ({step, value}) => ({x: step, value}), ofStep: step => step, isSeconds: false}]];
    const clock = clockOf?.(run);
    const along = clockOf ? clock : Lens.of(run, NO_FILTER).series(vs);
    if (!along?.step.length) return [];
    const place = (series: Series): Points => {
      if (clock) return byAscendingX(resample(clock.step, clock.value, series.step), series.value);
      const [xs, ys] = align(along, series);
      return byAscendingX(xs.value, ys.value);
    };
    const ofStep = (step: number): number =>
      clock ? interpolate(clock.step, clock.value, step) : along.value[nearest(along.step, step)];
    return [[run, {place, ofStep, isSeconds: clock?.isSeconds ?? false}]];
  });
  if (vs && axes.length === 0)
    throw new Mistake(`${runs.length === 1 ? 'this run does' : 'these runs do'} not record ${vs.text}`, vs.at);
  const timed = axes.filter(([, axis]) => axis.isSeconds);
  return new Map(timed.length > 0 ? timed : axes);
}

function byAscendingX(x: Float64Array, value: Float64Array): Points {
  if (x.every((each, index) => Number.isFinite(each) && (index === 0 || each >= x[index - 1]))) return {x, value};
  const order = indexesWhere(x.length, index => Number.isFinite(x[index])).sort((a, b) => x[a] - x[b] || a - b);
  return {x: gather(x, order), value: gather(value, order)};
}

function curvesOf(
  expression: Expression,
  lenses: readonly Lens[],
  axes: ReadonlyMap<Run, Axis>,
  statement: Statement,
  context: Context,
): Plotted[] {
  const curves = new Map<Run, Plotted>();
  const smoothed = statement.smooth ? comparable(expression, lenses, statement.smooth) : [];
  comparable(expression, lenses).forEach((series, index) => {
    const {run, range} = lenses[index];
    const axis = axes.get(run);
    if (!series || !axis) return;
    const points = axis.place(smoothed[index] ?? series);
    if (points.x.length === 0) return;
    const metric = labelOf(expression, run);
    const resumes = statement.vs || statement.where ? [] : (run.metrics.get(metric)?.resumes ?? []);
    // With many curves, only the leading run's events are worth the wait.
    const events = index < 8 && !statement.by ? (context.eventsOf(run) ?? []) : [];
    curves.set(run, {
      x: points.x,
      value: points.value,
      owner: run.name,
      metric,
      colour: context.colourOf(run),
      raw: smoothed[index] ? axis.place(series).value : undefined,
      superseded: resumes.map(resume => axis.place(within(resume.replaced, range))),
      spikes: events
        .filter(event => event.kind === 'spike' && event.metric === metric && lenses[index].keeps(event.step))
        .map(({step}) => ({step, x: axis.ofStep(step)})),
    });
  });
  if (!statement.by) return [...curves.values()];
  const groups = groupsOf(
    statement.by,
    lenses.map(lens => lens.run),
  ).flatMap(({label, runs}, colour) => {
    const members = runs.flatMap(run => curves.get(run) ?? []);
    if (members.length === 0) return [];
    return [
      {
        ...bandOf(members),
        owner: label,
        members: members.length,
        metric: expression.text,
        colour,
        superseded: [],
        spikes: [],
      },
    ];
  });
  // Best first, since a narrow legend names only the first few.
  const rises = goalOf(lenses[0].run, labelOf(expression, lenses[0].run)) === 'max';
  return groups.sort((a, b) => compareValues(a.value.at(-1) ?? null, b.value.at(-1) ?? null, rises));
}

function tableOfCurves(curves: readonly Plotted[], statement: Statement, empty: string): Table {
  type Row = {curve: Plotted; index: number};
  const ofGroups: Field<Row>[] = [
    {key: 'spread', value: ({curve, index}) => curve.spread?.[index]},
    {key: 'members', value: ({curve, index}) => curve.counts?.[index]},
  ];
  const fields: Field<Row>[] = [
    {key: 'run', value: ({curve}) => curve.owner},
    {key: 'metric', value: ({curve}) => curve.metric},
    {key: 'x', value: ({curve, index}) => curve.x[index]},
    {key: 'value', value: ({curve, index}) => curve.value[index]},
    ...(statement.by ? ofGroups : []),
  ];
  return tableOf(
    chained(
      curves,
      curve => curve.x.length,
      (curve, index) => ({curve, index}),
    ),
    fields,
    {empty},
  );
}
