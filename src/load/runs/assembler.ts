import type {Problem, Run} from '../../model/run.ts';
import type {Sighting, Update} from '../messages.ts';
import {allot} from './allot.ts';
import {type Built, build, idsFor, isUnchanged, type Training} from './build.ts';
import {cluster} from './cluster.ts';
import {link} from './link.ts';
import {Roster} from './roster.ts';
import {Shelves} from './shelves.ts';
import {FileRecord, type Group, keyOf, type Source} from './source.ts';

/** The first pass after loading is `loaded`, and all later ones are `following`. */
export type Pass = 'loading' | 'loaded' | 'following';

/** Turns what the files gave into runs. Taking news is cheap; the work is done in `assemble`, for what has changed. */
export class Assembler {
  readonly #files = new Map<string, FileRecord>();
  readonly #sourcesByHome = new Map<string, Set<Source>>();
  readonly #groupsByHome = new Map<string, readonly Group[]>();
  readonly #staleHomes = new Set<string>();
  readonly #shelves = new Shelves();
  readonly #roster = new Roster();
  /** The id of the run that each source was last part of, by `keyOf`. */
  readonly #idOf = new Map<string, string>();
  #builtById = new Map<string, Built>();

  update(update: Update): void {
    const {path} = update.job;
    const record = (!update.anew && this.#files.get(path)) || new FileRecord();
    this.#withdraw(path);
    record.apply(update);
    this.#files.set(path, record);
    for (const source of record.sources) {
      this.#sourcesByHome.set(source.home, (this.#sourcesByHome.get(source.home) ?? new Set<Source>()).add(source));
      this.#staleHomes.add(source.home);
    }
  }

  remove(path: string): void {
    this.#withdraw(path);
    for (const source of this.#files.get(path)?.sources ?? []) this.#idOf.delete(keyOf(source));
    this.#files.delete(path);
  }

  sight(sighting: Sighting): void {
    this.#shelves.take(sighting);
  }

  #withdraw(path: string): void {
    for (const source of this.#files.get(path)?.sources ?? []) {
      this.#sourcesByHome.get(source.home)?.delete(source);
      this.#staleHomes.add(source.home);
    }
  }

  /** What is wrong in the files, and the files that the user asked for by name and that are part of no run. */
  problems(pass: Pass): Problem[] {
    const problems: Problem[] = [];
    for (const [file, {isNamed, sources, problems: own}] of this.#files) {
      if (own.length === 0 && !isNamed) continue;
      const isUsed = sources.some(source => this.#idOf.has(keyOf(source)));
      if (isUsed || isNamed || sources[0].format !== 'config') problems.push(...own);
      if (isUsed || own.length > 0 || pass === 'loading') continue;
      problems.push({
        file,
        message: sources.at(0)?.notes.deleted ? 'is of a deleted run' : 'holds no metrics or checkpoints',
      });
    }
    for (const {problem} of this.#builtById.values()) if (problem) problems.push(problem);
    return problems;
  }

  /** The runs, in natural order by name. Yields often, and news that comes meanwhile is for the next call. */
  *assemble(pass: Pass): Generator<void, Run[]> {
    const builtById = new Map<string, Built>();
    for (const training of yield* this.#trainings(pass)) {
      const id = this.#idFor(training, pass, builtById);
      const before = this.#builtById.get(id);
      if (before && isUnchanged(before, training)) builtById.set(id, before);
      else {
        for (const source of training.sources) this.#idOf.set(keyOf(source), id);
        builtById.set(id, yield* build(training, id, before));
      }
      yield;
    }
    this.#builtById = builtById;
    return yield* this.#roster.named([...builtById.values()]);
  }

  *#trainings(pass: Pass): Generator<void, Training[]> {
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
    const {owned, unowned} = yield* allot(groups, yield* this.#shelves.all(pass !== 'loading'));
    return [
      ...groups.map(sources => ({
        home: sources[0].home,
        isAlone: this.#groupsByHome.get(sources[0].home)?.length === 1,
        sources,
        found: owned.get(sources) ?? [],
      })),
      ...Array.from(unowned, ([home, found]) => ({home, isAlone: true, sources: [], found})),
    ];
  }

  /** Once loading is over, a run keeps its id even when it gains a file that would give it another. */
  #idFor(training: Training, pass: Pass, taken: ReadonlyMap<string, unknown>): string {
    for (const source of pass === 'following' ? training.sources : []) {
      const former = this.#idOf.get(keyOf(source));
      if (former !== undefined && !taken.has(former)) return former;
    }
    const ids = idsFor(training);
    for (let spare = 2; ids.every(id => taken.has(id)); spare++) ids.push(`${ids[0]}~${spare}`);
    return ids.filter(id => !taken.has(id))[0];
  }
}
