import {stripVTControlCharacters} from 'node:util';
import {LIMITS} from '../../model/limits.ts';
import {tooManyMetrics} from '../complaints.ts';
import {StopFinder} from '../job-log/stops.ts';
import type {Sink} from '../sink.ts';
import {Clock} from './clock.ts';
import {type Meaning, meaningOf, SETTINGS_KEYS} from './names.ts';
import {Training} from './training.ts';

/** Undefined is a blank. */
export type Cell = number | string | boolean | undefined;

/** A column of a table, or a key of JSON rows. */
export type Field = Meaning & {
  readonly name: string;
  readonly index: number;
  readonly clock: Clock | undefined;
  unit?: string | undefined;
};

/** Cells side by side with their fields, and the line that they are on. */
export type Row = {
  readonly fields: readonly Field[];
  readonly cells: readonly Cell[];
  readonly line: number | undefined;
  /** Set for a JSON object, whose fields need not be those of the next. */
  readonly hasOwnFields: boolean;
};

/** What the cells of a row say about the others. Places are indexes into the row, or -1. */
export type Frame = {
  counter: number;
  label: number;
  value: number;
  time: number;
  split: string;
  isSummary: boolean;
  hasMeasure: boolean;
};

const SETTINGS_PREFIX = new RegExp(`^(?:${SETTINGS_KEYS})[/.]`, 'i');
/** Captures the name of a split that is held out. */
const SPLIT = /^(?:train|training|(val|valid|validation|validate|eval|evaluation|dev|test|testing))$/i;

/** Turns rows of named cells into points, settings and facts, for each training that the rows tell apart. */
export class Recorder {
  readonly #sink: Sink;
  readonly #holdsSeveral: boolean;
  readonly #fields = new Map<string, Field>();
  readonly #trainings = new Map<string, Training>();
  #current: Training;
  #stops: StopFinder | undefined;
  #lastCells: readonly Cell[] = [];
  #lastRun = '';
  #saidAmbiguous = false;

  /** Without `holdsSeveral`, all rows are of one training, whatever they say. */
  constructor(sink: Sink, holdsSeveral = true) {
    this.#sink = sink;
    this.#holdsSeveral = holdsSeveral;
    this.#current = new Training(sink);
  }

  field(name: string): Field {
    let field = this.#fields.get(name);
    if (!field) {
      if (this.#fields.size >= 2 * LIMITS.metricsPerRun) throw tooManyMetrics();
      const shown = stripVTControlCharacters(name).trim();
      const {purpose, rank, counts} = meaningOf(shown);
      const clock = purpose === 'clock' ? new Clock(shown) : undefined;
      field = {
        name: purpose === 'setting' ? settingName(shown) : shown,
        index: this.#fields.size,
        purpose,
        rank,
        counts,
        clock,
      };
      this.#fields.set(name, field);
    }
    return field;
  }

  add(row: Row): void {
    const {fields, cells} = row;
    const frame: Frame = {counter: -1, label: -1, value: -1, time: NaN, split: '', isSummary: false, hasMeasure: false};
    const identities: number[] = [];
    for (let at = 0; at < fields.length; at++) {
      const field = fields[at];
      const cell = cells[at];
      if (cell === undefined || typeof cell === 'boolean') continue;
      if (field.purpose === 'metric') frame.hasMeasure ||= typeof cell === 'number';
      else if (field.purpose === 'counter') {
        if (frame.counter < 0 || isBetterStep(row, at, frame.counter)) frame.counter = at;
      } else if (field.clock) frame.time = this.#timeOf(field.clock, cell, frame.time, row.line);
      else if (field.purpose === 'identity' && !SPLIT.test(String(cell))) identities.push(at);
      else if (field.purpose === 'split' || field.purpose === 'identity')
        frame.split = SPLIT.exec(String(cell))?.[1] ?? frame.split;
      else if (field.purpose === 'label') frame.label = frame.label < 0 || field.name !== 'name' ? at : frame.label;
      else if (field.purpose === 'value') frame.value = at;
      else if (field.name === 'total_flos') frame.isSummary = isTrainerSummary(row);
    }
    if (identities.length > 0 && this.#holdsSeveral)
      this.#current = this.#trainingOf(row, identities, cells[frame.counter]);
    if (frame.label < 0 || frame.value < 0) this.#current.add(row, frame);
    else this.#current.add({...row, fields: fields.with(frame.value, this.field(String(cells[frame.label])))}, frame);
    this.#stops?.progress(this.#current.step);
  }

  /** A line that is no row. Where the rows are a job's own output, it may tell how the job ended. */
  addStray(text: string, line: number, complaint: string): void {
    this.#sink.problem(complaint, line);
    this.#stops ??= new StopFinder(this.#current.sink);
    if (this.#current.hasRows) this.#stops.progress(this.#current.step);
    this.#stops.line(text, line);
  }

  /** Of several clocks, a number is surer than a text, which seldom has its zone. */
  #timeOf(clock: Clock, cell: number | string, known: number, line: number | undefined): number {
    if (known && typeof cell === 'string') return known;
    const time = clock.read(cell);
    if (clock.ambiguous && !this.#saidAmbiguous) {
      this.#saidAmbiguous = true;
      this.#sink.problem(
        `"${clock.ambiguous}" may have its day or its month first, so it is not used as a time; write dates as year-month-day`,
        line,
      );
    }
    return time || known;
  }

  /** A new seed, task or optimizer at a later step is a turn in one training. Only a new run is always another. */
  #trainingOf({fields, cells}: Row, identities: readonly number[], step: Cell): Training {
    const isAsBefore =
      identities.length === this.#lastCells.length &&
      identities.every((at, index) => cells[at] === this.#lastCells[index]);
    if (isAsBefore) return this.#current;
    this.#lastCells = identities.map(at => cells[at]);
    const identity = identities.map(at => nameOf(fields[at], String(cells[at]))).join(' ');
    const known = this.#trainings.get(identity);
    if (known) return known;
    const count = this.#trainings.size;
    const run = identities.map(at => (/^(?:run|trial|exp)/i.test(fields[at].name) ? cells[at] : '')).join('');
    const goesOn = count > 0 && run === this.#lastRun && Number(step) > this.#current.step;
    if (goesOn) return this.#current;
    const training = count === 0 && this.#current.hasRows ? this.#current : new Training(this.#sink.part(identity));
    this.#trainings.set(identity, training);
    this.#lastRun = run;
    return training;
  }
}

/** `config/model/depth` as `model.depth`. */
function settingName(name: string): string {
  return name.replace(SETTINGS_PREFIX, '').replaceAll('/', '.');
}

function isBetterStep({fields, cells}: Row, at: number, other: number): boolean {
  const isNumber = typeof cells[at] === 'number';
  const sameKind = isNumber === (typeof cells[other] === 'number');
  if (sameKind || fields[at].counts === 'rows' || fields[other].counts === 'rows')
    return fields[at].rank < fields[other].rank;
  return isNumber;
}

function nameOf({name}: Field, text: string): string {
  return /^\d{1,9}$/.test(text) ? `${name}=${text}` : stripVTControlCharacters(text);
}

/** Hugging Face's closing row of whole-run means, which also turns up in tables made from its history. */
function isTrainerSummary({fields, cells}: Row): boolean {
  const has = (name: string): boolean => fields.some((field, at) => field.name === name && cells[at] !== undefined);
  return !has('loss') && (has('train_runtime') || has('train_loss'));
}
