import {basename} from 'node:path';
import {NEWLINE} from './ascii.ts';
import {isObject} from './flatten.ts';
import {type Format, HEAD_BYTES, type Reader} from './format.ts';
import {parseBeginning, parseJson} from './json/parse.ts';
import {Repeats} from './json/repeats.ts';
import {splitLines, textOf, wholeLines} from './lines.ts';
import {SAMPLE_ROWS} from './rows/evidence.ts';
import {addObject, areHistory} from './rows/objects.ts';
import {Recorder, type Row} from './rows/recorder.ts';
import type {Sink} from './sink.ts';

/** One line of final values looks just like a history of one row. */
const SUMMARY_FILE = /(?:summary|_results|^results|^best.*|^final.*)\.json$/i;
/** An opening row of settings may fill the head, so that only the name is left to go by. */
const LOG_FILE = /(?:\.log\.json|(?:log|metrics|history)\.jsonl)$/i;
/** Comments, rules, the fence around a pasted block, and the brackets of a list that has a row on each line. */
const DECORATION = /^(?:[\s|:-]*$|#|\/\/|```|[[\]]$)/;

/** An object on each line. */
export const jsonLines: Format = {
  name: 'json-lines',
  claims(head: Buffer, path: string): boolean {
    if (!head.includes('{')) return false;
    const lines = splitLines(textOf(head), SAMPLE_ROWS * 2).filter(line => !DECORATION.test(line.trim()));
    const objects = lines
      .map((line, index) =>
        index === lines.length - 1 && head.length >= HEAD_BYTES ? parseBeginning(Buffer.from(line)) : objectOn(line),
      )
      .filter(isObject);
    if (objects.length * 2 < lines.length || (lines.length === 1 && SUMMARY_FILE.test(basename(path)))) return false;
    return areHistory(objects) || (lines.length === 1 && head.length >= HEAD_BYTES && LOG_FILE.test(basename(path)));
  },
  open: sink => new LinesReader(sink),
};

function objectOn(line: string): Record<string, unknown> | undefined {
  const text = line.trim();
  const isBraced = /^[\s|]*\{/.test(text) && '},|'.includes(text[text.length - 1]);
  const value = isBraced ? parseJson(text.endsWith(',') ? text.slice(0, -1) : text) : undefined;
  return isObject(value) ? value : undefined;
}

/** mmengine numbers its validation rows by epoch, so their timings would seem to take the training's back. */
function withOwnTimings(object: Record<string, unknown>): Record<string, unknown> {
  if (!('data_time' in object && 'step' in object) || 'iter' in object || 'lr' in object || 'loss' in object)
    return object;
  return Object.fromEntries(
    Object.entries(object).map(([key, value]) => [/^(?:data_)?time$/.test(key) ? `val/${key}` : key, value]),
  );
}

class LinesReader implements Reader {
  readonly #recorder: Recorder;
  readonly #repeats: Repeats;
  #line = 0;

  constructor(sink: Sink) {
    this.#recorder = new Recorder(sink);
    this.#repeats = new Repeats(this.#recorder);
  }

  read(bytes: Buffer): number {
    const length = wholeLines(bytes);
    for (let at = 0; at < length; ) {
      const end = this.#repeats.take(bytes, at, this.#line + 1);
      if (end >= 0) this.#line++;
      at = end >= 0 ? end : this.#parse(bytes, at, bytes.indexOf(NEWLINE, at) + 1 || length);
    }
    return length;
  }

  end(rest: Buffer): void {
    for (const line of splitLines(textOf(rest))) this.#take(line, 'the last line is cut off');
  }

  looksWhole(rest: Buffer): boolean {
    return objectOn(textOf(rest)) !== undefined;
  }

  /** Takes the lines up to a line feed, of which lone CRs make several. Returns `end`. */
  #parse(bytes: Buffer, start: number, end: number): number {
    const text = bytes.toString('utf8', start, end);
    const lines = text.includes('\r') ? splitLines(text) : [text];
    for (const line of lines) {
      const row = this.#take(line, 'this line is not a JSON object');
      if (row && lines.length === 1 && bytes[end - 1] === NEWLINE) this.#repeats.offer(bytes, start, end, row);
    }
    return end;
  }

  /** Returns the line's row, if it is just one. */
  #take(line: string, complaint: string): Row | undefined {
    this.#line++;
    const object = objectOn(line);
    if (object) return addObject(this.#recorder, withOwnTimings(object), this.#line);
    if (!DECORATION.test(line.trim())) this.#takeGlued(line, complaint);
    return undefined;
  }

  /** A writer that was killed in mid-line, or that forgot a newline, leaves the next row on the same line. */
  #takeGlued(line: string, complaint: string): void {
    const firstKey = /^\s*(\{\s*"[^"]*")/.exec(line)?.[1] ?? '{"';
    const pieces = line.split(firstKey);
    const objects = line.includes('{"', 1) ? pieces.slice(1).map(piece => objectOn(firstKey + piece)) : [];
    for (const object of objects) if (object) addObject(this.#recorder, object, this.#line);
    if (objects.length === 0 || objects.includes(undefined) || pieces[0].replaceAll('\0', '').trim()) {
      this.#recorder.addStray(line.trimEnd(), this.#line, complaint);
    }
  }
}
