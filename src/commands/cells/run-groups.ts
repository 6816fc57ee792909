import {deviation, mean} from 'd3-array';
import {asNumber, compareValues} from '../../analysis/operations.ts';
import type {Expression, Statement} from '../../language/syntax.ts';
import {figure} from '../../model/figures.ts';
import {dim, type Result} from '../../model/result.ts';
import type {Run} from '../../model/run.ts';
import {type Field, figureField, tableOf} from '../columns.ts';
import type {Context} from '../command.ts';
import {type Group, groupsOf} from '../groups.ts';
import {runValue} from '../ranking.ts';
import {settingKey} from '../vocabulary.ts';
import {settingText} from '../wording.ts';

/** Of one expression over a group's runs. `spread` is the sample standard deviation. */
type Tally = {readonly count: number; readonly mean: number | null; readonly spread: number | undefined};

/** `runs … by KEY`: a row for each group, best first. */
export function groupsResult(
  {by = [], sort}: Statement,
  runs: readonly Run[],
  expressions: readonly Expression[],
  context: Context,
): Result {
  const whole = {filter: context.filter, now: context.now};
  const tally = (expression: Expression, group: Group): Tally => {
    const values = group.runs.flatMap(run => asNumber(runValue(expression, run, whole)) ?? []);
    return {
      count: values.length,
      mean: values.some(Number.isNaN) ? NaN : (mean(values) ?? null),
      spread: deviation(values),
    };
  };
  const [first] = expressions;
  const {key, descending} = sort ?? {key: first, descending: first?.kind === 'call' && first.name === 'max'};
  const ranking = groupsOf(by, runs)
    .map(group => ({group, ...(key ? tally(key, group) : {count: 0, mean: null, spread: undefined})}))
    .sort((a, b) => compareValues(a.mean, b.mean, descending));
  const keys = by.map(word => settingKey(word.text));
  const fields: Field<Group>[] = [
    {key: 'run', value: group => group.label, shown: null},
    ...keys.map(
      (name, index): Field<Group> => ({
        key: `config.${name}`,
        title: name,
        value: group => group.values[index],
        shown: group => settingText(group.values[index]),
      }),
    ),
    figureField('members', group => group.runs.length, {title: 'runs'}),
    ...expressions.flatMap((expression, index): Field<Group>[] => [
      figureField(expression.text, group => tally(expression, group).mean, {spare: index}),
      {
        key: `${expression.text} spread`,
        title: 'sd',
        spare: index + 0.5,
        value: group => tally(expression, group).spread,
        shown: group => dim(spreadText(tally(expression, group))),
      },
    ]),
  ];
  const groups = ranking.map(({group}) => group);
  const table = tableOf(groups, fields, {empty: 'no run matches', place: group => ({runId: group.runs[0].id})});
  const isTie = ranking.length > 1 && areTied(ranking[0], ranking[1]);
  return {table, caption: isTie ? {text: 'the first two are too close to call', tone: 'warning'} : undefined};
}

function spreadText({spread}: Tally): string {
  return spread === undefined ? '' : `±${figure(spread, 2)}`;
}

/** Whether two means lie within two standard errors of their difference. */
function areTied(a: Tally, b: Tally): boolean {
  const variance = ({spread = NaN, count}: Tally): number => spread ** 2 / count;
  return Math.abs((a.mean ?? NaN) - (b.mean ?? NaN)) < 2 * Math.sqrt(variance(a) + variance(b));
}
