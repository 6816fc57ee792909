import {grouped} from '../model/figures.ts';
import type {Place} from '../model/result.ts';
import type {Run} from '../model/run.ts';
import {
  checkpointPlace,
  type Match,
  parseQuery,
  type RunCheckpoint,
  runNames,
  searchCheckpoints,
  searchNames,
  wordsOf,
} from './search.ts';
import {metricsOf} from './vocabulary.ts';

export type Hit = {
  readonly kind: 'checkpoint' | 'run' | 'metric' | 'step';
  readonly name: string;
  /** Where it leads; a metric is plotted instead. */
  readonly place?: Place;
  readonly run?: Run;
};

const MOST_HITS = 200;

/** Checkpoints of all runs, then runs, then metrics. A kind moves up only when it matches better than those before. */
export function find(text: string, runs: readonly Run[], focus: Run | undefined): Hit[] {
  const query = parseQuery(text);
  const checkpoints = searchCheckpoints(runs, query, MOST_HITS, focus).map(({item, score}) => ({
    item: checkpointHit(item),
    score,
  }));
  const named = (names: readonly string[], hitAt: (index: number) => Hit): Match<Hit>[] =>
    searchNames(names, wordsOf(text))
      .filter(({score}) => query.step === undefined || score === 0)
      .slice(0, MOST_HITS)
      .map(({item, score}) => ({item: hitAt(item), score}));
  const metrics = metricsOf(runs);
  const kinds = [
    checkpoints,
    named(runNames(runs), index => runHit(runs[index])),
    named(metrics, index => ({kind: 'metric', name: metrics[index]})),
  ];
  const hits = kinds
    .filter(kind => kind.length > 0)
    .sort((a, b) => a[0].score - b[0].score)
    .flatMap(kind => kind.map(({item}) => item));
  if (query.step === undefined || query.words.length > 0 || !focus) return hits;
  return [
    ...hits,
    {kind: 'step', name: `step ${grouped(query.step)}`, run: focus, place: {runId: focus.id, step: query.step}},
  ];
}

function checkpointHit(found: RunCheckpoint): Hit {
  return {kind: 'checkpoint', name: found.checkpoint.name, run: found.run, place: checkpointPlace(found)};
}

function runHit(run: Run): Hit {
  return {kind: 'run', name: run.name, run, place: {runId: run.id}};
}
