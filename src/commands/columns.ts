import {range} from 'd3-array';
import type {Column, Place, Shown, Table, Value} from '../model/result.ts';
import type {Run} from '../model/run.ts';
import {firstWhere} from '../model/series.ts';
import type {Context} from './command.ts';
import {plainly, stepText} from './wording.ts';

/** A column in terms of a command's own rows. */
export type Field<Row> = {
  readonly key: string;
  readonly title?: string;
  readonly kind?: Column['kind'];
  readonly spare?: number;
  readonly steady?: boolean;
  readonly value?: ((row: Row) => Value | undefined) | undefined;
  /** Null keeps the column off the screen; left out, the value is shown plainly. */
  readonly shown?: ((row: Row) => Shown) | null | undefined;
};

/** An array, or rows that are made when asked for. */
export type Rows<Row> = {readonly length: number; at(index: number): Row | undefined};

type Options<Row> = {
  readonly empty: string;
  readonly place?: (row: Row) => Place;
  /** `step` when the rows are one run's and in order; `run` when each is a run. */
  readonly follows?: 'step' | 'run' | false;
};

export function tableOf<Row>(rows: Rows<Row>, fields: readonly Field<Row>[], options: Options<Row>): Table {
  let last: {index: number; row: Row} | undefined;
  const rowAt = (index: number): Row => {
    if (last?.index !== index) last = {index, row: rows.at(index) as Row};
    return last.row;
  };
  const columns = fields.map(({key, title = key, kind = 'word', spare = 0, steady, value, shown}): Column => {
    const show = shown === undefined ? (row: Row): Shown => plainly(value?.(row)) : shown;
    return {
      key,
      title,
      kind,
      spare,
      steady,
      value: value && (index => value(rowAt(index)) ?? null),
      shown: show ? index => show(rowAt(index)) : undefined,
    };
  });
  const placeOfRow = options.place;
  const place = placeOfRow && ((index: number): Place => placeOfRow(rowAt(index)));
  const follower = place && options.follows ? followerOf(options.follows, rows.length, place) : undefined;
  return {columns, count: rows.length, empty: options.empty, place, rowAt: follower};
}

/** Finds the last row at or before a place's step, or the row of its run. */
function followerOf(follows: 'step' | 'run', count: number, place: (row: number) => Place): Table['rowAt'] {
  if (follows === 'run') return ({runId}) => range(count).findIndex(row => place(row).runId === runId);
  return ({step = -Infinity}) => firstWhere(count, row => (place(row).step ?? Infinity) > step) - 1;
}

/** The rows of several parts, one part after the other, without making them. */
export function chained<Part, Row>(
  parts: readonly Part[],
  lengthOf: (part: Part) => number,
  rowOf: (part: Part, index: number) => Row,
): Rows<Row> {
  const starts = [0];
  for (const part of parts) starts.push(starts[starts.length - 1] + lengthOf(part));
  let part = 0;
  return {
    length: starts[parts.length],
    at(index) {
      if (index < starts[part] || index >= starts[part + 1])
        part = firstWhere(parts.length, at => starts[at + 1] > index);
      return rowOf(parts[part], index - starts[part]);
    },
  };
}

/** The run's name, which stays off the screen when there is only one. */
export function runField<Row extends {run: Run}>(context: Context, covered: readonly unknown[]): Field<Row> {
  return {
    key: 'run',
    kind: 'name',
    value: ({run}) => run.name,
    shown: covered.length > 1 ? ({run}) => ({text: run.name, tone: context.colourOf(run)}) : null,
  };
}

export function stepField<Row>(
  key: string,
  value: (row: Row) => number | null | undefined,
  rest?: Partial<Field<Row>>,
): Field<Row> {
  return {key, kind: 'figure', value, shown: row => stepText(value(row)), ...rest};
}

export function figureField<Row>(
  key: string,
  value: (row: Row) => Value | undefined,
  rest?: Partial<Field<Row>>,
): Field<Row> {
  return {key, kind: 'figure', value, ...rest};
}
