/** Lines that tqdm can have written before any reaches the file, if standard output is buffered. */
const BUFFERED_LINES = 20;

/**
 * The steps of Hugging Face's dicts, which only its progress bar shows. To print a dict, tqdm wipes the bar and then
 * draws it again, so the bar tells at which steps dicts were printed even where a buffer holds them back.
 */
export class TrainerBar {
  /** The length of the training bar, which tells it from those of evaluations. */
  total = NaN;
  /** Set when the bar skips steps, so that the one before a dict may be behind. */
  isStale = false;
  #count = NaN;
  #lastTotal = NaN;
  #wiped = false;
  #isFresh = false;
  #isBuffered: boolean | undefined;
  #printedAt: number[] = [];
  #taken = 0;
  #step = 0;

  wipe(): void {
    this.#wiped = true;
    if (Number.isNaN(this.total)) this.total = this.#lastTotal;
  }

  /** Returns whether it is the training bar. */
  draw(count: number, total: number): boolean {
    this.#lastTotal = total;
    if (total !== this.total && !Number.isNaN(this.total)) return false;
    if (this.#wiped && this.#isBuffered !== false && count > 0) this.#printedAt.push(count);
    this.isStale = count - this.#count > 1 || (this.isStale && count === this.#count);
    this.#count = count;
    this.#wiped = false;
    this.#isFresh = true;
    return true;
  }

  /** Whether the bar will be drawn again, up to date, right after the dict that comes now. */
  get willRedraw(): boolean {
    return this.#wiped && !this.#isBuffered;
  }

  /** A new launch may have a bar of another length. */
  restart(): void {
    this.total = this.#count = this.#lastTotal = NaN;
  }

  /** The step of the dict that comes now. Without a bar, training dicts count from 1. */
  stepOfDict(isTraining: boolean): number {
    const waiting = this.#printedAt.length - this.#taken;
    this.#isBuffered ??= waiting >= (this.#wiped ? BUFFERED_LINES : 1);
    if (isTraining && Number.isNaN(this.total)) this.total = this.#lastTotal;
    if (this.#isBuffered && waiting > 0) this.#step = this.#printedAt[this.#taken++];
    else if (this.#isFresh && this.total > 0) this.#step = this.#count;
    else if (isTraining) this.#step++;
    if (isTraining) this.#isFresh = false;
    return this.#step;
  }

  /** Corrects the step of the last dict. */
  settle(step: number): void {
    this.#step = step;
  }
}
