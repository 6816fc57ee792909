import type {OutputLine} from '../../model/run.ts';
import type {Job, Order, Report, Setup} from '../messages.ts';
import {Allowance} from './allowance.ts';
import {Beacon} from './beacon.ts';
import {Inspector} from './inspector.ts';
import {JobQueue} from './queue.ts';
import {ROUND, Rota} from './rota.ts';
import {Scanner} from './scanner.ts';
import {type Surroundings, Tail} from './tail.ts';

/** Milliseconds of work between looks at the orders. */
const SLICE = 8;
/** How many older copies of a trainer state are tried when the newest is damaged. */
const FALLBACKS = 3;

/** Seconds after a change for which a file counts as live. */
const LIVE = 30;
const LOG_TIERS = [
  {age: LIVE, period: 0.5, rate: 400},
  {age: 6 * 3600, period: 1.25, rate: 400},
  {age: Infinity, period: 1.25, rate: 100},
];
/** For files without points so far, which may be many and must not hold up the logs. */
const OTHER_TIERS = [
  {age: LIVE, period: 0.5, rate: 60},
  {age: 6 * 3600, period: 1.25, rate: 100},
  {age: Infinity, period: 5, rate: 30},
];

/** Does disk work in one thread, synchronously and in slices: scans if it has roots, reads, inspects and polls. */
export class Station {
  readonly #setup: Setup;
  readonly #send: (reports: Report[]) => void;
  readonly #beacon: Beacon;
  readonly #around: Surroundings;
  readonly #inspector: Inspector;
  readonly #scanner: Scanner;
  readonly #queue = new JobQueue();
  readonly #tails = new Map<string, Tail>();
  readonly #logs = new Rota<Tail>(LOG_TIERS);
  readonly #others = new Rota<Tail>(OTHER_TIERS);
  readonly #timer: NodeJS.Timeout | undefined;
  readonly #scans: Generator<Job[]>[] = [];
  /** Files that are being read take turns, so that a long read does not hold up the live ones. */
  readonly #reads: Generator<void>[] = [];
  #firstRead: Generator<void> | undefined;
  #found: Job[] = [];
  #reports: Report[] = [];
  #turn: NodeJS.Immediate | undefined;
  #hasShownPoints = false;
  #owesInspected = false;

