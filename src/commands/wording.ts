import {callsForALook, type RunEvent} from '../model/event.ts';
import {dateTime, duration, figure, grouped} from '../model/figures.ts';
import {type Line, type Prose, type Span, spanOf, type Value} from '../model/result.ts';
import type {Checkpoint, CheckpointState, Run, Status} from '../model/run.ts';
import type {Context} from './command.ts';

export function plainly(value: Value | undefined, digits = 4): string | Span {
  if (typeof value !== 'number') return String(value ?? '');
  return Number.isFinite(value) ? figure(value, digits) : {text: figure(value), tone: 'bad'};
}

export function stepText(step: number | null | undefined): string {
  return typeof step === 'number' ? grouped(step) : '';
}

export function timeText(seconds: number | undefined): string {
  return seconds === undefined ? '' : dateTime(seconds);
}

/** A share as a whole percentage, which is 100% only at the very end. */
export function shareText(share: number): string {
  return `${Math.floor(share * 100)}%`;
}

/** Milliseconds up to two seconds, since trainers log such step times so. */
export function paceText(seconds: number): string {
  return seconds < 2 ? `${figure(seconds * 1000)} ms` : duration(seconds);
}

/** A setting is shown exactly, since two that differ must never look alike. */
export function settingText(value: Value | undefined): string {
  if (typeof value !== 'number') return value === undefined ? '' : String(value);
  if (!Number.isFinite(value)) return figure(value);
  return value !== 0 && Math.abs(value) < 0.01 ? value.toExponential() : String(value);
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

/** "checkpoint-500 (resumable)". */
export function checkpointLine({name, state}: Checkpoint): Line {
  return [{text: name, bold: true}, {text: ' ('}, stateSpan(state), {text: ')'}];
}

/** How many events call for a look, such as "!2", in the colour of the worst. */
export function eventCount(events: readonly RunEvent[] | undefined): Span {
  const serious = events?.filter(callsForALook) ?? [];
  const fatal = serious.some(event => event.severity === 'fatal');
  return {text: serious.length > 0 ? `!${serious.length}` : '', tone: fatal ? 'bad' : 'warning', bold: fatal};
}

/** A line that names a run, for prose that covers several. */
export function runHeading(run: Run, context: Context): Span {
  return {text: run.name, tone: context.colourOf(run), bold: true};
}

/** Those of the parts that are there, each as a line. */
export function phrases(parts: readonly (string | Span | Line | false | undefined)[]): Line[] {
  return parts.flatMap(part => (part ? [Array.isArray(part) ? (part as Line) : [spanOf(part as string | Span)]] : []));
}

export function proseOf(lines: readonly Line[]): Prose {
  return {kind: 'prose', paragraphs: lines.map(line => ({phrases: [line]}))};
}
