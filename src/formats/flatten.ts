import {LIMITS} from '../model/limits.ts';
import type {ConfigValue} from '../model/run.ts';
import {tooDeep} from './complaints.ts';

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Calls `visit` for everything in `value` that is not an object, with the keys that lead to it joined. */
export function eachLeaf(
  value: unknown,
  separator: string,
  visit: (key: string, leaf: unknown) => void,
  prefix = '',
  depth = 0,
): void {
  if (!isObject(value)) {
    visit(prefix, value);
    return;
  }
  if (depth >= LIMITS.nesting) throw tooDeep();
  for (const key in value) eachLeaf(value[key], separator, visit, prefix ? prefix + separator + key : key, depth + 1);
}

/** Hands nested settings to `set` as dotted keys below `prefix`, with lists as their JSON text. */
export function flattenConfig(value: unknown, set: (key: string, value: ConfigValue) => void, prefix = ''): void {
  eachLeaf(
    value,
    '.',
    (key, leaf) => set(key, typeof leaf === 'object' && leaf ? JSON.stringify(leaf) : ((leaf ?? null) as ConfigValue)),
    prefix,
  );
}
