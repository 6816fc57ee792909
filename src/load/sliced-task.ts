/** Milliseconds of work between two chances for a key to be answered. */
const SLICE = 4;

/** Work that is done in slices, one pass at a time. Requests that come before a pass has begun are merged into it. */
export class SlicedTask {
  readonly #begin: () => Generator<void>;
  #pass: Generator<void> | undefined;
  #endedAt = 0;
  /** The shortest pause after the last pass that a waiting request has asked for. */
  #pause: number | undefined;
  #stopWaiting = (): void => {};

  constructor(begin: () => Generator<void>) {
    this.#begin = begin;
  }

  /** Asks for a pass, no sooner than `pause` milliseconds after the last has ended. */
  request(pause: number): void {
    if (this.#pause !== undefined && this.#pause <= pause) return;
    this.#pause = pause;
    if (!this.#pass) this.#wait(this.#endedAt + pause - performance.now());
  }

  cancel(): void {
    this.#stopWaiting();
    this.#pause = undefined;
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
      this.#pass = this.#begin();
    }
    const until = performance.now() + SLICE;
    while (!this.#pass.next().done) {
      if (performance.now() < until) continue;
      this.#wait(0);
      return;
    }
    this.#pass = undefined;
    this.#endedAt = performance.now();
    if (this.#pause !== undefined) this.#wait(this.#pause);
  }
}
