import {slotsIn} from './counters.ts';
import {showsMeasure} from './evidence.ts';
import {type Plan, planOf} from './plan.ts';
import {mayBeRemark} from './remarks.ts';
import type {ShapeScanner} from './shape.ts';
import {isWarning, mayTellOfStop} from './stops.ts';
import {mayBeTable} from './tables.ts';

/** What is to be done with the lines of one shape. */
export type Handling = {
  /** One, unless rows were printed without a newline between them. `firstSlot` is where the numbers of each begin. */
  readonly rows: readonly {readonly plan: Plan; readonly firstSlot: number}[];
  /** Whether their words matter, as in an error or a remark. */
  readonly needsText: boolean;
  readonly isWarning: boolean;
  readonly mayBeTable: boolean;
  /** Set for a line such as "Evaluation:", which belongs before the next. */
  readonly label: string | undefined;
};

/** Bytes of shapes remembered at once. Lines that never repeat, such as sampled text, would fill any amount. */
const MOST_BYTES = 1e6;
/** Characters of a shape in which rows are looked for: room for as many metrics as a run may have. */
const LONGEST = 500_000;
/** Slots for the hashes of shapes that have been met once. */
const SEEN_SLOTS = 2 ** 16;
const HEADING = /(?:epoch|step|iter|iteration)\W{0,4}#/i;
const LABEL = /^ ?(evaluation|validation|test)(?: error| results?| set)?: ?$/i;
const ROW_START = /^ ?([^#]{0,40}(?:step|iter|epoch|loss)[^#]{0,12}#)/i;

/** The handling of each shape met so far. */
export class Handlings {
  readonly #known = new Map<number, Handling & {readonly shape: Uint8Array}>();
  #bytes = 0;
  /**
   * Set once a log has proved to be full of lines that never repeat. From then on, a shape that shows no measure, step
   * or epoch is not worked out until it comes a second time.
   */
  #seen: Int32Array | undefined;

  /** Of the line that was scanned last. */
  of(scanner: ShapeScanner): Handling {
    const known = this.#known.get(scanner.hash);
    if (known && scanner.matches(known.shape)) return known;
    const text = scanner.shape.slice(0, LONGEST);
    if (this.#isPassing(scanner.hash, text)) return handlingOf(text, []);
    const {bytes} = scanner;
    const handling = {...handlingOf(text, rowsOf(text)), shape: bytes};
    this.#bytes += bytes.length;
    if (this.#bytes > MOST_BYTES) {
      this.#known.clear();
      this.#bytes = 0;
      this.#seen ??= new Int32Array(SEEN_SLOTS);
    }
    this.#known.set(scanner.hash, handling);
    return handling;
  }

  #isPassing(hash: number, shape: string): boolean {
    if (!this.#seen || this.#seen[hash % SEEN_SLOTS] === hash) return false;
    this.#seen[hash % SEEN_SLOTS] = hash;
    return !shape.includes('#') || !(HEADING.test(shape) || showsMeasure(shape));
  }
}

function handlingOf(shape: string, rows: Handling['rows']): Handling {
  const needsText = mayTellOfStop(shape) || mayBeRemark(shape);
  return {rows, needsText, isWarning: isWarning(shape), mayBeTable: mayBeTable(shape), label: LABEL.exec(shape)?.[1]};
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
