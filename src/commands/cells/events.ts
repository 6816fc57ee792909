import type {RunEvent} from '../../model/event.ts';
import {SEVERITY_TONES} from '../../model/result.ts';
import type {Run} from '../../model/run.ts';
import {type Field, runField, stepField, tableOf} from '../columns.ts';
import type {CellCommand} from '../command.ts';
import {nothingLeft, rowCoverage} from '../coverage.ts';

type Row = {readonly run: Run; readonly event: RunEvent};

const TRAITS = {
  kind: ({event}: Row) => event.kind,
  step: ({event}: Row) => event.step,
  metric: ({event}: Row) => event.metric,
  severity: ({event}: Row) => event.severity,
};

export const events: CellCommand = {
  name: 'events',
  subject: 'nothing',
  clauses: ['in', 'where'],
  what: '',
  summary: 'what went wrong, and where',
  details: 'A condition may name `kind`, `metric` and `severity` (`note`, `warning` or `fatal`).',
  examples: ['events in bert', 'events where severity == fatal'],
  show(statement, context) {
    const {lenses, keeps} = rowCoverage(statement, context, TRAITS);
    const found = lenses.map(lens => context.eventsOf(lens.run));
    const rows = lenses.flatMap((lens, index) =>
      (found[index] ?? [])
        .map(event => ({run: lens.run, event}))
        .filter(row => keeps(row) && lens.keeps(row.event.step)),
    );
    const fields: Field<Row>[] = [
      runField(context, lenses),
      stepField('step', TRAITS.step),
      {key: 'kind', value: TRAITS.kind, shown: ({event}) => ({text: event.kind, tone: SEVERITY_TONES[event.severity]})},
      {key: 'metric', value: TRAITS.metric, shown: null},
      {key: 'detail', title: 'what happened', kind: 'sentence', value: ({event}) => event.detail},
      {key: 'severity', value: TRAITS.severity, shown: null},
      {key: 'checkpoint', value: ({event}) => event.checkpoint?.name, shown: null},
    ];
    return {
      table: tableOf(rows, fields, {
        empty: found.includes(undefined) ? 'looking…' : nothingLeft(statement, context, 'events'),
        place: ({run, event}) => ({runId: run.id, step: event.step}),
        follows: lenses.length === 1 && 'step',
      }),
    };
  },
};
