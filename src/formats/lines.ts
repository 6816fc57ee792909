import {LIMITS} from '../model/limits.ts';
import {NEWLINE, RETURN} from './ascii.ts';
import {tooLong} from './complaints.ts';

/** How many of the bytes are whole lines, ended by LF or CR. A last CR waits, since its LF may follow. */
export function wholeLines(bytes: Buffer): number {
  const newline = bytes.lastIndexOf(NEWLINE);
  const length = newline + 2 + bytes.subarray(newline + 1, -1).lastIndexOf(RETURN);
  if (bytes.length - length > LIMITS.lineBytes) throw tooLong('line');
  return length;
}

const decoder = new TextDecoder();

/** UTF-8 as text, without a leading byte order mark. */
export function textOf(bytes: Uint8Array): string {
  return decoder.decode(bytes);
}

/** The first `most` lines of a text, without their line ends. A last line needs none. */
export function splitLines(text: string, most?: number): string[] {
  const lines = text.split(text.includes('\r') ? /\r\n?|\n/ : '\n', most);
  if (lines.at(-1) === '') lines.pop();
  return lines;
}

/** How many line feeds the bytes hold. */
export function lineFeeds(bytes: Buffer, start = 0, end = bytes.length): number {
  let count = 0;
  for (let at = start; at < end; at++) if (bytes[at] === 10) count++;
  return count;
}

/** The length of the first `length` bytes, which are whole lines, without the last `count` of those. */
export function withoutLastLines(bytes: Buffer, length: number, count: number): number {
  let end = length;
  for (let left = count; left > 0; left--) {
    end -= bytes[end - 1] === NEWLINE && bytes[end - 2] === RETURN ? 2 : 1;
    while (end > 0 && bytes[end - 1] !== NEWLINE && bytes[end - 1] !== RETURN) end--;
  }
  return end;
}

/** NULs alone prove little: a network file system fills with them what a dying node never wrote. */
export function isBinary(head: Buffer): boolean {
  const sample = head.subarray(0, 4096);
  let controls = 0;
  let zeros = 0;
  for (const byte of sample) {
    if (byte === 0) zeros++;
    else if (byte < 7 || (byte > 15 && byte < 27)) controls++;
  }
  return controls > 2 + sample.length / 200 || (zeros > 0 && sample.subarray(0, 32).includes(0));
}
