import {max} from 'd3-array';
import type {Lens} from '../../analysis/lens.ts';
import {metricsByInterest} from '../../analysis/names.ts';
import {checkpointAt} from '../../analysis/nearby.ts';
import {grouped, size} from '../../model/figures.ts';
import {dim, type Line, type Paragraph, type Span, spanOf} from '../../model/result.ts';
import {type Checkpoint, placeOf, type Run} from '../../model/run.ts';
import {type Field, tableOf} from '../columns.ts';
import type {CellCommand, Context} from '../command.ts';
import {coverage, picturedRuns} from '../coverage.ts';
import {phrases, plainly, runHeading, stateSpan, timeText} from '../wording.ts';

type Reading = {readonly metric?: string; readonly step?: number; readonly value?: number};
type Moment = {readonly run: Run; readonly checkpoint: Checkpoint | undefined; readonly readings: readonly Reading[]};

type Row = Reading & Omit<Moment, 'readings'>;

const FIELDS: readonly Field<Row>[] = [
  {key: 'run', value: row => row.run.name},
  {key: 'metric', value: row => row.metric},
  {key: 'step', value: row => row.step},
  {key: 'value', value: row => row.value},
  {key: 'checkpoint', value: row => row.checkpoint?.name},
];

export const at: CellCommand = {
  name: 'at',
  subject: 'step',
  clauses: ['in', 'where'],
  what: '[STEP]',
  summary: 'every metric at the cursor, and the nearest checkpoint',
  details: 'Each value is the last one logged at or before the step, and comes with the step that it was logged at.',
  examples: ['at 1,000 in bert'],
  show(statement, context) {
    const step = statement.step ?? context.cursor;
    const picked = statement.step === undefined ? context.picked : undefined;
    const {runs, caption} = picturedRuns(statement, context);
    const moments = coverage(statement, context, runs).map(lens => momentOf(lens, step, picked, context));
    const table = tableOf(moments.flatMap(rowsOf), FIELDS, {empty: 'nothing was logged up to this step'});
    if (table.count === 0) return {table};
    const paragraphs = moments.flatMap(moment =>
      describe(moment, step, moments.length > 1 && runHeading(moment.run, context)),
    );
    return {
      table,
      picture: {kind: 'prose', paragraphs},
      caption: caption ?? dim(step === undefined ? 'the end' : `step ${grouped(step)}`),
    };
  },
};

function momentOf(lens: Lens, step: number | undefined, picked: string | undefined, context: Context): Moment {
  const {run, range} = lens;
  const events = run.checkpoints.length > 0 ? context.eventsOf(run) : [];
  const checkpoint = checkpointAt(run, step ?? (range.to < Infinity ? range.to : undefined), picked, events);
  return {run, checkpoint, readings: readingsOf(lens, step ?? Infinity)};
}

/** A run with nothing but checkpoints still gets a row. */
function rowsOf({run, checkpoint, readings}: Moment): Row[] {
  const shown = readings.length > 0 || !checkpoint ? readings : [{step: checkpoint.step}];
  return shown.map(reading => ({run, checkpoint, ...reading}));
}

function describe({checkpoint, readings}: Moment, step: number | undefined, name: Span | false): Paragraph[] {
  const parts = phrases([name, ...(checkpoint ? describeCheckpoint(checkpoint, step) : [])]);
  const heading = parts.flatMap((part, index) => (index > 0 ? [dim(' · '), ...part] : part));
  const latest = max(readings, reading => reading.step) ?? 0;
  const items = readings.map(reading => itemOf(reading, step ?? latest));
  return heading.length > 0 ? [{clipped: heading}, {items}] : [{items}];
}

function readingsOf(lens: Lens, upTo: number): Reading[] {
  return metricsByInterest(lens.run).flatMap(metric => {
    const point = lens.lastPoint(metric, upTo);
    return point ? [{metric, ...point}] : [];
  });
}

function itemOf({metric, step = 0, value}: Reading, cursor: number): Line {
  return [dim(`${metric} `), spanOf(plainly(value)), ...(step === cursor ? [] : [dim(` @${grouped(step)}`)])];
}

function describeCheckpoint(checkpoint: Checkpoint, cursor: number | undefined): Line[] {
  const {name, state, bytes, savedAt, detail} = checkpoint;
  const away = (placeOf(checkpoint) ?? NaN) - (cursor ?? NaN);
  return phrases([
    [
      {text: '◆ ', tone: 'accent'},
      {text: name, bold: true},
    ],
    stateSpan(state),
    Boolean(away) && dim(`${grouped(Math.abs(away))} ${away < 0 ? 'back' : 'ahead'}`),
    state !== 'scheduled' && detail && dim(detail),
    bytes !== undefined && size(bytes),
    savedAt !== undefined && dim(timeText(savedAt)),
  ]);
}
