import {LIMITS} from '../../model/limits.ts';
import {OPEN_CURLY} from '../ascii.ts';
import {decimalAt} from '../decimal.ts';
import {isObject} from '../flatten.ts';
import {parseJson} from '../json/parse.ts';
import {Field, varintAt, varintEnd} from '../protobuf.ts';
import type {Track} from '../sink.ts';
import {Stencils} from '../stencils.ts';
import {ITEM, isInternal, isUnder, nameOf} from './messages.ts';

/** The first byte of each item of a row or summary. */
const ITEM_KEY = 0x0a;
const ITEMS = 1;
const NON_FINITE = /^"?(NaN|-?Infinity)"?$/;
const LONGEST_WORD = '"-Infinity"'.length;
const MEDIA_MARK = '._type';
/** Numbers in a row after which a loss that turns to null has turned to NaN, and was not just left out. */
const STEADY_COUNT = 10;

/** A name that rows have, with its latest number. */
export class Column {
  readonly name: string;
  value = NaN;
  lastFinite = NaN;
  /** The serial number of the last record that gave it a number. */
  seenIn = 0;
  /** How many numbers it has had; negative for ever once it was left blank. */
  count = 0;
  /** Set for what is never a curve. */
  isHidden: boolean;
  /** Set once it is a curve. */
  track: Track | undefined;
  /** The column that holds its step, once that is settled. */
  counter: Column | undefined;
  /** The step of its last point from before that. */
  lastStep = -Infinity;

  constructor(name: string) {
    this.name = name;
    this.isHidden = isInternal(name);
  }
}

/** Finds the numbers in rows and summaries. Each name is decoded once, and after that recognised by its bytes. */
export class Items {
  /** The first `count` are the columns that have a number in the record just read. */
  readonly found: Column[] = [];
  count = 0;
  /** Counts the records read. */
  serial = 0;
  readonly #columns = new Map<string, Column>();
  readonly #stencils = new Stencils<Column>();
  /** Names of images, tables and histograms, whose sizes and counts are no metrics. */
  readonly #media = new Set<string>();

  column(name: string): Column {
    let column = this.#columns.get(name);
    if (!column) {
      column = new Column(name);
      this.#columns.set(name, column);
      if (name.endsWith(MEDIA_MARK)) this.#media.add(name.slice(0, -MEDIA_MARK.length));
    }
    return column;
  }

  isPartOfMedia(column: Column): boolean {
    return isUnder(column.name, this.#media);
  }

  read({bytes, from: start, to: end}: Field, view: DataView): void {
    this.count = 0;
    this.serial++;
    let at = start;
    while (at < end && bytes[at] === ITEM_KEY) {
      const from = varintEnd(bytes, at + 1);
      at = from + varintAt(bytes, at + 1);
      if (!(at <= end)) return;
      const stencil = this.#stencils.find(bytes, view, from, at);
      const lengthAt = from + (stencil?.length ?? 0);
      const json = varintEnd(bytes, lengthAt);
      if (stencil && json + varintAt(bytes, lengthAt) === at) this.#readJson(stencil.meaning, bytes, json, at);
      else this.#decode(new Field(bytes, from, at));
    }
    if (at === start) for (const item of new Field(bytes, at, end).all(ITEMS)) this.#decode(item);
  }

  #decode(item: Field): void {
    const name = nameOf(item);
    if (!name || !item.has(ITEM.json)) return;
    const column = this.column(name);
    const json = item.get(ITEM.json);
    const beforeJson = item.fields.at(-2);
    if (beforeJson && json.to === item.to) {
      this.#stencils.learn(column, item.bytes, item.from, varintEnd(item.bytes, beforeJson.to));
    }
    this.#readJson(column, item.bytes, json.from, json.to);
  }

  #readJson(column: Column, bytes: Buffer, from: number, to: number): void {
    const value = decimalAt(bytes, from, to);
    if (!Number.isNaN(value)) this.#set(column, value);
    else if (bytes[from] === OPEN_CURLY) {
      if (!this.#media.has(column.name)) this.#readValue(column, parseJson(bytes.toString('utf8', from, to)), 0);
    } else if (to - from <= LONGEST_WORD) {
      const word = bytes.toString('latin1', from, to);
      this.#readValue(column, word === 'null' ? null : word, 0);
    }
  }

  /** Old clients write nested objects whole. */
  #readValue(column: Column, value: unknown, depth: number): void {
    if (typeof value === 'number') this.#set(column, value);
    else if (value === null) this.#readNull(column);
    else if (typeof value === 'string' && NON_FINITE.test(value)) this.#set(column, Number(value.replaceAll('"', '')));
    if (!isObject(value) || depth >= LIMITS.nesting) return;
    if ('_type' in value) this.#media.add(column.name);
    else for (const key in value) this.#readValue(this.column(`${column.name}.${key}`), value[key], depth + 1);
  }

  /** Clients write null for None, and some also for NumPy's NaN. */
  #readNull(column: Column): void {
    if (column.count >= STEADY_COUNT && /loss/i.test(column.name)) this.#set(column, NaN);
    else column.count = -Infinity;
  }

  #set(column: Column, value: number): void {
    column.value = value;
    if (Number.isFinite(value)) column.lastFinite = value;
    column.count++;
    if (column.seenIn !== this.serial) this.found[this.count++] = column;
    column.seenIn = this.serial;
  }
}
