import {Refusal} from '../../model/limits.ts';
import type {OutputLine, OutputPlace} from '../../model/run.ts';
import {cutOffAt, skippedAt} from '../complaints.ts';
import type {Format, ReadAt, Reader} from '../format.ts';
import {Field, varintAt, varintEnd} from '../protobuf.ts';
import type {Sink} from '../sink.ts';
import {readConfig, readRun} from './config.ts';
import {Console} from './console.ts';
import {Ending} from './ending.ts';
import {History} from './history.ts';
import {RECORD} from './messages.ts';
import {type RecordHandler, Records} from './records.ts';

/** A file starts with this, and then one byte of version. */
const SIGNATURE = Buffer.from(':W&B\xe1\xbe', 'latin1');
const FILE_HEADER = SIGNATURE.length + 1;
/** The first byte of a record's number, which comes before its contents. */
const NUMBER_KEY = 0x08;

/** The transaction log of Weights & Biases, `run-ID.wandb`. */
export const wandb: Format = {
  name: 'wandb',
  claims: (head: Buffer): boolean => SIGNATURE.equals(head.subarray(0, SIGNATURE.length)),
  open: (sink: Sink, path: string): Reader => new LogReader(sink, path),
};

class LogReader implements Reader, RecordHandler {
  readonly #sink: Sink;
  readonly #records = new Records(FILE_HEADER, this);
  readonly #history: History;
  readonly #ending: Ending;
  readonly #console: Console;
  #isPastHeader = false;

  constructor(sink: Sink, path: string) {
    this.#sink = sink;
    this.#history = new History(sink);
    this.#ending = new Ending(sink);
    this.#console = new Console((text, line) => this.#ending.printed(text, line));
    // A live file may be only its header for minutes, until the writer has filled a block.
    sink.note({isTraining: true, id: /run-([\w-]+)\.wandb$/.exec(path.slice(path.lastIndexOf('/')))?.[1]});
  }

  read(bytes: Buffer): number {
    if (this.#isPastHeader) return this.#records.read(bytes);
    if (bytes.length < FILE_HEADER) return 0;
    const version = bytes[SIGNATURE.length];
    if (version !== 0) throw new Refusal(`a W&B log of version ${version}; only version 0 can be read`);
    this.#isPastHeader = true;
    return FILE_HEADER + this.#records.read(bytes.subarray(FILE_HEADER));
  }

  end(rest: Buffer): void {
    if (!this.#isPastHeader) return;
    const {offset, isLost} = this.#records;
    if (!isLost) this.#sink.problem(cutOffAt(offset));
    this.#records.salvage(rest);
  }

  output(place: OutputPlace, reach: number, readAt: ReadAt): OutputLine[] {
    return this.#console.around(place, reach, readAt);
  }

  skipped(offset: number, cause: string): void {
    this.#sink.problem(skippedAt(offset, cause));
  }

  record(bytes: Buffer, view: DataView, from: number, to: number, start: number, end: number): void {
    const keyAt = bytes[from] === NUMBER_KEY ? varintEnd(bytes, from + 1) : from;
    const kind = varintAt(bytes, keyAt) >>> 3;
    if (kind === RECORD.stats) return;
    const body = kind === RECORD.history || kind === RECORD.summary ? Field.at(bytes, keyAt) : undefined;
    if (body && body.to <= to) this.#readItems(body, view);
    else for (const field of new Field(bytes, from, to).fields) this.#readField(field, view, start, end);
  }

  #readItems(body: Field, view: DataView): void {
    if (body.id === RECORD.summary) {
      this.#history.readSummary(body, view);
      return;
    }
    const step = this.#history.readRow(body, view);
    this.#console.step = step;
    this.#ending.progress(step);
  }

  #readField(field: Field, view: DataView, start: number, end: number): void {
    switch (field.id) {
      case RECORD.history:
      case RECORD.summary:
        this.#readItems(field, view);
        break;
      case RECORD.output:
      case RECORD.rawOutput:
        if (!this.#sink.notes.hasOutput) this.#sink.note({hasOutput: true});
        this.#console.read(field, start, end);
        break;
      case RECORD.run:
        readRun(field, this.#sink);
        break;
      case RECORD.config:
        readConfig(field, this.#sink);
        break;
      case RECORD.metric:
        this.#history.define(field);
        break;
      case RECORD.exit:
        this.#ending.exit(field);
        break;
      case RECORD.preempting:
        this.#ending.preempting();
    }
  }
}
