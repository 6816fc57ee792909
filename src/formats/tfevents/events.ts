import {DELIMITED, Field, varintAt, varintEnd} from '../protobuf.ts';
import type {Sink} from '../sink.ts';
import {mayHoldSettings} from './settings.ts';
import {VALUE, Values} from './values.ts';

const EVENT = {wallTime: 1, step: 2, fileVersion: 3, summary: 5, sessionLog: 7} as const;
const SESSION = {status: 1, checkpointPath: 2} as const;
const STATUS = {start: 1, stop: 2, checkpoint: 3} as const;

/** The first bytes of the fields that writers put in every event, in their order. */
const WALL_TIME_KEY = 0x09;
const STEP_KEY = 0x10;
const VERSION_KEY = 0x1a;
const SUMMARY_KEY = 0x2a;

export function isEventStart(byte: number): boolean {
  return [WALL_TIME_KEY, STEP_KEY, VERSION_KEY, SUMMARY_KEY].includes(byte);
}

/** Whether an event of `length` bytes that begins with `start` is one image, histogram, graph or the like. */
export function holdsOnlyMedia(start: Buffer, length: number): boolean {
  const body = firstOverrun(start, 0);
  if (!body || body.to > length) return false;
  if (body.id !== EVENT.summary) return body.to === length;
  const value = Field.at(start, body.from);
  if (value?.to !== length) return false;
  const tag = Field.at(start, value.from);
  const bulk = firstOverrun(start, value.from);
  // A scalar may have a long description in its metadata.
  if (!bulk || bulk.id === VALUE.tag || bulk.id === VALUE.metadata) return false;
  return tag?.id === VALUE.tag && !mayHoldSettings(tag.text);
}

/** The first field from `at` on that goes past the end of `bytes`. */
function firstOverrun(bytes: Buffer, at: number): Field | undefined {
  let field = Field.at(bytes, at);
  while (field && field.to <= bytes.length) field = Field.at(bytes, field.to);
  return field;
}

/** Reads the events of one file. */
export class Events {
  readonly #sink: Sink;
  readonly #values: Values;

  constructor(sink: Sink) {
    this.#sink = sink;
    this.#values = new Values(sink);
  }

  /** A time, a step and a summary, in that order, are read in place. */
  read(bytes: Buffer, view: DataView, from: number, to: number): void {
    let at = from + 9;
    let step = 0;
    if (at < to && bytes[at] === STEP_KEY) {
      step = varintAt(bytes, at + 1);
      at = varintEnd(bytes, at + 1);
    }
    if (at < to && bytes[from] === WALL_TIME_KEY && bytes[at] === SUMMARY_KEY && step <= Number.MAX_SAFE_INTEGER) {
      const start = varintEnd(bytes, at + 1);
      if (start + varintAt(bytes, at + 1) === to) {
        this.#values.read(bytes, view, start, to, step, view.getFloat64(from + 1, true) || NaN);
        return;
      }
    }
    this.#readAny(new Field(bytes, from, to), view);
  }

  #readAny(event: Field, view: DataView): void {
    const time = event.get(EVENT.wallTime).double || NaN;
    const step = event.get(EVENT.step).integer;
    if (event.has(EVENT.fileVersion) && time > 0) this.#sink.note({startedAt: this.#sink.notes.startedAt ?? time});
    if (event.has(EVENT.sessionLog)) this.#readSession(event.get(EVENT.sessionLog), step, time);
    for (const {bytes, from, to, wire} of event.all(EVENT.summary)) {
      if (wire === DELIMITED) this.#values.read(bytes, view, from, to, step, time);
    }
  }

  #readSession(session: Field, step: number, time: number): void {
    const status = session.get(SESSION.status).integer;
    if (status === STATUS.start) this.#sink.note({stop: undefined});
    if (status === STATUS.stop) this.#sink.note({stop: {status: 'finished'}});
    const prefix = session.get(SESSION.checkpointPath).text;
    if (status !== STATUS.checkpoint || !prefix) return;
    // TensorFlow's saver hook logs the path that it asked for, to which the saver added the step.
    const path = prefix.endsWith(`-${step}`) ? prefix : `${prefix}-${step}`;
    this.#sink.mention({path, layout: 'tensorflow', step, savedAt: time || undefined, how: 'saved'});
  }
}
