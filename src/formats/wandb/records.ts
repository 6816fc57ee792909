import {crc32} from 'node:zlib';
import {size} from '../../model/figures.ts';
import {LIMITS} from '../../model/limits.ts';
import {viewOf} from '../protobuf.ts';

/** Blocks start at multiples of this in the file. A record is cut into chunks so that none crosses a block's end. */
const BLOCK = 32768;
/** A chunk starts with a checksum of 4 bytes, a length of 2 and a type of 1. */
const HEADER = 7;
const TYPE = {whole: 1, first: 2, middle: 3, last: 4} as const;

/** What `#readRecord` returns in place of the record's end. */
const UNFINISHED = -1;
const DAMAGED = -2;
const TOO_LONG = -3;

export type RecordHandler = {
  /** A sound record in `[from, to)`. Its chunks take up `[start, end)` of the file. */
  record(bytes: Buffer, view: DataView, from: number, to: number, start: number, end: number): void;
  /** Called once for each stretch that is skipped. */
  skipped?(offset: number, cause: string): void;
};

/** Takes records out of the blocks of a LevelDB log. A record is used only once all its chunks are there. */
export class Records {
  readonly #handler: RecordHandler;
  /** Where in the file the bytes of the next read start. */
  offset: number;
  /** Set from a damaged chunk up to the next sound record. */
  isLost = false;

  constructor(offset: number, handler: RecordHandler) {
    this.offset = offset;
    this.#handler = handler;
  }

  /** Returns how many bytes it has used. */
  read(bytes: Buffer): number {
    const view = viewOf(bytes);
    let at = 0;
    while (at < bytes.length) {
      const end = this.#readRecord(bytes, view, at);
      if (end === UNFINISHED) break;
      if (end < 0) this.#lose(at, end);
      at = end < 0 ? at + 1 : end;
    }
    this.offset += at;
    return at;
  }

  /** Reads what follows a record that will never be finished, since it may be only its length that is wrong. */
  salvage(rest: Buffer): void {
    for (let at = 0; at < rest.length; at += this.read(rest.subarray(at))) {
      this.isLost = true;
      this.offset++;
      at++;
    }
  }

  #lose(at: number, why: number): void {
    const cause = why === TOO_LONG ? `a record longer than the limit of ${size(LIMITS.lineBytes)}` : 'wrong checksum';
    if (!this.isLost) this.#handler.skipped?.(this.offset + at, cause);
    this.isLost = true;
  }

  /** Returns where the record at `at` ends, or the padding if that is what is there. */
  #readRecord(bytes: Buffer, view: DataView, at: number): number {
    const room = this.#roomAt(at);
    if (room < HEADER) return at + room;
    if (at + HEADER > bytes.length) return UNFINISHED;
    const type = bytes[at + HEADER - 1];
    if (type === TYPE.first) return this.#readSpanning(bytes, view, at);
    const end = at + HEADER + view.getUint16(at + 4, true);
    if (type !== TYPE.whole || end - at > room) return DAMAGED;
    if (end > bytes.length) return UNFINISHED;
    if (!isSound(view, at, end)) return DAMAGED;
    this.isLost = false;
    this.#handler.record(bytes, view, at + HEADER, end, this.offset + at, this.offset + end);
    return end;
  }

  /** Every chunk of such a record but the last fills its block. */
  #readSpanning(bytes: Buffer, view: DataView, start: number): number {
    const parts: Buffer[] = [];
    let at = start;
    for (let isLast = false; !isLast; ) {
      if (at - start > LIMITS.lineBytes) return TOO_LONG;
      if (at + HEADER > bytes.length) return UNFINISHED;
      const type = bytes[at + HEADER - 1];
      const end = at + HEADER + view.getUint16(at + 4, true);
      const spare = this.#roomAt(at) - (end - at);
      isLast = type === TYPE.last;
      if (isLast ? spare < 0 : spare !== 0 || (at > start && type !== TYPE.middle)) return DAMAGED;
      if (end > bytes.length) return UNFINISHED;
      if (!isSound(view, at, end)) return DAMAGED;
      parts.push(bytes.subarray(at + HEADER, end));
      at = end;
    }
    const record = Buffer.concat(parts);
    this.isLost = false;
    this.#handler.record(record, viewOf(record), 0, record.length, this.offset + start, this.offset + at);
    return at;
  }

  #roomAt(at: number): number {
    return BLOCK - ((this.offset + at) % BLOCK);
  }
}

/** The checksum covers the type and the payload. */
function isSound(view: DataView, at: number, end: number): boolean {
  const from = at + HEADER - 1;
  return crc32(new Uint8Array(view.buffer, view.byteOffset + from, end - from)) === view.getUint32(at, true);
}
