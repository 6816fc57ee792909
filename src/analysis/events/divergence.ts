import {clamp} from '../../model/clamp.ts';
import type {Run} from '../../model/run.ts';
import {firstFrom} from '../../model/series.ts';
import {findClimb} from './climb.ts';
import {type Curve, chasesMovingTarget, curveFor} from './curve.ts';
import {changeText, type Finding, stepsText} from './finding.ts';
import {type Gaps, gapsFor, isForGood, LASTING_POINTS, lostLossOf} from './gaps.ts';
import {levelOf} from './robust.ts';

/** The step from which the loss is no number any more, and how that shows, as words that follow its name. */
type Collapse = {readonly step: number; readonly text: string};

/** Points that a loss must have stayed up for, unless the log is short or the loss went on to NaN. */
const STAYED_UP = 20;

export function findDivergence(run: Run, gaps: Gaps): Finding | undefined {
  const loss = curveFor(run, 'loss');
  const collapse = lostLoss(run) ?? nonFiniteLoss(run, gaps) ?? (loss && zeroLoss(run, loss));
  const name = loss?.name ?? 'the loss';
  const diverged = (step: number, text: string): Finding => {
    return {kind: 'divergence', step, metric: loss?.name, severity: 'fatal', detail: `Diverged: ${name} ${text}.`};
  };
  if (loss) {
    const value = loss.value.subarray(0, firstFrom(loss.step, collapse?.step ?? Infinity));
    const least = collapse ? 1 : clamp(value.length >> 3, LASTING_POINTS, STAYED_UP);
    const climb = findClimb(value, least);
    if (climb && (collapse || climb.to > 1000 * climb.from || !chasesMovingTarget(run))) {
      const ending = collapse ? `, and ${collapse.text}` : ' and never came back';
      return diverged(loss.step[climb.start], `rose ${changeText(climb.from, climb.to)}${ending}`);
    }
  }
  return collapse && diverged(collapse.step, collapse.text);
}

function nonFiniteLoss(run: Run, gaps: Gaps): Collapse | undefined {
  const gap = gapsFor(run, gaps, 'loss').at(-1);
  if (!gap || !isForGood(gap)) return undefined;
  return {step: gap.from, text: `has been ${gap.shown} since ${stepsText(gap.from)}`};
}

/** The Hugging Face trainer leaves NaN steps out of its mean, so a run with only those logs a loss of exactly 0. */
function zeroLoss(run: Run, {step, value}: Curve): Collapse | undefined {
  let start = value.length;
  while (value[start - 1] === 0) start--;
  if (value.length - start < 2) return undefined;
  const since = `has been exactly 0 since ${stepsText(step[start])}`;
  const gradient = curveFor(run, 'grad_norm');
  const witness = [gradient, curveFor(run, 'eval_loss')].find(curve => curve && !Number.isFinite(curve.value.at(-1)));
  if (witness && (witness === gradient || !gradient?.value.at(-1))) {
    return {step: step[start], text: `${since} while ${witness.name} is NaN; the trainer hides a NaN loss this way`};
  }
  const sudden = levelOf(value, start - 10, start) > 0.05 && value.indexOf(0) === start;
  if (gradient || !sudden || value.length - start < LASTING_POINTS || chasesMovingTarget(run)) return undefined;
  return {step: step[start], text: `${since}, which is how some trainers hide a NaN loss`};
}

function lostLoss(run: Run): Collapse | undefined {
  const step = lostLossOf(run).find(({lasting}) => lasting)?.from;
  if (step === undefined) return undefined;
  return {step, text: `has been left out of the log since ${stepsText(step)}, which is how it shows NaN`};
}
