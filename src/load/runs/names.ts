import {basename, dirname, relative, sep} from 'node:path';
import {COPY_FOLDER, isEventFile, isNamedByTrainer, MLFLOW_RUN, WANDB_RUN} from '../layout.ts';
import {LOG_FOLDER} from './place.ts';
import type {Source} from './source.ts';

/** What a run is named from. */
export type Naming = {
  readonly id: string;
  readonly home: string;
  /** Its first file; undefined for a run of checkpoints alone. */
  readonly first: Source | undefined;
  readonly title: string | undefined;
  /** False when it is made of several sides, such as `train/` and `validation/`. */
  readonly isOneSide: boolean;
};

/** Folders that say nothing about a run, and are left out of its name. */
const FILLER = /^(?:runs|mlruns|files)$/;
/** Parts that may tell runs apart but do not say what they are, so that the part before them is added. */
const VAGUE =
  /^(?:version_\d+|[\d_.:-]+|[0-9a-f]{12,}|outputs?|out|results?|default|train|eval|validation|checkpoints?)$/i;
const STOCK_FILE =
  /^(?:metrics|log|logs|results?|progress|history|scalars|output|train|training|main|stdout|checkpoint)$/i;
const LONGEST_VAGUE = 3;

/** A different name for each run: the shortest end of its path that tells it apart and means something. */
export function* nameRuns(runs: readonly Naming[]): Generator<void, string[]> {
  const count = (keys: Iterable<string>, counts = new Map<string, number>()): Map<string, number> => {
    for (const key of keys) counts.set(key, (counts.get(key) ?? 0) + 1);
    return counts;
  };
  const inHome = count(runs.map(run => run.home));
  const inLaunch = count(runs.map(run => ownFolder(run)));
  const stems = count(runs.map(run => `${ownFolder(run)}/${stemOf(run.first)}`));
  const choices: string[][] = [];
  const uses = new Map<string, number>();
  for (const run of runs) {
    const alone = {
      inHome: inHome.get(run.home) === 1,
      inFolder: inLaunch.get(ownFolder(run)) === 1,
      withStem: stems.get(`${ownFolder(run)}/${stemOf(run.first)}`) === 1,
    };
    const endings = endingsOf(partsOf(run, alone));
    count(endings, uses);
    yield void choices.push(endings);
  }
  const taken = new Map<string, number>();
  return choices.map(endings => {
    const clear = endings.filter(ending => uses.get(ending) === 1 || ending === endings.at(-1));
    const isTwin = (uses.get(clear[0]) ?? 0) > 1;
    const name = meaningful(isTwin ? endings : clear);
    const rank = count([name], taken).get(name);
    return rank === 1 ? name : `${name}~${rank}`;
  });
}

/** The folder that would tell a run from the others of its home. */
function ownFolder({first, home, isOneSide}: Naming): string {
  if (!first) return home;
  return isOneSide && first.side && first.format === 'tfevents' && first.launch === home
    ? dirname(first.path)
    : first.launch;
}

/** A file's name without its ending; of an event file's, the time is all that tells. */
function stemOf(source: Source | undefined): string {
  const file = basename(source?.path ?? '');
  return isEventFile(file) ? (/\d{9,}/.exec(file)?.[0] ?? file) : file.replace(/\.[a-z]\w{0,5}$/i, '');
}

/** The path by which a run goes, which has its file's name only where that is needed. */
function partsOf(run: Naming, alone: {inHome: boolean; inFolder: boolean; withStem: boolean}): string[] {
  const {home, first, title} = run;
  const parts = home.split(sep).filter(part => part !== '');
  if (!first) return alone.inHome ? parts : [...parts, 'checkpoints'];
  if (MLFLOW_RUN.test(parts.at(-1) ?? '')) return [...parts.slice(0, -1), title ?? parts[parts.length - 1].slice(0, 8)];
  const file = basename(first.path);
  const stem = stemOf(first);
  const isOwnName = first.job.named && !isNamedByTrainer(file) && !STOCK_FILE.test(stem);
  if (alone.inHome && !isOwnName) return parts;
  const folder = ownFolder(run);
  const inner = relative(home, folder)
    .split(sep)
    .filter(part => part !== '' && !LOG_FOLDER.test(part));
  if (first.isTracked) return [...parts, title ?? basename(folder).replace(WANDB_RUN, '')];
  if (alone.inFolder && inner.length > 0) return [...parts, ...inner];
  if (first.part) return [...parts, ...inner, stem, first.part];
  if (first.format === 'trainer-state' && isNamedByTrainer(file)) {
    return [...parts, ...inner, ...[basename(dirname(first.path))].filter(name => COPY_FOLDER.test(name))];
  }
  return [...parts, ...inner, alone.withStem ? stem : file];
}

/** The ends of a path, shortest first. */
function endingsOf(parts: readonly string[]): string[] {
  const kept = parts.filter((part, index) => index === parts.length - 1 || !FILLER.test(part));
  return kept.length === 0 ? [sep] : kept.map((_, index) => kept.slice(-1 - index).join('/'));
}

function meaningful(endings: readonly string[]): string {
  const says = (ending: string): boolean =>
    ending.split('/').some(part => !VAGUE.test(part) && !STOCK_FILE.test(part) && !COPY_FOLDER.test(part));
  return endings.find(ending => says(ending) && ending.split('/').length <= LONGEST_VAGUE) ?? endings[0];
}
