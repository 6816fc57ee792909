import {max, min} from 'd3-array';
import {type Difference, differenceOf} from '../../analysis/difference.ts';
import {findMetric, isBookkeeping, metricsByInterest} from '../../analysis/names.ts';
import {type Expression, Mistake, type Word} from '../../language/syntax.ts';
import {percent} from '../../model/figures.ts';
import {dim, type Span} from '../../model/result.ts';
import {findRole} from '../../model/roles.ts';
import type {Run} from '../../model/run.ts';
import {NO_POINTS} from '../../model/series.ts';
import {type Field, figureField, stepField, tableOf} from '../columns.ts';
import type {CellCommand, Context} from '../command.ts';
import {coverage, runsNamed} from '../coverage.ts';
import {expand, nameExpression} from '../expressions.ts';
import {comparable} from '../measures.ts';
import {stepText} from '../wording.ts';

type Row = Difference & {readonly metric: string; readonly ok: boolean};

export const compare: CellCommand = {
  name: 'compare',
  subject: 'pair',
  clauses: ['where', 'within'],
  what: 'BASE OTHER [EXPR, …]',
  summary: 'the difference between two runs on their shared steps, and where they part',
  details:
    'In the explorer the names may be left out: the marked run is then the baseline for the focused one. ' +
    'Without expressions: every metric that both have, by role or by name, but for times, throughput and memory. ' +
    '`maxRel` is a share of the baseline. With `within`, printed output exits with 1 unless every row is ok. ' +
    'A row is never ok without a shared step, or with a NaN on one side.',
  examples: ['compare gpt-baseline gpt-1b loss within 1%'],
  show(statement, context) {
    const [base, other] =
      statement.words.length > 0 ? statement.words.map(word => oneRun(word, context.runs)) : markedPair(context);
    const lenses = coverage(statement, context, [base, other]);
    const asked = expand(statement.expressions, [base, other], context);
    const {within} = statement;
    const rows = (asked.length > 0 ? asked : sharedMetrics(base, other)).map((expression): Row => {
      const [expected = NO_POINTS, actual = NO_POINTS] = comparable(expression, lenses);
      const difference = differenceOf(expected, actual, within ?? 0);
      const holds = within === undefined ? difference.maxAbs !== Infinity : difference.firstStep === null;
      return {...difference, metric: expression.text, ok: difference.steps > 0 && holds};
    });
    const fields: Field<Row>[] = [
      {key: 'metric', kind: 'name', value: row => row.metric},
      figureField('steps', row => row.steps, {spare: 2}),
      figureField('maxAbs', row => row.maxAbs, {title: 'max diff', spare: 3}),
      figureField('maxRel', row => row.maxRel, {
        title: 'max %',
        shown: ({maxRel}) => (maxRel === null ? '' : percent(maxRel)),
      }),
      stepField('firstStep', row => row.firstStep, {title: 'parts at', spare: 1}),
      {
        key: 'ok',
        value: row => row.ok,
        shown:
          within === undefined ? null : ({ok}) => (ok ? {text: '✓ yes', tone: 'good'} : {text: '✕ no', tone: 'bad'}),
      },
    ];
    const table = tableOf(rows, fields, {
      empty: 'these runs share no metric',
      place: row => ({runId: other.id, step: row.firstStep ?? undefined}),
    });
    if (within === undefined) return {table, caption: dim(`${other.name} against ${base.name}`)};
    const failed = rows.length === 0 || rows.some(row => !row.ok);
    return {table, failed, caption: verdict(rows, base, other, failed)};
  },
};

function markedPair({scope, focused}: Context): readonly Run[] {
  if (scope.length !== 2) throw new Mistake('name two runs, or mark the baseline with Space and move to the other run');
  return focused ? scope.toReversed() : scope;
}

function oneRun(word: Word, runs: readonly Run[]): Run {
  const found = runsNamed([word], runs);
  if (found.length === 1) return found[0];
  const some = found
    .slice(0, 3)
    .map(run => run.name)
    .join(', ');
  throw new Mistake(
    `${word.text} matches ${found.length} runs (${some}${found.length > 3 ? ', …' : ''}); name one`,
    word.at,
  );
}

function sharedMetrics(base: Run, other: Run): Expression[] {
  const roles = (['loss', 'eval_loss', 'grad_norm', 'lr'] as const).filter(
    role => findRole(base.metrics, role) && findRole(other.metrics, role),
  );
  const taken = roles.map(role => findRole(base.metrics, role));
  const named = metricsByInterest(base).filter(
    name => !taken.includes(name) && !isBookkeeping(name) && findMetric(other, name),
  );
  return [...roles, ...named].map(nameExpression);
}

/** It says how far the two were compared, since a baseline is often much shorter than the run. */
function verdict(rows: readonly Row[], base: Run, other: Run, failed: boolean): Span {
  const [parting, last] = [min(rows, row => row.firstStep), max(rows, row => row.lastStep)];
  if (!failed) return {text: `${other.name} matches ${base.name} up to step ${stepText(last)}`, tone: 'good'};
  const text =
    parting === undefined
      ? `${other.name} has no step to compare with ${base.name}`
      : `${other.name} parts from ${base.name} at step ${stepText(parting)}`;
  return {text, tone: 'bad'};
}
