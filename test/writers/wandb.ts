/** Writes W&B transaction logs: `wandbFile` of the records that the other functions give. */
import {crc32} from 'node:zlib';
import {integer, nested, varint} from './protobuf.ts';

const BLOCK = 32768;

export function wandbFile(records: Iterable<Buffer>): Buffer {
  const blocks = [Buffer.alloc(BLOCK)];
  let at = blocks[0].write(':W&B\xe1\xbe\0', 'latin1');
  for (let rest of records) {
    for (let first = true; first || rest.length > 0; first = false) {
      if (BLOCK - at < 7) {
        blocks.push(Buffer.alloc(BLOCK));
        at = 0;
      }
      const block = blocks.at(-1);
      const length = rest.copy(block, at + 7);
      rest = rest.subarray(length);
      block.writeUInt16LE(length, at + 4);
      block[at + 6] = rest.length > 0 ? (first ? 2 : 3) : first ? 1 : 4;
      block.writeUInt32LE(crc32(block.subarray(at + 6, at + 7 + length)), at);
      at += 7 + length;
    }
  }
  return Buffer.concat(blocks, (blocks.length - 1) * BLOCK + at);
}

/** Python's JSON, which has bare NaN and Infinity. A Buffer stands for the JSON text that it holds. */
function json(value: unknown): string {
  return typeof value === 'number' || Buffer.isBuffer(value) ? String(value) : JSON.stringify(value);
}

function item(field: number, key: string | string[], value?: unknown): Buffer {
  const names = typeof key === 'string' ? [nested(1, key)] : key.map(part => nested(2, part));
  return nested(field, ...names, value !== undefined && nested(16, json(value)));
}

function items(field: number, values: object): Buffer[] {
  return Object.entries(values).map(([key, value]) => item(field, key, value));
}

function leaves(value: unknown, path: string[]): Buffer[] {
  if (value?.constructor !== Object) return [item(1, path, value)];
  return Object.entries(value).flatMap(([key, inner]) => leaves(inner, [...path, key]));
}

export function run({id, name = '', project = 'project', config = {}, startedAt = 0}): Buffer {
  const start = startedAt > 0 && nested(17, integer(1, Math.floor(startedAt)));
  return nested(17, nested(1, id), nested(3, project), nested(4, ...items(1, config)), nested(8, name), start);
}

export function config(update: object, remove: string[] = []): Buffer {
  return nested(5, ...items(1, update), ...remove.map(key => item(2, key)));
}

/** A row, with `_step` and `_timestamp` among its keys. Old clients write nested objects whole, new ones by leaf. */
export function history(row: Record<string, unknown>, {client = 'new'} = {}): Buffer {
  const step = typeof row._step === 'number' && nested(2, integer(1, row._step));
  return nested(2, ...(client === 'old' ? items(1, row) : leaves(row, [])), step);
}

export function summary(update: object): Buffer {
  return nested(3, ...items(1, update));
}

export function stats(values: object): Buffer {
  return nested(7, ...items(3, values));
}

export function metric({name = '', glob = '', stepMetric = '', goal = ''}): Buffer {
  const code = ['minimize', 'maximize'].indexOf(goal) + 1;
  return nested(12, nested(1, name), nested(2, glob), nested(4, stepMetric), code > 0 && integer(8, code));
}

/** Console output as it was written, newlines included. Old clients write finished lines instead: `raw: false`. */
export function output(text: string, {stream = 'stdout', raw = true} = {}): Buffer {
  return nested(raw ? 13 : 4, stream === 'stdout' && integer(1, 1), nested(3, text));
}

export function exit(code = 0): Buffer {
  return nested(18, code !== 0 && integer(1, code));
}

export function preempting(): Buffer {
  return nested(23);
}

type Rows = {
  names: string[];
  /** Both ends included. */
  from: number;
  to: number;
  valueAt: (step: number, nameIndex: number) => number;
  timeAt: (step: number) => number;
};

/** History records for many steps, fast enough for files of hundreds of megabytes. */
export function* rows({names, from, to, valueAt, timeAt}: Rows): Generator<Buffer> {
  const keys = [...names, '_step', '_timestamp'].map(name => nested(2, name).toString('latin1'));
  const length = (count: number) => (count < 128 ? String.fromCharCode(count) : varint(count).toString('latin1'));
  for (let step = from; step <= to; step++) {
    const values = [...names.map((_, index) => valueAt(step, index)), step, timeAt(step)].map(String);
    const bodies = values.map((text, index) => `${keys[index]}\x82\x01${length(text.length)}${text}`);
    const row = bodies.map(body => `\n${length(body.length)}${body}`).join('');
    yield nested(2, Buffer.from(row, 'latin1'), nested(2, integer(1, step)));
  }
}
