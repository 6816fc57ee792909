import {stripVTControlCharacters} from 'node:util';
import * as z from 'zod/mini';
import {plainName} from '../../model/roles.ts';
import type {RankMemory} from '../../model/run.ts';
import {flattenConfig, isObject} from '../flatten.ts';
import {Clock} from '../rows/clock.ts';
import {isHistory, SAMPLE_DEPTH, SAMPLE_ROWS} from '../rows/evidence.ts';
import {isOutcome, meaningOf} from '../rows/names.ts';
import {areHistory, jsonCell} from '../rows/objects.ts';
import type {Cell} from '../rows/recorder.ts';
import type {Sink} from '../sink.ts';
import {takeSetting} from '../trainer-notes.ts';
import {contentsOf, type Json, type List, SETTINGS} from './contents.ts';
import {readTables} from './tables.ts';

const LONGEST_FACT = 20;
const MEMORY = 'memo info';
const UNITS = new Map([
  ['time info', 'ms'],
  ['iteration-time', 's'],
]);

/** `isCut`: other lists are yet to come. `isNamedSo`: the file's name vouches for lists under names of the user's own. */
type Hints = {readonly isCut: boolean; readonly isNamedSo: boolean};

/** Whether the beginning of a document holds a training's curves. */
export function holdsCurves(document: Json, {isCut, isNamedSo}: Hints): boolean {
  const {lists, tables} = contentsOf(document, SAMPLE_DEPTH);
  if (tables.some(({rows}) => areHistory(rows))) return true;
  const filled = lists.filter(({values}) => values.length > 0);
  const losses = filled.filter(({name}) => /loss/i.test(name) && isOutcome(name));
  // A single row of JSON Lines may have lists in it too.
  if (losses.length === 0 && areHistory([document])) return false;
  if (losses.some(({steps}) => steps) || filled.some(({name, steps}) => steps && UNITS.has(name))) return true;
  const isTelling = ({name}: List): boolean => isOutcome(name) || /^(?:steps?|epochs?|iterations?|lr)$/i.test(name);
  if (isCut && filled.length > 0 && filled.every(isTelling)) return true;
  const sample = new Map(filled.map(({name, values}) => [name, values.slice(0, SAMPLE_ROWS).map(jsonCell)]));
  const isCurve = (cells: readonly Cell[]): boolean => cells.length > 2 && cells.some(cell => Number(cell) % 1 !== 0);
  if (isNamedSo && sample.size > 0 && [...sample.values()].every(isCurve)) return true;
  return isHistory(sample, sample.has('loss') || sample.has('lm loss') ? 1 : 2);
}

export function readCurves(document: Json, sink: Sink): void {
  const {lists, tables, rest} = contentsOf(document);
  for (const [key, value] of rest) takeOther(key, value, sink);
  readLists(lists, sink);
  const memory = tables.find(({name}) => name === MEMORY);
  if (memory) sink.note({memory: memoryOf(memory.rows)});
  readTables(
    tables.filter(table => table !== memory),
    sink,
  );
}

/** Keeps what is no curve as a setting or a fact. */
function takeOther(key: string, value: unknown, sink: Sink): void {
  const [first, ...others] = key.split('.');
  if (SETTINGS.test(first)) {
    const prefix = others.join('.') || (isObject(value) ? '' : key);
    flattenConfig(value, (name, setting) => takeSetting(sink, name, setting), prefix);
  } else if (!Array.isArray(value) || value.length <= LONGEST_FACT) flattenConfig(value, sink.fact.bind(sink), key);
}

/** A list takes its steps and its times from a list as long as it is, and of those from one whose name starts alike. */
function readLists(lists: readonly List[], sink: Sink): void {
  const described = lists.map(list => ({...list, ...meaningOf(list.name.slice(list.name.lastIndexOf('/') + 1))}));
  const counters = described
    .filter(({purpose, values}) => purpose === 'counter' && values.every(Number.isFinite))
    .sort((a, b) => a.rank - b.rank);
  const clocks = described
    .filter(({purpose}) => purpose === 'clock')
    .map(asTimes)
    .filter(({values}) => values[0]);
  const axes = new Set([...clocks, ...lists.map(list => axisOf(list, counters))].map(axis => axis?.name));
  for (const list of lists.filter(({name, values}) => values.length > 0 && !axes.has(name))) {
    const counter = list.steps ? undefined : axisOf(list, counters);
    if (counter?.counts === 'epochs') sink.note({stepsAreEpochs: true});
    addList(list, list.steps ?? (counter?.values as number[] | undefined), axisOf(list, clocks)?.values, sink);
  }
}

function asTimes({name, values}: List): {name: string; values: number[]} {
  const clock = new Clock(name);
  return {name, values: values.map(value => clock.read(typeof value === 'number' ? value : String(value)))};
}

function axisOf<Axis extends List>({name, values}: List, axes: readonly Axis[]): Axis | undefined {
  const firstWord = (text: string): string => plainName(text).split('_')[0];
  const fitting = axes.filter(axis => axis.values.length === values.length);
  return fitting.find(axis => axis.name !== name && firstWord(axis.name) === firstWord(name)) ?? fitting[0];
}

function addList(
  {name, values}: List,
  steps: readonly number[] | undefined,
  times: readonly number[] | undefined,
  sink: Sink,
): void {
  const track = sink.track(stripVTControlCharacters(name));
  const unit = UNITS.get(name);
  if (unit) sink.unit(name, unit);
  for (let at = 0; at < values.length; at++) {
    const cell = jsonCell(values[at]);
    const step = steps ? steps[at] : at + 1;
    if (typeof cell === 'number' && Number.isFinite(step)) track.add(step, cell, times?.[at] ?? NaN);
    else if (cell !== undefined) sink.problem(`value ${at + 1} of ${name} is not a number at a step`);
  }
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
