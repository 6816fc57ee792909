import {group} from 'd3-array';
import {Lens, NO_FILTER} from '../../analysis/lens.ts';
import {restartPoint} from '../../analysis/nearby.ts';
import {paceOf} from '../../analysis/pace.ts';
import {etaOf, progressOf, statusOf} from '../../analysis/status.ts';
import type {RunEvent} from '../../model/event.ts';
import {counted, dateTime, grouped, roughly} from '../../model/figures.ts';
import {dim, type Line, SEVERITY_TONES} from '../../model/result.ts';
import {type Checkpoint, placeOf, type Run, type Status} from '../../model/run.ts';
import {dotted, proseOf, runHeading, stateSpan, statusSpan, tableOf} from '../columns.ts';
import type {CellCommand, Context} from '../command.ts';
import {coveredRuns} from '../coverage.ts';
import {describeBestPoint, verdictOf} from './best.ts';
import {paceText} from './info.ts';
import {shareText} from './runs.ts';

export const summary: CellCommand = {
  name: 'summary',
  subject: 'nothing',
  clauses: ['in'],
  what: '',
  summary: 'how a run is doing, what went wrong and which checkpoint to take',
  details: 'It is about the whole run, whatever the step filter. In the explorer it covers the focused run alone.',
  examples: ['summary in bert', 'summary in gpt'],
  show(statement, context) {
    const covered = coveredRuns(statement, context);
    const runs = statement.in || !context.focused ? covered : covered.slice(0, 1);
    const rows = runs.flatMap(run => linesOf(run, context).map((line, index) => ({run, line, first: index === 0})));
    const table = tableOf(
      rows,
      [
        {key: 'run', value: row => row.run.name},
        {key: 'text', value: row => row.line.map(span => span.text).join('')},
      ],
      {empty: 'no runs'},
    );
    const lines = rows.flatMap(({run, line, first}) =>
      first && runs.length > 1 ? [[runHeading(run, context)], line] : [line],
    );
    return {table, picture: proseOf(lines)};
  },
};

function linesOf(run: Run, context: Context): Line[] {
  const status = statusOf(run, context.now);
  const events = context.eventsOf(run);
  return [
    progressLine(run, status, context.now),
    ...troubleLines(events),
    adviceLine(run, status, events ?? []),
  ].filter(line => line.length > 0);
}

function progressLine(run: Run, status: Status, now: number): Line {
  const {step, target, share, lastPointAt} = progressOf(run);
  const [pace, eta] = [paceOf(run), etaOf(run, now)];
  const unit = run.stepsAreEpochs ? 'epoch' : 'step';
  const ofTarget =
    target !== undefined && share !== undefined && share < 1 ? ` of ${grouped(target)} (${shareText(share)})` : '';
  const live = status === 'running';
  return dotted([
    status !== 'unknown' && {...statusSpan(status), bold: true},
    step === undefined ? 'no steps yet' : `${unit} ${grouped(step)}${ofTarget}`,
    eta !== undefined && `ends in ${roughly(eta)}`,
    pace !== undefined && `${paceText(pace)} ${run.stepsAreEpochs ? 'an' : 'a'} ${unit}`,
    lastPointAt !== undefined && dim(live ? `last point ${roughly(now - lastPointAt)} ago` : dateTime(lastPointAt)),
  ]);
}

/** What ended or ruined the run in its own sentence, and the rest counted by kind. */
function troubleLines(events: readonly RunEvent[] | undefined): Line[] {
  if (!events) return [[dim('looking for trouble…')]];
  const fatal =
    events.findLast(event => event.severity === 'fatal' && event.kind === 'divergence') ??
    events.findLast(event => event.severity === 'fatal');
  const others = events.filter(event => event !== fatal && (event.severity !== 'note' || event.kind === 'resume'));
  if (!fatal && others.length === 0) return [[{text: '✓ ', tone: 'good'}, {text: 'nothing went wrong'}]];
  const counts = [...group(others, event => event.kind)].map(([kind, alike]): Line => {
    const steps = alike.slice(0, 3).map(event => grouped(event.step));
    const name =
      alike.length > 1
        ? counted(alike.length, kind, kind === 'crash' ? 'crashes' : kind === 'non-finite' ? kind : undefined)
        : kind;
    return [
      {text: name, tone: SEVERITY_TONES[alike[0].severity]},
      {
        text:
          alike.length > 3
            ? ` from ${steps[0]} to ${grouped(alike[alike.length - 1].step)}`
            : ` at ${steps.join(' and ')}`,
      },
    ];
  });
  return [
    fatal ? [{text: `! ${fatal.kind} at ${grouped(fatal.step)}: `, tone: 'bad', bold: true}, {text: fatal.detail}] : [],
    others.length > 0 ? [{text: '! ', tone: 'warning'}, ...dotted(counts)] : [],
  ];
}

function adviceLine(run: Run, status: Status, events: readonly RunEvent[]): Line {
  const verdict = verdictOf(Lens.of(run, NO_FILTER));
  const died = status !== 'running' && status !== 'finished' && status !== 'unknown';
  const restart = died && run.stop ? restartPoint(run, events) : undefined;
  const best = verdict?.saved?.checkpoint;
  const named = (words: string, {name, state}: Checkpoint): Line => [
    {text: `${words} `},
    {text: name, bold: true},
    {text: ' ('},
    stateSpan(state),
    {text: ')'},
  ];
  const parts = dotted([
    verdict && describeBestPoint(verdict),
    best && !restart && named(placeOf(best) === verdict.point.step ? 'saved as' : 'best on disk is', best),
    restart && named('restart from', restart),
    !verdict && run.checkpoints.length > 0 && counted(run.checkpoints.length, 'checkpoint'),
  ]);
  return parts.length > 0 ? [{text: '◆ ', tone: 'accent'}, ...parts] : [];
}