  constructor(setup: Setup, send: (reports: Report[]) => void) {
    this.#setup = setup;
    this.#send = send;
    this.#beacon = new Beacon(setup.beacon);
    const start = Date.now();
    const now = (): number => (start + (Date.now() - start) * setup.haste) / 1000;
    const tell = (report: Report): void => {
      this.#reports.push(report);
      this.#hasShownPoints ||= report.kind === 'update' && report.update.batches.some(batch => batch.series.size > 0);
    };
    const isAwaited = (): boolean => setup.follow && setup.roots !== undefined && !this.#hasShownPoints;
    this.#around = {
      follow: setup.follow,
      tell,
      now,
      isAwaited,
      allowance: new Allowance(setup.allowance, setup.pointBytes),
    };
    this.#inspector = new Inspector(tell, this.#beacon, now);
    this.#scanner = new Scanner(tell, this.#beacon, this.#inspector, now);
    if (setup.roots) this.#scans.push(this.#firstScan(setup.roots));
    if (setup.follow) this.#timer = setInterval(() => this.#round(), (ROUND * 1000) / setup.haste);
    this.#wake();
  }

  obey(order: Order): void {
    if (order.kind === 'jobs') this.#queue.add(order.list);
    else if (order.kind === 'prefer') this.#queue.prefer(order.folder);
    else if (order.kind === 'look-up') this.#inspector.lookUp(order.mentions);
    else if (order.kind === 'inspect') this.#owesInspected = true;
    else if (order.kind === 'drop') this.#drop(order.path);
    else this.#reports.push({kind: 'output', ticket: order.ticket, lines: this.#output(order)});
    this.#wake();
  }

  close(): void {
    clearInterval(this.#timer);
    clearImmediate(this.#turn);
    for (const read of [this.#firstRead, ...this.#reads]) read?.return(undefined);
  }

  #drop(path: string): void {
    this.#tails.get(path)?.drop();
    this.#tails.delete(path);
    this.#scanner.forget(path);
  }

  #output({path, place, reach}: Extract<Order, {kind: 'output'}>): OutputLine[] {
    this.#beacon.at(path);
    try {
      return this.#tails.get(path)?.output(place, reach) ?? [];
    } catch {
      // Polling reports a file that can no longer be read.
      return [];
    }
  }

  *#firstScan(roots: readonly string[]): Generator<Job[]> {
    yield* this.#scanner.scan(roots);
    this.#share();
    this.#reports.push({kind: 'scanned'});
  }

  #round(): void {
    for (const rota of [this.#logs, this.#others]) for (const tail of rota.round()) this.#reads.push(this.#poll(tail));
    if (this.#setup.roots && this.#scans.length === 0) this.#scans.push(this.#scanner.round());
    this.#inspector.round();
    if (!this.#turn) this.#work();
  }

  #wake(): void {
    this.#turn ??= setImmediate(() => this.#work());
  }

  #work(): void {
    this.#turn = undefined;
    const until = performance.now() + SLICE;
    const hadShownPoints = this.#hasShownPoints;
    let isBusy = true;
    while (isBusy && hadShownPoints === this.#hasShownPoints && performance.now() < until) isBusy = this.#step();
    this.#beacon.rest();
    this.#share();
    if (!isBusy && this.#owesInspected) {
      this.#owesInspected = false;
      this.#reports.push({kind: 'inspected'});
    }
    const reports = this.#reports;
    this.#reports = [];
    if (reports.length > 0) this.#send(reports);
    if (isBusy) this.#wake();
  }

  /** Does a little of the most urgent work; false if there is none. The scan waits only for the first run. */
  #step(): boolean {
    const polled = this.#stepPoll();
    const worked = this.#hasShownPoints ? this.#stepScan() || this.#stepLoad() : this.#stepLoad() || this.#stepScan();
    return polled || worked || this.#inspector.step();
  }

  #stepPoll(): boolean {
    const read = this.#reads.shift();
    if (read && !read.next().done) this.#reads.push(read);
    return read !== undefined;
  }

  #stepScan(): boolean {
    const step = this.#scans.at(0)?.next();
    if (step?.done) this.#scans.shift();
    else if (step) this.#found.push(...step.value.filter(job => !this.#setup.shunned.includes(job.path)));
    return step !== undefined;
  }

  #stepLoad(): boolean {
    if (!this.#firstRead) {
      this.#share();
      const job = this.#queue.take();
      if (!job) return false;
      this.#firstRead = this.#load(job);
    }
    if (this.#firstRead.next().done) this.#firstRead = undefined;
    return true;
  }

  /** Puts what the scan has found where all stations can take it. */
  #share(): void {
    if (this.#found.length === 0) return;
    const list = {jobs: this.#found, taken: new Uint8Array(new SharedArrayBuffer(this.#found.length))};
    this.#found = [];
    this.#queue.add(list);
    this.#reports.push({kind: 'jobs', list});
  }

  *#load(job: Job): Generator<void> {
    const copies = job.olderCopies ?? [];
    const older = copies.slice(0, FALLBACKS).map((path, at) => ({path, bytes: 0, olderCopies: copies.slice(at + 1)}));
    for (const next of [job, ...older]) {
      const tail = this.#tails.get(next.path) ?? new Tail(next, this.#around);
      if (!this.#tails.has(next.path)) {
        this.#tails.set(next.path, tail);
        yield* this.#poll(tail);
      }
      if (tail.isSound) break;
    }
    this.#reports.push({kind: 'done'});
  }

  *#poll(tail: Tail): Generator<void> {
    const {path} = tail.job;
    this.#beacon.at(path);
    for (const _ of tail.isGone ? [] : tail.poll()) {
      yield;
      this.#beacon.at(path);
      if (tail.isGone) return;
    }
    if (!this.#setup.follow || !tail.isWorthWatching) return;
    // A file that was merely written just before the start is not polled as a live one.
    const age = Math.max(this.#around.now() - tail.activeAt, tail.hasChanged ? 0 : LIVE + 1);
    (tail.hasPoints ? this.#logs : this.#others).add(tail, age);
  }
}
