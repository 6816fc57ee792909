/** Milliseconds of work between two chances for a key to be answered. */
const SLICE = 4;

/** A pause that was asked for is stretched to this many times the work of the last pass, up to `longest` milliseconds. */
const REST = {share: 30, longest: 600};

/** Work that is done in slices, one pass at a time. Requests that come before a pass has begun are merged into it. */
export class SlicedTask {
  readonly #begin: () => Generator<void>;
  #pass: Generator<void> | undefined;
  #endedAt = 0;
  /** Milliseconds of work in the present pass, or else the last. */
  #worked = 0;
  /** The shortest pause after the last pass that a waiting request has asked for. */
  #pause: number | undefined;
  #isCancelled = false;
  #stopWaiting = (): void => {};

  constructor(begin: () => Generator<void>) {
    this.#begin = begin;
  }

  /** Asks for a pass, no sooner than `pause` milliseconds after the last has ended. */
  request(pause: number): void {
    if (this.#isCancelled || (this.#pause !== undefined && this.#pause <= pause)) return;
    this.#pause = pause;
    if (!this.#pass) this.#rest(pause);
  }

  #rest(pause: number): void {
    const earned = pause > 0 ? Math.min(this.#worked * REST.share, REST.longest) : 0;
    this.#wait(this.#endedAt + Math.max(pause, earned) - performance.now());
  }

  cancel(): void {
    this.#stopWaiting();
    this.#isCancelled = true;
  }

  #wait(milliseconds: number): void {
    this.#stopWaiting();
    if (milliseconds > 0) {
      const timer = setTimeout(() => this.#work(), milliseconds);
      this.#stopWaiting = () => clearTimeout(timer);
    } else {
      const turn = setImmediate(() => this.#work());
      this.#stopWaiting = () => clearImmediate(turn);
    }
  }

  #work(): void {
    if (!this.#pass) {
      this.#pause = undefined;
      this.#worked = 0;
      this.#pass = this.#begin();
    }
    const start = performance.now();
    let isDone: boolean | undefined;
    do isDone = this.#pass.next().done;
    while (!isDone && performance.now() < start + SLICE);
    this.#endedAt = performance.now();
    this.#worked += this.#endedAt - start;
    if (isDone) this.#pass = undefined;
    if (this.#isCancelled) return;
    if (!isDone) this.#wait(0);
    else if (this.#pause !== undefined) this.#rest(this.#pause);
  }
}
