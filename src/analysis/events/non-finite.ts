import {group, sum} from 'd3-array';
import {counted, figure, grouped} from '../../model/figures.ts';
import {findRole} from '../../model/roles.ts';
import type {Run} from '../../model/run.ts';
import {type Range, within} from '../../model/series.ts';
import {progressOf} from '../progress.ts';
import {type Curve, curveFor} from './curve.ts';
import {type Finding, PIECE, stepsText, type Work} from './finding.ts';
import {scheduled} from './robust.ts';
import {findStretches, isShortAndFinite, type Stretch} from './stretches.ts';

/** A stretch of one metric in steps. It is `lasting` when no finite point follows. */
type Gap = Range & {readonly name: string; readonly value: number; readonly points: number; readonly lasting: boolean};

/** Points in a row that show a fault to be lasting rather than the newest of some passing ones. */
export const LASTING_POINTS = 3;
const MOST_LISTED = 10;

export function* findNonFinite(run: Run): Work<Finding[]> {
  const gaps = yield* gapsByMetric(run);
  if (gaps.size === 0 && run.lostLoss.length === 0) return [];
  const take = (name = ''): Gap[] => {
    const taken = gaps.get(name) ?? [];
    gaps.delete(name);
    return taken;
  };
  const loss = take(findRole(run.metrics, 'loss'));
  const gradient = take(findRole(run.metrics, 'grad_norm')).filter(gap => !loss.some(other => overlap(gap, other)));
  const explained = [...loss, ...gradient, ...run.lostLoss];
  const others = [...gaps.values()].flatMap(own => own.find(gap => !explained.some(one => overlap(gap, one))) ?? []);
  return [
    ...lossFindings(loss, [...gaps.values()]),
    ...lostLossFindings(run, gradient),
    ...gradientFindings(run, gradient),
    ...otherFindings(run, others, gaps),
  ];
}

function* gapsByMetric(run: Run): Work<Map<string, Gap[]>> {
  const gaps = new Map<string, Gap[]>();
  let points = 0;
  for (const [name, {step, value}] of run.metrics) {
    const stretches = isShortAndFinite(value) ? [] : yield* findStretches(value);
    const real = stretches.length > 0 ? withoutPlaceholders(run, {name, step, value}, stretches) : [];
    if (real.length > 0)
      gaps.set(
        name,
        real.map(stretch => gapOf({name, step, value}, stretch)),
      );
    points += value.length + (stretches.length > 0 ? 5000 : 100) + 100 * stretches.length;
    if (points < 4 * PIECE) continue;
    points = 0;
    yield;
  }
  return gaps;
}

function gapOf({name, step, value}: Curve, {start, end}: Stretch): Gap {
  return {
    name,
    from: step[start],
    to: step[end - 1],
    value: value[start],
    points: end - start,
    lasting: end === step.length,
  };
}

/** Some writers put NaN where they have nothing to say: before a first value, or in the rows between measurements. */
function withoutPlaceholders(run: Run, {name, step, value}: Curve, stretches: Stretch[]): Stretch[] {
  const isLoss = name === findRole(run.metrics, 'loss');
  const isGradient = name === findRole(run.metrics, 'grad_norm');
  const length = ({start, end}: Stretch): number => end - start;
  if (length(stretches[0]) === value.length) {
    return isLoss || (isGradient && lossIsZero(run)) || name === findRole(run.metrics, 'eval_loss') ? stretches : [];
  }
  const passing = stretches.filter(({end}) => end < value.length);
  const regular = scheduled(passing.map(({start}) => start));
  const sparse = passing.length >= 2 && 2 * sum(passing, length) >= (passing.at(-1)?.end ?? 0);
  if (!isGradient && (regular.size > 0 || (sparse && !isLoss))) {
    const longest = Math.max(...passing.map(length));
    return stretches.filter(stretch => length(stretch) > 2 * longest + 1);
  }
  return stretches.filter(({start, end}) => {
    const besideValue = end - start === 1 && (step[start] === step[start - 1] || step[start] === step[end]);
    const beforeFirst = start === 0 && !isGradient && (!isLoss || step[end - 1] === 0);
    return !(beforeFirst || (besideValue && passing.length > 2));
  });
}

function lossIsZero(run: Run): boolean {
  return curveFor(run, 'loss')?.value.at(-1) === 0;
}

function overlap(a: Range, b: Range): boolean {
  return a.from <= b.to && b.from <= a.to;
}

function finding({name, from}: Gap, severity: Finding['severity'], detail: string): Finding {
  return {kind: 'non-finite', step: from, metric: name, severity, detail};
}

