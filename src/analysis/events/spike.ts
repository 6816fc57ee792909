import {max, median} from 'd3-array';
import {counted, figure} from '../../model/figures.ts';
import type {Run} from '../../model/run.ts';
import {firstFrom, lastUpTo} from '../../model/series.ts';
import {type Curve, chasesMovingTarget, curveFor} from './curve.ts';
import {changeText, type Finding, stepsText, type Work} from './finding.ts';
import {findJumps, type Jump} from './jumps.ts';
import {levelOf, RATIO, scheduled} from './robust.ts';

/** Deviations of the noise from which a jump is beyond doubt, however many others there are. */
const UNMISTAKABLE = 15;
/** With more jumps than this, jumping may be the curve's habit. */
const CROWD = 12;
const MOST_LISTED = 50;

/** Spikes of the loss before step `until`. */
export function* findSpikes(run: Run, until: number): Work<Finding[]> {
  const loss = curveFor(run, 'loss');
  if (!loss) return [];
  const value = loss.value.subarray(0, firstFrom(loss.step, until));
  const found = yield* findJumps(value);
  if (found.length === 0) return [];
  // A jump that lasts until a divergence is the start of it.
  const own = found.filter(({end}) => end < value.length || until === Infinity);
  const clear = own.filter(({score}) => score >= UNMISTAKABLE || !chasesMovingTarget(run));
  return standingOut(unexpected(clear, run, loss), value.length).map(jump => describe(run, loss, jump));
}

/** Leaves out the modest rises that come like clockwork, as with each epoch, or with a restart of the learning rate. */
function unexpected(jumps: readonly Jump[], run: Run, {step}: Curve): readonly Jump[] {
  const starts = jumps.map(({start}) => step[start]);
  const regular = scheduled(starts, (step[step.length - 1] - step[0]) / (step.length - 1));
  const usual = median(jumps, ({start, score}) => (regular.has(step[start]) ? score : undefined)) ?? 0;
  const rate = curveFor(run, 'lr');
  const rateAt = (at: number): number => rate?.value[lastUpTo(rate.step, step[at])] ?? NaN;
  return jumps.filter(({start, peak, score, height, level}) => {
    const expected = (regular.has(step[start]) && score <= 3 * usual) || rateAt(peak) > 3 * rateAt(start - 3);
    return !expected || height > 3 * Math.abs(level);
  });
}

/** Where jumping is the curve's habit, only the jumps that are twice as far out as the others count. */
function standingOut(jumps: readonly Jump[], points: number): readonly Jump[] {
  const {length} = jumps;
  if (length < 5) return jumps;
  const ranked = jumps.toSorted((a, b) => b.score - a.score);
  const many = length > CROWD;
  const blips = jumps.filter(({start, end}) => end - start === 1).length;
  const frequent = blips > Math.min(points / 100, 1000);
  const habit = ranked[length >> 1].score < UNMISTAKABLE ? many || frequent : many && frequent;
  const usual = ranked[many ? CROWD : length >> 1].score;
  const least = many ? UNMISTAKABLE : 0;
  const bar = habit ? 2 * usual : least;
  return ranked.filter(({score}) => score >= bar).slice(0, MOST_LISTED);
}

function describe(run: Run, {name, step}: Curve, jump: Jump): Finding {
  const {start, peak, end, level, height} = jump;
  const top = peak === start ? '' : ` (at ${stepsText(step[peak])})`;
  const gradient = gradientText(run, step[start - 1], step[peak]);
  const mild = end < step.length && !gradient && isHardBatch(jump);
  return {
    kind: 'spike',
    step: step[start],
    metric: name,
    severity: mild ? 'note' : 'warning',
    detail: `${name} jumped ${changeText(level, height)}${top} and ${endingText(step, jump)}${gradient}.`,
  };
}

function endingText(step: Float64Array, {start, end}: Jump): string {
  if (end === step.length) return 'has not come back yet';
  return end - start === 1 ? 'came straight back' : `took ${counted(step[end] - step[start], 'step')} to come back`;
}

/** One point that is not far out: by less than two thirds, or by little for a curve with over 20% of noise. */
function isHardBatch({start, end, level, height, score}: Jump): boolean {
  const noise = RATIO(height, level) / score;
  return end - start === 1 && score < UNMISTAKABLE && (height < (5 / 3) * level || (score < 8 && noise > 0.2));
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
