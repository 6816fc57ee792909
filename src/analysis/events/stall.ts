import {median, range} from 'd3-array';
import {duration, grouped} from '../../model/figures.ts';
import {isHeldOut} from '../../model/roles.ts';
import {placeOf, type Run} from '../../model/run.ts';
import {firstFrom, lastUpTo} from '../../model/series.ts';
import {pointTiming, saveTiming, type Timing} from '../pace.ts';
import {type Finding, PIECE, type Work} from './finding.ts';
import {scheduled} from './robust.ts';

/** Time lost between the entry `at` of a timing and the next, against the pace around them. All in seconds. */
type Pause = {readonly at: number; readonly lost: number; readonly pace: number; readonly jitter: number};

const LEAST_LOST = 60;
/** Intervals on each side that set the pace. */
const AROUND = 8;
/** A pause for an evaluation, a save or the like is a stall only if it is this many times as long as the others. */
const UNUSUAL = 3;
const MOST_LISTED = 20;

export function* findStalls(run: Run): Work<Finding[]> {
  const points = pointTiming(run);
  const timing = points ?? saveTiming(run);
  if (!timing || timing.step.length < 5) return [];
  const pauses = yield* findPauses(timing);
  if (pauses.length === 0) return [];

  const {step} = timing;
  const relaunches = intervalsAt(timing, relaunchSteps(run));
  const own = pauses.filter(({at}) => !relaunches.has(at));
  const stride = points ? (step[step.length - 1] - step[0]) / (step.length - 1) : 0;
  const routines = [
    evaluationSteps(run),
    points ? run.checkpoints.flatMap(checkpoint => placeOf(checkpoint) ?? []) : [],
    [
      ...scheduled(
        own.map(({at}) => step[at]),
        stride > 1 ? stride : 0,
      ),
    ],
  ].map(steps => routineAt(timing, steps));
  return own
    .filter(pause => !routines.some(explains => explains(pause)))
    .sort((a, b) => b.lost - a.lost)
    .slice(0, MOST_LISTED)
    .map(pause => describe(timing, pause));
}

/** The first interval is left out: it holds compilation and warm-up. */
function* findPauses(timing: Timing): Work<Pause[]> {
  const pauses: Pause[] = [];
  const last = timing.step.length - 1;
  let judged = 0;
  for (let start = 1; start < last; start += PIECE) {
    const end = Math.min(last, start + PIECE);
    for (let at = nextSlow(timing, start, end); at < end; at = nextSlow(timing, at + 1, end)) {
      const pause = pauseAt(timing, at);
      if (isStall(timing, pause)) pauses.push(pause);
      if (++judged % 100 === 0) yield;
    }
    if (end < last) yield;
  }
  return pauses;
}

/** The next interval that took clearly longer than the pace of a neighbour allows. */
function nextSlow(timing: Timing, start: number, end: number): number {
  const {step, time} = timing;
  for (let at = start; at < end; at++) {
    const taken = time[at + 1] - time[at];
    if (!(taken >= LEAST_LOST)) continue;
    const pace = Math.min(paceAt(timing, at - 1) || Infinity, paceAt(timing, at + 1) || Infinity);
    if (!(pace < Infinity) || taken - pace * (step[at + 1] - step[at]) >= LEAST_LOST / 2) return at;
  }
  return end;
}

function paceAt({step, time}: Timing, at: number): number {
  return (time[at + 1] - time[at]) / (step[at + 1] - step[at]);
}

function pauseAt(timing: Timing, at: number): Pause {
  const {step, time} = timing;
  const paces = range(at - AROUND, at + AROUND + 1)
    .map(other => (other === at ? NaN : paceAt(timing, other)))
    .filter(pace => pace >= 0 && pace < Infinity);
  const pace = median(paces) ?? NaN;
  const steps = step[at + 1] - step[at];
  const jitter = (median(paces, other => Math.abs(other - pace)) ?? NaN) * Math.max(1, steps);
  return {at, lost: time[at + 1] - time[at] - pace * steps, pace, jitter};
}

/** A loss that is small beside its interval counts only if the pace is usual on both sides; else the run has slowed. */
function isStall(timing: Timing, {at, lost, pace, jitter}: Pause): boolean {
  const steps = timing.step[at + 1] - timing.step[at];
  if (!(lost >= LEAST_LOST && lost >= 0.1 * pace * steps && lost >= 15 * jitter)) return false;
  const isUsual = (other: number): boolean => (paceAt(timing, other) - pace) * Math.max(1, steps) < lost / 4;
  const [before, after] = [isUsual(at - 1), isUsual(at + 1)];
  return (before && after) || (lost > 5 * pace * steps && (before || after || steps === 0));
}

/** The intervals that hold or touch one of some steps. */
function intervalsAt({step}: Timing, steps: Iterable<number>): Set<number> {
  const intervals = new Set<number>();
  for (const one of steps) intervals.add(firstFrom(step, one) - 1).add(lastUpTo(step, one));
  return intervals;
}

/** Where one attempt gave way to the next, after a wait in the queue. */
function relaunchSteps(run: Run): number[] {
  return [
    ...[...run.metrics.values()].flatMap(({resumes}) => resumes.map(({to}) => to)),
    ...run.earlierStops.flatMap(({step}) => step ?? []),
    ...run.files.flatMap(({firstStep}) => firstStep ?? []),
  ];
}

function evaluationSteps(run: Run): number[] {
  const [, metric] = [...run.metrics].find(([name]) => isHeldOut(name)) ?? [];
  return metric && metric.step.length <= PIECE ? [...metric.step] : [];
}

/** Tells whether a pause is at one of `steps`, and no longer than is usual there. */
function routineAt(timing: Timing, steps: readonly number[]): (pause: Pause) => boolean {
  const intervals = intervalsAt(timing, steps);
  const stride = Math.ceil(steps.length / 15);
  const occasions = steps
    .filter((_, at) => at % stride === 0)
    .map(one => [...intervalsAt(timing, [one])].map(at => pauseAt(timing, at)).filter(({lost}) => !Number.isNaN(lost)))
    .filter(pauses => pauses.length > 0);
  return ({at, lost}) => {
    if (!intervals.has(at)) return false;
    const others = occasions.filter(pauses => pauses.every(other => other.at !== at));
    const usual = median(others, pauses => Math.max(...pauses.map(other => other.lost)));
    return usual === undefined || lost <= UNUSUAL * usual;
  };
}

function describe({step}: Timing, {at, lost, pace}: Pause): Finding {
  const where = `between steps ${grouped(step[at])} and ${grouped(step[at + 1])}`;
  const detail = `Lost ${duration(lost)} ${where}${pace > 0 ? `, against its usual ${duration(pace)} a step` : ''}.`;
  return {kind: 'stall', step: step[at], severity: 'warning', detail};
}
