import {basename} from 'node:path';
import {isObject} from './flatten.ts';
import {type Format, HEAD_BYTES, type Reader} from './format.ts';
import {parseBeginning, parseJson} from './json/parse.ts';
import {textOf, wholeLines} from './lines.ts';
import {SAMPLE_ROWS} from './rows/evidence.ts';
import {splitLines} from './rows/lines.ts';
import {addObject, areHistory} from './rows/objects.ts';
import {Recorder} from './rows/recorder.ts';
import type {Sink} from './sink.ts';

/** One line of final values looks just like a history of one row. */
const SUMMARY_FILE = /(?:summary|_results|^results|^best.*|^final.*)\.json$/i;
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
    return areHistory(objects);
  },
  open: sink => new LinesReader(sink),
};

function objectOn(line: string): Record<string, unknown> | undefined {
  const text = line.trim();
  const isBraced = /^[\s|]*\{/.test(text) && '},|'.includes(text[text.length - 1]);
  const value = isBraced ? parseJson(text.endsWith(',') ? text.slice(0, -1) : text) : undefined;
  return isObject(value) ? value : undefined;
}

class LinesReader implements Reader {
  readonly #recorder: Recorder;
  #line = 0;

  constructor(sink: Sink) {
    this.#recorder = new Recorder(sink);
  }

  read(bytes: Buffer): number {
    const length = wholeLines(bytes);
    for (const line of splitLines(textOf(bytes.subarray(0, length))))
      this.#take(line, 'this line is not a JSON object');
    return length;
  }

  end(rest: Buffer): void {
    for (const line of splitLines(textOf(rest))) this.#take(line, 'the last line is cut off');
  }

  looksWhole(rest: Buffer): boolean {
    return objectOn(textOf(rest)) !== undefined;
  }

  #take(line: string, complaint: string): void {
    this.#line++;
    const object = objectOn(line);
    if (object) addObject(this.#recorder, object, this.#line);
    else if (!DECORATION.test(line.trim())) this.#takeGlued(line, complaint);
  }

  /** A writer that was killed in mid-line, or that forgot a newline, leaves the next row on the same line. */
  #takeGlued(line: string, complaint: string): void {
    const firstKey = /^\s*(\{\s*"[^"]*")/.exec(line)?.[1] ?? '{"';
    const pieces = line.split(firstKey);
    const objects = line.includes('{"', 1) ? pieces.slice(1).map(piece => objectOn(firstKey + piece)) : [];
    for (const object of objects) if (object) addObject(this.#recorder, object, this.#line);
    if (objects.length === 0 || objects.includes(undefined) || pieces[0].replaceAll('\0', '').trim()) {
      this.#recorder.addStray(line, this.#line, complaint);
    }
  }
}
