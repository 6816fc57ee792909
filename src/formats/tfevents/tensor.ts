import {type Field, signedAt, VARINT, varintAt} from '../protobuf.ts';

const TENSOR = {dtype: 1, shape: 2, content: 4, strings: 8} as const;
const SHAPE_DIMENSION = 2;
const DIMENSION_SIZE = 1;

type Decode = (bytes: Buffer, at: number) => number;

/** How a dtype is stored: as `width` raw bytes, or in the typed `list`. Lists of floats hold the raw bytes too. */
type Dtype = {width: number; raw: Decode; list: number; listed?: Decode};

function float16(bits: number): number {
  const sign = bits & 0x8000 ? -1 : 1;
  const exponent = (bits >> 10) & 31;
  const fraction = (bits & 1023) / 1024;
  if (exponent === 31) return fraction ? NaN : sign * Infinity;
  return sign * (exponent ? (1 + fraction) * 2 ** (exponent - 15) : fraction * 2 ** -14);
}

function bfloat16(bits: number): number {
  return new Float32Array(Uint32Array.of(bits << 16).buffer)[0];
}

function half(fromBits: (bits: number) => number): Dtype {
  const listed: Decode = (bytes, at) => fromBits(varintAt(bytes, at));
  return {width: 2, raw: (bytes, at) => fromBits(bytes.readUInt16LE(at)), list: 13, listed};
}

function signed(width: number): Dtype {
  return {width, raw: (bytes, at) => bytes.readIntLE(at, width), list: 7, listed: signedAt};
}

function unsigned(width: number, list: number): Dtype {
  return {width, raw: (bytes, at) => bytes.readUIntLE(at, width), list, listed: varintAt};
}

/** By the numbers of TensorFlow's `DataType`. */
const DTYPES: Readonly<Record<number, Dtype | undefined>> = {
  1: {width: 4, raw: (bytes, at) => bytes.readFloatLE(at), list: 5},
  2: {width: 8, raw: (bytes, at) => bytes.readDoubleLE(at), list: 6},
  3: signed(4),
  4: unsigned(1, 7),
  5: signed(2),
  6: signed(1),
  9: {width: 8, raw: (bytes, at) => Number(bytes.readBigInt64LE(at)), list: 10, listed: signedAt},
  10: unsigned(1, 11),
  14: half(bfloat16),
  17: unsigned(2, 7),
  19: half(float16),
  22: unsigned(4, 16),
  23: {width: 8, raw: (bytes, at) => Number(bytes.readBigUInt64LE(at)), list: 17, listed: varintAt},
};

/** A number and, if it is a float32 or float64, the field that holds just its bytes. */
export type Scalar = {readonly value: number; readonly float?: Field | undefined};

/** The number in a tensor that holds exactly one. */
export function scalarOf(tensor: Field): Scalar | undefined {
  const dtype = DTYPES[tensor.get(TENSOR.dtype).integer];
  const dimensions = tensor.get(TENSOR.shape).all(SHAPE_DIMENSION);
  if (!dtype || dimensions.some(dimension => dimension.get(DIMENSION_SIZE).integer !== 1)) return undefined;
  const content = tensor.get(TENSOR.content);
  const held = content.length > 0 ? content : tensor.get(dtype.list);
  const {bytes, from, length} = held;
  if (held !== content && dtype.listed) return length > 0 ? {value: dtype.listed(bytes, from)} : undefined;
  if (length !== dtype.width || held.wire === VARINT) return undefined;
  return {value: dtype.raw(bytes, from), float: dtype.listed ? undefined : held};
}

/** The text in a tensor that holds exactly one string. */
export function stringOf(tensor: Field): string | undefined {
  const strings = tensor.all(TENSOR.strings);
  return strings.length === 1 ? strings[0].text : undefined;
}
