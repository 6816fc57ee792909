import {type Series, sameColumn} from './series.ts';

/** An append-only column that several metrics may share, each seeing its own length of it. */
class Column {
  #data: Float64Array;
  #filled: number;
  #view: Float64Array;

  constructor(first: Float64Array) {
    this.#data = this.#view = first;
    this.#filled = first.length;
  }

  /** The column that holds this one's first `length` entries and then `more`: this one, unless a sharer differs. */
  extend(length: number, more: Float64Array, expansion: number): Column {
    const overlap = Math.min(this.#filled - length, more.length);
    if (overlap > 0 && !sameColumn(this.#data.subarray(length, length + overlap), more.subarray(0, overlap))) {
      return new Column(this.#data.subarray(0, length)).extend(length, more, expansion);
    }
    const filled = Math.max(this.#filled, length + more.length);
    if (filled > this.#data.length) {
      const grown = new Float64Array(Math.ceil(filled * 1.5 * expansion));
      grown.set(this.#data.subarray(0, this.#filled));
      this.#data = grown;
    }
    this.#data.set(more.subarray(overlap), this.#filled);
    this.#filled = filled;
    return this;
  }

  /** Sharers of equal length get the same object, which lets later work be done once for all of them. */
  view(length: number): Float64Array {
    if (this.#view.length !== length) this.#view = this.#data.subarray(0, length);
    return this.#view;
  }
}

type Columns = {step: Column; value: Column; time: Column | undefined};

/** The points of one file as they arrive. Appending costs as much as the new points, and shared columns stay shared. */
export class SeriesStore {
  /** A metric's series is a new object after each append that touches it; older ones stay valid. */
  readonly series = new Map<string, Series>();
  readonly #columns = new Map<string, Columns>();

  /** `expansion` is how many times as many points are expected in the end. Room for them spares copying them again. */
  append(batch: ReadonlyMap<string, Series>, expansion = 1): void {
    const adopted = new Map<Float64Array, Column>();
    const adopt = (data: Float64Array): Column => {
      if (!adopted.has(data)) adopted.set(data, new Column(data));
      return adopted.get(data) as Column;
    };
    for (const [name, more] of batch) {
      const held = this.#columns.get(name);
      const length = this.series.get(name)?.step.length ?? 0;
      const columns = held
        ? extended(held, length, more, expansion)
        : {step: adopt(more.step), value: new Column(more.value), time: more.time && adopt(more.time)};
      const count = length + more.step.length;
      this.#columns.set(name, columns);
      this.series.set(name, {
        step: columns.step.view(count),
        value: columns.value.view(count),
        time: columns.time?.view(count),
      });
    }
  }
}

function extended({step, value, time}: Columns, length: number, more: Series, expansion: number): Columns {
  const unknown = (count: number): Float64Array => new Float64Array(count).fill(NaN);
  return {
    step: step.extend(length, more.step, expansion),
    value: value.extend(length, more.value, expansion),
    time:
      time || more.time
        ? (time ?? new Column(unknown(length))).extend(length, more.time ?? unknown(more.step.length), expansion)
        : undefined,
  };
}
