import {type Plan, planOf} from './plan.ts';
import {REMARK_CUES} from './remarks.ts';
import type {ShapeScanner} from './shape.ts';
import {mayTellOfStop} from './stops.ts';

/** What is to be done with the lines of one shape. */
export type Handling = {
  readonly shape: Uint8Array;
  readonly plan: Plan | undefined;
  /** Whether their words matter, as in an error or a remark. */
  readonly needsText: boolean;
};

/** Bytes of shapes remembered at once. Lines that never repeat, such as sampled text, would fill any amount. */
const MOST_BYTES = 1e6;
const REMARK = new RegExp(REMARK_CUES.join('|').replace(')', '\\)'), 'i');

/** The handling of each shape met so far. */
export class Plans {
  readonly #known = new Map<number, Handling>();
  #bytes = 0;

  /** Of the line that was scanned last. */
  handlingOf(scanner: ShapeScanner): Handling {
    const known = this.#known.get(scanner.hash);
    if (known && scanner.matches(known.shape)) return known;
    const {shape, bytes} = scanner;
    const plan = planOf(shape);
    const handling = {shape: bytes, plan, needsText: mayTellOfStop(shape) || REMARK.test(shape)};
    this.#bytes += bytes.length;
    if (this.#bytes > MOST_BYTES) {
      this.#known.clear();
      this.#bytes = 0;
    }
    this.#known.set(scanner.hash, handling);
    return handling;
  }
}
