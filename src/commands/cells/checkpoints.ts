import {judgedBy} from '../../analysis/best.ts';
import type {Lens} from '../../analysis/lens.ts';
import {size} from '../../model/figures.ts';
import {dim, type Place} from '../../model/result.ts';
import {placeOf} from '../../model/run.ts';
import {lastUpTo} from '../../model/series.ts';
import {chained, type Field, figureField, runField, stepField, tableOf} from '../columns.ts';
import type {CellCommand, Context} from '../command.ts';
import {nothingLeft, rowCoverage, runsOf} from '../coverage.ts';
import {checkpointPlace, parseQuery, type RunCheckpoint, searchCheckpoints} from '../search.ts';
import {plainly, stateSpan, timeText} from '../wording.ts';

const TRAITS = {
  name: ({checkpoint}: RunCheckpoint) => checkpoint.name,
  step: ({checkpoint}: RunCheckpoint) => checkpoint.step,
  state: ({checkpoint}: RunCheckpoint) => checkpoint.state,
  bytes: ({checkpoint}: RunCheckpoint) => checkpoint.bytes,
};

export const checkpoints: CellCommand = {
  name: 'checkpoints',
  subject: 'words',
  clauses: ['in', 'where'],
  what: '[QUERY]',
  summary: 'checkpoints by step, or the best match first',
  details:
    'A number in the query is a step: the exact one first, then steps that start with those digits, then the nearest. ' +
    'Words may have typos. A condition may name `name`, `state` and `bytes`. `savedAt` is in Unix seconds.',
  examples: ['checkpoints in bert', 'checkpoints 1k', 'checkpoints where state == resumable'],
  show(statement, context) {
    const {lenses, keeps} = rowCoverage(statement, context, TRAITS);
    const query = statement.words.map(word => word.text).join(' ');
    const lensOf = new Map(lenses.map(lens => [lens.run, lens]));
    const kept = (row: RunCheckpoint): boolean =>
      keeps(row) && passes(lensOf.get(row.run) as Lens, placeOf(row.checkpoint));
    const fields = fieldsOf(lenses, context);
    if (query) {
      const matches = searchCheckpoints(runsOf(lenses), parseQuery(query)).map(match => match.item);
      return {
        table: tableOf(matches.filter(kept), fields, {empty: `no checkpoint matches ${query}`, place: checkpointPlace}),
      };
    }
    const lists = lenses.map(({run}) => ({run, list: run.checkpoints.filter(checkpoint => kept({run, checkpoint}))}));
    const rows = chained(
      lists,
      ({list}) => list.length,
      ({run, list}, index) => ({run, checkpoint: list[index]}),
    );
    const table = tableOf(rows, fields, {
      empty: nothingLeft(statement, context, 'checkpoints'),
      place: checkpointPlace,
    });
    // The focused run's rows come first, so its checkpoint's place among them is its row.
    const rowAt = ({checkpoint}: Place): number => (checkpoint ? (lists[0]?.list.indexOf(checkpoint) ?? -1) : -1);
    return {table: {...table, rowAt}};
  },
};

function fieldsOf(lenses: readonly Lens[], context: Context): Field<RunCheckpoint>[] {
  return [
    runField(context, lenses),
    {key: 'name', kind: 'name', value: TRAITS.name},
    stepField('step', TRAITS.step, {spare: 1}),
    {key: 'state', value: TRAITS.state, shown: ({checkpoint}) => stateSpan(checkpoint.state)},
    ...scoreField(lenses),
    {key: 'path', value: ({checkpoint}) => checkpoint.path, shown: null},
    {
      key: 'savedAt',
      title: 'saved',
      spare: 4,
      value: ({checkpoint}) => checkpoint.savedAt,
      shown: ({checkpoint}) => timeText(checkpoint.savedAt),
    },
    figureField('bytes', TRAITS.bytes, {
      title: 'size',
      spare: 3,
      shown: ({checkpoint: {bytes}}) => (bytes === undefined ? '' : size(bytes)),
    }),
    {
      key: 'detail',
      spare: 5,
      value: ({checkpoint}) => checkpoint.detail,
      shown: ({checkpoint}) => dim(checkpoint.detail ?? ''),
    },
  ];
}

/** A checkpoint without a step cannot be told to lie outside a filter, so it stays. */
function passes(lens: Lens, step: number | undefined): boolean {
  return step === undefined || lens.keeps(step);
}

/** For one run, the value that it is judged by at each checkpoint's own step. */
function scoreField(lenses: readonly Lens[]): Field<RunCheckpoint>[] {
  const name = lenses.length === 1 ? judgedBy(lenses[0].run) : undefined;
  if (!name) return [];
  const {step, value} = lenses[0].metric(name);
  const scoreAt = (place = NaN): number | undefined => {
    const at = lastUpTo(step, place);
    return step[at] === place ? value[at] : undefined;
  };
  return [{key: name, kind: 'figure', spare: 2, shown: ({checkpoint}) => plainly(scoreAt(placeOf(checkpoint)))}];
}
