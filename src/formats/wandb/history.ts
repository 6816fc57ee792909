import type {Field} from '../protobuf.ts';
import type {Sink, Track} from '../sink.ts';
import {ClosingSummary} from '../trainer-notes.ts';
import {countsSteps, Definitions, USUAL_COUNTERS} from './definitions.ts';
import {type Column, Items} from './items.ts';

const HISTORY_STEP = 2;
const STEP_NUMBER = 1;

/**
 * Turns rows into points. W&B's own `_step` counts calls of `log`, so the trainer's counter takes its place once that
 * has appeared; a row without the counter is at the step that it last had.
 */
export class History {
  readonly #sink: Sink;
  readonly #items = new Items();
  readonly #summaryItems = new Items();
  readonly #definitions = new Definitions();
  readonly #closing: ClosingSummary;
  readonly #loggedStep = this.#items.column('_step');
  readonly #time = this.#items.column('_timestamp');
  /** The first of these to appear becomes the trainer's counter. */
  #candidates = USUAL_COUNTERS.map(name => this.#items.column(name));
  #counter: Column | undefined;
  /** Set while a declared counter is awaited and no metric has come twice: the trainer has not taken a step. */
  #isBeforeTraining = false;
  #rows = 0;
  /** The row's step as W&B counts. */
  #ownStep = 0;

  constructor(sink: Sink) {
    this.#sink = sink;
    this.#closing = new ClosingSummary(sink);
  }

  define(metric: Field): void {
    const pattern = this.#definitions.add(metric);
    const goal = pattern.endsWith('*') ? undefined : this.#definitions.goalOf(pattern);
    if (goal) this.#sink.goal(pattern, goal);
    const shared = pattern === '*' && this.#definitions.sharedCounter;
    const declared = this.#definitions.counterOf(pattern);
    if (shared && shared !== this.#counter?.name) {
      this.#candidates = [this.#items.column(shared)];
      this.#counter = undefined;
      this.#isBeforeTraining = this.#rows === 0;
    } else if (declared && !this.#candidates.some(({name}) => name === declared)) {
      this.#candidates.push(this.#items.column(declared));
    }
  }

  /** Returns the row's step. */
  readRow(row: Field, view: DataView): number {
    const items = this.#items;
    items.read(row, view);
    this.#rows++;
    this.#ownStep = this.#hasStep(this.#loggedStep) ? this.#loggedStep.value : this.#stepOf(row);
    this.#counter ??= this.#findCounter();
    const time = this.#time.seenIn === items.serial ? this.#time.value : NaN;
    const keepsOwnSteps = !this.#counter && !this.#isBeforeTraining;
    let unsettled: Column[] | undefined;
    for (let index = 0; index < items.count; index++) {
      const column = items.found[index];
      const {track, counter} = column;
      if (column.isHidden) continue;
      if (track && counter) track.add(counter.lastFinite, column.value, time);
      else if (track && keepsOwnSteps) {
        column.lastStep = this.#ownStep;
        track.add(this.#ownStep, column.value, time);
      } else {
        unsettled ??= [];
        unsettled.push(column);
      }
    }
    if (unsettled) this.#addUnsettled(unsettled, time);
    return this.#counter?.lastFinite ?? this.#ownStep;
  }

  /** Numbers that a script puts only in the summary, such as its best score, are facts. */
  readSummary(summary: Field, view: DataView): void {
    const items = this.#summaryItems;
    items.read(summary, view);
    for (let index = 0; index < items.count; index++) {
      const column = items.found[index];
      column.isHidden ||= this.#items.column(column.name).count !== 0 || items.isPartOfMedia(column);
      if (!column.isHidden) this.#sink.fact(column.name, column.value);
    }
  }

  #hasStep(column: Column): boolean {
    return column.seenIn === this.#items.serial && Number.isFinite(column.value);
  }

  /** Processes that share a run number their rows in no way. */
  #stepOf(row: Field): number {
    return row.has(HISTORY_STEP) ? row.get(HISTORY_STEP).get(STEP_NUMBER).integer : this.#rows;
  }

  #findCounter(): Column | undefined {
    for (const column of this.#candidates) {
      if (!this.#hasStep(column)) continue;
      this.#useAsCounter(column);
      this.#sink.note({stepsAreEpochs: /epochs?$/i.test(column.name) || undefined});
      this.#isBeforeTraining = false;
      return column;
    }
    return undefined;
  }

  /** Adds the values that are the first of their name, or whose counter is still to be chosen. */
  #addUnsettled(columns: Column[], time: number): void {
    if (columns.some(column => column.track)) this.#isBeforeTraining = false;
    for (const column of columns) column.counter ??= this.#counterFor(column);
    // A row's items come in any order, and only the other closing figures tell that this loss is one of them.
    const isLate = (column: Column): number => Number(column.name === 'train/train_loss');
    for (const column of columns.sort((a, b) => isLate(a) - isLate(b))) {
      column.isHidden ||= !column.track && this.#items.isPartOfMedia(column);
      // The summary may have had the name before any row did.
      if (!column.track) this.#sink.fact(column.name, undefined);
      if (column.isHidden) continue;
      const step = column.counter?.lastFinite ?? (this.#isBeforeTraining ? 0 : this.#ownStep);
      if (!column.track && this.#closing.take(column.name, column.value, step, time)) continue;
      column.track ??= this.#begin(column.name);
      column.track.add(step, column.value, time);
      column.lastStep = step;
    }
  }

  /** A curve that began without a counter moves to it only where they meet in a row, and never backwards. */
  #counterFor(column: Column): Column | undefined {
    const declared = this.#definitions.counterOf(column.name);
    const own = declared === undefined ? undefined : this.#items.column(declared);
    const counter = own && !Number.isNaN(own.lastFinite) ? own : this.#counter;
    if (!counter || (column.track && !(this.#hasStep(counter) && counter.value >= column.lastStep))) return undefined;
    this.#useAsCounter(counter);
    return counter;
  }

  /** A counter of epochs or tokens stays a curve as well. */
  #useAsCounter(column: Column): void {
    column.isHidden = countsSteps(column.name);
    this.#sink.fact(column.name, undefined);
  }

  #begin(name: string): Track {
    const goal = this.#definitions.goalOf(name);
    if (goal) this.#sink.goal(name, goal);
    return this.#sink.track(name);
  }
}
