import {LIMITS} from '../../model/limits.ts';
import {tooDeep} from '../complaints.ts';
import {isObject} from '../flatten.ts';
import {meaningOf, SETTINGS_KEYS} from '../rows/names.ts';
import {jsonCell} from '../rows/objects.ts';

export type Json = Record<string, unknown>;

/** `steps` is set when the file gives each value its own. */
export type List = {
  readonly name: string;
  readonly values: readonly unknown[];
  readonly steps?: readonly number[] | undefined;
};

export type Table = {readonly name: string; readonly rows: readonly Json[]};

/** A document sorted into lists of values, lists of row objects, and all the rest by its dotted name. */
type Contents = {lists: List[]; tables: Table[]; rest: [string, unknown][]};

/** Keys that only wrap the curves, and are no part of their names. */
const WRAPPER = /^(?:(?:train_|training_)?(?:history|logs?|curves)|metrics|results|data|stats)$/i;
export const SETTINGS = new RegExp(`^(?:${SETTINGS_KEYS}|params|settings)$`, 'i');

/** What lies deeper than `depth` is passed over, but refused if that is the limit. */
export function contentsOf(document: Json, depth: number = LIMITS.nesting): Contents {
  const contents: Contents = {lists: [], tables: [], rest: []};
  const walk = (object: Json, path: readonly string[]): void => {
    for (const [key, value] of Object.entries(object)) {
      const keys = [...path, key];
      const name = keys
        .filter((part, at) => !WRAPPER.test(part) || at === path.length)
        .join('/')
        .replace(/:$/, '');
      const list = SETTINGS.test(key) ? undefined : listOf(name, value);
      if (list) contents.lists.push(list);
      else if (Array.isArray(value) && value.every(isObject)) contents.tables.push({name, rows: value});
      else if (!isObject(value) || SETTINGS.test(key)) contents.rest.push([keys.join('.'), value]);
      else if (isKeyedRows(value)) contents.tables.push({name, rows: keyedRows(value)});
      else if (keys.length < depth) walk(value, keys);
      else if (depth === LIMITS.nesting) throw tooDeep();
    }
  };
  const rows = isKeyedRows(document) ? keyedRows(document) : splitRows(document);
  if (rows) contents.tables.push({name: '', rows});
  else walk(document, []);
  return contents;
}

const isValue = (value: unknown): boolean => value === null || typeof jsonCell(value) === 'number';
const isPair = (pair: unknown): pair is [number, unknown] =>
  Array.isArray(pair) && pair.length === 2 && Number.isInteger(pair[0]);

function numberedEntries(object: Json): [string, unknown][] | undefined {
  const entries = Object.entries(object);
  return entries.length > 0 && entries.every(([key]) => /^\d{1,15}$/.test(key)) ? entries : undefined;
}

/** Rows as `{"1": {...}, "2": {...}}`, under their step or epoch. */
function isKeyedRows(object: Json): boolean {
  return numberedEntries(object)?.every(([, row]) => isObject(row)) ?? false;
}

function keyedRows(object: Json): Json[] {
  return Object.entries(object).map(([key, row]) => ({index: Number(key), ...(row as Json)}));
}

/** pandas' `orient="split"` and W&B's tables: the names once, then a list for each row. */
function splitRows({columns, data}: Json): Json[] | undefined {
  if (!Array.isArray(columns) || !Array.isArray(data) || !data.every(Array.isArray)) return undefined;
  return data.map(row => Object.fromEntries(columns.map((name, at) => [name, row[at]])));
}

/** The values of one metric: a list, `[step, value]` pairs, an object by step or row number, or golden values. */
function listOf(name: string, value: unknown): List | undefined {
  if (Array.isArray(value)) {
    if (value.length === 0 || isValue(value[0]) || meaningOf(name).purpose === 'clock') return {name, values: value};
    return value.every(isPair)
      ? {name, steps: value.map(pair => pair[0]), values: value.map(pair => pair[1])}
      : undefined;
  }
  if (!isObject(value)) return undefined;
  if (typeof value.values === 'object') return goldenList(name, value);
  const entries = numberedEntries(value);
  if (!entries || !isValue(entries[0][1])) return undefined;
  const values = entries.map(([, item]) => item);
  const isRowIndex = entries.every(([key], at) => Number(key) === at);
  return {name, values, steps: isRowIndex ? undefined : entries.map(([key]) => Number(key))};
}

/** Megatron's golden values. In those keyed by step, the string "nan" fills the steps that have no value. */
function goldenList(name: string, golden: Json): List | undefined {
  const {start_step: start, step_interval: interval, steps, step} = golden;
  const isNested = Array.isArray(golden.values) && golden.values.length === 1;
  const values = isNested ? (golden.values as unknown[]).flat() : golden.values;
  if (isObject(values)) {
    const entries = (numberedEntries(values) ?? []).filter(([, value]) => value !== 'nan');
    return {name, steps: entries.map(([key]) => Number(key)), values: entries.map(([, value]) => value)};
  }
  if (!Array.isArray(values)) return undefined;
  const listed = steps ?? step;
  if (Array.isArray(listed)) return {name, values, steps: listed};
  // The older form numbers logged points from 0, and the first of those is iteration 1.
  const first = typeof start === 'number' && start > 0 ? start : 1;
  return {name, values, steps: values.map((_, at) => first + at * (typeof interval === 'number' ? interval : 1))};
}
