import {Lens} from '../analysis/lens.ts';
import {findSetting} from '../analysis/names.ts';
import {asNumber, compareValues} from '../analysis/operations.ts';
import {progressOf} from '../analysis/progress.ts';
import {etaOf, statusOf} from '../analysis/status.ts';
import {type Expression, Mistake, type Statement, type Word} from '../language/syntax.ts';
import {figure} from '../model/figures.ts';
import type {Value} from '../model/result.ts';
import type {Run} from '../model/run.ts';
import type {Context} from './command.ts';
import {checkNames, unknownSetting} from './coverage.ts';

type Whole = Pick<Context, 'filter' | 'now'>;

/** What can be asked of a whole run, besides its metrics and config. */
const TRAITS: Readonly<Record<string, (run: Run, context: Whole) => Value | undefined>> = {
  name: run => run.name,
  run: run => run.name,
  status: (run, {now}) => statusOf(run, now),
  step: run => progressOf(run).step,
  progress: run => progressOf(run).share,
  updated: run => progressOf(run).lastPointAt,
  eta: (run, {now}) => etaOf(run, now),
};

export const TRAIT_NAMES = Object.keys(TRAITS);

/** An expression's one value for a run: a bare metric stands for its last value. */
export function runValue(expression: Expression, run: Run, context: Whole): Value {
  return Lens.of(run, context.filter).value(expression, name =>
    Object.hasOwn(TRAITS, name) && !run.metrics.has(name) ? TRAITS[name](run, context) : undefined,
  );
}

export function checkRanking({where, sort}: Statement, runs: readonly Run[], context: Context): void {
  for (const expression of [where, sort?.key]) if (expression) checkNames(expression, runs, context, TRAIT_NAMES);
}

/** The runs for which the statement's `where` holds, in the order of its `sort`. */
export function ranked({where, sort}: Statement, runs: readonly Run[], context: Whole): readonly Run[] {
  const kept = where ? runs.filter(run => asNumber(runValue(where, run, context))) : runs;
  if (!sort) return kept;
  return kept
    .map(run => ({run, value: runValue(sort.key, run, context)}))
    .sort((a, b) => compareValues(a.value, b.value, sort.descending))
    .map(({run}) => run);
}

export type Group = {readonly label: string; readonly values: readonly Value[]; readonly runs: readonly Run[]};

export function settingKey({text}: Word): string {
  return text.replace(/^config\./, '');
}

/** The runs by their values for some config keys, in the order of those values. Runs that lack a key are left out. */
export function groupsOf(keys: readonly Word[], runs: readonly Run[]): Group[] {
  const unknown = keys.find(key => runs.every(run => findSetting(run, settingKey(key)) === undefined));
  if (unknown) throw new Mistake(unknownSetting(settingKey(unknown), runs), unknown.at);
  const groups = new Map<string, Group & {runs: Run[]}>();
  for (const run of runs) {
    const settings = keys.map(key => findSetting(run, settingKey(key)));
    if (settings.includes(undefined)) continue;
    const values = (settings as Value[]).map(value => (typeof value === 'string' ? (asNumber(value) ?? value) : value));
    const label = keys.map((key, index) => `${settingKey(key)}=${settingText(values[index])}`).join(' ');
    if (!groups.has(label)) groups.set(label, {label, values, runs: []});
    groups.get(label)?.runs.push(run);
  }
  const order = (a: Group, b: Group): number =>
    a.values.map((value, index) => compareValues(value, b.values[index])).find(Boolean) ?? 0;
  return [...groups.values()].sort(order);
}

/** A setting is shown exactly, since two that differ must never look alike. */
export function settingText(value: Value | undefined): string {
  if (typeof value !== 'number') return value === undefined ? '' : String(value);
  return value !== 0 && Math.abs(value) < 0.01
    ? value.toExponential()
    : Number.isFinite(value)
      ? String(value)
      : figure(value);
}
