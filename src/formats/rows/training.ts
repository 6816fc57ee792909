import {isHeldOut} from '../../model/roles.ts';
import type {Sink, Track} from '../sink.ts';
import {takeSetting} from '../trainer-notes.ts';
import {isOutcome, isVerbatim} from './names.ts';
import type {Cell, Field, Frame, Row} from './recorder.ts';

/** What one field has held so far. */
type Column = {
  track?: Track | undefined;
  /** The texts that came before any number. A few are faults in a column of numbers; more make it a column of text. */
  readonly texts: {readonly text: string; readonly line: number | undefined}[];
  /** Set for a counter that only repeats the step. */
  twin?: boolean | undefined;
};

const MOST_STRAY_TEXTS = 2;
const LONGEST_FACT = 200;
const LONGEST_QUOTE = 40;
const TOTAL = /^total_(?:steps|iters|iterations)$/i;

/** The rows of one training: gives each its step, and each cell its place in the sink. */
export class Training {
  readonly sink: Sink;
  /** By split, then by the field's index. */
  readonly #columns = new Map<string, Column[]>();
  /** The best counter seen so far. Until there is one, rows are counted from 1. */
  #counter: Field | undefined;
  /** One for an index that numbers the rows from 0. */
  #offset = 0;
  readonly #counts = new Map<string, number>();
  /** The fields of an opening row that held settings; a restart writes it again. */
  #settingsShape: string | undefined;

  /** The step of the last row. */
  step = 0;
  hasRows = false;

  constructor(sink: Sink) {
    this.sink = sink;
  }

  add(row: Row, frame: Frame): void {
    const counter = this.#ownCounter(row, frame.counter);
    const count = counter && row.cells[frame.counter];
    this.hasRows = true;
    if (frame.isSummary) this.#keep(row, (name, cell) => this.sink.fact(name, cell), true);
    else if (counter && !Number.isFinite(count)) this.#addUnnumbered(row, counter, String(count));
    else if (!counter && this.#isSettings(row, frame))
      this.#keep(row, (name, cell) => takeSetting(this.sink, name, cell));
    else {
      if (counter) this.#countBy(counter, count as number);
      else if (!this.#counter) this.#countRow(`${frame.split} ${frame.value < 0 ? '' : row.cells[frame.label]}`);
      this.#addCells(row, frame, counter);
    }
  }

  #addCells({fields, cells, line}: Row, frame: Frame, counter: Field | undefined): void {
    const columns = this.#columnsOf(frame.split);
    const isProgressOnly = !frame.hasMeasure && frame.value < 0;
    for (let at = 0; at < fields.length; at++) {
      const field = fields[at];
      const cell = cells[at];
      if (cell === undefined || field === counter || (isProgressOnly && field.counts === 'epochs')) continue;
      const track = columns[field.index]?.track;
      if (track && typeof cell === 'number') track.add(this.step, cell, frame.time);
      else if (at !== frame.label || frame.value < 0) this.#place(field, cell, frame, line);
    }
    if (isProgressOnly && this.step === this.sink.notes.target) this.sink.note({reached: this.step});
  }

  /** A row that has only a coarser counter than the others, such as the epoch, belongs to the step reached. */
  #ownCounter({fields, cells}: Row, at: number): Field | undefined {
    if (at < 0) return undefined;
    const field = fields[at];
    if (!this.#counter) return typeof cells[at] === 'number' ? field : undefined;
    return field.rank <= this.#counter.rank || field.counts === 'steps' ? field : undefined;
  }

  #countBy(counter: Field, count: number): void {
    if (!this.#counter || counter.rank < this.#counter.rank) {
      this.#counter = counter;
      this.#offset = count === 0 && /^(?:unnamed: 0)?$/i.test(counter.name) ? 1 : 0;
      if (counter.counts === 'epochs' || this.sink.notes.stepsAreEpochs) {
        this.sink.note({stepsAreEpochs: counter.counts === 'epochs'});
      }
    }
    this.step = count + this.#offset;
  }

  #countRow(kind: string): void {
    this.step = (this.#counts.get(kind) ?? 0) + 1;
    this.#counts.set(kind, this.step);
  }

