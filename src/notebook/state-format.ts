import * as z from 'zod/mini';
import type {View} from '../commands/command.ts';
import {tryParse} from '../commands/index.ts';
import type {Statement} from '../language/syntax.ts';
import {type Content, SLOTS} from './cells.ts';

const STATE_VERSION = 1;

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

export type Fault = 'damaged' | 'newer';

export function writeState(state: State): string {
  return `${JSON.stringify({version: STATE_VERSION, ...state})}\n`;
}

/** A default cell that this release does not have is left out, and costs nothing else. */
export function readState(json: string): State | Fault {
  const texts = z.array(z.string());
  const text = z.optional(z.string());
  const shape = z.object({
    cells: z.array(z.union([z.object({text: z.string()}), z.object({slot: z.string()})])),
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
    if (z.object({version: z.number()}).parse(document).version > STATE_VERSION) return 'newer';
    const state = shape.parse(document);
    const isKnown = (cell: (typeof state.cells)[number]): cell is Content =>
      'text' in cell || SLOTS.some(slot => slot === cell.slot);
    return {...state, cells: state.cells.filter(isKnown)};
  } catch {
    return 'damaged';
  }
}

/** A filter that cannot be parsed is left out, and costs nothing else. */
export function viewOf({marked, joins, steps, where, list, focus, cursor}: State): View {
  return {
    marked,
    focus,
    cursor,
    joins: joins.flatMap(text => statementOf(text) ?? []),
    steps: statementOf(steps),
    where: statementOf(where),
    list: statementOf(list),
  };
}

function statementOf(text: string | undefined): Statement | undefined {
  return text === undefined ? undefined : tryParse(text)?.statement;
}
