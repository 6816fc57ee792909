import {slotsIn} from './counters.ts';
import {type Plan, planOf} from './plan.ts';
import {mayBeRemark} from './remarks.ts';
import type {ShapeScanner} from './shape.ts';
import {mayTellOfStop} from './stops.ts';

/** What is to be done with the lines of one shape. */
export type Handling = {
  readonly shape: Uint8Array;
  /** One, unless rows were printed without a newline between them. `firstSlot` is where the numbers of each begin. */
  readonly rows: readonly {readonly plan: Plan; readonly firstSlot: number}[];
  /** Whether their words matter, as in an error or a remark. */
  readonly needsText: boolean;
};

/** Bytes of shapes remembered at once. Lines that never repeat, such as sampled text, would fill any amount. */
const MOST_BYTES = 1e6;
/** Characters of a shape in which rows are looked for: room for as many metrics as a run may have. */
const LONGEST = 500_000;
const ROW_START = /^ ?([^#]{0,40}(?:step|iter|epoch|loss)[^#]{0,12}#)/i;

/** The handling of each shape met so far. */
export class Handlings {
  readonly #known = new Map<number, Handling>();
  #bytes = 0;

  /** Of the line that was scanned last. */
  of(scanner: ShapeScanner): Handling {
    const known = this.#known.get(scanner.hash);
    if (known && scanner.matches(known.shape)) return known;
    const {bytes, shape} = scanner;
    const text = shape.slice(0, LONGEST);
    const handling = {shape: bytes, rows: rowsOf(text), needsText: mayTellOfStop(text) || mayBeRemark(text)};
    this.#bytes += bytes.length;
    if (this.#bytes > MOST_BYTES) {
      this.#known.clear();
      this.#bytes = 0;
    }
    this.#known.set(scanner.hash, handling);
    return handling;
  }
}

function rowsOf(shape: string): Handling['rows'] {
  const start = ROW_START.exec(shape)?.[1];
  const pieces = start
    ? shape.replaceAll(start, (same, at) => ('#%}'.includes(shape[at - 1]) ? `\n${same}` : same))
    : shape;
  const plans = new Map<string, Plan | undefined>();
  let nextSlot = 0;
  return pieces.split('\n').flatMap(piece => {
    if (!plans.has(piece)) plans.set(piece, planOf(piece));
    const plan = plans.get(piece);
    const firstSlot = nextSlot;
    nextSlot += slotsIn(piece);
    return plan ? [{plan, firstSlot}] : [];
  });
}
