import {figure, percent} from '../../model/figures.ts';
import type {Run} from '../../model/run.ts';
import {firstFrom, lastUpTo} from '../../model/series.ts';
import {type Curve, curveFor} from './curve.ts';
import {type Finding, stepsText} from './finding.ts';
import {levelOf, noiseOf, RATIO} from './robust.ts';

const LEAST_RISE = 0.05;
/** How much the training loss must have fallen meanwhile; if it rose too, the trouble is another. */
const LEAST_FALL = 0.02;
const FEW = 12;

/** The evaluation loss turning up while the training loss goes on down, before step `until`. */
export function findOverfit(run: Run, until: number): Finding | undefined {
  const held = curveFor(run, 'eval_loss');
  const loss = curveFor(run, 'loss');
  if (!held || !loss) return undefined;
  const value = held.value.subarray(0, firstFrom(held.step, until));
  const best = lowestAt(value);
  const after = value.length - 1 - best;
  if (after < 2 || !(value[best] > 0)) return undefined;

  // The lowest of many noisy points lies below the curve, so long curves are compared by medians at both places.
  const reach = Math.min(value.length >> 4, after >> 2);
  const floor = levelOf(value, best - reach, best + reach + 1);
  const last = value[value.length - 1];
  const now = Math.min(last, levelOf(value, value.length - Math.max(Math.min(3, after), 2 * reach), value.length));
  const noise = noiseOf(value, value.length >= FEW ? value.length >> 2 : best, value.length, RATIO);
  const needed = Math.max(Math.log1p(LEAST_RISE), (reach >= 4 ? 2 : 4) * noise);
  // A few points do not tell their noise, so they must rise steadily or far.
  const steady = (): boolean => value.every((one, at) => at <= best || one > value[at - 1]);
  const isClear = RATIO(now, floor) >= needed && !(value.length < FEW && now < 1.25 * floor && !steady());
  // A steep turn in a short curve passes for noise, but no noise keeps all later points far above the lowest.
  const staysFarUp = after >= 4 && value.subarray(best + 1).every(later => later >= 1.5 * floor);
  if (!isClear && !staysFarUp) return undefined;

  const [from, to] = [held.step[best], held.step[value.length - 1]];
  if (!keptFalling(loss, from, to)) return undefined;
  const detail =
    `${held.name} was lowest at ${stepsText(from)} (${figure(value[best], 3)}) and has risen ` +
    `${percent(last / value[best] - 1, 2)} to ${figure(last, 3)}, while ${loss.name} kept falling.`;
  return {kind: 'overfit', step: from, metric: held.name, severity: 'warning', detail};
}

function lowestAt(value: Float64Array): number {
  let best = 0;
  for (let at = 1; at < value.length; at++) if (value[at] < value[best] || Number.isNaN(value[best])) best = at;
  return best;
}

function keptFalling({step, value}: Curve, from: number, to: number): boolean {
  const start = Math.max(0, lastUpTo(step, from));
  const end = lastUpTo(step, to) + 1;
  const reach = (end - start) >> 3;
  const before = levelOf(value, start - reach, start + reach + 1, 101);
  return before - levelOf(value, end - 2 * reach - 1, end, 101) >= LEAST_FALL * Math.abs(before);
}
