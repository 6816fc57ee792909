import {Lens} from '../../analysis/lens.ts';
import {headlineOf} from '../../analysis/names.ts';
import {progressOf} from '../../analysis/progress.ts';
import {sweptKeys} from '../../analysis/settings.ts';
import {etaOf, statusOf} from '../../analysis/status.ts';
import {parseExpression} from '../../language/expression.ts';
import {Scanner} from '../../language/scanner.ts';
import type {Expression, Statement} from '../../language/syntax.ts';
import {callsForALook} from '../../model/event.ts';
import {roughly} from '../../model/figures.ts';
import type {Value} from '../../model/result.ts';
import {findRole} from '../../model/roles.ts';
import type {Run} from '../../model/run.ts';
import {NO_POINTS, type Series} from '../../model/series.ts';
import {type Field, figureField, stepField, tableOf} from '../columns.ts';
import type {CellCommand, Context} from '../command.ts';
import {runsNamed} from '../coverage.ts';
import {checkRanking, ranked, runValue, TRAIT_NAMES, type Whole} from '../ranking.ts';
import {checkNames} from '../vocabulary.ts';
import {eventCount, plainly, settingText, shareText, statusSpan} from '../wording.ts';
import {groupsResult} from './run-groups.ts';

const MOST_SETTINGS = 8;

export const runs: CellCommand = {
  name: 'runs',
  subject: 'expressions',
  clauses: ['in', 'where', 'sort', 'by'],
  what: '[EXPR, …]',
  summary: 'a leaderboard of all runs',
  details:
    'Here an expression has one value for each run, and a bare metric is its last value. It may also name `name`, `status`, ' +
    '`step`, `progress`, `eta` and `updated`. Without expressions, the losses and the config keys that vary are shown. ' +
    '`by` gives a row to each group of the listed runs, with its mean and standard deviation, best first.',
  examples: [
    'runs',
    'runs min(eval_loss) where config.lr > 1e-4 sort min(eval_loss)',
    'runs min(eval_loss) in sweep by lr',
  ],
  show(statement, context) {
    const all = statement.by ? context.listed : context.runs;
    const named = statement.in ? runsNamed(statement.in, context.runs) : all;
    checkRanking(statement, named, context);
    for (const expression of statement.expressions) checkNames(expression, named, context, TRAIT_NAMES);
    const whole = {filter: context.filter, now: context.now};
    const rows = ranked(statement, named, whole);
    const expressions = columnsFor(statement, rows);
    if (statement.by) return groupsResult(statement, rows, expressions, context);
    const isAsked = statement.expressions.length > 0;
    const fields = [
      ...stateFields(isAsked, whole, context),
      ...expressions.map((expression, index) => expressionField(expression, isAsked ? index / 100 : 2, whole)),
      ...sweptKeys(rows).slice(0, MOST_SETTINGS).map(settingField),
    ];
    const distinct = fields.filter((field, index) => fields.findIndex(other => other.key === field.key) === index);
    return {table: tableOf(rows, distinct, {empty: 'no run matches', place: run => ({runId: run.id}), follows: 'run'})};
  },
};

/** Columns that were asked for outlast the status on a narrow screen. */
function stateFields(isAsked: boolean, whole: Whole, {eventsOf, colourOf}: Context): Field<Run>[] {
  return [
    {key: 'run', kind: 'name', value: run => run.name, shown: run => ({text: run.name, tone: colourOf(run)})},
    {
      key: 'status',
      spare: isAsked ? 3 : 0,
      value: run => statusOf(run, whole.now),
      shown: run => statusSpan(statusOf(run, whole.now)),
    },
    stepField('step', run => progressOf(run).step, {spare: 5.5}),
    figureField('progress', run => progressOf(run).share, {
      title: 'done',
      spare: 5,
      shown: run => optional(progressOf(run).share, shareText),
    }),
    figureField('eta', run => etaOf(run, whole.now), {
      spare: 1,
      shown: run => optional(etaOf(run, whole.now), roughly),
    }),
    figureField('events', run => eventsOf(run)?.filter(callsForALook).length, {
      spare: 4.5,
      shown: run => eventCount(eventsOf(run)),
    }),
    {
      key: 'trend',
      title: '',
      kind: 'spark',
      spare: 20,
      shown: run => ({spark: trendOf(run, whole), tone: colourOf(run)}),
    },
  ];
}

function expressionField(expression: Expression, spare: number, whole: Whole): Field<Run> {
  const value = (run: Run): Value => runValue(expression, run, whole);
  const text = expression.text.startsWith('config.') ? settingText : plainly;
  return figureField(expression.text, value, {spare, shown: run => text(value(run) ?? undefined)});
}

/** The first two settings outlast the step and the progress on a narrow screen; the others go early. */
function settingField(key: string, index: number): Field<Run> {
  return figureField(`config.${key}`, run => run.config.get(key), {
    title: key,
    spare: index < 2 ? 2.5 + index : 7 + index,
    shown: run => settingText(run.config.get(key)),
  });
}

function optional(value: number | undefined, text: (value: number) => string): string {
  return value === undefined ? '' : text(value);
}

function trendOf(run: Run, {filter}: Whole): Series {
  const name = headlineOf(run);
  return name ? Lens.of(run, filter).metric(name) : NO_POINTS;
}

/** What was asked for or, with nothing asked, the losses that the runs have; and whatever they are sorted by. */
function columnsFor({expressions, sort}: Statement, rows: readonly Run[]): Expression[] {
  const usual = [
    ...(rows.some(run => findRole(run.metrics, 'eval_loss')) ? ['min(eval_loss)'] : []),
    ...(rows.some(run => findRole(run.metrics, 'loss')) ? ['loss'] : []),
  ];
  const columns = expressions.length > 0 ? expressions : usual.map(text => parseExpression(new Scanner(text)));
  const shown = !sort || TRAIT_NAMES.includes(sort.key.text) || columns.some(({text}) => text === sort.key.text);
  return shown ? [...columns] : [sort.key, ...columns];
}
