/** The protobuf wire format. Each function gives the bytes of one field. */

export function varint(value: number | bigint): Buffer {
  const bytes = [];
  if (typeof value === 'number' && value >= 0) {
    for (; value > 127; value = Math.floor(value / 128)) bytes.push((value % 128) | 128);
    return Buffer.from([...bytes, value]);
  }
  let rest = BigInt.asUintN(64, BigInt(value));
  for (; rest > 127n; rest >>= 7n) bytes.push(Number(rest & 127n) | 128);
  return Buffer.from([...bytes, Number(rest)]);
}

export function integer(field: number, value: number | bigint): Buffer {
  return Buffer.concat([varint(field * 8), varint(value)]);
}

export function double(field: number, value: number): Buffer {
  return Buffer.concat([varint(field * 8 + 1), new Uint8Array(Float64Array.of(value).buffer)]);
}

export function float(field: number, value: number): Buffer {
  return Buffer.concat([varint(field * 8 + 5), new Uint8Array(Float32Array.of(value).buffer)]);
}

/** A string, bytes or a message, from its parts. Parts that are undefined or false are left out. */
export function nested(field: number, ...parts: (string | Uint8Array | undefined | false)[]): Buffer {
  const body = parts
    .filter(part => part !== undefined && part !== false)
    .map(part => (typeof part === 'string' ? Buffer.from(part) : part));
  const length = body.reduce((sum, part) => sum + part.length, 0);
  return Buffer.concat([varint(field * 8 + 2), varint(length), ...body]);
}
