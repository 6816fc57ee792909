import {totalmem} from 'node:os';
import {size} from '../../model/figures.ts';
import {LIMITS, Refusal} from '../../model/limits.ts';

/** Growing columns and drawing from them take about twice as much again as the points themselves. */
function defaultLimit(): number {
  return Math.min(LIMITS.pointBytes, Math.min(process.constrainedMemory() || Infinity, totalmem()) / 3);
}

/** The memory that points may take, counted across threads. */
export class Allowance {
  readonly #spent: BigInt64Array;
  readonly #limit: number;

  constructor(memory: SharedArrayBuffer, limit = defaultLimit()) {
    this.#spent = new BigInt64Array(memory);
    this.#limit = limit;
  }

  /** Counts bytes that were taken or, if negative, given back. */
  spend(bytes: number): void {
    Atomics.add(this.#spent, 0, BigInt(bytes));
  }

  /** Throws `Refusal` when nothing is left. */
  check(): void {
    if (Atomics.load(this.#spent, 0) < this.#limit) return;
    throw new Refusal(
      `not read in full: the runs have reached the memory limit of ${size(this.#limit)}; open fewer at once`,
    );
  }
}
