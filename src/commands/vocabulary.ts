import {findMetric, findSetting, metricsByInterest} from '../analysis/names.ts';
import {spell} from '../language/expression.ts';
import {closest, didYouMean} from '../language/suggest.ts';
import {type Expression, Mistake, type Name} from '../language/syntax.ts';
import {memo} from '../model/memo.ts';
import {isRole, ROLES} from '../model/roles.ts';
import {type Run, STATUSES} from '../model/run.ts';
import type {Context} from './command.ts';

/** The logged names of all the runs' metrics, the most interesting first. */
export const metricsOf = memo((runs: readonly Run[]): string[] => [...new Set(runs.flatMap(metricsByInterest))]);

/** `lr` for `config.lr`, and for `lr`. */
export function settingKey(name: string): string {
  return name.replace(/^config\./, '');
}

/**
 * Throws on a name that means nothing in any run, which is a slip; a name that only other runs have is not.
 * `traits` are further names that are known here.
 */
export function checkNames(
  expression: Expression,
  runs: readonly Run[],
  context: Context,
  traits: readonly string[] = [],
): void {
  if (expression.kind === 'name') {
    if (!traits.includes(expression.name)) checkName(expression, runs, context);
  } else if (expression.kind === 'call') {
    checkNames(expression.argument, runs, context, traits);
  } else if (expression.kind === 'binary') {
    const {left, right, operator} = expression;
    checkNames(left, runs, context, traits);
    // In `status == failed` or `config.optimizer == adamw`, the word on the right is text and names nothing.
    const holdsText = left.kind === 'name' && (traits.includes(left.name) || left.name.startsWith('config.'));
    if (holdsText && right.kind === 'name') {
      if (left.text === 'status') checkStatus(right);
      if (operator === '==' || operator === '!=') return;
    }
    checkNames(right, runs, context, traits);
  }
}

function checkName({name, at}: Name, runs: readonly Run[], context: Context): void {
  const key = settingKey(name);
  const isSetting = key !== name;
  const has = (run: Run): boolean =>
    findMetric(run, name) !== undefined || (isSetting && findSetting(run, key) !== undefined);
  if (name === 'step' || isRole(name) || runs.some(has) || context.runs.some(has)) return;
  throw new Mistake(isSetting ? unknownSetting(key, context.runs) : unknownMetric(name, runs), at);
}

function checkStatus({name, at}: Name): void {
  if (isStatus(name)) return;
  throw new Mistake(`no status ${name}; ${didYouMean(name, STATUSES, `there are ${STATUSES.join(', ')}`)}`, at);
}

function isStatus(word: string): boolean {
  return STATUSES.some(status => status === word.toLowerCase());
}

export function unknownRun(word: string, runs: readonly Run[]): string {
  if (isStatus(word)) return `no run matches ${word}; did you mean where status == ${word}?`;
  const names = runs.map(run => run.name);
  return `no run matches ${word}; ${didYouMean(word, names, 'runs lists them')}`;
}

export function unknownSetting(key: string, runs: readonly Run[]): string {
  const keys = new Set(runs.flatMap(run => [...run.config.keys()]));
  return `no run has the setting ${key}; ${didYouMean(key, keys, 'info lists the settings')}`;
}

function unknownMetric(name: string, runs: readonly Run[]): string {
  const [head] = name.split(/[-*/]/);
  if (head !== name && head && !name.endsWith('*') && runs.some(run => findMetric(run, head))) {
    return `no metric ${name}; to calculate, put spaces around ${name[head.length]}`;
  }
  if (runs.some(run => findSetting(run, name) !== undefined)) return `no metric ${name}; did you mean config.${name}?`;
  const guess = closest(name, [...metricsOf(runs), ...ROLES]);
  return `no metric ${name}; ${guess ? `did you mean ${spell(guess)}?` : offerMetrics(runs)}`;
}

/** The end of a message that names a few metrics which are there. */
export function offerMetrics(runs: readonly Run[]): string {
  const names = metricsOf(runs);
  if (names.length === 0) return 'there are no metrics here';
  return `try ${names.slice(0, 3).map(spell).join(', ')}${names.length > 3 ? ' or see stats' : ''}`;
}
