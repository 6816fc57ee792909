import type {Batch, Mention, Notes} from '../model/batch.ts';
import {grouped} from '../model/figures.ts';
import {LIMITS, Refusal} from '../model/limits.ts';
import {type ConfigValue, NOTHING_KNOWN, type Problem} from '../model/run.ts';
import {type Series, sameColumn} from '../model/series.ts';
import {tooManyMetrics} from './complaints.ts';

/** Three columns of one length, for a track to fill. */
type Room = {readonly step: Float64Array; readonly value: Float64Array; readonly time: Float64Array};

const NO_ROOM = roomFor(0);
const FIRST_ROOM = 72;
/** Fresh memory costs more than decoding into it, so a thread keeps rooms for this many points to use again. */
const MOST_SPARE_POINTS = 2e6;
const spareRooms: Room[] = [];
let sparePoints = 0;

function roomFor(points: number): Room {
  const all = new Float64Array(points * 3);
  return {step: all.subarray(0, points), value: all.subarray(points, points * 2), time: all.subarray(points * 2)};
}

function borrowRoom(): Room {
  const room = spareRooms.pop();
  sparePoints -= room?.step.length ?? 0;
  return room ?? roomFor(FIRST_ROOM);
}

function returnRoom(room: Room): void {
  if (sparePoints + room.step.length > MOST_SPARE_POINTS) return;
  sparePoints += room.step.length;
  spareRooms.push(room);
}

/** Collects one metric's points between batches. Readers keep hold of it, so that a point costs no look-up. */
export class Track {
  step: Float64Array = NO_ROOM.step;
  value: Float64Array = NO_ROOM.value;
  time: Float64Array = NO_ROOM.time;
  count = 0;

  /** `step` must be finite. `time` is in Unix seconds, or NaN. */
  add(step: number, value: number, time: number): void {
    const at = this.count++;
    if (at === this.step.length) this.#grow(at);
    this.step[at] = step;
    this.value[at] = value;
    this.time[at] = time;
  }

  /** A view of the points, valid until the next `add` or `clear`. */
  get series(): Series {
    const {count} = this;
    const time = this.time.subarray(0, count);
    let timeless = 0;
    while (timeless < count && Number.isNaN(time[timeless])) timeless++;
    return {
      step: this.step.subarray(0, count),
      value: this.value.subarray(0, count),
      time: timeless === count ? undefined : time,
    };
  }

  /** Empties a track that has points, so that it holds no memory while the file is quiet. */
  clear(): void {
    returnRoom({step: this.step, value: this.value, time: this.time});
    this.#use(NO_ROOM);
    this.count = 0;
  }

  #grow(filled: number): void {
    const room = filled === 0 ? borrowRoom() : roomFor(filled * 3);
    room.step.set(this.step);
    room.value.set(this.value);
    room.time.set(this.time);
    this.#use(room);
  }

  #use(room: Room): void {
    this.step = room.step;
    this.value = room.value;
    this.time = room.time;
  }
}

type Tables = 'config' | 'facts' | 'units' | 'goals';

