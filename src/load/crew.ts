import {availableParallelism} from 'node:os';
import type {Worker} from 'node:worker_threads';
import {Beacon} from './disk/beacon.ts';
import type {JobList, Order, Report, Setup} from './messages.ts';

/** A station, in this thread or another. */
export type Hand = {readonly beacon: Beacon; order(order: Order): void; close(): Promise<unknown>};

export type CrewOptions = Omit<Setup, 'beacon' | 'allowance'> & {
  readonly startWorker: (() => Worker) | undefined;
  onReport(report: Report, from: Hand): void;
  /** A worker has died, at that path if at any. The crew is closed by then. */
  onCrash(cause: string, path: string | undefined): void;
};

/** Bytes waiting to be read that make another worker worth its start, and what opening a file counts as. */
const BYTES_PER_WORKER = 16e6;
const BYTES_PER_FILE = 30e3;

/** Login nodes are shared, so most of a big machine's cores are left alone. */
function mostHands(): number {
  const cores = availableParallelism();
  return Math.min(cores, 4, Math.max(2, Math.floor(cores / 4)));
}

/** The stations of one catalog. The first scans; more are started while there is enough to read. */
export class Crew {
  readonly #options: CrewOptions;
  readonly #allowance = new SharedArrayBuffer(8);
  readonly #hands: Hand[] = [];
  readonly #lastSeen = new Map<Hand, {moves: number; at: number}>();
  #openLists: JobList[] = [];
  #preference: Order | undefined;
  #isClosed = false;

  constructor(options: CrewOptions) {
    this.#options = options;
    const {follow, startWorker, roots} = options;
    this.#hands.push(follow && startWorker ? this.#inWorker(roots, startWorker) : this.#inThread(roots));
  }

  orderScanner(order: Order): void {
    this.#hands[0].order(order);
  }

  orderAll(order: Order): void {
    if (order.kind === 'prefer') this.#preference = order;
    for (const hand of this.#hands) hand.order(order);
  }

  /** A path at which a station has been for `patience` milliseconds, going by earlier calls. */
  stuckAt(patience: number): string | undefined {
    const now = performance.now();
    let stuck: string | undefined;
    for (const hand of this.#hands) {
      const {moves, path} = hand.beacon;
      const last = this.#lastSeen.get(hand);
      if (last?.moves !== moves) this.#lastSeen.set(hand, {moves, at: now});
      else if (now - last.at >= patience) stuck ??= path;
    }
    return stuck;
  }

  /** Settles when all workers have ended, which one that hangs in a system call cannot before that does. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await Promise.all(this.#hands.map(hand => hand.close()));
  }

  #setup(roots: Setup['roots'], beacon: Beacon): Setup {
    const {follow, shunned, haste, pointBytes} = this.#options;
    return {follow, shunned, haste, pointBytes, roots, beacon: beacon.memory, allowance: this.#allowance};
  }

  /** The readers are loaded only here, so that the explorer's own thread never pays for them. */
  #inThread(roots: Setup['roots']): Hand {
    const beacon = new Beacon();
    const station = import('./disk/station.ts').then(({Station}) =>
      this.#isClosed ? undefined : new Station(this.#setup(roots, beacon), reports => this.#receive(reports, hand)),
    );
    const hand: Hand = {
      beacon,
      order: order => void station.then(started => this.#isClosed || started?.obey(order)),
      close: () => station.then(started => started?.close()),
    };
    return hand;
  }

  #inWorker(roots: Setup['roots'], startWorker: () => Worker): Hand {
    const beacon = new Beacon();
    const worker = startWorker();
    const hand: Hand = {
      beacon,
      order: order => worker.postMessage(order),
      close: () => worker.terminate(),
    };
    const crash = (cause: string): void => {
      if (this.#isClosed) return;
      void this.close();
      this.#options.onCrash(cause, beacon.path);
    };
    worker.on('message', (reports: Report[]) => this.#receive(reports, hand));
    worker.on('error', (error: Error) => crash(error.message));
    worker.on('exit', code => crash(`exit code ${code}`));
    worker.postMessage(this.#setup(roots, beacon));
    return hand;
  }

  #receive(reports: readonly Report[], from: Hand): void {
    for (const report of reports) {
      if (this.#isClosed) return;
      if (report.kind === 'jobs') this.#spread(report.list);
      if (report.kind === 'gone') this.orderAll({kind: 'drop', path: report.path});
      this.#options.onReport(report, from);
    }
  }

  #spread(list: JobList): void {
    for (const hand of this.#hands.slice(1)) hand.order({kind: 'jobs', list});
    const {startWorker} = this.#options;
    if (!startWorker || this.#hands.length >= mostHands()) return;
    this.#openLists = [...this.#openLists, list].filter(({taken}) => taken.includes(0));
    const waiting = this.#openLists.flatMap(({jobs, taken}) => jobs.filter((_, index) => taken[index] === 0));
    const bytes = waiting.reduce((sum, job) => sum + job.bytes + BYTES_PER_FILE, 0);
    const wanted = Math.min(mostHands(), 1 + waiting.length, 1 + Math.floor(bytes / BYTES_PER_WORKER));
    while (this.#hands.length < wanted) {
      const hand = this.#inWorker(undefined, startWorker);
      this.#hands.push(hand);
      if (this.#preference) hand.order(this.#preference);
      for (const open of this.#openLists) hand.order({kind: 'jobs', list: open});
    }
  }
}