function sentence({name, from, to, value, points, lasting}: Gap, companions: number): string {
  const subject = companions > 0 ? `${name} and ${counted(companions, 'other metric')}` : name;
  const [is, was] = companions > 0 ? ['are', 'were'] : ['is', 'was'];
  if (!lasting) return `${subject} ${was} ${figure(value)} at ${stepsText(from, to)}, then finite again.`;
  if (points === 1) return `${subject} ${is} ${figure(value)} at the last point, ${stepsText(from)}.`;
  return `${subject} ${is} ${figure(value)} from ${stepsText(from)} to the end (${counted(points, 'point')}).`;
}

function lossFindings(gaps: readonly Gap[], others: readonly Gap[][]): Finding[] {
  const listed = gaps.filter((gap, at) => at < MOST_LISTED || gap.lasting);
  return listed.map((gap, at) => {
    const companions = others.filter(own => own.some(other => overlap(gap, other))).length;
    const more = at === MOST_LISTED - 1 ? gaps.length - listed.length : 0;
    const detail = sentence(gap, companions) + (more > 0 ? ` It happens ${counted(more, 'more time')}.` : '');
    return finding(gap, gap.lasting && gap.points >= LASTING_POINTS ? 'fatal' : 'warning', detail);
  });
}

/** Lines without a loss in a run that got it back. One that never did has diverged, and is told as such. */
function lostLossFindings(run: Run, gradient: readonly Gap[]): Finding[] {
  const {step = Infinity} = progressOf(run);
  const passing = run.lostLoss.filter(lost => lost.to < step && !gradient.some(gap => overlap(gap, lost)));
  if (passing.length === 0) return [];
  const {from, to} = passing[0];
  const more = passing.length > 1 ? ` It happens ${counted(passing.length - 1, 'more time')}.` : '';
  const detail = `The log has no loss at ${stepsText(from, to)}, which is how it shows NaN or a skipped step.${more}`;
  const metric = findRole(run.metrics, 'loss');
  return [
    {kind: 'non-finite', step: from, metric, severity: from === progressOf(run).firstStep ? 'note' : 'warning', detail},
  ];
}

/** Mixed precision finds its loss scale by overflowing now and then, and skips those steps. */
function gradientFindings(run: Run, gaps: readonly Gap[]): Finding[] {
  const gradient = curveFor(run, 'grad_norm');
  if (!gradient) return [];
  const {name, step} = gradient;
  const isOverflow = ({from, points, lasting}: Gap): boolean =>
    points < (from === step[0] && !lasting ? 25 : lasting ? LASTING_POINTS : 10);
  const long = gaps.filter(gap => !isOverflow(gap)).slice(-MOST_LISTED);
  const findings = long.map(gap => finding(gap, 'warning', sentence(gap, 0)));
  const overflows = gaps.filter(isOverflow);
  if (overflows.length === 0) return findings;
  const points = sum(overflows, gap => gap.points);
  const places = overflows.slice(0, 6).flatMap(gap => [...within(gradient, gap).step]);
  const where = `${counted(points, 'step')} (${places.slice(0, 6).map(grouped).join(', ')}${points > 6 ? ', ...' : ''})`;
  const often = points > 25 && points > step.length / 20;
  const verdict = often
    ? ', which is too often for loss scaling'
    : overflows.at(-1)?.lasting
      ? ''
      : '; harmless, as training carried on';
  return [...findings, finding(overflows[0], often ? 'warning' : 'note', `${name} overflowed at ${where}${verdict}.`)];
}

/** One event for all the metrics whose first gap of their own begins at the same step. */
function otherFindings(run: Run, firsts: readonly Gap[], all: ReadonlyMap<string, readonly Gap[]>): Finding[] {
  const evalLoss = findRole(run.metrics, 'eval_loss');
  const groups = [...group(firsts, gap => gap.from).values()].sort((a, b) => a[0].from - b[0].from);
  return groups.slice(0, MOST_LISTED).map(together => {
    const gap = together.find(({name}) => name === evalLoss) ?? together[0];
    const later = (all.get(gap.name) ?? []).filter(({from}) => from > gap.from);
    const more = later.length > 0 ? ` It happens ${counted(later.length, 'more time')}.` : '';
    const neverFinite = gap.points === run.metrics.get(gap.name)?.step.length;
    const harmful = !neverFinite && (gap.name === evalLoss || (gap.lasting && gap.points >= LASTING_POINTS));
    return finding(gap, harmful ? 'warning' : 'note', sentence(gap, together.length - 1) + more);
  });
}
