import * as z from 'zod/mini';
import type {View} from '../commands/command.ts';
import {parse} from '../commands/index.ts';
import type {Statement} from '../language/syntax.ts';
import {type Content, SLOTS} from './cells.ts';

export const STATE_VERSION = 1;

/** What is kept of an explorer from one start to the next. The view's commands are kept as their text. */
export type State = {
  readonly cells: readonly Content[];
  readonly history: readonly string[];
  readonly marked: readonly string[];
  readonly joins: readonly string[];
  readonly steps?: string | undefined;
  readonly where?: string | undefined;
  readonly list?: string | undefined;
  readonly focus?: string | undefined;
  readonly cursor?: number | undefined;
  readonly files: Readonly<Record<string, string>>;
};

export type Reading = {readonly state: State} | {readonly fault: 'damaged' | 'newer'};

export function readState(json: string): Reading {
  const texts = z.array(z.string());
  const text = z.optional(z.string());
  const shape = z.object({
    cells: z.array(z.union([z.object({text: z.string()}), z.object({slot: z.enum(SLOTS)})])),
    history: texts,
    marked: texts,
    joins: texts,
    steps: text,
    where: text,
    list: text,
    focus: text,
    cursor: z.optional(z.number()),
    files: z.record(z.string(), z.string()),
  });
  try {
    const document: unknown = JSON.parse(json);
    if (z.object({version: z.number()}).parse(document).version > STATE_VERSION) return {fault: 'newer'};
    const state = shape.parse(document);
    viewOf(state);
    return {state};
  } catch {
    return {fault: 'damaged'};
  }
}

export function viewOf({marked, joins, steps, where, list, focus, cursor}: State): View {
  const statement = (text: string | undefined): Statement | undefined =>
    text === undefined ? undefined : parse(text).statement;
  return {
    marked,
    focus,
    cursor,
    joins: joins.map(text => parse(text).statement),
    steps: statement(steps),
    where: statement(where),
    list: statement(list),
  };
}

export function keyOf(content: Content): string {
  return 'text' in content ? content.text : `\0${content.slot}`;
}

const MOST_HISTORY = 500;

/**
 * What to write when another explorer may have written since. Its cells that this one has never had are kept, so is its
 * history, and so is each setting that this one has not changed since `base`.
 */
export function merge(ours: State, base: State, theirs: State, everHad: ReadonlySet<string>): State {
  const unchanged = (['marked', 'joins', 'steps', 'where', 'list'] as const).filter(
    key => String(ours[key]) === String(base[key]),
  );
  return {
    ...ours,
    ...Object.fromEntries(unchanged.map(key => [key, theirs[key]])),
    cells: [...ours.cells, ...theirs.cells.filter(cell => !everHad.has(keyOf(cell)))],
    history: [...new Set([...ours.history, ...theirs.history])].slice(0, MOST_HISTORY),
    files: {...theirs.files, ...ours.files},
  };
}
