/**
 * Writes TensorBoard event files. A file is `Buffer.concat` of records: `header`, then any of `event`, `scalars`,
 * `session` and `curves`. It shares no code with the reader.
 */
import {double, float, integer, nested, varint} from './protobuf.ts';

const CRC_TABLE = Int32Array.from({length: 256}, (_, byte) => {
  let crc = byte;
  for (let bit = 0; bit < 8; bit++) crc = crc & 1 ? 0x82f63b78 ^ (crc >>> 1) : crc >>> 1;
  return crc;
});

function maskedCrc(bytes: Buffer, from: number, to: number): number {
  let crc = -1;
  for (let at = from; at < to; at++) crc = CRC_TABLE[(crc ^ bytes[at]) & 255] ^ (crc >>> 8);
  return (((~crc >>> 15) | (~crc << 17)) + 0xa282ead8) >>> 0;
}

/** Any payload, framed with its length and both checksums. */
export function record(...parts: Uint8Array[]): Buffer {
  const bytes = Buffer.concat([Buffer.alloc(12), ...parts, Buffer.alloc(4)]);
  bytes.writeUInt32LE(bytes.length - 16);
  bytes.writeUInt32LE(maskedCrc(bytes, 0, 8), 8);
  bytes.writeUInt32LE(maskedCrc(bytes, 12, bytes.length - 4), bytes.length - 4);
  return bytes;
}

function stamped(step: number, time: number, body: Buffer): Buffer {
  return record(double(1, time), ...(step === 0 ? [] : [integer(2, step)]), body);
}

export function header(time: number): Buffer {
  return stamped(0, time, nested(3, 'brain.Event:2'));
}

/** One event that holds the given values: `simple`, `tensor`, `text`, `image`, `histogram`, `hparams`, `hparamsEnd`. */
export function event(step: number, time: number, ...values: Buffer[]): Buffer {
  return stamped(step, time, nested(5, ...values));
}

/** An event for each of `{tag: number}`, as PyTorch writes them. */
export function scalars(step: number, time: number, row: Record<string, number>): Buffer {
  return Buffer.concat(Object.entries(row).map(([tag, number]) => event(step, time, simple(tag, number))));
}

export function session(step: number, time: number, status: 'start' | 'stop' | 'checkpoint', path?: string): Buffer {
  const code = ['start', 'stop', 'checkpoint'].indexOf(status) + 1;
  return stamped(step, time, nested(7, integer(1, code), path !== undefined && nested(2, path)));
}

/** A value from its tag and other fields. */
export function value(tag: string, ...fields: (Buffer | undefined)[]): Buffer {
  return nested(1, nested(1, tag), ...fields);
}

export function metadata(plugin: string, content?: Buffer): Buffer {
  return nested(9, nested(1, nested(1, plugin), content && nested(2, content)));
}

export function simple(tag: string, number: number): Buffer {
  return value(tag, float(2, number));
}

/** A float32 scalar as TensorFlow 2 writes it. With `plugin: null` it has no metadata. */
export function tensor(tag: string, number: number, {plugin = 'scalars'} = {}): Buffer {
  const content = nested(4, new Uint8Array(Float32Array.of(number).buffer));
  return value(tag, nested(8, integer(1, 1), nested(2), content), plugin ? metadata(plugin) : undefined);
}

export function text(tag: string, body: string): Buffer {
  return value(tag, nested(8, integer(1, 7), nested(2, nested(2, integer(1, 1))), nested(8, body)), metadata('text'));
}

export function image(tag: string, size: number): Buffer {
  return value(tag, nested(4, integer(1, 64), integer(2, 64), integer(3, 3), nested(4, Buffer.alloc(size, 'pixels'))));
}

export function histogram(tag: string, buckets = 30): Buffer {
  const column = new Uint8Array(Float64Array.from({length: buckets}, (_, index) => index).buffer);
  return value(tag, nested(5, double(1, 0), double(2, buckets), nested(6, column), nested(7, column)));
}

function setting(held: unknown): Buffer {
  if (held === null) return integer(1, 0);
  if (typeof held === 'number') return double(2, held);
  if (typeof held === 'string') return nested(3, held);
  if (typeof held === 'boolean') return integer(4, Number(held));
  if (Array.isArray(held)) return nested(6, ...held.map(item => nested(1, setting(item))));
  return nested(5, ...settings(held));
}

function settings(config: object): Buffer[] {
  return Object.entries(config).map(([key, held]) => nested(1, nested(1, key), nested(2, setting(held))));
}

export function hparams(config: object): Buffer {
  return value('_hparams_/session_start_info', metadata('hparams', nested(3, ...settings(config))));
}

export function hparamsEnd(status: 'success' | 'failure' | 'running'): Buffer {
  const code = ['success', 'failure', 'running'].indexOf(status) + 1;
  return value('_hparams_/session_end_info', metadata('hparams', nested(4, integer(1, code))));
}

type Curves = {
  tags: string[];
  /** Both ends included; steps are positive. */
  from: number;
  to: number;
  valueAt: (step: number, tagIndex: number) => number;
  timeAt: (step: number, tagIndex: number) => number;
  encoding?: 'simple' | 'tensor';
  /** One event a step with all its values, in place of an event for each value. */
  together?: boolean;
};

/** Records for many steps at once, fast enough for files of hundreds of megabytes. */
export function curves({tags, from, to, valueAt, timeAt, encoding = 'simple', together = false}: Curves): Buffer {
  const values = tags.map(tag => (encoding === 'simple' ? simple(tag, 0) : tensor(tag, 0)));
  const groups = together ? [values] : values.map(one => [one]);
  const afterNumber = encoding === 'simple' ? 4 : 4 + metadata('scalars').length;
  const chunks = [];
  for (let first = from; first <= to; ) {
    const last = Math.min(to, 128 ** varint(first).length - 1);
    const row = Buffer.concat(groups.map(group => event(first, 0, ...group)));
    const bytes = Buffer.alloc(row.length * (last - first + 1), row);
    for (let step = first, at = 0; step <= last; step++) {
      const stepBytes = varint(step);
      let tagIndex = 0;
      for (const group of groups) {
        const end = at + 12 + bytes.readUInt32LE(at);
        bytes.writeDoubleLE(timeAt(step, tagIndex), at + 13);
        for (let index = 0; index < stepBytes.length; index++) bytes[at + 22 + index] = stepBytes[index];
        let place = group.reduce((start, one) => start - one.length, end);
        for (const one of group) {
          place += one.length;
          bytes.writeFloatLE(valueAt(step, tagIndex++), place - afterNumber);
        }
        at = bytes.writeUInt32LE(maskedCrc(bytes, at + 12, end), end);
      }
    }
    chunks.push(bytes);
    first = last + 1;
  }
  return Buffer.concat(chunks);
}
