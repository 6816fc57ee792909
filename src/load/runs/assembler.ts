import {dirname} from 'node:path';
import {grouped} from '../../model/figures.ts';
import {LIMITS} from '../../model/limits.ts';
import {settleMetrics} from '../../model/metric.ts';
import type {Problem, Run} from '../../model/run.ts';
import {type Found, settleCheckpoints} from '../checkpoints/index.ts';
import {COPY_FOLDER, TRAINER_STATE} from '../layout.ts';
import type {Sighting, Update} from '../messages.ts';
import {sortedByName} from '../order.ts';
import {child} from '../paths.ts';
import {aboutOf, filesOf} from './about.ts';
import {allot, haveSameItems} from './allot.ts';
import {cluster} from './cluster.ts';
import {link} from './link.ts';
import {type Naming, nameRuns} from './names.ts';
import {isVersion} from './place.ts';
import {inOrder} from './profile.ts';
import {Shelves} from './shelves.ts';
import {citedIn, FileRecord, type Group, hasPoints, type Source} from './source.ts';
import {byPrecedence, weave} from './weave.ts';

/** A run with what it was made from, so that it is made again only when that changes. */
type Built = Naming & {
  readonly sources: Group;
  readonly isCut: boolean;
  readonly found: readonly (readonly Found[])[];
  run: Run;
};

/** Turns what the files gave into runs. Taking news is cheap; the work is done in `assemble`, for what has changed. */
export class Assembler {
  readonly #files = new Map<string, FileRecord>();
  readonly #sourcesByHome = new Map<string, Set<Source>>();
  readonly #groupsByHome = new Map<string, readonly Group[]>();
  readonly #staleHomes = new Set<string>();
  readonly #shelves = new Shelves();
  /** By the first of the sources or, without any, by folder. */
  #built = new Map<Source | string, Built>();
  /** The id of the run that each file was last part of. */
  readonly #idOf = new Map<string, string>();
  #names = new Map<string, string>();
  #spareIds = 0;
  #nameBasis: readonly string[] = [];

