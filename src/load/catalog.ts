import {dirname, resolve} from 'node:path';
import type {Worker} from 'node:worker_threads';
import {ascending} from 'd3-array';
import type {Mention} from '../model/batch.ts';
import {haveSameItems} from '../model/memo.ts';
import type {OutputLine, OutputPlace, Problem, Run} from '../model/run.ts';
import {Crew, type Hand} from './crew.ts';
import type {Report} from './messages.ts';
import {Assembler, type Pass} from './runs/assembler.ts';
import {placeOfFolder} from './runs/place.ts';
import {citedIn} from './runs/source.ts';
import {SlicedTask} from './sliced-task.ts';

export type Snapshot = {
  /** In natural order by name. The array and each run keep their identity until they change. */
  readonly runs: readonly Run[];
  readonly problems: readonly Problem[];
  /** Undefined once the first full load is done. */
  readonly loading: {readonly filesDone: number; readonly filesFound: number} | undefined;
  /** A path from which a read has not come back for some seconds. */
  readonly stuck?: string | undefined;
};

export type CatalogOptions = {
  readonly follow: boolean;
  /** Starts `worker.ts`. Without it, all work is done in this thread. */
  readonly startWorker?: (() => Worker) | undefined;
  /** Makes polling and all its waits this many times as fast. */
  readonly haste?: number;
  /** The memory that points may take, in place of what `LIMITS` and the machine allow. */
  readonly pointBytes?: number;
};

/** Milliseconds: between publications, and until a read counts as stuck. */
const PUBLISH_EVERY = {loading: 200, following: 400};
const PATIENCE = 3000;
const MOST_RESTARTS = 3;
const MENTIONS_AT_ONCE = 5000;

/** How far the first load has got. It is `inspected` when the disk work is done, and `loaded` once that is published. */
type Stage = 'scanning' | 'reading' | 'inspecting' | 'inspected' | 'loaded';

function passAt(stage: Stage): Pass {
  if (stage === 'loaded') return 'following';
  return stage === 'inspected' ? 'loaded' : 'loading';
}

/** The runs under some paths, kept in step with the disk. */
export class Catalog {
  readonly #roots: readonly string[];
  readonly #options: CatalogOptions;
  readonly #assembler = new Assembler();
  readonly #listeners = new Set<() => void>();
  readonly #troubles = new Map<string, string>();
  /** Files that brought a worker down, and are not read again. */
  readonly #shunned: string[] = [];
  readonly #readerOf = new Map<string, Hand>();
  readonly #answers = new Map<number, (lines: OutputLine[]) => void>();
  /** Checkpoints that files have named and that have not been looked up yet. */
  #mentioned: {readonly path: string; readonly mentions: readonly Mention[]}[] = [];
  readonly #publication: SlicedTask;
  readonly #loaded: Promise<void>;
  readonly #watchdog: NodeJS.Timeout | undefined;
  #onLoaded = (): void => {};
  #crew: Crew | undefined;
  #snapshot: Snapshot = {runs: [], problems: [], loading: {filesDone: 0, filesFound: 0}};
  #stage: Stage = 'scanning';
  #filesDone = 0;
  #filesFound = 0;
  #tickets = 0;

