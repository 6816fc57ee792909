import {least, max, pairs} from 'd3-array';
import {plainName} from '../../model/roles.ts';
import {isOutcome, type Meaning, meaningOf, type Purpose} from './names.ts';
import type {Cell} from './recorder.ts';

/** A few of a file's first rows, by column. Blank cells are left out. */
export type Sample = ReadonlyMap<string, readonly Cell[]>;

/** How many rows a sample needs at most. */
export const SAMPLE_ROWS = 30;
/** How many levels of nested objects it looks into. */
export const SAMPLE_DEPTH = 5;

/** A counter that stands still for longer, on average, shows no progress by itself. */
const MOST_ROWS_A_STEP = 5;

const OF_EXAMPLES =
  /^(?:(?:sample|example|image|question|doc|task|user|item|patient|customer)_?)?(?:id|idx)$|^(?:prompts?|completions?|text|sentence\d?|question|answer|response|instruction|input|output|labels?|target|predictions?|pred|messages|file_?(?:name|path)?|image|smiles|action|obs|observation)$/;
const OF_TRAINING =
  /^(?:(?:train|training|val|valid|validation|eval|test|total|lm)_?)?loss(?:es)?(?:_?(?:train|val|valid|test))?$|^(?:train|training|val|valid|validation)_/;

export function sampleOf(rows: Iterable<Iterable<readonly [string, Cell]>>): Sample {
  const sample = new Map<string, Cell[]>();
  for (const row of rows) {
    for (const [name, cell] of row) {
      if (cell === undefined) continue;
      if (!sample.has(name)) sample.set(name, []);
      sample.get(name)?.push(cell);
    }
  }
  return sample;
}

type Column = Meaning & {readonly name: string; readonly cells: readonly Cell[]};

/**
 * Whether rows are the history of a training, and not a data set, a list of results or a set of settings.
 * Without a step, it takes `fewestRows` to tell a history from a summary.
 */
export function isHistory(sample: Sample, fewestRows = 2): boolean {
  const columns = [...sample].map(([name, cells]): Column => ({name, cells, ...meaningOf(name)}));
  const numeric = columns.filter(({cells}) => cells.some(cell => typeof cell === 'number'));
  const measured = numeric.filter(({purpose}) => purpose === 'metric' || purpose === 'value');
  const rows = max(measured, ({cells}) => cells.length) ?? 0;
  if (rows === 0) return false;

  const having = (wanted: Purpose): Column[] => columns.filter(({purpose}) => purpose === wanted);
  const isLong = measured.some(({purpose}) => purpose === 'value') && having('label').length > 0;
  const labels = isLong ? having('label').flatMap(({cells}) => cells.map(String)) : [];
  const identities = [...having('identity'), ...(isLong ? [] : having('label'))];
  const outcomes = [...measured.map(({name}) => name), ...labels].filter(isOutcome);
  const surely = outcomes.some(name => OF_TRAINING.test(plainName(name)));
  const ofExamples = columns.some(({name}) => OF_EXAMPLES.test(plainName(name)));
  const counter = least(numeric.filter(isCounter), ({rank}) => rank);

  if (!counter) {
    const mostly = outcomes.length * 2 >= measured.length && outcomes.some(name => /loss|reward/i.test(name));
    const isList = ofExamples || identities.some(({cells}) => new Set(cells).size > 1);
    return (surely || mostly) && rows >= fewestRows && !isList && (!isLong || having('clock').length > 0);
  }
  const {steps, ups, downs} = courseOf(counter);
  const climbs = ups > downs && ups * MOST_ROWS_A_STEP >= steps.length;
  // A list of results has a row for each run, at the step where it ended.
  const rowPerRun = identities.some(({name, cells}) => !/seed/i.test(name) && rows > 1 && new Set(cells).size === rows);
  if (rowPerRun && ups < steps.length - 1 && steps.some(step => step > 1)) return false;
  if (ofExamples) return surely && climbs;
  if (outcomes.length === 0) return counter.counts !== 'amount' && climbs;
  if (rows === 1) return counter.counts !== 'amount' || surely;
  // Many rows may share a step, so that the first few show no progress.
  return ups > downs || (ups === downs && (steps[0] <= 1 || isLong || (surely && numeric.length === columns.length)));
}

/** The numbers of a counter, and how often it rises and falls from one to the next. */
function courseOf({cells}: Column): {steps: number[]; ups: number; downs: number} {
  const steps = cells.filter(cell => typeof cell === 'number');
  const moves = pairs(steps, (before, after) => after - before);
  return {steps, ups: moves.filter(move => move > 0).length, downs: moves.filter(move => move < 0).length};
}

/** An `epoch` may also be Unix time. */
function isCounter({purpose, counts, cells}: Column): boolean {
  const limit = counts === 'epochs' ? 1e9 : Infinity;
  const fits = (cell: Cell): boolean => typeof cell !== 'number' || !(cell < -1 || cell > limit);
  return purpose === 'counter' && counts !== 'rows' && cells.every(fits);
}
