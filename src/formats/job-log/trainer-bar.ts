/** Wipes of the bar that no dict has followed, from which on standard output is taken to be buffered. */
const BUFFERED_LINES = 20;

/**
 * The steps of Hugging Face's dicts, which only its progress bar shows. To print a dict, tqdm wipes the bar and then
 * draws it again, so the bar tells at which steps dicts were printed even where a buffer holds them back.
 */
export class TrainerBar {
  /** The length of the training bar, which tells it from those of evaluations. */
  total = NaN;
  /** The step of the last dict. */
  step = 0;
  /** Set when what follows the last dict may yet correct its step. */
  isInDoubt = false;
  #count = NaN;
  /** Of the last bar of any length. */
  #lastCount = NaN;
  #lastTotal = NaN;
  /** Set when the bar leaves out steps, so that the one before a dict may be behind. */
  #skips = false;
  #isWiped = false;
  /** Whether the bar has been drawn since the last training dict. */
  #isFresh = false;
  #isBuffered: boolean | undefined;
  #isDropped = false;
  readonly #printedAt: number[] = [];
  #taken = 0;
  #dicts = 0;
  #stride = 1;
  #trainingStep = 0;

  wipe(): void {
    this.#isWiped = true;
    if (Number.isNaN(this.total) && !this.#isDropped) this.total = this.#lastTotal;
  }

  /** Returns whether it is the training bar. */
  draw(count: number, total: number): boolean {
    this.#lastCount = count;
    this.#lastTotal = total;
    if (this.#isDropped || (total !== this.total && !Number.isNaN(this.total))) return false;
    if (this.#isWiped && this.#isBuffered !== false && count > 0) this.#printedAt.push(count);
    if (this.#isWiped && this.isInDoubt) this.step = this.#trainingStep = count;
    if (count !== this.#count) this.#skips = count - this.#count > 1;
    this.#count = count;
    this.#isWiped = this.isInDoubt = false;
    this.#isFresh = true;
    return true;
  }

  /** A new launch may have a bar of another length. */
  restart(): void {
    this.total = this.#count = this.#lastTotal = NaN;
  }

  /** The dicts of a next training count from the start again. */
  finish(): void {
    this.#trainingStep = 0;
  }

  /**
   * Call on a training dict that follows one in doubt. Where a terminal's screen was saved, as W&B does, the bar stands
   * once above all dicts and shows none of their steps. Then they count from 1.
   */
  dropIfLeftBehind(): boolean {
    if (this.#dicts !== 1 || this.#isFresh) return false;
    this.#isDropped = true;
    this.#stride = this.#trainingStep = 1;
    this.total = NaN;
    return true;
  }

  /** The step of the dict that comes now. Without a bar, training dicts count from 1. */
  stepOfDict(isTraining: boolean): number {
    const waiting = this.#printedAt.length - this.#taken;
    this.#isBuffered ??= waiting >= (this.#isWiped ? BUFFERED_LINES : 1);
    if (isTraining && !this.#isDropped && this.#lastTotal > 0 && this.#lastTotal !== this.total) this.#adoptLastBar();
    const isShown = this.#isFresh && this.total > 0 && !this.#isBuffered;
    if (this.#isBuffered && waiting > 0) this.step = this.#printedAt[this.#taken++];
    else if (isShown) this.step = this.#count;
    else if (isTraining) this.step = this.#trainingStep + this.#stride;
    this.isInDoubt = isShown && (this.#isWiped ? this.#skips : isTraining && this.#dicts === 0);
    if (isTraining) {
      if (this.#dicts++ > 0 && this.step > this.#trainingStep) this.#stride = this.step - this.#trainingStep;
      this.#trainingStep = this.step;
      this.#isFresh = false;
    }
    return this.step;
  }

  /** The bar right before a training dict is a new training's, unless the one known is still advancing. */
  #adoptLastBar(): void {
    if (this.#isBuffered || (this.#isFresh && this.total > 0 && this.#count < this.total)) return;
    this.total = this.#lastTotal;
    this.#count = this.#lastCount;
    this.#isFresh = true;
  }
}
