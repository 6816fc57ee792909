import {group} from 'd3-array';
import {HEAD_BYTES} from '../../formats/format.ts';
import {formatOf} from '../../formats/index.ts';
import {Sink} from '../../formats/sink.ts';
import {child} from '../paths.ts';
import {peek} from './files.ts';

/** More like-named files than this are sampled before any is read. */
const CROWD = 64;
const SAMPLES = 12;

/** Names that are worth a look each: among thousands of jobs' outputs, only a few may be trainings. */
const LOG_LIKE = /tfevents|\.(?:wandb|out|err|log|[oe]\d+)$|^slurm/i;
const TELLING = /log|metric|hist|train|loss|progress|result|scalar|stat|config|args|param|checkpoint/i;

/** The names, less those of crowds of like-named files in which a sample finds no log: data sets, as a rule. */
export function withoutCrowds(folder: string, names: readonly string[]): readonly string[] {
  if (names.length <= CROWD) return names;
  const shapes = [...group(names, shapeOf).values()];
  const oddOnes = shapes.flatMap(alike => (alike.length > CROWD ? [] : alike.filter(name => !TELLING.test(name))));
  const byEnding = group(oddOnes, name => /\.[^.]*$/.exec(name)?.[0]).values();
  const crowds = [...shapes, ...byEnding].map(alike => alike.filter(name => !LOG_LIKE.test(name)));
  const barren = new Set(crowds.filter(crowd => crowd.length > CROWD && !holdsLog(folder, crowd)).flat());
  return names.filter(name => !barren.has(name));
}

function shapeOf(name: string): string {
  return name.replace(/[0-9a-f]{8,}|\d+/g, '#');
}

function holdsLog(folder: string, names: readonly string[]): boolean {
  const samples = Array.from({length: SAMPLES}, (_, at) => Math.round((at * (names.length - 1)) / (SAMPLES - 1)));
  return samples.some(index => startsLikeLog(child(folder, names[index])));
}

function startsLikeLog(path: string): boolean {
  const head = peek(path, 0, HEAD_BYTES);
  const sink = new Sink();
  try {
    const format = formatOf(head, path);
    if (!format) return false;
    if (format.rewritten && head.length === HEAD_BYTES) return true;
    const reader = format.open(sink, path);
    const used = reader.read(head);
    if (used < head.length || format.rewritten) reader.end(head.subarray(used));
  } catch {
    // Only a sample: what it gave before failing decides.
  }
  return sink.flush().some(batch => batch.series.size > 0 || batch.notes?.isTraining);
}
