import {group} from 'd3-array';
import {Lens, NO_FILTER} from '../../analysis/lens.ts';
import {restartPoint} from '../../analysis/nearby.ts';
import {paceOf} from '../../analysis/pace.ts';
import {progressOf} from '../../analysis/progress.ts';
import {etaOf, statusOf} from '../../analysis/status.ts';
import {callsForALook, divergedAt, type EventKind, type RunEvent} from '../../model/event.ts';
import {counted, dateTime, grouped, roughly} from '../../model/figures.ts';
import {memo} from '../../model/memo.ts';
import {dim, type Line, type Paragraph, SEVERITY_TONES, type Span} from '../../model/result.ts';
import {type Checkpoint, placeOf, type Run, type Status, type Stop} from '../../model/run.ts';
import {type Field, tableOf} from '../columns.ts';
import type {CellCommand, Context} from '../command.ts';
import {coveredRuns} from '../coverage.ts';
import {describeBestPoint, verdictOf} from '../verdict.ts';
import {checkpointLine, paceText, phrases, runHeading, shareText, statusSpan} from '../wording.ts';

/** Phrases that belong on one line. */
type Remark = {readonly parts: readonly Line[]};

/** What an error message has past its first 120 characters. */
const MESSAGE_TAIL = /(?<=^.{120}).+/;

const PLURALS: Readonly<Partial<Record<EventKind, string>>> = {crash: 'crashes', 'non-finite': 'non-finite stretches'};

export const summary: CellCommand = {
  name: 'summary',
  subject: 'nothing',
  clauses: ['in'],
  what: '',
  summary: 'how a run is doing, what went wrong and which checkpoint to take',
  details: 'It is about the whole run, whatever the step filter. In the explorer it covers the focused run alone.',
  examples: ['summary in bert-base', 'summary in gpt-1b'],
  show(statement, context) {
    const runs = !statement.in && context.focused ? [context.focused] : coveredRuns(statement, context);
    const rows = runs.flatMap(run => remarksOn(run, context).map((remark, index) => ({run, ...remark, index})));
    const fields: Field<(typeof rows)[number]>[] = [
      {key: 'run', value: row => row.run.name},
      {key: 'text', value: row => row.parts.map(part => part.map(span => span.text).join('')).join(' · ')},
    ];
    const paragraphs = rows.flatMap(({run, parts, index}): Paragraph[] => [
      ...(index === 0 && runs.length > 1 ? [{clipped: [runHeading(run, context)]}] : []),
      {phrases: parts},
    ]);
    return {
      table: tableOf(rows, fields, {empty: 'no runs'}),
      picture: {kind: 'prose', paragraphs},
      caption: runs.length === 1 ? ageOf(runs[0], context.now) : undefined,
    };
  },
};

/** An age only while the run is going, so that a screen of finished runs never changes. */
function ageOf(run: Run, now: number): Span | undefined {
  const {lastPointAt} = progressOf(run);
  if (lastPointAt === undefined) return undefined;
  const running = statusOf(run, now) === 'running';
  return dim(running ? `last point ${roughly(now - lastPointAt)} ago` : `last written ${dateTime(lastPointAt)}`);
}

function remarksOn(run: Run, context: Context): Remark[] {
  const status = statusOf(run, context.now);
  const events = context.eventsOf(run);
  const death = status === 'running' || status === 'finished' ? undefined : run.stop;
  const trouble = events ? troubleIn(events, death) : [{parts: [[dim('looking for trouble…')]]}];
  return [progress(run, status, context.now), ...trouble, advice(run, events ?? [], death)].filter(
    ({parts}) => parts.length > 0,
  );
}

