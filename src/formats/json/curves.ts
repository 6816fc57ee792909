import * as z from 'zod/mini';
import {LIMITS, Refusal} from '../../model/limits.ts';
import {plainName} from '../../model/roles.ts';
import type {RankMemory} from '../../model/run.ts';
import {flattenConfig, isObject} from '../flatten.ts';
import {isHistory, SAMPLE_ROWS} from '../rows/evidence.ts';
import {isOutcome, meaningOf} from '../rows/names.ts';
import {addObject, areHistory, jsonCell} from '../rows/objects.ts';
import {Recorder} from '../rows/recorder.ts';
import type {Sink} from '../sink.ts';

type Json = Record<string, unknown>;

/** `steps` is set when the file gives each value its own. */
type List = {
  readonly name: string;
  readonly values: readonly unknown[];
  readonly steps?: readonly number[] | undefined;
};

/** A document sorted into lists of values, lists of row objects, and all the rest by its dotted name. */
type Contents = {lists: List[]; tables: {name: string; rows: Json[]}[]; rest: [string, unknown][]};

/** Keys that only wrap the curves, and are no part of their names. */
const WRAPPER = /^(?:(?:train_|training_)?(?:history|logs?|curves)|metrics|results|data|stats)$/i;
const SETTINGS = /^(?:config|params|hparams|hyperparameters|hyperparams|args|settings)$/i;
const MEMORY = 'memo info';
const UNITS = new Map([
  ['time info', 'ms'],
  ['iteration-time', 's'],
]);

/** Whether the beginning of a document holds a training's curves. With `more`, its other lists are yet to come. */
export function holdsCurves(document: Json, more: boolean): boolean {
  const {lists, tables} = contentsOf(document, 4);
  if (tables.some(({rows}) => areHistory(rows))) return true;
  const filled = lists.filter(({values}) => values.length > 0);
  if (filled.some(({name, steps}) => steps && /loss|^iteration-time$/i.test(name))) return true;
  if (more && filled.length === 1 && /^(?:steps|epochs)$/.test(meaningOf(filled[0].name).counts ?? '')) return true;
  const sample = new Map(filled.map(({name, values}) => [name, values.slice(0, SAMPLE_ROWS).map(jsonCell)]));
  // A lone value in a list is as often a setting, so it takes a plain name to count.
  const plainly = filled.some(({name}) => /^(?:(?:lm|train|val)_)?(?:loss|acc|accuracy)$/.test(plainName(name)));
  return (
    isHistory(sample) ||
    (plainly && filled.every(({name}) => isOutcome(name) || UNITS.has(name) || filled[0].values.length === 1))
  );
}

export function readCurves(document: Json, sink: Sink): void {
  const {lists, tables, rest} = contentsOf(document, LIMITS.nesting, true);
  for (const [key, value] of rest) {
    const [first, ...others] = key.split('.');
    if (SETTINGS.test(first)) flattenConfig(value, sink.config.bind(sink), others.join('.'));
    else flattenConfig(value, sink.fact.bind(sink), key);
  }
  readLists(lists, sink);
  for (const {name, rows} of tables) {
    if (name === MEMORY) sink.note({memory: memoryOf(rows)});
    else if (areHistory(rows)) readTable(tables.length > 1 ? name : '', rows, sink);
  }
}

function contentsOf(document: Json, depth: number, refuseDeeper = false): Contents {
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
      else if (refuseDeeper) throw new Refusal(`nested more than ${depth} levels deep, which is the limit`);
    }
  };
  if (isKeyedRows(document)) contents.tables.push({name: '', rows: keyedRows(document)});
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

/** The values of one metric: a list, `[step, value]` pairs, an object by step or row number, or golden values. */
function listOf(name: string, value: unknown): List | undefined {
  if (Array.isArray(value)) {
    if (value.length === 0 || isValue(value[0])) return {name, values: value};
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
  const {values, start_step: start, step_interval: interval, steps, step} = golden;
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

function readLists(lists: readonly List[], sink: Sink): void {
  const counters = lists
    .map(list => ({...list, ...meaningOf(list.name.slice(list.name.lastIndexOf('/') + 1))}))
    .filter(({purpose, values}) => purpose === 'counter' && values.every(Number.isFinite))
    .sort((a, b) => a.rank - b.rank);
  const counterOf = ({name, values}: List) => {
    const fitting = counters.filter(counter => counter.values.length === values.length);
    return fitting.find(counter => counter.name.slice(0, 3) === name.slice(0, 3)) ?? fitting[0];
  };
  const used = new Set(lists.map(list => counterOf(list)?.name));
  for (const list of lists) {
    if (used.has(list.name)) continue;
    const counter = list.steps ? undefined : counterOf(list);
    const steps = list.steps ?? (counter?.values as number[] | undefined);
    if (counter?.counts === 'epochs') sink.note({stepsAreEpochs: true});
    addList({...list, steps}, sink);
  }
}

function addList({name, values, steps}: List, sink: Sink): void {
  if (values.length === 0) return;
  const track = sink.track(name);
  const unit = UNITS.get(name);
  if (unit) sink.unit(name, unit);
  for (let at = 0; at < values.length; at++) {
    const cell = jsonCell(values[at]);
    const step = steps ? steps[at] : at + 1;
    if (typeof cell === 'number' && Number.isFinite(step)) track.add(step, cell, NaN);
    else if (cell !== undefined) sink.problem(`value ${at + 1} of ${name} is not a number at a step`);
  }
}

/** Of several tables, one named for held-out data would otherwise share its metrics' names with the training's. */
function readTable(name: string, rows: readonly Json[], sink: Sink): void {
  const recorder = new Recorder(sink);
  const split = /val(?:id(?:ation)?)?|eval|test/i.exec(name)?.[0];
  for (const row of rows) addObject(recorder, split ? {...row, split} : row);
}

/** MindSpeed-LLM's memory by rank: MiB from Megatron's report, GB from FSDP2's. */
function memoryOf(rows: readonly Json[]): RankMemory[] {
  const entry = z.looseObject({rank: z.number(), format: z.optional(z.string())});
  return rows.flatMap(row => {
    const parsed = entry.safeParse(row);
    if (!parsed.success) return [];
    const {rank, format, iteration, ...others} = parsed.data;
    const amounts = Object.entries(others).filter((pair): pair is [string, number] => typeof pair[1] === 'number');
    return [{rank, unit: format === 'fsdp2' ? 'GB' : 'MiB', amounts: Object.fromEntries(amounts)}];
  });
}
