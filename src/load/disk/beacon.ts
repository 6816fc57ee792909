const PATH_BYTES = 4096;

/** Shows other threads which path a station is at, even while it hangs in a system call or after it has died. */
export class Beacon {
  readonly memory: SharedArrayBuffer;
  /** How often the station has moved, and the length of its path: 0 while it rests. */
  readonly #counts: Int32Array;
  readonly #path: Buffer;

  constructor(memory = new SharedArrayBuffer(8 + PATH_BYTES)) {
    this.memory = memory;
    this.#counts = new Int32Array(memory, 0, 2);
    this.#path = Buffer.from(memory, 8);
  }

  at(path: string): void {
    Atomics.store(this.#counts, 1, this.#path.write(path));
    Atomics.add(this.#counts, 0, 1);
  }

  rest(): void {
    this.at('');
  }

  get moves(): number {
    return Atomics.load(this.#counts, 0);
  }

  get path(): string | undefined {
    return this.#path.toString('utf8', 0, Atomics.load(this.#counts, 1)) || undefined;
  }
}
