import type {Lens} from '../../analysis/lens.ts';
import {findMetric} from '../../analysis/names.ts';
import {Mistake} from '../../language/syntax.ts';
import type {Metric} from '../../model/metric.ts';
import {dim} from '../../model/result.ts';
import type {Run} from '../../model/run.ts';
import {indexesWhere} from '../../model/series.ts';
import {chained, type Field, figureField, runField, stepField, tableOf} from '../columns.ts';
import type {CellCommand} from '../command.ts';
import {coverage, nothingLeft} from '../coverage.ts';
import {askedOf} from '../expressions.ts';

/** `kept` is left out when the filter keeps every point. */
type Part = {readonly run: Run; readonly name: string; readonly metric: Metric; readonly kept: Uint32Array | undefined};
type Row = {readonly run: Run; readonly part: Part; readonly index: number};

export const points: CellCommand = {
  name: 'points',
  subject: 'expressions',
  clauses: ['in', 'where'],
  what: '[METRIC, …]',
  summary: 'every logged value in the order logged, superseded ones too',
  examples: ['points eval_loss in bert'],
  show(statement, context) {
    const derived = statement.expressions.find(expression => expression.kind !== 'name');
    if (derived) throw new Mistake('points takes plain metrics; table takes expressions too', derived.at);
    const lenses = coverage(statement, context);
    const named = askedOf(statement.expressions, lenses, context);
    const parts = lenses.flatMap(lens => {
      const {run} = lens;
      const found = named.flatMap(each => (each.kind === 'name' && findMetric(run, each.name)) || []);
      return [...(named.length > 0 ? new Set(found) : run.metrics.keys())].map(name => partOf(lens, name));
    });
    const rows = chained(
      parts,
      ({metric, kept}) => (kept ?? metric.logged.step).length,
      (part, index): Row => ({run: part.run, part, index: part.kept ? part.kept[index] : index}),
    );
    const stepOf = ({part, index}: Row): number => part.metric.logged.step[index];
    const superseded = ({part, index}: Row): boolean => part.metric.superseded?.[index] === 1;
    const fields: Field<Row>[] = [
      runField(context, lenses),
      {key: 'metric', kind: 'name', value: ({part}) => part.name},
      stepField('step', stepOf),
      figureField('value', ({part, index}) => part.metric.logged.value[index], {
        shown: ({part, index}) => String(part.metric.logged.value[index]),
      }),
      {key: 'superseded', spare: 1, value: superseded, shown: row => dim(superseded(row) ? 'superseded' : '')},
    ];
    const empty = nothingLeft(statement, context, 'points');
    return {table: tableOf(rows, fields, {empty, place: row => ({runId: row.run.id, step: stepOf(row)})})};
  },
};

function partOf(lens: Lens, name: string): Part {
  const metric = lens.run.metrics.get(name) as Metric;
  const {step} = metric.logged;
  return {
    run: lens.run,
    name,
    metric,
    kept: lens.keepsAll ? undefined : indexesWhere(step.length, index => lens.keeps(step[index])),
  };
}
