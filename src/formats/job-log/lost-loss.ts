import type {Sink} from '../sink.ts';
import type {Plan} from './plan.ts';

/** Keeps `notes.lostLoss`: Megatron leaves out of its line a loss that is NaN. */
export class LostLoss {
  readonly #sink: Sink;
  readonly #stretches: {from: number; to: number}[] = [];
  #isLost = false;

  constructor(sink: Sink) {
    this.#sink = sink;
  }

  watch({pairs, evidence}: Plan, numbers: Float64Array, step: number): void {
    const wasLost = this.#isLost;
    this.#isLost = false;
    if (evidence?.name.includes('loss') || pairs.some(({name}) => /loss(?! scale)/.test(name))) return;
    // Steps that are skipped while the loss scale settles have no loss either, and do no harm.
    const skipped = pairs.find(({name}) => name === 'number of skipped iterations');
    if (skipped && numbers[skipped.slot] > 0 && !wasLost) return;
    const last = this.#stretches.at(-1);
    if (wasLost && last && step >= last.to) last.to = step;
    else this.#stretches.push({from: step, to: step});
    this.#isLost = true;
    this.#sink.note({lostLoss: this.#stretches});
  }
}
