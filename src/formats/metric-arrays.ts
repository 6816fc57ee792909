import {parse} from 'node:path';
import {size} from '../model/figures.ts';
import {LIMITS, Refusal} from '../model/limits.ts';
import {OPEN_SQUARE} from './ascii.ts';
import {NOT_A_ROW} from './complaints.ts';
import {isObject} from './flatten.ts';
import {type Format, HEAD_BYTES, type Reader} from './format.ts';
import {holdsCurves, readCurves} from './json/curves.ts';
import {isMargin, openingOf, salvage} from './json/parse.ts';
import {RowList} from './json/row-list.ts';
import {lineFeeds} from './lines.ts';
import {isOutcome} from './rows/names.ts';
import {addObject, areHistory, jsonCell} from './rows/objects.ts';
import {Recorder, type Row} from './rows/recorder.ts';
import {exportedMetric} from './rows/tensorboard-export.ts';
import type {Sink} from './sink.ts';

const OPENS = /^(?:\{[\s|]*"|\[[\s|]*[[{])/;
const NAMED_HISTORY = /train.*(?:history|log|curve)/i;

/** One JSON document: an object with a list for each metric, or a list of rows. */
export const metricArrays: Format = {
  name: 'metric-arrays',
  rewritten: true,
  claims(bytes: Buffer, path: string): boolean {
    const head = asJson(bytes);
    const start = openingOf(head);
    if (start < 0 || !OPENS.test(head.toString('latin1', start, start + 200))) return false;
    const {value, fault} = salvage(head);
    if (Array.isArray(value))
      return isTriple(value[0]) || areHistory(value.filter(isObject)) || isWholeHistory(value[0]);
    const moreObjectsFollow = fault && /^[\s|,]*\{/.test(head.toString('latin1', fault.at, fault.at + 10));
    const {name} = parse(path);
    const hints = {
      isCut: head.length >= HEAD_BYTES,
      isNamedSo: NAMED_HISTORY.test(name) || (/loss/i.test(name) && isOutcome(name)),
    };
    return isObject(value) && !moreObjectsFollow && holdsCurves(value, hints);
  },
  open: (sink, path) => new DocumentReader(sink, path),
};

/** Keras's history is often saved with `str`, and sometimes then as one JSON string. */
function asJson(bytes: Buffer): Buffer {
  if (!/^(?:"?\{'|"\{\\")[^'"]+['"]: ?[[{]/.test(bytes.toString('latin1', 0, 200))) return bytes;
  const text = bytes
    .toString('latin1')
    .replace(/^"|(?<=\})"\s*$/g, '')
    .replace(/'|\\"/g, '"')
    .replace(/np\.\w{1,9}\(([^()]{1,40})\)/g, '$1')
    .replace(/(?<=[[ -])(?:nan|inf)(?=[,\]])/g, word => (word === 'nan' ? 'NaN' : 'Infinity'));
  return Buffer.from(text, 'latin1');
}

/** Cross-validation leaves a list with a history for each fold. */
function isWholeHistory(item: unknown): item is Record<string, unknown[]> {
  const isCurve = (values: unknown): boolean => Array.isArray(values) && typeof values[0] === 'number';
  return isObject(item) && isCurve(item.loss ?? item.train_loss) && Object.values(item).every(Array.isArray);
}

/** TensorBoard's export has `[time, step, value]` for each point. */
function isTriple(row: unknown): row is [number, number, unknown] {
  return (
    Array.isArray(row) && row.length === 3 && row[0] > 1e9 && row[0] < 5e9 && Number.isInteger(row[1]) && row[1] < 1e12
  );
}

class DocumentReader implements Reader {
  readonly #sink: Sink;
  readonly #path: string;
  readonly #recorder: Recorder;
  #rows: RowList | undefined;
  #exported: string | undefined;
  #folds = 0;

  constructor(sink: Sink, path: string) {
    this.#sink = sink;
    this.#path = path;
    this.#recorder = new Recorder(sink);
  }

  read(bytes: Buffer): number {
    if (this.#rows) return this.#rows.read(bytes);
    const start = openingOf(bytes) + 1;
    if (bytes[start - 1] === OPEN_SQUARE) {
      this.#rows = new RowList(this.#sink, this.#recorder, 1 + lineFeeds(bytes, 0, start), (row, line) =>
        this.#addRow(row, line),
      );
      return start + this.#rows.read(bytes.subarray(start));
    }
    if (bytes.length <= LIMITS.wholeFileBytes) return 0;
    throw new Refusal(`larger than ${size(LIMITS.wholeFileBytes)}, which is the limit for a JSON file of lists`);
  }

  end(rest: Buffer): void {
    if (this.#rows) {
      if (!this.#rows.closed)
        this.#sink.problem('the file is cut off; every whole row of it was read', this.#rows.line);
      else if (!isMargin(rest.subarray(1))) this.#sink.problem('what follows the list is left out', this.#rows.line);
      return;
    }
    const {value, fault} = salvage(asJson(rest));
    if (fault) {
      this.#sink.problem(
        `the file is ${fault.cause} about here; what comes before was read`,
        1 + lineFeeds(rest, 0, fault.at),
      );
    }
    if (isObject(value)) readCurves(value, this.#sink);
  }

  #addRow(row: unknown, line: number): Row | undefined {
    if (isWholeHistory(row)) {
      this.#folds++;
      readCurves(row, this.#sink.part(`fold ${this.#folds}`));
    } else if (isObject(row)) return addObject(this.#recorder, row, line);
    else if (isTriple(row)) {
      this.#exported ??= exportedMetric(this.#path, this.#sink);
      const value = jsonCell(row[2]);
      if (typeof value === 'number') this.#sink.track(this.#exported).add(row[1], value, row[0]);
    } else this.#sink.problem(NOT_A_ROW, line);
    return undefined;
  }
}
