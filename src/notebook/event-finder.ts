import {findEvents} from '../analysis/events/index.ts';
import type {RunEvent} from '../model/event.ts';
import type {Run} from '../model/run.ts';

/** Milliseconds of work between two looks at the keyboard, and between two reports of what is done. */
const SLICE = 5;
const REPORT_EVERY = 150;

type Job = {readonly run: Run; readonly work: Generator<void, RunEvent[]>};

/** Works out each run's events when they are first asked for, in slices, so that no key waits for them. */
export class EventFinder {
  readonly #done = new WeakMap<Run, readonly RunEvent[]>();
  /** By run id, so that a live run shows its last events while the new ones are worked out. */
  readonly #latest = new Map<string, readonly RunEvent[]>();
  readonly #jobs = new Map<string, Job>();
  readonly #onDone: (() => void) | undefined;
  #next: NodeJS.Immediate | undefined;
  /** What is left of this turn's slice. */
  #allowance = SLICE;
  #reportedAt = 0;
  #unreported = false;

  /** Without `onDone` nobody is waiting for keys, and all work is done at once. */
  constructor(onDone?: () => void) {
    this.#onDone = onDone;
  }

  get busy(): boolean {
    return this.#jobs.size > 0 || this.#unreported;
  }

  readonly eventsOf = (run: Run): readonly RunEvent[] | undefined => {
    if (!this.#done.has(run) && !this.#jobs.has(run.id)) {
      const job = {run, work: findEvents(run)};
      this.#jobs.set(run.id, job);
      this.#advance(job);
      if (this.#onDone) this.#next ??= setImmediate(() => this.#turn());
    }
    return this.#done.get(run) ?? this.#latest.get(run.id);
  };

  close(): void {
    clearImmediate(this.#next);
  }

  #advance({run, work}: Job): boolean {
    while (this.#allowance > 0 || !this.#onDone) {
      const start = performance.now();
      const step = work.next();
      this.#allowance -= performance.now() - start;
      if (!step.done) continue;
      this.#done.set(run, step.value);
      this.#latest.set(run.id, step.value);
      return this.#jobs.delete(run.id);
    }
    return false;
  }

  #turn(): void {
    this.#allowance = SLICE;
    for (const job of this.#jobs.values()) {
      if (!this.#advance(job)) break;
      this.#unreported = true;
    }
    this.#allowance = SLICE;
    this.#next = this.#jobs.size > 0 ? setImmediate(() => this.#turn()) : undefined;
    if (!this.#unreported || (this.#next && performance.now() - this.#reportedAt < REPORT_EVERY)) return;
    this.#reportedAt = performance.now();
    this.#unreported = false;
    this.#onDone?.();
  }
}
