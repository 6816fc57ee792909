import {figure} from '../../model/figures.ts';
import type {Run} from '../../model/run.ts';
import {firstFrom} from '../../model/series.ts';
import {leadOf} from '../pace.ts';
import {progressOf} from '../progress.ts';
import {findClimb} from './climb.ts';
import {type Curve, chasesMovingTarget, curveFor} from './curve.ts';
import {changeText, type Finding, stepsText} from './finding.ts';
import {LASTING_POINTS} from './non-finite.ts';
import {levelOf} from './robust.ts';
import {isBad, tailFrom} from './stretches.ts';

/** The step from which the loss is no number any more, and how that shows, as words that follow its name. */
type Collapse = {readonly step: number; readonly text: string};

/** Points that a loss must have stayed up for, unless the log is short or the loss went on to NaN. */
const STAYED_UP = 20;

export function findDivergence(run: Run): Finding | undefined {
  const loss = curveFor(run, 'loss');
  const collapse = lostLoss(run) ?? (loss && (nonFiniteLoss(loss) ?? zeroLoss(run, loss)));
  const name = loss?.name ?? 'the loss';
  const diverged = (step: number, text: string): Finding => {
    return {kind: 'divergence', step, metric: loss?.name, severity: 'fatal', detail: `Diverged: ${name} ${text}.`};
  };
  if (loss) {
    const value = loss.value.subarray(0, firstFrom(loss.step, collapse?.step ?? Infinity));
    const least = collapse ? 1 : Math.max(LASTING_POINTS, Math.min(STAYED_UP, value.length >> 3));
    const climb = findClimb(value, least);
    if (climb && (collapse || climb.to > 1000 * climb.from || !chasesMovingTarget(run))) {
      const ending = collapse ? `, and ${collapse.text}` : ' and never came back';
      return diverged(loss.step[climb.start], `rose ${changeText(climb.from, climb.to)}${ending}`);
    }
  }
  return collapse && diverged(collapse.step, collapse.text);
}

function nonFiniteLoss({step, value}: Curve): Collapse | undefined {
  const start = tailFrom(value, isBad);
  const points = value.length - start;
  // A loss that is logged only in some rows has NaN in the others, and so may end with a few.
  const usualGap = start - tailFrom(value.subarray(0, Math.max(0, start - 1)), isBad) - 1;
  if (points < LASTING_POINTS || (points <= usualGap && isBad(value[start - 2 * usualGap - 2] ?? 0))) return undefined;
  return {step: step[start], text: `has been ${figure(value[start])} since ${stepsText(step[start])}`};
}

/** The Hugging Face trainer leaves NaN steps out of its mean, so a run with only those logs a loss of exactly 0. */
function zeroLoss(run: Run, {step, value}: Curve): Collapse | undefined {
  const start = tailFrom(value, one => one === 0);
  if (value.length - start < 2) return undefined;
  const since = `has been exactly 0 since ${stepsText(step[start])}`;
  const gradient = curveFor(run, 'grad_norm');
  const witness = [gradient, curveFor(run, 'eval_loss')].find(curve => curve && isBad(curve.value.at(-1) ?? 0));
  if (witness && (witness === gradient || !gradient?.value.at(-1))) {
    return {step: step[start], text: `${since} while ${witness.name} is NaN; the trainer hides a NaN loss this way`};
  }
  const sudden = levelOf(value, start - 10, start) > 0.05 && value.indexOf(0) === start;
  if (gradient || !sudden || value.length - start < LASTING_POINTS || chasesMovingTarget(run)) return undefined;
  return {step: step[start], text: `${since}, which is how some trainers hide a NaN loss`};
}

function lostLoss(run: Run): Collapse | undefined {
  const lost = run.lostLoss.at(-1);
  if (!lost || lost.to < (progressOf(run).step ?? 0)) return undefined;
  // The first steps of a run in fp16 are skipped until the loss scale has settled, and print no loss either.
  const settling = curveFor(run, 'loss') === undefined && (run.metrics.get(leadOf(run) ?? '')?.step.length ?? 0) < 25;
  if (settling || lost.from === lost.to) return undefined;
  return {
    step: lost.from,
    text: `has been left out of the log since ${stepsText(lost.from)}, which is how it shows NaN`,
  };
}
