import {clamp} from '../../model/clamp.ts';
import type {OutputLine, OutputPlace} from '../../model/run.ts';
import {firstWhere} from '../../model/series.ts';
import type {ReadAt} from '../format.ts';
import {plainText} from '../job-log/prefix.ts';
import {Field} from '../protobuf.ts';
import {RECORD} from './messages.ts';
import {Records} from './records.ts';

const OUTPUT = {stream: 1, text: 3} as const;
/** Characters of a line that are kept. */
const LINE_LENGTH = 4000;
/** Bytes of the file after which a new stretch starts. */
const STRETCH_BYTES = 256 * 1024;

type LineHandler = (text: string, line: number) => void;

/** How far the output has got: the count of finished lines, and the unfinished one of stderr and of stdout. */
type Screen = {lines: number; readonly unfinished: [string, string]};

/** A part of the file that holds output, with the screen as it was before it. */
type Stretch = {readonly start: number; end: number; readonly before: Screen};

/** A run's console output. Only its places in the file are kept, and the lines are read again when asked for. */
export class Console {
  /** The step of the latest row, to which the lines that follow belong. */
  step = -Infinity;
  readonly #onLine: LineHandler;
  readonly #screen: Screen = {lines: 0, unfinished: ['', '']};
  readonly #stretches: Stretch[] = [];
  /** Each step at which lines were printed, with the first of them. */
  readonly #steps: number[] = [];
  readonly #firstLines: number[] = [];

  constructor(onLine: LineHandler) {
    this.#onLine = onLine;
  }

  /** Takes the output of the record at `[start, end)` of the file. */
  read(output: Field, start: number, end: number): void {
    const stretch = this.#stretches.at(-1);
    if (stretch && end - stretch.start <= STRETCH_BYTES) stretch.end = end;
    else this.#stretches.push({start, end, before: structuredClone(this.#screen)});
    const first = this.#screen.lines + 1;
    print(output, this.#screen, this.#onLine);
    if (this.#screen.lines < first || this.#steps.at(-1) === this.step) return;
    this.#steps.push(this.step);
    this.#firstLines.push(first);
  }

  around(place: OutputPlace, reach: number, readAt: ReadAt): OutputLine[] {
    const unfinished = this.#screen.unfinished.filter(text => shown(text));
    const centre = clamp(this.#lineAt(place), 1, this.#screen.lines + unfinished.length);
    const found: OutputLine[] = [];
    const keep: LineHandler = (text, line) => {
      if (Math.abs(line - centre) <= reach) found.push({line, text: shown(text), anchor: line === centre || undefined});
    };
    const stretches = this.#stretches;
    const after = (line: number): number => firstWhere(stretches.length, at => stretches[at].before.lines >= line);
    for (const stretch of stretches.slice(Math.max(0, after(centre - reach) - 1), after(centre + reach))) {
      replay(stretch, readAt, keep);
    }
    for (const [index, text] of unfinished.entries()) keep(text, this.#screen.lines + index + 1);
    return found;
  }

  #lineAt(place: OutputPlace): number {
    if (place === 'end') return Infinity;
    if ('line' in place) return place.line;
    const index = this.#steps.findLastIndex(step => step <= place.step);
    if (index < 0) return 1;
    // Before the first row comes the start-up, whose end is what lies nearest to training.
    if (this.#steps[index] === -Infinity) return (this.#firstLines[index + 1] ?? Infinity) - 1;
    return this.#firstLines[index];
  }
}

function print(output: Field, screen: Screen, onLine: LineHandler): void {
  const stream = output.get(OUTPUT.stream).integer === 0 ? 0 : 1;
  const lines = (screen.unfinished[stream] + output.get(OUTPUT.text).text).split('\n');
  screen.unfinished[stream] = lastDrawn(lines.pop() as string).slice(0, LINE_LENGTH);
  for (const text of lines) onLine(text, ++screen.lines);
}

function replay({start, end, before}: Stretch, readAt: ReadAt, onLine: LineHandler): void {
  const screen = structuredClone(before);
  const records = new Records(start, {
    record(bytes: Buffer, _view: DataView, from: number, to: number): void {
      for (const field of new Field(bytes, from, to).fields) {
        if (field.id === RECORD.output || field.id === RECORD.rawOutput) print(field, screen, onLine);
      }
    },
  });
  const bytes = readAt(start, end - start);
  records.salvage(bytes.subarray(records.read(bytes)));
}

/** What is left of a line that a progress bar has redrawn. A last carriage return has drawn over nothing yet. */
function lastDrawn(text: string): string {
  let end = text.length;
  while (text[end - 1] === '\r') end--;
  return text.slice(text.lastIndexOf('\r', end - 1) + 1, end + 1);
}

function shown(text: string): string {
  return plainText(lastDrawn(text), LINE_LENGTH).replaceAll('\b', '');
}
