import {basename} from 'node:path';
import {grouped, size} from '../../model/figures.ts';
import {LIMITS} from '../../model/limits.ts';
import {cutOffAt, skippedAt} from '../complaints.ts';
import type {Format, Reader} from '../format.ts';
import {viewOf} from '../protobuf.ts';
import type {Sink} from '../sink.ts';
import {checksumHolds} from './checksum.ts';
import {Events, holdsOnlyMedia, isEventStart} from './events.ts';

/** A record is a length with its checksum, then a payload with its own. */
const HEADER = 12;
const FOOTER = 4;
/** This much of a longer payload is looked at first, to see if the rest can be skipped. */
const PEEK = 2048;

/** TensorBoard's event files. */
export const tfevents: Format = {
  name: 'tfevents',
  claims(head: Buffer, path: string): boolean {
    const view = viewOf(head);
    // Data sets come in the same records. Only the name can vouch for a file whose first record is damaged.
    const at = basename(path).includes('tfevents') ? nextHeader(view, 0) : 0;
    return at + HEADER < head.length && isHeader(view, at) && isEventStart(head[at + HEADER]);
  },
  open: (sink: Sink): Reader => new RecordReader(sink),
};

function isHeader(view: DataView, at: number): boolean {
  return view.getInt32(at + 4, true) === 0 && view.getInt32(at, true) > 0 && checksumHolds(view, at, at + 8);
}

/** The first place from `at` on that holds a header, or that is too near the end to tell. */
function nextHeader(view: DataView, at: number): number {
  while (at + HEADER <= view.byteLength && !isHeader(view, at)) at++;
  return at;
}

class RecordReader implements Reader {
  readonly #sink: Sink;
  readonly #events: Events;
  /** By length, the checksum that was found right for it, or 0. */
  readonly #lengthChecksums = new Int32Array(256);
  /** Where in the file the bytes of the next read start. */
  #offset = 0;
  /** Where in the file the last damage was noticed, or the search for a good record after it has got to. */
  #damagedUpTo = -1;

  constructor(sink: Sink) {
    this.#sink = sink;
    this.#events = new Events(sink);
  }

  read(bytes: Buffer): number {
    const view = viewOf(bytes);
    let at = 0;
    while (at + HEADER <= bytes.length) {
      at = this.#readPlain(bytes, view, at);
      const next = at + HEADER <= bytes.length ? this.#readOne(bytes, view, at) : at;
      if (next === at) break;
      at = next;
    }
    this.#offset += at;
    return at;
  }

  end(rest: Buffer): void {
    if (this.#offset === this.#damagedUpTo && rest.length < HEADER) return;
    this.#sink.problem(cutOffAt(this.#offset));
  }

  /** Reads on for as long as records are whole, sound and of a short length met before, which nearly all are. */
  #readPlain(bytes: Buffer, view: DataView, at: number): number {
    const known = this.#lengthChecksums;
    const events = this.#events;
    const last = bytes.length - FOOTER;
    while (at + HEADER <= last) {
      const length = view.getInt32(at, true);
      if (length >>> 8 !== 0 || view.getInt32(at + 4, true) !== 0) break;
      const checksum = known[length];
      const to = at + HEADER + length;
      if (checksum === 0 || checksum !== view.getInt32(at + 8, true)) break;
      if (to > last || !checksumHolds(view, at + HEADER, to)) break;
      events.read(bytes, view, at + HEADER, to);
      at = to + FOOTER;
    }
    return at;
  }

  /** Deals with any record, and returns where to go on: at the same place if more bytes are needed. */
  #readOne(bytes: Buffer, view: DataView, at: number): number {
    if (!isHeader(view, at)) return this.#passDamage(view, at);
    const length = view.getInt32(at, true);
    const from = at + HEADER;
    const to = from + length;
    if (length < this.#lengthChecksums.length) this.#lengthChecksums[length] = view.getInt32(at + 8, true);
    if (length > PEEK) {
      if (from + PEEK > bytes.length) return at;
      if (holdsOnlyMedia(bytes.subarray(from, from + PEEK), length)) return to + FOOTER;
    }
    if (length > LIMITS.lineBytes) {
      const place = grouped(this.#offset + at);
      this.#sink.problem(`the record at byte ${place} is longer than ${size(LIMITS.lineBytes)}, which is the limit`);
      return to + FOOTER;
    }
    if (to + FOOTER > bytes.length) return at;
    if (!checksumHolds(view, from, to)) return this.#passDamage(view, at);
    this.#events.read(bytes, view, from, to);
    return to + FOOTER;
  }

  /** Even a sound length is not trusted here: a killed writer leaves half a record, and the next may append to it. */
  #passDamage(view: DataView, at: number): number {
    if (this.#offset + at !== this.#damagedUpTo) {
      this.#sink.problem(skippedAt(this.#offset + at, 'wrong checksum'));
    }
    const next = nextHeader(view, at + 1);
    this.#damagedUpTo = this.#offset + next;
    return next;
  }
}
