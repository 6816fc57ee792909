import {memo} from '../model/memo.ts';
import type {ConfigValue, Run} from '../model/run.ts';
import {asNumber} from './operations.ts';

/** Keys that differ between any two launches without saying anything about the experiment. */
const INCIDENTAL = /(?:^|[._])(?:dir|path|name|id|save|load|port|addr|host|rank|logdir|date|timestamp|file|output)$/i;

export type Varying = {
  readonly key: string;
  /** How many of the runs have it, and how many different values those have. */
  readonly runs: number;
  readonly values: number;
};

/** The config keys on which the runs disagree, counting a key that only some of them have. */
export function differingKeys(runs: readonly Run[]): Varying[] {
  const seen = new Map<string, {runs: number; values: Set<ConfigValue>}>();
  for (const run of runs) {
    for (const [key, value] of run.config) {
      const entry = seen.get(key) ?? {runs: 0, values: new Set()};
      entry.runs++;
      entry.values.add(asNumber(value) ?? value);
      seen.set(key, entry);
    }
  }
  return [...seen]
    .map(([key, entry]) => ({key, runs: entry.runs, values: entry.values.size}))
    .filter(entry => entry.values > 1 || entry.runs < runs.length);
}

/** The keys that a sweep varied: those that most runs have first. */
export const sweptKeys = memo((runs: readonly Run[]): string[] => {
  return differingKeys(runs)
    .filter(({key, values}) => values > 1 && !INCIDENTAL.test(key))
    .sort((a, b) => b.runs - a.runs)
    .map(({key}) => key);
});
