/** The protobuf wire format. Reading never throws: a message ends at its first malformed field. */

export const VARINT = 0;
const FIXED_64 = 1;
export const DELIMITED = 2;
export const FIXED_32 = 5;

/** Where the varint that starts at `at` ends. */
export function varintEnd(bytes: Buffer, at: number): number {
  while (bytes[at] > 127) at++;
  return at + 1;
}

/** The varint at `at`, unsigned, and so fit for lengths. */
export function varintAt(bytes: Buffer, at: number): number {
  let byte = bytes[at];
  let value = byte & 127;
  for (let scale = 128; byte > 127; scale *= 128) {
    byte = bytes[++at];
    value += (byte & 127) * scale;
  }
  return value;
}

/** The varint at `at` as an int64. */
export function signedAt(bytes: Buffer, at: number): number {
  const value = varintAt(bytes, at);
  if (value <= Number.MAX_SAFE_INTEGER) return value;
  const bits = bytes.subarray(at, at + 10).subarray(0, varintEnd(bytes, at) - at);
  return Number(
    BigInt.asIntN(
      64,
      bits.reduceRight((sum, byte) => (sum << 7n) | BigInt(byte & 127), 0n),
    ),
  );
}

export function viewOf(bytes: Buffer): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

const NO_BYTES = Buffer.alloc(0);

/** One field: its contents lie in `[from, to)` of `bytes`. A delimited one may be read as a message in turn. */
export class Field {
  readonly bytes: Buffer;
  readonly from: number;
  readonly to: number;
  readonly id: number;
  readonly wire: number;
  #fields: Field[] | undefined;

  constructor(bytes: Buffer, from: number, to: number, id = 0, wire = DELIMITED) {
    this.bytes = bytes;
    this.from = from;
    this.to = to;
    this.id = id;
    this.wire = wire;
  }

  /** The field whose key starts at `at`. Its contents need not be in `bytes` yet. */
  static at(bytes: Buffer, at: number): Field | undefined {
    const key = varintAt(bytes, at);
    const start = varintEnd(bytes, at);
    const wire = key & 7;
    const from = wire === DELIMITED ? varintEnd(bytes, start) : start;
    const length = lengthOf(wire, bytes, start);
    return key > 7 && length >= 0 ? new Field(bytes, from, from + length, key >>> 3, wire) : undefined;
  }

  get length(): number {
    return this.to - this.from;
  }

  get fields(): readonly Field[] {
    if (this.#fields) return this.#fields;
    this.#fields = [];
    for (let at = this.from; this.wire === DELIMITED && at < this.to; ) {
      const field = Field.at(this.bytes, at);
      if (!field || field.to > this.to) break;
      this.#fields.push(field);
      at = field.to;
    }
    return this.#fields;
  }

  get text(): string {
    return this.bytes.toString('utf8', this.from, this.to);
  }

  get integer(): number {
    return this.wire === VARINT ? signedAt(this.bytes, this.from) : 0;
  }

  get double(): number {
    return this.wire === FIXED_64 ? this.bytes.readDoubleLE(this.from) : 0;
  }

  has(id: number): boolean {
    return this.get(id) !== ABSENT;
  }

  /** An absent field reads as empty and zero, as the format has it. */
  get(id: number): Field {
    return this.fields.findLast(field => field.id === id) ?? ABSENT;
  }

  all(id: number): Field[] {
    return this.fields.filter(field => field.id === id);
  }
}

const ABSENT = new Field(NO_BYTES, 0, 0);

function lengthOf(wire: number, bytes: Buffer, at: number): number {
  if (wire === DELIMITED) return varintAt(bytes, at);
  if (wire === VARINT) return varintEnd(bytes, at) - at;
  if (wire === FIXED_64) return 8;
  return wire === FIXED_32 ? 4 : NaN;
}
