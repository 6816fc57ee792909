import {type Summary, summarize} from '../../model/summary.ts';
import {type Field, figureField, runField, stepField, tableOf} from '../columns.ts';
import type {CellCommand} from '../command.ts';
import {coverage} from '../coverage.ts';
import {type Measure, measuresOf} from '../measures.ts';
import {plainly} from '../wording.ts';

type Row = Measure & {readonly summary: Summary};

export const stats: CellCommand = {
  name: 'stats',
  subject: 'expressions',
  clauses: ['in', 'where'],
  what: '[EXPR, …]',
  summary: 'a row per metric, with its sparkline',
  details: '`min`, `max` and `mean` are of the finite values. Superseded points are left out.',
  examples: ['stats in bert', 'stats eval* in bert', 'stats loss where step > 100'],
  show(statement, context) {
    const lenses = coverage(statement, context);
    const measures = measuresOf(statement, lenses, context);
    const at = (index: number): Row => {
      const measure = measures.at(index) as Measure;
      return {...measure, summary: summarize(measure.series.value)};
    };
    const nonFinite = ({series, summary}: Row): number => series.value.length - summary.finite;
    const fields: Field<Row>[] = [
      runField(context, lenses),
      {key: 'metric', kind: 'name', value: row => row.metric},
      {
        key: 'trend',
        title: '',
        kind: 'spark',
        spare: 1,
        shown: ({run, series}) => ({spark: series, tone: context.colourOf(run)}),
      },
      figureField('first', ({series}) => series.value[0], {spare: 8}),
      figureField('last', ({series}) => series.value.at(-1)),
      stepField('lastStep', ({series}) => series.step.at(-1), {shown: null}),
      figureField('min', ({series, summary}) => series.value[summary.minAt], {spare: 2}),
      stepField('minStep', ({series, summary}) => series.step[summary.minAt], {title: 'at', spare: 4}),
      figureField('max', ({series, summary}) => series.value[summary.maxAt], {spare: 3}),
      stepField('maxStep', ({series, summary}) => series.step[summary.maxAt], {title: 'at', spare: 5}),
      figureField('mean', ({summary}) => (summary.finite > 0 ? summary.sum / summary.finite : null), {spare: 9}),
      figureField('count', ({series}) => series.value.length, {spare: 6}),
      figureField('nonFinite', nonFinite, {
        title: 'NaN',
        spare: 7,
        shown: row => (nonFinite(row) ? plainly(nonFinite(row)) : ''),
      }),
    ];
    return {table: tableOf({length: measures.length, at}, fields, {empty: 'no metrics'})};
  },
};
