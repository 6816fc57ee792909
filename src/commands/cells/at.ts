import type {Lens} from '../../analysis/lens.ts';
import {metricsByInterest} from '../../analysis/names.ts';
import {checkpointAt} from '../../analysis/nearby.ts';
import {grouped, size} from '../../model/figures.ts';
import {dim, type Line, type Paragraph, spanOf} from '../../model/result.ts';
import {type Checkpoint, placeOf, type Run} from '../../model/run.ts';
import {lastUpTo} from '../../model/series.ts';
import {type Field, phrases, plainly, runHeading, stateSpan, tableOf, timeText} from '../columns.ts';
import type {CellCommand} from '../command.ts';
import {coverage} from '../coverage.ts';

type Reading = {readonly metric?: string; readonly step?: number; readonly value?: number};
type Moment = {readonly run: Run; readonly checkpoint: Checkpoint | undefined; readonly readings: readonly Reading[]};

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
    const moments = coverage(statement, context).map(
      (lens): Moment => ({
        run: lens.run,
        checkpoint: checkpointAt(
          lens.run,
          step ?? (lens.range.to < Infinity ? lens.range.to : undefined),
          picked,
          lens.run.checkpoints.length > 0 ? context.eventsOf(lens.run) : [],
        ),
        readings: readingsOf(lens, step ?? Infinity),
      }),
    );
    const rows = moments.flatMap(({run, checkpoint, readings}) =>
      (readings.length > 0 || !checkpoint ? readings : [{step: checkpoint.step}]).map(reading => ({
        run,
        checkpoint,
        ...reading,
      })),
    );
    const fields: Field<(typeof rows)[number] & Reading>[] = [
      {key: 'run', value: row => row.run.name},
      {key: 'metric', value: row => row.metric},
      {key: 'step', value: row => row.step},
      {key: 'value', value: row => row.value},
      {key: 'checkpoint', value: row => row.checkpoint?.name},
    ];
    const table = tableOf(rows, fields, {empty: 'nothing was logged up to this step'});
    if (rows.length === 0) return {table};
    const paragraphs = moments.flatMap(({run, checkpoint, readings}): Paragraph[] => {
      const heading = phrases([
        moments.length > 1 && runHeading(run, context),
        ...(checkpoint ? describeCheckpoint(checkpoint, step) : []),
      ]);
      const latest = readings.reduce((most, reading) => Math.max(most, reading.step ?? 0), -Infinity);
      const items = readings.map(reading => itemOf(reading, step ?? latest));
      return [
        ...(heading.length > 0
          ? [{clipped: heading.flatMap((part, index) => (index > 0 ? [dim(' · '), ...part] : part))}]
          : []),
        {items},
      ];
    });
    return {
      table,
      picture: {kind: 'prose', paragraphs},
      caption: dim(step === undefined ? 'the end' : `step ${grouped(step)}`),
    };
  },
};

function readingsOf(lens: Lens, upTo: number): Reading[] {
  return metricsByInterest(lens.run).flatMap(metric => {
    const {step, value} = lens.metric(metric);
    const index = lastUpTo(step, upTo);
    return index < 0 ? [] : [{metric, step: step[index], value: value[index]}];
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
