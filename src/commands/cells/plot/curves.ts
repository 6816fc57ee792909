import {goalOf} from '../../../analysis/best.ts';
import {bandOf} from '../../../analysis/group.ts';
import type {Lens} from '../../../analysis/lens.ts';
import {compareValues} from '../../../analysis/operations.ts';
import type {Expression, Statement, Word} from '../../../language/syntax.ts';
import type {Curve, Table} from '../../../model/result.ts';
import type {Run} from '../../../model/run.ts';
import {within} from '../../../model/series.ts';
import {chained, type Field, tableOf} from '../../columns.ts';
import type {Context} from '../../command.ts';
import {runsOf} from '../../coverage.ts';
import {labelOf} from '../../expressions.ts';
import {groupsOf} from '../../groups.ts';
import {comparable, scaled, scalesOf} from '../../measures.ts';
import type {Axis} from './axes.ts';

/** `counts` are how many members a group has at each point. */
export type Plotted = Curve & {readonly counts?: Float64Array};

/** With many curves, only the leading runs' events are worth the wait. */
const MOST_WITH_SPIKES = 8;

/** An expression's curve in each run that has points for it or, with `by`, in each group. */
export function curvesOf(
  expression: Expression,
  lenses: readonly Lens[],
  axes: ReadonlyMap<Run, Axis>,
  statement: Statement,
  context: Context,
): Plotted[] {
  const curves = new Map<Run, Curve>();
  const smoothed = statement.smooth ? comparable(expression, lenses, statement.smooth) : [];
  const scales = scalesOf(expression, lenses);
  comparable(expression, lenses).forEach((series, index) => {
    const lens = lenses[index];
    const {run, range} = lens;
    const axis = axes.get(run);
    if (!series || !axis) return;
    const {x, value} = axis.place(smoothed[index] ?? series);
    if (x.length === 0) return;
    const metric = labelOf(expression, run);
    const resumes = statement.vs || statement.where ? [] : (run.metrics.get(metric)?.resumes ?? []);
    const events = index < MOST_WITH_SPIKES && !statement.by ? (context.eventsOf(run) ?? []) : [];
    curves.set(run, {
      x,
      value,
      owner: run.name,
      metric,
      colour: context.colourOf(run),
      raw: smoothed[index] ? axis.place(series).value : undefined,
      superseded: resumes.map(resume => axis.place(scaled(within(resume.replaced, range), scales[index]))),
      spikes: events
        .filter(event => event.kind === 'spike' && event.metric === metric && lens.keeps(event.step))
        .map(({step}) => ({step, x: axis.ofStep(step)})),
    });
  });
  return statement.by ? groupCurves(expression, statement.by, runsOf(lenses), curves) : [...curves.values()];
}

/** Best first, since a narrow legend names only the first few. */
function groupCurves(
  expression: Expression,
  by: readonly Word[],
  runs: readonly Run[],
  curves: ReadonlyMap<Run, Curve>,
): Plotted[] {
  const bands = groupsOf(by, runs).flatMap((group, colour): Plotted[] => {
    const members = group.runs.flatMap(run => curves.get(run) ?? []);
    if (members.length === 0) return [];
    const names = {owner: group.label, metric: expression.text};
    return [{...bandOf(members), ...names, members: members.length, colour, superseded: [], spikes: []}];
  });
  const rises = runs.length > 0 && goalOf(runs[0], labelOf(expression, runs[0])) === 'max';
  return bands.sort((a, b) => compareValues(a.value.at(-1) ?? null, b.value.at(-1) ?? null, rises));
}

export function tableOfCurves(curves: readonly Plotted[], statement: Statement, empty: string): Table {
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
  const rows = chained(
    curves,
    curve => curve.x.length,
    (curve, index) => ({curve, index}),
  );
  return tableOf(rows, fields, {empty});
}
