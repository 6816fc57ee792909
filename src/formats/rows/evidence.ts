import {plainName} from '../../model/roles.ts';
import {isOutcome, meaningOf} from './names.ts';
import type {Cell} from './recorder.ts';

/** A few of a file's first rows, by column. Blank cells are left out. */
export type Sample = ReadonlyMap<string, readonly Cell[]>;

/** How many rows a sample needs at most. */
export const SAMPLE_ROWS = 30;

const OF_EXAMPLES =
  /^(?:(?:sample|example|image|question|doc|task|user|item|patient|customer)_?)?(?:id|idx)$|^(?:prompts?|completions?|text|sentence\d?|question|answer|response|instruction|input|output|labels?|target|predictions?|pred|messages|file_?(?:name|path)?|image|smiles|action|obs|observation)$/;
const OF_TRAINING =
  /^(?:(?:train|training|val|valid|validation|eval|test|total|lm)_?)?loss(?:es)?(?:_?(?:train|val|valid|test))?$|^(?:train|training|val|valid|validation)_/;

export function sampleOf(rows: Iterable<Iterable<readonly [string, Cell]>>): Sample {
  const sample = new Map<string, Cell[]>();
  for (const row of rows) {
    for (const [name, cell] of row) if (cell !== undefined) sample.set(name, [...(sample.get(name) ?? []), cell]);
  }
  return sample;
}

/** Whether rows are the history of a training, and not a data set, a list of results or a set of settings. */
export function isHistory(sample: Sample): boolean {
  const columns = [...sample].map(([name, cells]) => ({name, cells, ...meaningOf(name)}));
  const numeric = columns.filter(({cells}) => cells.some(cell => typeof cell === 'number'));
  const measured = numeric.filter(({purpose}) => purpose === 'metric' || purpose === 'value');
  const [counter] = numeric
    .filter(({purpose, counts, name}) => purpose === 'counter' && (counts !== 'rows' || name === '_step'))
    .sort((a, b) => a.rank - b.rank);
  const labels = measured.some(({purpose}) => purpose === 'value')
    ? columns.filter(({purpose}) => purpose === 'label').flatMap(({cells}) => cells.map(String))
    : [];
  const outcomes = [...measured.map(({name}) => name), ...labels].filter(isOutcome);
  const surely = outcomes.some(name => OF_TRAINING.test(plainName(name)));
  const ofExamples = columns.some(({name}) => OF_EXAMPLES.test(plainName(name)));
  const rowPerRun = columns.some(
    ({purpose, cells, name}) =>
      (purpose === 'identity' || (purpose === 'label' && labels.length === 0)) &&
      !/seed/i.test(name) &&
      cells.length > 1 &&
      new Set(cells).size === cells.length,
  );
  const rows = Math.max(0, ...measured.map(({cells}) => cells.length));

  if (rows === 0) return false;
  if (!counter) {
    const timed = columns.some(({purpose}) => purpose === 'clock');
    const mostly = outcomes.length * 2 >= measured.length && outcomes.some(name => /loss|reward/i.test(name));
    return (surely || mostly) && rows > 1 && !ofExamples && !rowPerRun && (labels.length === 0 || timed);
  }
  // The first rows of several runs may all be at their first step; a list of results has each where it ended.
  if (rowPerRun && !counter.cells.every(cell => cell === 0 || cell === 1)) return false;
  if (ofExamples) return surely && rises(counter.cells);
  if (outcomes.length > 0) return rows > 1 || counter.counts !== 'amount' || surely;
  return counter.counts !== 'amount' && rises(counter.cells) && Number(counter.cells[0]) < 1e9;
}

function rises(cells: readonly Cell[]): boolean {
  const ups = cells.filter((cell, index) => Number(cell) > Number(cells[index - 1])).length;
  return ups > 0 && ups * 5 >= cells.length;
}
