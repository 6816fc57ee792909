import {size} from '../model/figures.ts';
import {LIMITS, Refusal} from '../model/limits.ts';

/** How many of the bytes are whole lines, ended by LF or CR. A last CR waits, since its LF may follow. */
export function wholeLines(bytes: Buffer): number {
  const newline = bytes.lastIndexOf(10);
  const length = newline + 2 + bytes.subarray(newline + 1, -1).lastIndexOf(13);
  if (bytes.length - length > LIMITS.lineBytes) {
    throw new Refusal(`a line is longer than ${size(LIMITS.lineBytes)}, which is the limit`);
  }
  return length;
}

const decoder = new TextDecoder();

/** UTF-8 as text, without a leading byte order mark. */
export function textOf(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}
