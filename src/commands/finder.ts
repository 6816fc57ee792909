import {grouped} from '../model/figures.ts';
import type {Place} from '../model/result.ts';
import {placeOf, type Run} from '../model/run.ts';
import {metricsOf} from './coverage.ts';
import {parseQuery, runNames, searchCheckpoints, searchNames} from './search.ts';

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
  const words = text.toLowerCase().split(/\s+/).filter(Boolean);
  const checkpoints = searchCheckpoints(runs, query, MOST_HITS, focus).map(({item: {run, checkpoint}, score}) => ({
    hit: {
      kind: 'checkpoint',
      name: checkpoint.name,
      run,
      place: {runId: run.id, step: placeOf(checkpoint), checkpoint},
    } as Hit,
    score,
  }));
  const named = (names: readonly string[], hitAt: (index: number) => Hit): {hit: Hit; score: number}[] =>
    searchNames(names, words)
      .filter(({score}) => query.step === undefined || score === 0)
      .slice(0, MOST_HITS)
      .map(({item, score}) => ({hit: hitAt(item), score}));
  const kinds = [
    checkpoints,
    named(runNames(runs), index => ({
      kind: 'run',
      name: runs[index].name,
      run: runs[index],
      place: {runId: runs[index].id},
    })),
    named(metricsOf(runs), index => ({kind: 'metric', name: metricsOf(runs)[index]})),
  ];
  const hits = kinds
    .filter(kind => kind.length > 0)
    .sort((a, b) => a[0].score - b[0].score)
    .flatMap(kind => kind.map(({hit}) => hit));
  if (query.step === undefined || query.words.length > 0 || !focus) return hits;
  return [
    ...hits,
    {kind: 'step', name: `step ${grouped(query.step)}`, run: focus, place: {runId: focus.id, step: query.step}},
  ];
}
