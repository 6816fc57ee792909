import {max, sum} from 'd3-array';
import {figure} from '../../model/figures.ts';
import {findRole, type Role} from '../../model/roles.ts';
import type {Run} from '../../model/run.ts';
import {type Range, within} from '../../model/series.ts';
import {progressOf} from '../progress.ts';
import {type Curve, curveFor} from './curve.ts';
import {PIECE, type Work} from './finding.ts';
import {scheduled} from './robust.ts';
import {findStretches, isShortAndFinite, type Stretch} from './stretches.ts';

/** Steps over which one metric was not finite. */
export type Gap = Range & {
  readonly name: string;
  /** What it was instead: "NaN", "Inf" or "Inf or NaN". */
  readonly shown: string;
  readonly points: number;
  /** Whether no finite point follows. */
  readonly lasting: boolean;
};

/** By the name of the metric, ascending; no list is empty. */
export type Gaps = ReadonlyMap<string, readonly Gap[]>;

/** Points in a row that show a fault to be lasting rather than the newest of some passing ones. */
export const LASTING_POINTS = 3;

export function isForGood({lasting, points}: Gap): boolean {
  return lasting && points >= LASTING_POINTS;
}

export function* findGaps(run: Run): Work<Gaps> {
  const gaps = new Map<string, Gap[]>();
  // Counted in points of a plain pass.
  let effort = 0;
  for (const [name, {step, value}] of run.metrics) {
    effort += value.length + 100;
    if (!isShortAndFinite(value)) {
      const curve = {name, step, value};
      const stretches = yield* findStretches(value);
      const real = withoutPlaceholders(run, curve, stretches).map(stretch => gapOf(curve, stretch));
      if (real.length > 0) gaps.set(name, real);
      effort += 5000 + 100 * stretches.length;
    }
    if (effort < 4 * PIECE) continue;
    effort = 0;
    yield;
  }
  return gaps;
}

export function gapsFor(run: Run, gaps: Gaps, role: Role): readonly Gap[] {
  return gaps.get(findRole(run.metrics, role) ?? '') ?? [];
}

/** The stretches whose lines lost their loss, but for those that a newer attempt replaced. */
export function lostLossOf(run: Run): (Range & {readonly lasting: boolean})[] {
  if (run.lostLoss.length === 0) return [];
  const {step = Infinity} = progressOf(run);
  const loss = curveFor(run, 'loss');
  return run.lostLoss
    .filter(lost => lost.from <= step && !(loss && within(loss, lost).step.length > 0))
    .map(({from, to}) => ({from, to, lasting: to >= step && to > from}));
}

function gapOf({name, step, value}: Curve, {start, end}: Stretch): Gap {
  const shown = [...new Set([figure(value[start]), figure(value[end - 1])])].join(' or ');
  return {name, from: step[start], to: step[end - 1], shown, points: end - start, lasting: end === step.length};
}

/** Some writers put NaN where they have nothing to say: before a first value, or in the rows between measurements. */
function withoutPlaceholders(run: Run, {name, step, value}: Curve, stretches: Stretch[]): Stretch[] {
  if (stretches.length === 0) return [];
  const plays = (role: Role): boolean => name === findRole(run.metrics, role);
  const length = ({start, end}: Stretch): number => end - start;
  if (length(stretches[0]) === value.length) {
    const hidesLoss = plays('grad_norm') && curveFor(run, 'loss')?.value.at(-1) === 0;
    return plays('loss') || plays('eval_loss') || hidesLoss ? stretches : [];
  }
  if (plays('grad_norm')) return stretches;

  const passing = stretches.slice(0, 200).filter(({end}) => end < value.length);
  const mostly = passing.length >= 2 && sum(passing, length) >= 0.4 * passing[passing.length - 1].end;
  if (mostly && (!plays('loss') || scheduled(passing.map(({end}) => end)).size > 0)) {
    const usual = max(passing, length) ?? 0;
    return stretches.filter(stretch => length(stretch) > 2 * usual + 1);
  }
  return stretches.filter(({start, end}) => {
    const besideValue = end - start === 1 && (step[start] === step[start - 1] || step[start] === step[end]);
    const beforeFirst = start === 0 && (!plays('loss') || step[end - 1] === 0);
    return !beforeFirst && !(besideValue && stretches.length > 1);
  });
}
