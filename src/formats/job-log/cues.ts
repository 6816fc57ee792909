import {group} from 'd3-array';

const TABLE_BITS = 15;
const MIXER = 0x9e3779b1;
/** Set in a letter, this bit makes it lower case. */
const LOWER = 0x20;

/** Whether a byte ends what was drawn: LF, CR, or the backspaces with which Keras wipes its bar. */
export function isBreak(byte: number): boolean {
  return byte === 10 || byte === 13 || byte === 8;
}

/** Tells, at a few instructions a byte, whether a line holds any of a list of words, in any letter case. */
export class Cues {
  /** Whether the last line scanned holds a cue. If so, the scan has stopped there, short of the line's end. */
  found = false;
  /** 1 for each hash of a word's last four letters. */
  readonly #table = new Uint8Array(2 ** TABLE_BITS);
  readonly #words: ReadonlyMap<number, readonly Uint8Array[]>;

  /** Each word has four letters or more. */
  constructor(words: readonly string[]) {
    const folded = words.map(word => Buffer.from(Buffer.from(word).map(byte => byte | LOWER)));
    this.#words = group(folded, word => slotOf(word.readInt32BE(word.length - 4)));
    for (const slot of this.#words.keys()) this.#table[slot] = 1;
  }

  /** Scans from `start` to a cue, a break or the end, and returns where it stopped. */
  scan(bytes: Uint8Array, start: number): number {
    const table = this.#table;
    const end = bytes.length;
    let window = 0;
    let at = start;
    for (; at < end; at++) {
      const byte = bytes[at];
      if (byte < 14 && isBreak(byte)) break;
      window = (window << 8) | byte | LOWER;
      if (table[slotOf(window)] === 1 && this.#endsWord(bytes, start, at, window)) {
        this.found = true;
        return at;
      }
    }
    this.found = false;
    return at;
  }

  #endsWord(bytes: Uint8Array, start: number, last: number, window: number): boolean {
    for (const word of this.#words.get(slotOf(window)) ?? []) {
      const from = last + 1 - word.length;
      let same = 0;
      while (from >= start && same < word.length && (bytes[from + same] | LOWER) === word[same]) same++;
      if (same === word.length) return true;
    }
    return false;
  }
}

function slotOf(window: number): number {
  return Math.imul(window, MIXER) >>> (32 - TABLE_BITS);
}
