import {max, median} from 'd3-array';
import {counted, figure} from '../../model/figures.ts';
import type {Run} from '../../model/run.ts';
import {firstFrom, lastUpTo} from '../../model/series.ts';
import {type Curve, chasesMovingTarget, curveFor} from './curve.ts';
import {changeText, type Finding, stepsText, type Work} from './finding.ts';
import {findJumps, type Jump} from './jumps.ts';
import {levelOf, scheduled} from './robust.ts';

/** Deviations of the noise from which a jump is beyond doubt, however many others there are. */
const UNMISTAKABLE = 15;
/** With more jumps than this, jumping is the curve's habit, and only those that stand out from the others count. */
const CROWD = 12;
const MOST_LISTED = 50;

/** Spikes of the loss before step `until`. */
export function* findSpikes(run: Run, until: number): Work<Finding[]> {
  const loss = curveFor(run, 'loss');
  if (!loss) return [];
  let jumps = yield* findJumps(loss.value.subarray(0, firstFrom(loss.step, until)));
  if (jumps.some(({score}) => score < UNMISTAKABLE) && chasesMovingTarget(run)) {
    jumps = jumps.filter(({score}) => score >= UNMISTAKABLE);
  }
  return standingOut(offSchedule(jumps, loss)).map(jump => describe(run, loss, jump));
}

/** Leaves out what comes back like clockwork, as at the start of each epoch or cycle of the learning rate. */
function offSchedule(jumps: readonly Jump[], {step}: Curve): readonly Jump[] {
  if (jumps.length < 4) return jumps;
  const starts = jumps.map(({start}) => step[start]);
  const regular = scheduled(starts, (step[step.length - 1] - step[0]) / (step.length - 1));
  const usual = median(jumps, ({start, score}) => (regular.has(step[start]) ? score : undefined)) ?? 0;
  // A rise to several times the level is harmful even if it is punctual.
  return jumps.filter(
    ({start, score, height, level}) => !regular.has(step[start]) || score > 3 * usual || height > 3 * Math.abs(level),
  );
}

function standingOut(jumps: readonly Jump[]): readonly Jump[] {
  if (jumps.length <= CROWD) return jumps;
  const ranked = jumps.toSorted((a, b) => b.score - a.score);
  const habit = ranked[ranked.length >> 1].score < UNMISTAKABLE;
  const bar = habit ? 2 * ranked[CROWD].score : UNMISTAKABLE;
  return ranked.filter(({score}) => score >= bar).slice(0, MOST_LISTED);
}

function describe(run: Run, {name, step}: Curve, jump: Jump): Finding {
  const {start, peak, end, level, height, score} = jump;
  const top = peak === start ? '' : ` (at ${stepsText(step[peak])})`;
  const ending =
    end === step.length
      ? 'has not come back yet'
      : end - start === 1
        ? 'came straight back'
        : `took ${counted(step[end] - step[start], 'step')} to come back`;
  const gradient = gradientText(run, step[start - 1], step[peak]);
  const mild = score < UNMISTAKABLE && end - start === 1 && end < step.length && height < 2 * level && !gradient;
  return {
    kind: 'spike',
    step: step[start],
    metric: name,
    severity: mild ? 'note' : 'warning',
    detail: `${name} jumped ${changeText(level, height)}${top} and ${ending}${gradient}.`,
  };
}

/** What the gradient norm did between two steps, if it jumped too. */
function gradientText(run: Run, from: number, to: number): string {
  const gradient = curveFor(run, 'grad_norm');
  if (!gradient) return '';
  const start = firstFrom(gradient.step, from);
  const level = levelOf(gradient.value, start - 25, start);
  const height = max(gradient.value.subarray(start, lastUpTo(gradient.step, to) + 1)) ?? 0;
  return level > 0 && height >= 3 * level
    ? `; ${gradient.name} went from ${figure(level, 3)} to ${figure(height, 3)}`
    : '';
}
