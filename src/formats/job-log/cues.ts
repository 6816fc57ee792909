const TABLE_BITS = 16;
const MIXER = 0x9e3779b1;

/** Whether a byte ends what was drawn: LF, CR, or the backspaces with which Keras wipes its bar. */
export function isBreak(byte: number): boolean {
  return byte === 10 || byte === 13 || byte === 8;
}

/** Tells, at a few instructions a byte, which lines cannot hold any of a list of words. It errs only towards "may". */
export class Cues {
  /** Whether the last line scanned may hold a cue. If so, the scan has stopped there, short of the line's end. */
  found = false;
  readonly #table = new Uint8Array(2 ** TABLE_BITS);

  /** Words have four letters or more. Only their last four are looked for, in any letter case. */
  constructor(words: readonly string[]) {
    for (const word of words) this.#table[slotOf(Buffer.from(word).readInt32BE(word.length - 4) | 0x20202020)] = 1;
  }

  /** Scans from `start` to a cue, a break or `end`, and returns where it stopped. */
  scan(bytes: Buffer, start: number, end: number): number {
    const table = this.#table;
    let window = 0;
    let at = start;
    for (; at < end; at++) {
      const byte = bytes[at];
      if (byte < 14 && isBreak(byte)) break;
      window = (window << 8) | byte | 0x20;
      if (table[slotOf(window)] === 1) {
        this.found = true;
        return at;
      }
    }
    this.found = false;
    return at;
  }
}

function slotOf(window: number): number {
  return Math.imul(window, MIXER) >>> (32 - TABLE_BITS);
}