  update(update: Update): void {
    const {path} = update.job;
    const record = (!update.anew && this.#files.get(path)) || new FileRecord();
    this.remove(path);
    record.apply(update);
    this.#files.set(path, record);
    for (const source of record.sources) {
      this.#sourcesByHome.set(source.home, (this.#sourcesByHome.get(source.home) ?? new Set<Source>()).add(source));
      this.#staleHomes.add(source.home);
    }
  }

  remove(path: string): void {
    for (const source of this.#files.get(path)?.sources ?? []) {
      this.#sourcesByHome.get(source.home)?.delete(source);
      this.#staleHomes.add(source.home);
    }
    this.#files.delete(path);
  }

  sight(sighting: Sighting): void {
    this.#shelves.take(sighting);
  }

  /** What is wrong in the files, and the files that the user asked for by name and that are part of no run. */
  problems(isLoaded: boolean): Problem[] {
    const problems: Problem[] = [];
    for (const [file, {sources, problems: own}] of this.#files) {
      problems.push(...own);
      if (isLoaded && own.length === 0 && sources[0]?.job.named && !sources.some(it => this.#idOf.has(keyOf(it)))) {
        problems.push({file, message: sources[0].notes.deleted ? 'is of a deleted run' : NO_RUN});
      }
    }
    for (const {first, isCut} of this.#built.values())
      if (first && isCut) problems.push({file: first.path, message: CUT});
    return problems;
  }

  /**
   * The runs, in natural order by name. Yields often, and news that comes meanwhile is for the next call. With
   * `keepIds`, a run keeps its id even when it gains a file that would give it another.
   */
  *assemble(keepIds: boolean): Generator<void, Run[]> {
    for (const home of [...this.#staleHomes]) {
      this.#staleHomes.delete(home);
      const groups = yield* cluster([...(this.#sourcesByHome.get(home) ?? [])]);
      this.#groupsByHome.set(
        home,
        groups.filter(sources => !sources.some(source => source.notes.deleted)),
      );
      yield;
    }
    const groups = yield* link([...this.#groupsByHome.values()].flat());
    const {owned, unowned} = yield* allot(groups, yield* this.#shelves.all());

    const built = new Map<Source | string, Built>();
    const ids = new Set<string>();
    const wanted = [
      ...groups.map(sources => ({key: sources[0], sources, found: owned.get(sources) ?? []})),
      ...Array.from(unowned, ([key, found]) => ({key, sources: [], found})),
    ];
    for (const {key, sources, found} of wanted) {
      const known = this.#built.get(key);
      const isSame =
        known && haveSameItems(known.sources, sources) && haveSameItems(known.found, found) && !ids.has(known.id);
      const entry = isSame ? known : yield* this.#build(key, sources, found, id => !ids.has(id), keepIds);
      ids.add(entry.id);
      yield void built.set(key, entry);
    }
    this.#built = built;
    return yield* this.#named([...built.values()]);
  }

  *#build(
    key: Source | string,
    sources: Group,
    found: Built['found'],
    isFree: (id: string) => boolean,
    keepId: boolean,
  ): Generator<void, Built> {
    const first = firstOf(sources);
    const home = typeof key === 'string' ? key : key.home;
    const own = first ? [lastingKeyOf(first), keyOf(first)] : [child(home, '')];
    const former = keepId ? [first ?? [], sources].flat().flatMap(source => this.#idOf.get(keyOf(source)) ?? []) : [];
    const id = [...former, ...own].find(isFree) ?? `${own[0]}#${++this.#spareIds}`;
    for (const source of sources) this.#idOf.set(keyOf(source), id);

    const folder = folderOf(sources, home, this.#groupsByHome.get(home)?.length === 1);
    const about = aboutOf(sources);
    const curves = yield* weave(sources);
    const isCut = curves.size > LIMITS.metricsPerRun;
    const metrics = settleMetrics(isCut ? new Map([...curves].slice(0, LIMITS.metricsPerRun)) : curves);
    yield;
    const checkpoints = settleCheckpoints({
      found: found.flat(),
      mentions: sources.flatMap(citedIn),
      folder,
      about,
      metrics,
    });
    const run = {...about, id, name: '', folder, metrics, checkpoints, files: filesOf(sources)};
    const title = sources.find(source => source.isTracked && source.notes.title)?.notes.title;
    const isOneSide = sources.every(source => source.side === first?.side || !hasPoints(source));
    return {id, home, first, title, isOneSide, isCut, sources, found, run};
  }

  *#named(entries: readonly Built[]): Generator<void, Run[]> {
    const basis = entries.map(({id, home, first, title, isOneSide}) =>
      [id, home, first?.path, title, isOneSide].join('\0'),
    );
    if (!haveSameItems(basis, this.#nameBasis)) {
      const inIdOrder = sortedByName(entries, entry => entry.id);
      const names = yield* nameRuns(inIdOrder);
      const pairs = inIdOrder.map(({id}, index): [string, string] => [id, names[index]]);
      this.#names = new Map(sortedByName(pairs, ([, name]) => name));
      this.#nameBasis = basis;
      yield;
    }
    const byId = new Map(entries.map(entry => [entry.id, entry]));
    return [...this.#names].flatMap(([id, name]) => {
      const entry = byId.get(id);
      if (entry && entry.run.name !== name) entry.run = {...entry.run, name};
      return entry?.run ?? [];
    });
  }
}

const CUT = `its run has more than ${grouped(LIMITS.metricsPerRun)} metrics, which is the limit; the rest are left out`;
const NO_RUN = 'holds no metrics or checkpoints';

/** The file that a run is known by: the first attempt in its best format. */
function firstOf(sources: Group): Source | undefined {
  const [best] = byPrecedence(sources.filter(hasPoints));
  if (!best) return sources.find(source => source.notes.isTraining) ?? sources.at(0);
  return best[0].format === 'mlflow' ? best[0] : inOrder(best)[0];
}

function keyOf({path, part}: Source): string {
  return part ? `${path}#${part}` : path;
}

/** A key that stays when newer checkpoints take the place of the one that the source is in. */
function lastingKeyOf(source: Source): string {
  if (source.format === 'mlflow') return source.launch;
  const folder = dirname(source.path);
  return COPY_FOLDER.test(folder.slice(dirname(folder).length + 1))
    ? child(dirname(folder), TRAINER_STATE)
    : keyOf(source);
}

function folderOf(sources: Group, home: string, isAlone: boolean): string {
  const launch = sources.at(0)?.launch ?? home;
  const isOneLaunch = sources.every(source => source.launch === launch);
  return isOneLaunch && (!isAlone || isVersion(launch)) ? launch : home;
}
