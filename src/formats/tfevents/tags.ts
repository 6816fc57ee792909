import type {Sink, Track} from '../sink.ts';
import {ClosingSummary} from '../trainer-notes.ts';

/** Megatron logs each value again with samples or tokens in place of the step. */
const OTHER_AXIS = / vs (?:samples|tokens|gigaflos(?: \(without embeddings\))?)$/;
const STEPS_ON_OTHER_AXIS = /\/y=steps,x=/;
const STEP_SECONDS = /(?:^|\/)iteration-time$/;

/** Decides which scalars of a file are curves. */
export class Tags {
  readonly #sink: Sink;
  readonly #curves = new Set<string>();
  readonly #summary: ClosingSummary;

  constructor(sink: Sink) {
    this.#sink = sink;
    this.#summary = new ClosingSummary(sink);
  }

  get hasCurves(): boolean {
    return this.#curves.size > 0;
  }

  /** Whether the value is Lightning's placeholder or one of Hugging Face's closing figures, and so no point. */
  takeFact(tag: string, value: number, step: number, time: number): boolean {
    if (tag === 'hp_metric' && value === -1) return true;
    if (this.#curves.has(tag) || !this.#summary.take(tag, value, step, time)) return false;
    if (tag === 'train/total_flos') this.#sink.note({stop: {status: 'finished', step}, reached: step});
    return true;
  }

  /** The tag's curve; none if it only repeats another. */
  trackOf(tag: string, step: number): Track | undefined {
    if (!this.#curves.has(tag)) {
      if (this.#curves.has(tag.replace(OTHER_AXIS, '')) || STEPS_ON_OTHER_AXIS.test(tag)) return undefined;
      this.#begin(tag, step);
    }
    return this.#sink.track(tag);
  }

  #begin(tag: string, step: number): void {
    this.#curves.add(tag);
    if (STEP_SECONDS.test(tag)) this.#sink.unit(tag, 's');
    // Keras counts epochs from 0, unless it is also asked to log batches.
    if (tag === 'epoch_loss' && step === 0 && !this.#curves.has('batch_loss')) this.#sink.note({stepsAreEpochs: true});
    if (tag === 'batch_loss') this.#sink.note({stepsAreEpochs: undefined});
  }
}