function progress(run: Run, status: Status, now: number): Remark {
  const {step, target, share} = progressOf(run);
  const [pace, eta] = [paceOf(run), etaOf(run, now)];
  const unit = run.stepsAreEpochs ? 'epoch' : 'step';
  const short = target !== undefined && share !== undefined && share < 1;
  return {
    parts: phrases([
      status !== 'unknown' && {...statusSpan(status), bold: true},
      step === undefined
        ? 'no steps yet'
        : `${unit} ${grouped(step)}${short ? ` of ${grouped(target)} (${shareText(share)})` : ''}`,
      eta !== undefined && `ends in ${roughly(eta)}`,
      pace !== undefined && `${paceText(pace)} ${run.stepsAreEpochs ? 'an' : 'a'} ${unit}`,
    ]),
  };
}

/** What ruined the run and what ended it, each in words of its own, and the rest counted by kind. */
function troubleIn(events: readonly RunEvent[], death: Stop | undefined): Remark[] {
  const ruin = events.findLast(event => event.kind === 'divergence' && event.severity === 'fatal');
  const end = death && events.findLast(event => event.kind === 'crash');
  const others = events.filter(
    event => event !== ruin && event !== end && (callsForALook(event) || event.kind === 'resume'),
  );
  const remarks: Remark[] = [];
  if (ruin) remarks.push({parts: [[alarm(`diverged at ${grouped(ruin.step)}: `), {text: gistOf(ruin)}]]});
  if (death?.cause !== undefined) {
    const rank = death.rank === undefined ? '' : ` on rank ${death.rank}`;
    remarks.push({parts: [[alarm(`${death.cause}${rank}`)]]});
  }
  if (death?.message !== undefined) remarks.push({parts: [[dim(`  ${death.message.replace(MESSAGE_TAIL, '…')}`)]]});
  const tallies = [...group(others, event => event.kind).values()].map(tally);
  if (tallies.length > 0) remarks.push(signed({text: '! ', tone: 'warning'}, tallies));
  return remarks.length > 0 ? remarks : [signed({text: '✓ ', tone: 'good'}, [[{text: 'no sign of trouble'}]])];
}

function alarm(text: string): Span {
  return {text: `! ${text}`, tone: 'bad', bold: true};
}

/** The first sentence about a divergence, without the word that it opens with. */
function gistOf({detail}: RunEvent): string {
  return detail.replace(/^Diverged: |(?<=\.) [A-Z].*/g, '');
}

/** "spike at 940", "2 stalls at 100 and 200", "7 spikes from 1,909 to 5,265". */
function tally(alike: readonly RunEvent[]): Line {
  const [{kind}] = alike;
  const [first, last] = [alike[0], alike[alike.length - 1]].map(event => grouped(event.step));
  const tone = SEVERITY_TONES[alike.some(callsForALook) ? 'warning' : 'note'];
  if (alike.length === 1) return [{text: kind === 'resume' ? 'was resumed' : kind, tone}, {text: ` at ${first}`}];
  const where = alike.length === 2 ? ` at ${first} and ${last}` : ` from ${first} to ${last}`;
  return [{text: counted(alike.length, kind, PLURALS[kind]), tone}, {text: where}];
}

const wholeVerdict = memo((run: Run) =>
  memo((events: readonly RunEvent[]) => verdictOf(Lens.of(run, NO_FILTER), events)),
);

function advice(run: Run, events: readonly RunEvent[], death: Stop | undefined): Remark {
  const verdict = wholeVerdict(run)(events);
  const restart = death || divergedAt(events) < Infinity ? restartPoint(run, events) : undefined;
  const best = restart ? undefined : verdict?.saved?.checkpoint;
  const named = (words: string, checkpoint: Checkpoint): Line => [{text: `${words} `}, ...checkpointLine(checkpoint)];
  return signed(
    {text: '◆ ', tone: 'accent'},
    phrases([
      restart && named('restart from', restart),
      verdict && describeBestPoint(verdict),
      best && named(placeOf(best) === verdict?.point.step ? 'saved as' : 'best on disk is', best),
      !verdict && run.checkpoints.length > 0 && counted(run.checkpoints.length, 'checkpoint'),
    ]),
  );
}

function signed(sign: Span, parts: readonly Line[]): Remark {
  return {parts: parts.map((part, index) => (index === 0 ? [sign, ...part] : part))};
}