/** Where a reader puts what it finds, and the loader takes it from in batches. */
export class Sink {
  readonly #name: string;
  readonly #tracks = new Map<string, Track>();
  readonly #parts = new Map<string, Sink>();
  readonly #tables = {
    config: new Map<string, ConfigValue>(),
    facts: new Map<string, ConfigValue>(),
    units: new Map<string, string>(),
    goals: new Map<string, 'min' | 'max'>(),
  };
  #notes: Notes = {...NOTHING_KNOWN, ...this.#tables};
  #notesChanged = false;
  #mentions: Mention[] = [];
  #problems: Omit<Problem, 'file'>[] = [];
  #problemCount = 0;

  constructor(name = '') {
    this.#name = name;
  }

  get notes(): Notes {
    return this.#notes;
  }

  /** How many points wait for the next batch, in all parts. */
  get waiting(): number {
    let count = 0;
    for (const track of this.#tracks.values()) count += track.count;
    for (const part of this.#parts.values()) count += part.waiting;
    return count;
  }

  track(name: string): Track {
    let track = this.#tracks.get(name);
    if (!track) {
      if (this.#tracks.size >= LIMITS.metricsPerRun) throw tooManyMetrics();
      track = new Track();
      this.#tracks.set(name, track);
    }
    return track;
  }

  /** The sink of one of several trainings that a file holds side by side. */
  part(name: string): Sink {
    let part = this.#parts.get(name);
    if (!part) {
      if (this.#parts.size >= LIMITS.runsPerFile) {
        throw new Refusal(`more than ${grouped(LIMITS.runsPerFile)} runs, which is the limit for a file`);
      }
      part = new Sink(name);
      this.#parts.set(name, part);
    }
    return part;
  }

  /** Sets a config key; undefined removes it. */
  config(key: string, value: ConfigValue | undefined): void {
    this.#set(this.#tables.config, key, value);
  }

  fact(key: string, value: ConfigValue | undefined): void {
    this.#set(this.#tables.facts, key, value);
  }

  unit(metric: string, unit: string): void {
    this.#set(this.#tables.units, metric, unit);
  }

  goal(metric: string, goal: 'min' | 'max'): void {
    this.#set(this.#tables.goals, metric, goal);
  }

  note(changes: Partial<Omit<Notes, Tables>>): void {
    this.#notes = {...this.#notes, ...changes};
    this.#notesChanged = true;
  }

  mention(mention: Mention): void {
    this.#mentions.push(mention);
  }

  problem(message: string, line?: number): void {
    const over = ++this.#problemCount - LIMITS.problemsPerFile;
    if (over <= 0) this.#problems.push({line, message});
    if (over === 1) this.#problems.push({line, message: 'more problems from here on are not listed'});
  }

  /** All that came since the last call: a batch for each training that has news. */
  flush(): Batch[] {
    const filled = [...this.#tracks].filter(([, track]) => track.count > 0);
    const series = packed(new Map(filled.map(([name, track]) => [name, track.series])));
    // In reverse, so that metrics that come in the same order next time get the same rooms.
    for (const [, track] of filled.toReversed()) track.clear();
    const batch: Batch = {
      part: this.#name,
      series,
      mentions: this.#mentions,
      problems: this.#problems,
      notes: this.#notesChanged ? structuredClone(this.#notes) : undefined,
    };
    const hasNews = this.#notesChanged || series.size + batch.mentions.length + batch.problems.length > 0;
    this.#mentions = [];
    this.#problems = [];
    this.#notesChanged = false;
    return [...(hasNews ? [batch] : []), ...[...this.#parts.values()].flatMap(part => part.flush())];
  }

  #set<Value>(table: Map<string, Value>, key: string, value: Value | undefined): void {
    if (Object.is(table.get(key), value)) return;
    if (value === undefined) table.delete(key);
    else table.set(key, value);
    this.#notesChanged = true;
  }
}

/** The same series in one buffer of exact size, with equal step and time columns stored once. */
function packed(loose: ReadonlyMap<string, Series>): Map<string, Series> {
  const twins = new Map<string, Float64Array>();
  const shared = (column: Float64Array): Float64Array => {
    const key = `${column.length} ${column[0]} ${column[column.length - 1]}`;
    const twin = twins.get(key);
    if (twin && sameColumn(twin, column)) return twin;
    twins.set(key, column);
    return column;
  };
  const entries = [...loose].map(([name, {step, value, time}]) => ({
    name,
    columns: [shared(step), value, ...(time ? [shared(time)] : [])],
  }));
  const distinct = [...new Set(entries.flatMap(entry => entry.columns))];
  const all = new Float64Array(distinct.reduce((sum, column) => sum + column.length, 0));
  const copies = new Map<Float64Array, Float64Array>();
  let at = 0;
  for (const column of distinct) {
    all.set(column, at);
    copies.set(column, all.subarray(at, at + column.length));
    at += column.length;
  }
  return new Map(
    entries.map(({name, columns}) => {
      const [step, value, time] = columns.map(column => copies.get(column) as Float64Array);
      return [name, {step, value, time}];
    }),
  );
}
