import {plainName} from '../../model/roles.ts';
import {isVerbatim} from '../rows/names.ts';
import {cellOf, type DecimalMark, progressOf} from '../rows/numbers.ts';
import {type Cell, type Field, Recorder} from '../rows/recorder.ts';
import {exportedMetric} from '../rows/tensorboard-export.ts';
import type {Sink} from '../sink.ts';
import {settingFromText} from '../trainer-notes.ts';

/** The columns of one run: all of them, but in an export from W&B. */
type Group = {readonly recorder: Recorder; readonly fields: Field[]; readonly places: number[]};

/** Hands the cells of each row to the run and the field that their column belongs to. */
export class Columns {
  readonly #sink: Sink;
  readonly #path: string;
  readonly #recorders = new Map<string, Recorder>();
  #groups: Group[] = [];
  /** For each column, whether its numbers are wanted as numbers: an id such as `007` is not. */
  numeric: boolean[] = [];

  constructor(sink: Sink, path: string) {
    this.#sink = sink;
    this.#path = path;
  }

  /** Takes the header that holds from here on. */
  name(header: readonly string[]): void {
    const isExport = header.map(plainName).filter(Boolean).sort().join() === 'step,value,wall_time';
    const names = header.map(name =>
      isExport && /^value$/i.test(name) ? exportedMetric(this.#path, this.#sink) : name,
    );
    const groups = new Map<string, Group>();
    this.numeric = names.map(() => true);
    for (const {run, name, place} of isWandbExport(names) ? wandbColumns(names) : plainColumns(names)) {
      const group = groups.get(run) ?? {recorder: this.#recorderOf(run), fields: [], places: []};
      groups.set(run, group);
      const field = group.recorder.field(name);
      this.numeric[place] = !isVerbatim(field);
      group.fields.push(field);
      group.places.push(place);
    }
    this.#groups = [...groups.values()];
  }

  add(texts: readonly (string | number)[], mark: DecimalMark | undefined, line: number): void {
    for (const {recorder, fields, places} of this.#groups) {
      const cells: Cell[] = new Array(fields.length);
      for (let at = 0; at < fields.length; at++) {
        const text = texts[places[at]] ?? '';
        cells[at] = typeof text === 'number' ? text : this.#cellOf(fields[at], text, mark);
      }
      recorder.add({fields, cells, line, hasOwnFields: false});
    }
  }

  addStray(text: string, line: number, complaint: string): void {
    this.#groups[0].recorder.addStray(text, line, complaint);
  }

  #cellOf(field: Field, text: string, mark: DecimalMark | undefined): Cell {
    if (text === '') return undefined;
    if (field.clock && text[4] === '-' && text[7] === '-') return text;
    if (isVerbatim(field)) return settingFromText(text) ?? undefined;
    const cell = cellOf(text, mark);
    if (typeof cell === 'number' && text.endsWith('%')) field.unit = '%';
    return field.purpose === 'counter' && typeof cell === 'string' ? (progressOf(cell) ?? cell) : cell;
  }

  #recorderOf(run: string): Recorder {
    const recorder = this.#recorders.get(run) ?? new Recorder(run ? this.#sink.part(run) : this.#sink);
    this.#recorders.set(run, recorder);
    return recorder;
  }
}

type Column = {readonly run: string; readonly name: string; readonly place: number};

/** A column without a name is an index if it is the first, and otherwise goes by its number. */
function plainColumns(names: readonly string[]): Column[] {
  return names.map((name, place) => ({run: '', name: name || (place === 0 ? '' : `column ${place + 1}`), place}));
}

const BOUND = /__(?:MIN|MAX)$/i;

function isWandbExport(names: readonly string[]): boolean {
  return names.some(name => name.includes(' - ') && BOUND.test(name));
}

/** Each column is `<run> - <metric>`, with twins for its bounds; the runs share the x axis. */
function wandbColumns(names: readonly string[]): Column[] {
  const columns = plainColumns(names)
    .filter(({name}) => !BOUND.test(name))
    .map(({name, place}) => {
      const cut = name.lastIndexOf(' - ');
      return cut < 0 ? {run: '', name, place} : {run: name.slice(0, cut), name: name.slice(cut + 3), place};
    });
  const own = columns.filter(({run}) => run);
  const shared = columns.filter(({run}) => !run);
  const runs = [...new Set(own.map(({run}) => run))];
  return [...runs.flatMap(run => shared.map(column => ({...column, run}))), ...own];
}
