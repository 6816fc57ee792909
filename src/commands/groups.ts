import {findSetting} from '../analysis/names.ts';
import {asNumber, compareValues} from '../analysis/operations.ts';
import {Mistake, type Word} from '../language/syntax.ts';
import type {Value} from '../model/result.ts';
import type {Run} from '../model/run.ts';
import {settingKey, unknownSetting} from './vocabulary.ts';
import {settingText} from './wording.ts';

export type Group = {readonly label: string; readonly values: readonly Value[]; readonly runs: readonly Run[]};

/** The runs by their values for some config keys, in the order of those values. Runs that lack a key are left out. */
export function groupsOf(by: readonly Word[], runs: readonly Run[]): Group[] {
  const keys = by.map(word => checkedKey(word, runs));
  const groups = new Map<string, Group & {runs: Run[]}>();
  for (const run of runs) {
    const settings = keys.map(key => findSetting(run, key));
    if (!settings.every(setting => setting !== undefined)) continue;
    const values = settings.map(value => (typeof value === 'string' ? (asNumber(value) ?? value) : value));
    const label = keys.map((key, index) => `${key}=${settingText(values[index])}`).join(' ');
    if (!groups.has(label)) groups.set(label, {label, values, runs: []});
    groups.get(label)?.runs.push(run);
  }
  return [...groups.values()].sort(byValues);
}

/** Where a condition has left no runs, there is no telling that a key is wrong. */
function checkedKey({text, at}: Word, runs: readonly Run[]): string {
  const key = settingKey(text);
  if (runs.length === 0 || runs.some(run => findSetting(run, key) !== undefined)) return key;
  throw new Mistake(unknownSetting(key, runs), at);
}

function byValues(a: Group, b: Group): number {
  return a.values.map((value, index) => compareValues(value, b.values[index])).find(Boolean) ?? 0;
}
