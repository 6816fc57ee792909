import {unionOf} from '../../analysis/align.ts';
import type {Lens} from '../../analysis/lens.ts';
import type {Expression} from '../../language/syntax.ts';
import type {Run} from '../../model/run.ts';
import {firstFrom, type Series} from '../../model/series.ts';
import {chained, type Field, runField, stepField, tableOf} from '../columns.ts';
import type {CellCommand} from '../command.ts';
import {coverage, nothingLeft, runsOf} from '../coverage.ts';
import {demandAny, expand, nameExpression} from '../expressions.ts';
import {metricsOf} from '../vocabulary.ts';
import {plainly} from '../wording.ts';

type Part = {readonly run: Run; readonly step: Float64Array; readonly columns: readonly (Series | undefined)[]};
type Row = {readonly run: Run; readonly part: Part; readonly index: number};

export const table: CellCommand = {
  name: 'table',
  subject: 'expressions',
  clauses: ['in', 'where'],
  what: '[EXPR, …]',
  summary: 'a row per step; all metrics unless some are named',
  details: 'A step at which a metric was logged several times has as many rows.',
  examples: [
    'table grad_norm in bert where not finite(grad_norm)',
    'table loss, eval_loss, eval_loss - loss in bert where finite(eval_loss)',
  ],
  show(statement, context) {
    const lenses = coverage(statement, context);
    const runs = runsOf(lenses);
    const named = expand(statement.expressions, runs, context).filter(({text}) => text !== 'step');
    demandAny(named, lenses);
    const expressions = named.length > 0 ? named : metricsOf(runs).map(nameExpression);
    const parts = lenses.map(lens => partOf(lens, expressions, named.length === 0));
    const rows = chained(
      parts,
      part => part.step.length,
      (part, index): Row => ({run: part.run, part, index}),
    );
    const fields: Field<Row>[] = [
      runField(context, lenses),
      stepField('step', ({part, index}) => part.step[index]),
      ...expressions.map(
        ({text}, column): Field<Row> => ({
          key: text === 'run' || text === 'step' ? `"${text}"` : text,
          kind: 'figure',
          spare: column,
          steady: true,
          value: row => valueAt(row, column),
          shown: row => plainly(valueAt(row, column), 6),
        }),
      ),
    ];
    return {
      table: tableOf(rows, fields, {
        empty: nothingLeft(statement, context, 'steps'),
        place: ({run, part, index}) => ({runId: run.id, step: part.step[index]}),
        follows: lenses.length === 1 && 'step',
      }),
    };
  },
};

/** With `asLogged`, a run fills only the columns of its own metrics, and not those that a role would lead to. */
function partOf(lens: Lens, expressions: readonly Expression[], asLogged: boolean): Part {
  const columns = expressions.map(each =>
    asLogged && !lens.run.metrics.has(each.text) ? undefined : lens.series(each),
  );
  return {run: lens.run, columns, step: unionOf(columns.flatMap(series => (series ? [series.step] : [])))};
}

function valueAt({part, index}: Row, column: number): number | undefined {
  const series = part.columns[column];
  if (!series || series.step === part.step) return series?.value[index];
  const step = part.step[index];
  const at = firstFrom(series.step, step) + index - firstFrom(part.step, step);
  return series.step[at] === step ? series.value[at] : undefined;
}
