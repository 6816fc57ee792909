import {max, median, range} from 'd3-array';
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
  const relaunches = relaunchSteps(run);
  const own = pauses.filter(({at}) => !touches(timing, at, relaunches));
  const stride = points ? (step[step.length - 1] - step[0]) / (step.length - 1) : 0;
  const starts = own.map(({at}) => step[at]);
  const routines = [
    routineAt(timing, [...run.metrics].find(([name]) => isHeldOut(name))?.[1].step ?? []),
    routineAt(timing, points ? run.checkpoints.flatMap(checkpoint => placeOf(checkpoint) ?? []) : []),
    routineAt(timing, [...scheduled(starts, stride > 1 ? stride : 0)]),
    routineOfLength(own),
  ];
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

/** Whether an interval, its ends included, holds one of some ascending steps. */
function touches({step}: Timing, at: number, steps: ArrayLike<number>): boolean {
  return steps[firstFrom(steps, step[at])] <= step[at + 1];
}

/** Where one attempt gave way to the next, after a wait in the queue. */
function relaunchSteps(run: Run): number[] {
  return [
    ...[...run.metrics.values()].flatMap(({resumes}) => resumes.map(({to}) => to)),
    ...run.earlierStops.flatMap(({step}) => step ?? []),
    ...run.files.flatMap(({firstStep}) => firstStep ?? []),
  ].sort((a, b) => a - b);
}

/** Tells whether a pause is at one of some ascending steps, and no longer than is usual there. */
function routineAt(timing: Timing, steps: ArrayLike<number>): (pause: Pause) => boolean {
  const occasions = range(0, steps.length, Math.ceil(steps.length / 15) || 1).map(at =>
    [firstFrom(timing.step, steps[at]) - 1, lastUpTo(timing.step, steps[at])].map(side => pauseAt(timing, side)),
  );
  return ({at, lost}) => {
    if (!touches(timing, at, steps)) return false;
    const others = occasions.filter(sides => sides.every(side => side.at !== at && side.at < timing.step.length - 1));
    const usual = median(others, sides => max(sides, side => side.lost));
    return usual === undefined || lost <= UNUSUAL * usual;
  };
}

/** Many pauses of one length are some duty that goes by the clock, such as an hourly save. */
function routineOfLength(pauses: readonly Pause[]): (pause: Pause) => boolean {
  const usual = median(pauses, ({lost}) => lost) ?? 0;
  const isAlike = ({lost}: Pause): boolean => Math.abs(lost - usual) <= usual / 4;
  const isRoutine = pauses.filter(isAlike).length >= Math.max(8, (2 / 3) * pauses.length);
  return ({lost}) => isRoutine && lost <= UNUSUAL * usual;
}

function describe({step}: Timing, {at, lost, pace}: Pause): Finding {
  const where = `between steps ${grouped(step[at])} and ${grouped(step[at + 1])}`;
  const detail = `Lost ${duration(lost)} ${where}${pace > 0 ? `, against its usual ${duration(pace)} a step` : ''}.`;
  return {kind: 'stall', step: step[at], severity: 'warning', detail};
}
