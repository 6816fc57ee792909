import {quickselect} from 'd3-array';
import Fuse from 'fuse.js/basic';
import {stepOf} from '../language/numbers.ts';
import {memo} from '../model/memo.ts';
import type {Place} from '../model/result.ts';
import {type Checkpoint, placeOf, type Run} from '../model/run.ts';
import {indexesWhere} from '../model/series.ts';

export type Query = {readonly words: readonly string[]; readonly step: number | undefined};

/** A score is 0 for a word that stands in a name as typed, and grows towards 1 with the typos. */
export type Match<Item> = {readonly item: Item; readonly score: number};

export type RunCheckpoint = {readonly run: Run; readonly checkpoint: Checkpoint};

export function checkpointPlace({run, checkpoint}: RunCheckpoint): Place {
  return {runId: run.id, step: placeOf(checkpoint), checkpoint};
}

export function wordsOf(text: string): string[] {
  return text.toLowerCase().split(/\s+/).filter(Boolean);
}

/** A number is a step; the rest are words. */
export function parseQuery(text: string): Query {
  const tokens = wordsOf(text);
  const typed = tokens.findLast(token => stepOf(token) !== undefined);
  return {words: tokens.filter(token => token !== typed), step: typed === undefined ? undefined : stepOf(typed)};
}

const indexOf = memo(
  (names: readonly string[]): Fuse<string> =>
    new Fuse(names, {
      includeScore: true,
      ignoreLocation: true,
      ignoreFieldNorm: true,
      threshold: 0.35,
      shouldSort: false,
    }),
);

/** Each name's score for a word; Infinity where it does not match. */
function scoresOf(names: readonly string[], word: string): Float64Array {
  const scores = new Float64Array(names.length).fill(Infinity);
  for (const {refIndex, score = 0} of indexOf(names).search(word)) scores[refIndex] = Math.round(score * 10) / 10;
  return scores;
}

/** The indexes of the names that match every word, best first and then shortest first. */
export function searchNames(names: readonly string[], words: readonly string[]): Match<number>[] {
  const scores = words.map(word => scoresOf(names, word));
  return names
    .map((_, item) => ({item, score: scores.reduce((sum, each) => sum + each[item], 0)}))
    .filter(match => match.score < Infinity)
    .sort((a, b) => a.score - b.score || (words.length > 0 ? names[a.item].length - names[b.item].length : 0));
}

export const runNames = memo((runs: readonly Run[]): string[] => runs.map(run => run.name));

const LONG_NUMBERS = /\d*\.\d+|\d{3,}|\d+$/g;

/** Checkpoint names differ mostly in their numbers, so fuse.js only has to look at the few shapes that are left. */
const shapesOf = memo((checkpoints: readonly Checkpoint[]): string[] =>
  checkpoints.map(({name}) => name.replace(LONG_NUMBERS, '')),
);

const catalogueOf = memo((runs: readonly Run[]): {shapes: string[]; shapeIndex: Map<string, number>} => {
  const shapes = [...new Set(runs.flatMap(run => [...new Set(shapesOf(run.checkpoints))]))];
  return {shapes, shapeIndex: new Map(shapes.map((shape, index) => [shape, index]))};
});

/** Added to the score of a word that matches only without its numbers, or only the run's name. */
const PRICE = {stem: 0.3, run: 0.1};
/** Scores differ by 0.1 at least, so with this weight a better match of the words outweighs any `stepRank`. */
const WORD_WEIGHT = 40;

/** Scores a checkpoint for all the words. A word may match its run's name instead, at a price. */
function wordScorer(runs: readonly Run[], words: readonly string[]): (run: number, at: number) => number {
  if (words.length === 0) return () => 0;
  const {shapes, shapeIndex} = catalogueOf(runs);
  const scorers = words.map(word => {
    const stem = word.replace(LONG_NUMBERS, '');
    const asStem = stem && stem !== word ? scoresOf(shapes, stem) : undefined;
    const hasDigit = /\d/.test(word);
    return {word, hasDigit, asName: scoresOf(shapes, word), asStem, asRun: scoresOf(runNames(runs), word)};
  });
  const shapesByRun = runs.map(run => shapesOf(run.checkpoints));
  return (run, at) => {
    const {checkpoints} = runs[run];
    const shape = shapeIndex.get(shapesByRun[run][at]) as number;
    let total = 0;
    for (const {word, hasDigit, asName, asStem, asRun} of scorers) {
      const literal = hasDigit && checkpoints[at].name.toLowerCase().includes(word);
      total += literal
        ? 0
        : Math.min(asName[shape], (asStem?.[shape] ?? Infinity) + PRICE.stem, asRun[run] + PRICE.run);
    }
    return total;
  };
}

/** From 0 to below 4: the exact step, then steps that start with the digits, then the nearest, then no step at all. */
function stepRank({step, name}: Checkpoint, wanted: number): number {
  if (step === undefined) return name.includes(String(wanted)) ? 1.9 : 3.5;
  if (step === wanted) return 0;
  let start = step;
  while (start > wanted && wanted > 0) start = Math.floor(start / 10);
  const distance = Math.abs(step - wanted);
  return (start === wanted ? 1 : 2) + distance / (distance + 1e6) / 2;
}

/** Too little to outweigh a step: among equals, those on disk come first, and then the favourite run's. */
function tieBreak({state}: Checkpoint, isFavourite: boolean): number {
  return (state === 'missing' || state === 'scheduled' ? 2e-9 : 0) + (isFavourite ? 0 : 1e-9);
}

/** The best `limit` checkpoints for a query. */
export function searchCheckpoints(
  runs: readonly Run[],
  query: Query,
  limit = Infinity,
  favourite?: Run,
): Match<RunCheckpoint>[] {
  const count = runs.reduce((sum, run) => sum + run.checkpoints.length, 0);
  const [keys, scores] = [new Float64Array(count), new Float64Array(count)];
  const [owners, places] = [new Uint32Array(count), new Uint32Array(count)];
  const scoreOf = wordScorer(runs, query.words);
  const step = query.step ?? stepOf(/[-_=](\d{3,})$/.exec(query.words.at(-1) ?? '')?.[1] ?? '');
  let next = 0;
  runs.forEach((run, owner) => {
    run.checkpoints.forEach((checkpoint, place) => {
      scores[next] = scoreOf(owner, place);
      keys[next] =
        scores[next] * WORD_WEIGHT +
        (step === undefined ? 0 : stepRank(checkpoint, step)) +
        tieBreak(checkpoint, run === favourite);
      owners[next] = owner;
      places[next++] = place;
    });
  });
  return lowest(keys, limit).map(index => {
    const run = runs[owners[index]];
    return {item: {run, checkpoint: run.checkpoints[places[index]]}, score: scores[index]};
  });
}

/** The indexes of the `limit` lowest finite keys, lowest first, without sorting the others. */
function lowest(keys: Float64Array, limit: number): number[] {
  const {length} = keys;
  const worst = Math.min(limit < length ? quickselect(keys.slice(), limit - 1)[limit - 1] : Infinity, Number.MAX_VALUE);
  const better = indexesWhere(length, index => keys[index] < worst).sort((a, b) => keys[a] - keys[b] || a - b);
  const equal = indexesWhere(length, index => keys[index] === worst).subarray(0, limit - better.length);
  return [...better, ...equal];
}
