import type {Run, Stop} from '../../model/run.ts';
import {progressOf} from '../progress.ts';
import {type Finding, stepsText} from './finding.ts';

const VERBS = {failed: 'Failed', preempted: 'Preempted', 'timed-out': 'Hit its time limit', stopped: 'Stopped'};
/** Causes that say no more than the verb or the error does. */
const SELF_EVIDENT = /^(?:preempt\w*|time limit|traceback)$/i;
const LONGEST_MESSAGE = 160;

/** Each attempt that ended before its time. Only the newest one's end is the run's. */
export function findCrashes(run: Run): Finding[] {
  const {firstStep = 0, step = 0} = progressOf(run);
  return [
    ...run.earlierStops.flatMap(stop => describe(stop, firstStep, stop.status === 'failed' ? 'warning' : 'note')),
    ...(run.stop ? describe(run.stop, step, run.stop.status === 'stopped' ? 'warning' : 'fatal') : []),
  ];
}

function describe(stop: Stop, otherwiseAt: number, severity: Finding['severity']): Finding[] {
  const {status, cause, message, rank, step} = stop;
  if (status === 'finished' || (status === 'stopped' && !cause)) return [];
  const when = step === undefined ? '' : ` after ${stepsText(step)}`;
  const why = cause && !(SELF_EVIDENT.test(cause) && (message || status !== 'failed')) ? `: ${cause}` : '';
  const where = rank === undefined ? '' : ` on rank ${rank}`;
  const error = message && status === 'failed' ? ` First error: "${shortened(message)}".` : '';
  return [
    {kind: 'crash', step: step ?? otherwiseAt, severity, detail: `${VERBS[status]}${when}${why}${where}.${error}`},
  ];
}

/** The whole sentences of an error that fit; `log` has the rest. */
function shortened(message: string): string {
  if (message.length <= LONGEST_MESSAGE) return message.replace(/\.$/, '');
  const end = message.lastIndexOf('. ', LONGEST_MESSAGE);
  return end > LONGEST_MESSAGE / 4 ? message.slice(0, end) : `${message.slice(0, LONGEST_MESSAGE)}...`;
}
