import {clamp} from '../../model/clamp.ts';
import type {OutputLine, OutputPlace} from '../../model/run.ts';
import {lastUpTo} from '../../model/series.ts';
import {NEWLINE} from '../ascii.ts';
import type {ReadAt} from '../format.ts';
import {textOf} from '../lines.ts';
import {plainText} from './prefix.ts';

/** Bytes between the lines whose offsets are remembered, and bytes read at a time. */
const BLOCK_BYTES = 256 * 1024;
/** Bytes kept of each end of a long line. */
const END_BYTES = 16 * 1024;
const SHOWN_CHARACTERS = 2000;
const BAR = /^.{0,200}(?:\d%\||\d\/\d+ (?:\[[=>.]+\]|━))/;

/** `count` lines with steps, evenly spaced in both. */
type Stretch = {readonly step: number; readonly line: number; stepStride: number; lineStride: number; count: number};

/** Finds the lines of a log again, from a few offsets and the pattern in which its steps were printed. */
export class LineIndex {
  readonly #lines = [1];
  readonly #offsets = [0];
  readonly #stretches: Stretch[] = [];
  #nextOffset = BLOCK_BYTES;
  #step = NaN;
  /** For a counter that restarts with each epoch: the steps of those gone by, as the run's curves count them. */
  #carried = 0;
  #epoch = NaN;

  /** Says where a line begins. */
  addLine(line: number, offset: number): void {
    if (offset < this.#nextOffset) return;
    this.#lines.push(line);
    this.#offsets.push(offset);
    this.#nextOffset = offset + BLOCK_BYTES;
  }

  /** Of several lines of one step, the first stands for it. */
  addStep(logged: number, line: number, epoch: number): void {
    if (this.#carried + logged < this.#step) this.#carryOver(logged, epoch);
    this.#epoch = epoch;
    const step = this.#carried + logged;
    if (step === this.#step) return;
    const last = this.#stretches[this.#stretches.length - 1];
    if (last?.count === 1 && step > this.#step) {
      last.stepStride = step - last.step;
      last.lineStride = line - last.line;
    }
    this.#step = step;
    if (last && step === last.step + last.count * last.stepStride && line === last.line + last.count * last.lineStride)
      last.count++;
    else this.#stretches.push({step, line, stepStride: 1, lineStride: 0, count: 1});
  }

  /** `lastLine` is the last that has been read, though the file may have grown since. */
  around(place: OutputPlace, reach: number, lastLine: number, readAt: ReadAt): OutputLine[] {
    const centre = Math.min(lastLine, this.#lineAt(place));
    const from = Math.max(1, centre - reach - 1);
    const mark = Math.max(0, lastUpTo(this.#lines, from));
    const lines = readLines(readAt, this.#offsets[mark], this.#lines[mark], from, Math.max(1, centre) + reach);
    const anchor = clamp(centre, 1, lines.at(-1)?.line ?? 1);
    return lines
      .filter(({line}) => line >= anchor - reach)
      .map(found => (found.line === anchor ? {...found, anchor: true} : found));
  }

  /** A step that falls as the epoch rises counts on. One that falls with the epoch begins another attempt. */
  #carryOver(logged: number, epoch: number): void {
    if (epoch > this.#epoch) this.#carried = this.#step + (logged === 0 ? this.#stretches[0].stepStride : 0);
    else if (epoch < this.#epoch) this.#carried = 0;
  }

  /** The newest attempt holds from its first step on, so the search runs backwards. */
  #lineAt(place: OutputPlace): number {
    if (place === 'end') return Infinity;
    if ('line' in place) return place.line;
    const {step} = place;
    const stretch = this.#stretches.findLast(stretch => stretch.step <= step);
    if (!stretch) return this.#stretches[0]?.line ?? 1;
    const strides = Math.min(stretch.count - 1, Math.floor((step - stretch.step) / stretch.stepStride));
    return stretch.line + strides * stretch.lineStride;
  }
}

/** Lines `from` to `to`, reading on from line `first`, which begins at `start`. */
function readLines(readAt: ReadAt, start: number, first: number, from: number, to: number): OutputLine[] {
  const spans: [start: number, end: number][] = [];
  let line = first;
  let lineStart = start;
  for (let offset = start; line <= to; ) {
    const block = readAt(offset, BLOCK_BYTES);
    for (let at = block.indexOf(NEWLINE); at >= 0 && line <= to; at = block.indexOf(NEWLINE, at + 1)) {
      if (line++ >= from) spans.push([lineStart, offset + at]);
      lineStart = offset + at + 1;
    }
    offset += block.length;
    if (block.length === BLOCK_BYTES) continue;
    if (line >= from && line <= to && lineStart < offset) spans.push([lineStart, offset]);
    break;
  }
  return spans.map(([start, end], index) => ({line: from + index, text: shown(readAt, start, end)}));
}

/** What a line says: all that was drawn on it, but of its progress bars only the last. */
function shown(readAt: ReadAt, start: number, end: number): string {
  const isLong = end - start > 2 * END_BYTES;
  const drawingsAt = (offset: number, length: number): string[] => textOf(readAt(offset, length)).split(/[\r\b]+/);
  const drawings = drawingsAt(start, isLong ? END_BYTES : end - start);
  if (isLong) drawings.push(...drawingsAt(end - END_BYTES, END_BYTES).slice(1));
  const texts = drawings.map(drawing => plainText(drawing, END_BYTES)).filter(Boolean);
  const lastBar = texts.findLastIndex(text => BAR.test(text));
  const kept = texts.filter((text, index) => index === lastBar || !BAR.test(text));
  // A counter that overwrites itself is a bar in all but looks.
  const text = kept.slice(-3).join('  ');
  return text.length > SHOWN_CHARACTERS ? `${text.slice(0, SHOWN_CHARACTERS)}...` : text;
}
