import {basename} from 'node:path';
import {max} from 'd3-array';
import {dim, type Line, type Paragraph} from '../../model/result.ts';
import type {OutputLine, OutputPlace, Run, SourceFile} from '../../model/run.ts';
import {type Field, tableOf} from '../columns.ts';
import type {CellCommand} from '../command.ts';
import {coveredRuns} from '../coverage.ts';
import {runHeading} from '../wording.ts';

type Row = OutputLine & {readonly run: Run; readonly file: SourceFile};

const ALARMING = /error:|traceback|exception|out of memory|cancelled|killed|(?<!of )\bnan\b/i;

export const log: CellCommand = {
  name: 'log',
  subject: 'step',
  clauses: ['in'],
  what: '[STEP]',
  summary: "the job's own output around the cursor's step",
  details:
    'With the cursor at the end, it shows the first real error of a job that died, and otherwise the last lines.',
  examples: ['log in gpt-1b', 'log 100 in gpt-1b'],
  show(statement, context) {
    const step = statement.step ?? context.cursor;
    const runs = coveredRuns(statement, context);
    const excerpts = runs.flatMap(run => {
      const source = sourceFor(run, step);
      return source ? [{run, file: source.file, lines: context.outputAt(source.file, source.place)}] : [];
    });
    const rows = excerpts.flatMap(({run, file, lines = []}) => lines.map((line): Row => ({run, file, ...line})));
    const fields: Field<Row>[] = [
      {key: 'run', value: row => row.run.name},
      {key: 'line', value: row => row.line},
      {key: 'text', value: row => row.text},
      {key: 'file', value: row => row.file.path},
    ];
    const table = tableOf(rows, fields, {
      empty: excerpts.some(({lines}) => !lines) ? 'reading…' : "no job output was found among this run's files",
    });
    if (rows.length === 0) return {table};
    const width = String(max(rows, row => row.line)).length;
    const paragraphs = excerpts.flatMap(({run, lines = []}, index): Paragraph[] => [
      ...(runs.length > 1 ? [{clipped: [runHeading(run, context)]}] : []),
      ...lines.map(line => paragraphOf(line, width, index === 0)),
    ]);
    return {table, picture: {kind: 'prose', paragraphs}, caption: dim(basename(excerpts[0].file.path))};
  },
};

/** The line at the cursor and any error are shown whole. Padding is squeezed, since it takes up half of some logs. */
function paragraphOf({line, text, anchor}: OutputLine, width: number, leads: boolean): Paragraph {
  const alarming = ALARMING.test(text);
  const spans: Line = [
    {text: `${anchor ? '▸' : ' '}${String(line).padStart(width)} `, tone: anchor ? 'accent' : 'dim'},
    {text: text.replace(/(?<=\S) {2,}/g, ' '), bold: anchor, tone: alarming ? 'bad' : undefined},
  ];
  return anchor || alarming ? {phrases: [spans], anchor: anchor && leads} : {clipped: spans};
}

/** The newest output that reaches back to the step; at the end, the place of the error if there was one. */
function sourceFor(run: Run, step: number | undefined): {file: SourceFile; place: OutputPlace} | undefined {
  const files = run.files.filter(file => file.hasOutput);
  const stepped = files.filter(file => file.firstStep !== undefined);
  const {stop} = run;
  const blamed = files.find(file => file.path === stop?.file);
  if (
    blamed &&
    stop?.line !== undefined &&
    stop.status !== 'finished' &&
    (step ?? Infinity) >= (stop.step ?? Infinity)
  ) {
    return {file: blamed, place: {line: stop.line}};
  }
  const file = stepped.findLast(({firstStep = 0}) => firstStep <= (step ?? Infinity)) ?? stepped[0] ?? files.at(-1);
  return file && {file, place: step === undefined ? 'end' : {step}};
}
