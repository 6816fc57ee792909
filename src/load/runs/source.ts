import type {Mention, Notes} from '../../model/batch.ts';
import {NOTHING_KNOWN, type Problem, type SourceFile} from '../../model/run.ts';
import type {Series} from '../../model/series.ts';
import {SeriesStore} from '../../model/store.ts';
import type {Cited} from '../checkpoints/mentions.ts';
import type {Job, Update} from '../messages.ts';
import {type Place, placeOfFile} from './place.ts';

/** What one file has given about one training so far. It never changes, so what follows from it can be remembered. */
export type Source = Place & {
  readonly job: Job;
  readonly path: string;
  readonly part: string;
  readonly format: string;
  readonly bytes: number;
  /** Unix seconds. */
  readonly modifiedAt: number;
  readonly series: ReadonlyMap<string, Series>;
  readonly notes: Notes;
  readonly mentions: readonly Mention[];
  readonly growth: Growth;
};

/** The sources of one training. */
export type Group = readonly Source[];

type Growth = NonNullable<SourceFile['growth']>;
type Part = {store: SeriesStore; notes: Notes; mentions: readonly Mention[]; growth: Growth};

const GROWTH_KEPT = 16;

/** The checkpoints that a source names, each with the file that does. */
export function citedIn({mentions, path}: Pick<Source, 'mentions' | 'path'>): Cited[] {
  return mentions.map(mention => ({file: path, ...mention}));
}

export function keyOf({path, part}: Source): string {
  return part ? `${path}#${part}` : path;
}

export function hasPoints(source: Source): boolean {
  return source.series.size > 0;
}

function withFile(notes: Notes, file: string): Notes {
  return notes.stop ? {...notes, stop: {...notes.stop, file}} : notes;
}

/** A long file comes in several updates with one time, and only the last of them says how far it had got by then. */
function grown(growth: Growth, series: ReadonlyMap<string, Series>, time: number): Growth {
  const step = series.values().next().value?.step.at(-1);
  return step === undefined
    ? growth
    : [...growth.filter(earlier => earlier.time < time).slice(1 - GROWTH_KEPT), {step, time}];
}

/** Gathers the updates of one reading of a file. */
export class FileRecord {
  isNamed = false;
  sources: readonly Source[] = [];
  problems: readonly Problem[] = [];
  readonly #parts = new Map<string, Part>();

  apply({job, format = '', bytes, modifiedAt, expansion, batches}: Update): void {
    this.isNamed = job.named ?? false;
    for (const batch of batches) {
      const part: Part = this.#parts.get(batch.part) ?? {
        store: new SeriesStore(),
        notes: NOTHING_KNOWN,
        mentions: [],
        growth: [],
      };
      this.#parts.set(batch.part, part);
      part.store.append(batch.series, expansion);
      part.growth = grown(part.growth, batch.series, modifiedAt);
      if (batch.notes) part.notes = withFile(batch.notes, job.path);
      if (batch.mentions.length > 0) part.mentions = part.mentions.concat(batch.mentions);
      if (batch.problems.length > 0) {
        this.problems = this.problems.concat(batch.problems.map(problem => ({file: job.path, ...problem})));
      }
    }
    this.sources = Array.from(this.#parts, ([part, {store, notes, mentions, growth}]) => {
      const series = new Map(store.series);
      const place = placeOfFile(job, format, series, notes);
      return {job, path: job.path, part, format, bytes, modifiedAt, series, notes, mentions, growth, ...place};
    });
  }
}
