import {stripVTControlCharacters} from 'node:util';
import type {Field} from '../protobuf.ts';

/** The kinds of record that are read, by their field in `Record`. */
export const RECORD = {
  history: 2,
  summary: 3,
  output: 4,
  config: 5,
  stats: 7,
  metric: 12,
  rawOutput: 13,
  run: 17,
  exit: 18,
  preempting: 23,
} as const;

/** A name with a value as JSON text, in history, summary and config alike. */
export const ITEM = {key: 1, nestedKey: 2, json: 16} as const;

/** An item's name, with the parts of a nested one joined by dots. */
export function nameOf(item: Field): string {
  const parts = item.all(ITEM.nestedKey).map(part => part.text);
  return stripVTControlCharacters(parts.length > 0 ? parts.join('.') : item.get(ITEM.key).text);
}

export function isInternal(name: string): boolean {
  return /^_(?:wandb(?:\.|$)|(?:step|timestamp|runtime)$)/.test(name);
}

/** Whether a dotted name is nested in one of `parents`. */
export function isUnder(name: string, parents: ReadonlySet<string>): boolean {
  for (let dot = name.indexOf('.'); dot >= 0; dot = name.indexOf('.', dot + 1)) {
    if (parents.has(name.slice(0, dot))) return true;
  }
  return false;
}
