import {varintAt, varintEnd} from './protobuf.ts';

/** Bytes are compared a word at a time, so each stretch of a stencil is either empty or this long at least. */
const WORD = 4;

/** The bytes that a message had around its number, and what they were found to mean. */
class Stencil<Meaning> {
  readonly meaning: Meaning;
  readonly length: number;
  /** Pairs of an offset and the word that must be there. */
  readonly #words: readonly number[];
  /** The one that followed it last time. */
  next: Stencil<Meaning> = this;

  constructor(meaning: Meaning, length: number, words: readonly number[]) {
    this.meaning = meaning;
    this.length = length;
    this.#words = words;
  }

  fits(view: DataView, from: number, to: number): boolean {
    if (this.length > to - from) return false;
    const words = this.#words;
    for (let index = 0; index < words.length; index += 2) {
      if (view.getInt32(from + words[index], true) !== words[index + 1]) return false;
    }
    return true;
  }
}

/**
 * Recognises protobuf messages that begin with a name, without decoding it. Trainers log the same names in the same
 * order at every step, so the first guess is nearly always right.
 */
export class Stencils<Meaning> {
  readonly #byName = new Map<number, Stencil<Meaning>>();
  #last: Stencil<Meaning> | undefined;

  /** The stencil that fits the start of the message in `[from, to)`. */
  find(bytes: Buffer, view: DataView, from: number, to: number): Stencil<Meaning> | undefined {
    const guess = this.#last?.next;
    if (!guess?.fits(view, from, to)) return this.#lookUp(bytes, view, from, to);
    this.#last = guess;
    return guess;
  }

  /** Remembers the bytes in `[from, to)`, but for those of a number in `[holeFrom, holeTo)`. */
  learn(meaning: Meaning, bytes: Buffer, from: number, to: number, holeFrom = to, holeTo = to): void {
    if (holeFrom - from < WORD || (holeTo < to && to - holeTo < WORD)) return;
    const words: number[] = [];
    const cover = (start: number, end: number): void => {
      for (let at = start; at < end; at += WORD) {
        // The last word may overlap the one before.
        const place = Math.min(at, end - WORD);
        words.push(place - from, bytes.readInt32LE(place));
      }
    };
    cover(from, holeFrom);
    cover(holeTo, to);
    const stencil = new Stencil(meaning, to - from, words);
    this.#byName.set(nameHash(bytes, from, to), stencil);
    this.#follow(stencil);
  }

  #lookUp(bytes: Buffer, view: DataView, from: number, to: number): Stencil<Meaning> | undefined {
    const stencil = this.#byName.get(nameHash(bytes, from, to));
    if (!stencil?.fits(view, from, to)) return undefined;
    this.#follow(stencil);
    return stencil;
  }

  #follow(stencil: Stencil<Meaning>): void {
    if (this.#last) this.#last.next = stencil;
    this.#last = stencil;
  }
}

/** FNV-1a of the leading strings in fields 1 and 2, cut to a small integer. A clash costs only time. */
function nameHash(bytes: Buffer, at: number, to: number): number {
  let hash = 0;
  while (at < to && (bytes[at] === 0x0a || bytes[at] === 0x12)) {
    const end = Math.min(to, varintEnd(bytes, at + 1) + varintAt(bytes, at + 1));
    for (at++; at < end; at++) hash = Math.imul(hash ^ bytes[at], 0x01000193);
  }
  return hash >> 2;
}
