import {basename, dirname, sep} from 'node:path';
import {COPY_FOLDER, isEventFile, isNamedByTrainer, MLFLOW_RUN, WANDB_RUN} from '../layout.ts';
import {LOG_FOLDER} from './place.ts';
import {type Group, hasPoints, type Source} from './source.ts';

/** The paths by which a run could go, from its home's to its file's, each as its parts. */
export type Naming = {
  readonly paths: readonly (readonly string[])[];
  /** Equal for equal `paths`. */
  readonly basis: string;
};

/** Folders that say nothing about a run, and are left out of its name. */
const FILLER = /^(?:runs|mlruns)$/;
/** Parts that may tell runs apart but do not say what they are, so that the part before them is added. */
const VAGUE =
  /^(?:version_\d+|[\d_.:-]+|[0-9a-f]{8,}|out(?:puts?)?|results?|default|train(?:ing)?|eval|validation|checkpoints?|metrics|logs?|progress|history|scalars|main|stdout)$/i;
const LONGEST_VAGUE = 3;

function isVague(part: string): boolean {
  return VAGUE.test(part) || COPY_FOLDER.test(part);
}

/** `first` is the file that the run is known by; undefined for a run of checkpoints alone. */
export function namingOf(home: string, sources: Group, first: Source | undefined): Naming {
  const base = home.split(sep).filter(part => part !== '' && !FILLER.test(part));
  const own = base.length > 0 && !FILLER.test(basename(home)) ? base : [...base, basename(home) || sep];
  const paths = first ? pathsOf(own, sources, first) : [own, [...own, 'checkpoints']];
  return {paths, basis: paths.join('\0')};
}

function pathsOf(home: readonly string[], sources: Group, first: Source): (readonly string[])[] {
  const title = sources.find(source => source.isTracked && source.notes.title)?.notes.title;
  if (MLFLOW_RUN.test(home[home.length - 1])) {
    const [store, id] = [home.slice(0, -1), home[home.length - 1].slice(0, 8)];
    return [
      [...store, title ?? id],
      [...store, title ?? '', id],
    ];
  }
  if (first.isTracked) {
    const id = basename(first.launch).replace(WANDB_RUN, '');
    return [
      home,
      [...home, title ?? basename(first.launch)],
      [...home, title ? `${title}-${id}` : basename(first.launch)],
    ];
  }
  const isOneSide = first.side && sources.every(source => source.side === first.side || !hasPoints(source));
  const partsOf = (path: string): string[] => [...home, ...path.slice(first.home.length).split(sep).filter(isTelling)];
  const folder = partsOf(isOneSide && first.format === 'tfevents' ? dirname(first.path) : first.launch);
  const file = basename(first.path);
  const holder = basename(dirname(first.path));
  if (first.format === 'trainer-state' && isNamedByTrainer(file)) {
    return COPY_FOLDER.test(holder) ? [home, folder, [...folder, holder]] : [home, folder];
  }
  // Of an event file's name, the time is all that tells.
  const stem = isEventFile(file) ? (/\d{9,}/.exec(file)?.[0] ?? file) : file.replace(/\.[a-z]\w{0,5}$/i, '');
  const files = [stem, file].map(name => [...folder, name, ...(first.part ? [first.part] : [])]);
  const exportedRun = first.format === 'table' ? first.notes.title : undefined;
  if (exportedRun) files.unshift([...folder, exportedRun]);
  const isAskedFor = first.job.named && !isNamedByTrainer(file) && !isVague(stem);
  // Last come the folders that were left out for saying little, in case they are all that differs.
  const holders = [...home, ...dirname(first.path).slice(first.home.length).split(sep).filter(Boolean)];
  return [...(isAskedFor ? files : [home, partsOf(first.launch), folder, ...files]), holders, [...holders, file]];
}

function isTelling(part: string): boolean {
  return part !== '' && !LOG_FOLDER.test(part) && !FILLER.test(part);
}

/** A different name for each run: the shortest end of its path that tells it apart and means something. */
export function* nameRuns(namings: readonly Naming[]): Generator<void, string[]> {
  const options = namings.map(({paths}) => paths.map(parts => parts.join('/')));
  const sharers = new Tally();
  for (const paths of options) yield sharers.add(new Set(paths));
  const ends: string[][] = [];
  const uses = new Tally();
  for (const [at, paths] of options.entries()) {
    const parts = namings[at].paths.at(paths.findIndex(path => sharers.of(path) === 1)) ?? [];
    ends.push(parts.map((_, index) => parts.slice(-1 - index).join('/')));
    yield uses.add(ends[at]);
  }
  const names: string[] = [];
  const taken = new Tally();
  for (const endings of ends) {
    const clear = endings.filter(ending => uses.of(ending) === 1);
    const name = meaningful(clear.length > 0 ? clear : endings);
    taken.add([name]);
    names.push(taken.of(name) === 1 ? name : `${name}~${taken.of(name)}`);
    yield;
  }
  return names;
}

function meaningful(endings: readonly string[]): string {
  const says = (parts: readonly string[]): boolean => parts.length <= LONGEST_VAGUE && !parts.every(isVague);
  return endings.find(ending => says(ending.split('/'))) ?? endings[0];
}

class Tally {
  readonly #counts = new Map<string, number>();

  add(keys: Iterable<string>): void {
    for (const key of keys) this.#counts.set(key, this.of(key) + 1);
  }

  of(key: string): number {
    return this.#counts.get(key) ?? 0;
  }
}