  /** A first row that measures nothing holds settings, where rows may differ in their fields. */
  #isSettings({fields, cells, hasOwnFields}: Row, frame: Frame): boolean {
    const isFirst = !this.#counter && this.#counts.size === 0;
    if (!hasOwnFields || frame.value >= 0 || (!isFirst && this.#settingsShape === undefined)) return false;
    const shape = fields.map(field => field.index).join();
    if (!isFirst && shape !== this.#settingsShape) return false;
    if (
      fields.some((field, at) => typeof cells[at] === 'number' && field.purpose === 'metric' && isOutcome(field.name))
    )
      return false;
    this.#settingsShape = shape;
    return true;
  }

  /** A row with a word for its step: a closing "best" or "mean", or damage. */
  #addUnnumbered(row: Row, counter: Field, word: string): void {
    if (/^(?:best|final|last|mean|avg|average|std|min|max|total|sum|test|summary)\b/i.test(word)) {
      this.#keep(row, (name, cell) => this.sink.fact(`${word} ${name}`, cell), true);
    } else this.sink.problem(`${quoted(word)} under ${counter.name} is not a step, so the row is left out`, row.line);
  }

  #keep({fields, cells}: Row, set: (name: string, cell: NonNullable<Cell>) => void, skipCounters = false): void {
    fields.forEach((field, at) => {
      const cell = cells[at];
      if (cell === undefined || (skipCounters && field.purpose === 'counter')) return;
      set(field.name, cell);
    });
  }

  #columnsOf(split: string): Column[] {
    let columns = this.#columns.get(split);
    if (!columns) {
      columns = [];
      this.#columns.set(split, columns);
    }
    return columns;
  }

  /** Any cell but a number of a column that is already a curve. */
  #place(field: Field, cell: NonNullable<Cell>, frame: Frame, line: number | undefined): void {
    const {purpose, name} = field;
    if (isVerbatim(field)) takeSetting(this.sink, name, cell);
    else if (typeof cell === 'number' && this.#isTarget(field)) {
      if (this.sink.notes.target !== cell) this.sink.note({target: cell});
    } else if (purpose === 'bookkeeping' || purpose === 'target' || typeof cell === 'boolean')
      this.sink.fact(name, cell);
    else if (field.counts !== 'rows' && field.counts !== 'calls' && !isTimeOfDay(field, cell, frame)) {
      const columns = this.#columnsOf(frame.split);
      columns[field.index] ??= {texts: []};
      if (typeof cell === 'number') this.#startCurve(field, columns[field.index], cell, frame);
      else if (purpose !== 'split') this.#addText(field, columns[field.index], cell, line);
    }
  }

  /** `total_steps` is the goal beside a count of steps, but a running total beside episodes or iterations. */
  #isTarget({purpose, name}: Field): boolean {
    if (this.#counter?.counts !== 'steps') return false;
    return (
      purpose === 'target' ||
      (purpose === 'counter' && TOTAL.test(name) && /step/i.test(name) === /step/i.test(this.#counter.name))
    );
  }

  #startCurve(field: Field, column: Column, value: number, {split, time}: Frame): void {
    column.twin ??= field.counts === 'steps' && value === this.step;
    if (column.twin || column.texts.length > MOST_STRAY_TEXTS) return;
    for (const {text, line} of column.texts) this.#notANumber(field, text, line);
    if (column.texts.length > 0) this.sink.fact(field.name, undefined);
    const name = split && !isHeldOut(field.name) ? `${split}/${field.name}` : field.name;
    if (field.unit) this.sink.unit(name, field.unit);
    column.track = this.sink.track(name);
    column.track.add(this.step, value, time);
  }

  #addText(field: Field, column: Column, text: string, line: number | undefined): void {
    if (column.track) this.#notANumber(field, text, line);
    else {
      if (column.texts.length <= MOST_STRAY_TEXTS) column.texts.push({text, line});
      if (text.length <= LONGEST_FACT) this.sink.fact(field.name, text);
    }
  }

  #notANumber(field: Field, text: string, line: number | undefined): void {
    this.sink.problem(`${quoted(text)} under ${field.name} is not a number`, line);
  }
}

function isTimeOfDay({clock}: Field, cell: Cell, {time}: Frame): boolean {
  return clock !== undefined && !clock.isRelative && (typeof cell === 'number' || !Number.isNaN(time));
}

function quoted(text: string): string {
  return `"${text.length > LONGEST_QUOTE ? `${text.slice(0, LONGEST_QUOTE)}...` : text}"`;
}
