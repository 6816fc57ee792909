import {range} from 'd3-array';
import {dateTime, figure, grouped} from '../model/figures.ts';
import {
  type Column,
  type Line,
  type Place,
  type Prose,
  type Shown,
  type Span,
  spanOf,
  type Table,
  type Value,
} from '../model/result.ts';
import type {CheckpointState, Run, Status} from '../model/run.ts';
import {firstWhere} from '../model/series.ts';
import type {Context} from './command.ts';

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
  readonly place?: (
    row: Row,
  ) => Place /** `step` when the rows are one run's and in order; `run` when each is a run. */;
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
  const place = options.place && ((index: number): Place => options.place?.(rowAt(index)) as Place);
  const followers = {
    step: ({step = -Infinity}: Place): number =>
      firstWhere(rows.length, index => (place?.(index).step ?? Infinity) > step) - 1,
    run: ({runId}: Place): number => range(rows.length).findIndex(index => place?.(index).runId === runId),
  };
  return {
    columns,
    count: rows.length,
    empty: options.empty,
    place,
    rowAt: options.follows ? followers[options.follows] : undefined,
  };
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

export function plainly(value: Value | undefined, digits = 4): string | Span {
  if (typeof value !== 'number') return String(value ?? '');
  return Number.isFinite(value) ? figure(value, digits) : {text: figure(value), tone: 'bad'};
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

export function stepText(step: number | null | undefined): string {
  return typeof step === 'number' ? grouped(step) : '';
}

export function timeText(seconds: number | undefined): string {
  return seconds === undefined ? '' : dateTime(seconds);
}

const STATUS_LOOKS: Readonly<Record<Status, Span>> = {
  running: {text: '▶', tone: 'good'},
  finished: {text: '✓', tone: 'dim'},
  stopped: {text: '■', tone: 'dim'},
  failed: {text: '✕', tone: 'bad'},
  preempted: {text: '◐', tone: 'warning'},
  'timed-out': {text: '◔', tone: 'warning'},
  unknown: {text: '·', tone: 'dim'},
};

export function statusSign(status: Status): Span {
  return STATUS_LOOKS[status];
}

export function statusSpan(status: Status): Span {
  const {text, tone} = STATUS_LOOKS[status];
  return {text: `${text} ${status}`, tone: status === 'finished' || status === 'stopped' ? undefined : tone};
}

const STATE_TONES: Readonly<Record<CheckpointState, Span['tone']>> = {
  resumable: 'good',
  'weights-only': undefined,
  present: undefined,
  partial: 'bad',
  missing: 'dim',
  scheduled: 'dim',
};

export function stateSpan(state: CheckpointState): Span {
  return {text: state, tone: STATE_TONES[state]};
}

/** Those of the parts that are there, each as a line. */
export function phrases(parts: readonly (string | Span | Line | false | undefined)[]): Line[] {
  return parts.flatMap(part => (part ? [Array.isArray(part) ? (part as Line) : [spanOf(part as string | Span)]] : []));
}

export function proseOf(lines: readonly Line[]): Prose {
  return {kind: 'prose', paragraphs: lines.map(line => ({phrases: [line]}))};
}

/** A line that names a run, for prose that covers several. */
export function runHeading(run: Run, context: Context): Span {
  return {text: run.name, tone: context.colourOf(run), bold: true};
}