  constructor(paths: readonly string[], options: CatalogOptions) {
    this.#roots = [...new Set(paths.map(path => resolve(path)))];
    this.#options = options;
    this.#publication = new SlicedTask(() => this.#publish());
    this.#loaded = new Promise(done => {
      this.#onLoaded = done;
    });
    this.#start();
    if (options.startWorker) this.#watchdog = setInterval(() => this.#watch(), 1000 / this.#haste).unref();
  }

  get snapshot(): Snapshot {
    return this.#snapshot;
  }

  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Settles when the first full load is done, checkpoint states and sizes included, or the catalog is closed. */
  loaded(): Promise<void> {
    return this.#loaded;
  }

  /** Has a run's files read before the others. The run need not have been found yet. */
  prefer(runId: string): void {
    if (this.#snapshot.loading) this.#crew?.orderAll({kind: 'prefer', folder: placeOfFolder(dirname(runId)).home});
  }

  /** Lines of a job's own output, from a source file that has some. */
  output(path: string, place: OutputPlace, reach: number): Promise<OutputLine[]> {
    const reader = this.#readerOf.get(path);
    if (!reader) return Promise.resolve([]);
    const ticket = this.#tickets++;
    reader.order({kind: 'output', ticket, path, place, reach});
    return new Promise(answer => this.#answers.set(ticket, answer));
  }

  /** Stops at once, and settles when the workers have ended. */
  async close(): Promise<void> {
    clearInterval(this.#watchdog);
    this.#publication.cancel();
    const ended = this.#crew?.close();
    this.#forgetCrew();
    this.#onLoaded();
    await ended;
  }

  get #haste(): number {
    return this.#options.haste ?? 1;
  }

  /** Whether all files have been read, and the checkpoints are yet to be asked for. */
  get #isRead(): boolean {
    return this.#stage === 'reading' && this.#filesDone === this.#filesFound;
  }

  #start(): void {
    const {follow, startWorker, pointBytes} = this.#options;
    this.#crew = new Crew({
      follow,
      startWorker,
      pointBytes,
      haste: this.#haste,
      roots: this.#roots,
      shunned: this.#shunned,
      onReport: (report, from) => this.#take(report, from),
      onCrash: (cause, path) => this.#recover(cause, path),
    });
  }

  #forgetCrew(): void {
    this.#crew = undefined;
    for (const answer of this.#answers.values()) answer([]);
    this.#answers.clear();
    this.#readerOf.clear();
  }

  /** Starts over without the file that a worker died of. What was read stays up until it is read again. */
  #recover(cause: string, path: string | undefined): void {
    this.#forgetCrew();
    const canGoOn = path !== undefined && !this.#shunned.includes(path) && this.#shunned.length < MOST_RESTARTS;
    this.#troubles.set(path ?? this.#roots[0], `reading ${canGoOn ? 'it failed' : 'stopped here'}: ${cause}`);
    if (this.#stage !== 'loaded') this.#stage = canGoOn ? 'scanning' : 'inspected';
    if (canGoOn) {
      this.#shunned.push(path);
      this.#filesDone = this.#filesFound = 0;
      this.#start();
    }
    this.#publication.request(0);
  }

  #take(report: Report, from: Hand): void {
    switch (report.kind) {
      case 'output':
        this.#answers.get(report.ticket)?.(report.lines);
        this.#answers.delete(report.ticket);
        return;
      case 'jobs':
        this.#filesFound += report.list.jobs.length;
        break;
      case 'done':
        this.#filesDone++;
        break;
      case 'update':
        this.#readerOf.set(report.update.job.path, from);
        this.#assembler.update(report.update);
        for (const {mentions} of report.update.batches)
          if (mentions.length > 0) this.#mentioned.push({path: report.update.job.path, mentions});
        break;
      case 'gone':
        this.#assembler.remove(report.path);
        this.#readerOf.delete(report.path);
        this.#troubles.delete(report.path);
        break;
      case 'trouble':
        if (report.message) this.#troubles.set(report.path, report.message);
        else this.#troubles.delete(report.path);
        break;
      case 'checkpoint':
        this.#assembler.sight(report.sighting);
        break;
      case 'scanned':
        if (this.#stage === 'scanning') this.#stage = 'reading';
        break;
      case 'inspected':
        if (this.#stage === 'inspecting') this.#stage = 'inspected';
    }
    this.#schedule();
  }

  /** The first run and the end of each stage go out at once; the rest is merged. */
  #schedule(): void {
    const isFirst = this.#options.follow && this.#stage !== 'loaded' && this.#snapshot.runs.length === 0;
    const pause = PUBLISH_EVERY[this.#stage === 'loaded' ? 'following' : 'loading'] / this.#haste;
    this.#publication.request(this.#isRead || isFirst || this.#stage === 'inspected' ? 0 : pause);
  }

  *#publish(): Generator<void> {
    const stage = this.#stage;
    const isRead = this.#isRead;
    const isLoaded = stage === 'inspected' || stage === 'loaded';
    const loading = isLoaded ? undefined : {filesDone: this.#filesDone, filesFound: this.#filesFound};
    if (isRead || isLoaded) yield* this.#lookUpMentions();
    if (isRead && this.#stage === 'reading') {
      this.#stage = 'inspecting';
      this.#crew?.orderScanner({kind: 'inspect'});
    }
    // Printed output shows nothing before the end.
    if (!this.#options.follow && !isLoaded) return this.#set({loading});
    const pass = passAt(stage);
    const runs = yield* this.#assembler.assemble(pass);
    if (isLoaded) this.#stage = 'loaded';
    this.#set({runs, problems: this.#problems(pass), loading});
    if (isLoaded) this.#onLoaded();
  }

  *#lookUpMentions(): Generator<void> {
    const mentioned = this.#mentioned;
    this.#mentioned = [];
    for (const {path, mentions} of mentioned) {
      for (let at = 0; at < mentions.length; at += MENTIONS_AT_ONCE) {
        this.#crew?.orderScanner({
          kind: 'look-up',
          mentions: citedIn({path, mentions: mentions.slice(at, at + MENTIONS_AT_ONCE)}),
        });
        yield;
      }
    }
  }

  #problems(pass: Pass): Problem[] {
    const troubles = Array.from(this.#troubles, ([file, message]) => ({file, message}));
    return [...this.#assembler.problems(pass), ...troubles].sort((a, b) => ascending(a.file, b.file));
  }

  #watch(): void {
    this.#set({stuck: this.#crew?.stuckAt(PATIENCE / this.#haste)});
  }

  /** Tells the listeners, unless nothing that they could see has changed. */
  #set(changes: Partial<Snapshot>): void {
    const before = this.#snapshot;
    const {runs, problems, loading, stuck} = {...before, ...changes};
    const keep = <Value>(old: Value, value: Value): Value =>
      old === value || JSON.stringify(old) === JSON.stringify(value) ? old : value;
    const next = {
      runs: haveSameItems(runs, before.runs) ? before.runs : runs,
      problems: keep(before.problems, problems),
      loading: keep(before.loading, loading),
      stuck,
    };
    if (haveSameItems(Object.values(next), [before.runs, before.problems, before.loading, before.stuck])) return;
    this.#snapshot = next;
    for (const listener of [...this.#listeners]) listener();
  }
}
