import {group, sum} from 'd3-array';
import {counted, grouped} from '../../model/figures.ts';
import {findRole} from '../../model/roles.ts';
import type {Run} from '../../model/run.ts';
import {firstWhere, type Range, within} from '../../model/series.ts';
import {curveFor} from './curve.ts';
import {type Finding, stepsText} from './finding.ts';
import {type Gap, type Gaps, gapsFor, isForGood, lostLossOf} from './gaps.ts';

const MOST_LISTED = 10;
const STEPS_NAMED = 6;
/** Gaps are collected only up to a bound, so a count near that may be too low to state. */
const COUNTLESS = 900;
/** Points in a row that loss scaling may need: while it first settles, and later on. */
const OVERFLOWS_IN_A_ROW = {atFirst: 25, later: 10};

/** A gap in the loss stands for those of other metrics at the same steps, and so does one in the gradient norm. */
export function findNonFinite(run: Run, gaps: Gaps): Finding[] {
  const lost = lostLossOf(run);
  const loss = gapsFor(run, gaps, 'loss');
  const gradient = gapsFor(run, gaps, 'grad_norm');
  const isOwn = (gap: Gap): boolean => !touches(loss, gap) && !touches(lost, gap);
  const others = [...gaps.values()].filter(own => own !== loss && own !== gradient);
  const unexplained = others.map(own => own.filter(gap => isOwn(gap) && !touches(gradient, gap)));
  return [
    ...lossFindings(loss, [gradient, ...others]),
    ...lostLossFindings(
      run,
      lost.filter(({lasting}) => !lasting),
    ),
    ...gradientFindings(run, gradient.filter(isOwn)),
    ...otherFindings(run, unexplained),
  ];
}

/** Whether one of some ascending ranges shares a step with `range`. */
function touches(ranges: readonly Range[], {from, to}: Range): boolean {
  return ranges[firstWhere(ranges.length, at => ranges[at].to >= from)]?.from <= to;
}

function finding({name, from}: Gap, severity: Finding['severity'], detail: string): Finding {
  return {kind: 'non-finite', step: from, metric: name, severity, detail};
}

function sentence({name, from, to, shown, points, lasting}: Gap, companions: number): string {
  const subject = companions > 0 ? `${name} and ${counted(companions, 'other metric')}` : name;
  const [is, was] = companions > 0 ? ['are', 'were'] : ['is', 'was'];
  if (!lasting) return `${subject} ${was} ${shown} at ${stepsText(from, to)}, then finite again.`;
  if (points === 1) return `${subject} ${is} ${shown} at the last point, ${stepsText(from)}.`;
  return `${subject} ${is} ${shown} from ${stepsText(from)} to the end (${counted(points, 'point')}).`;
}

function again(times: number): string {
  if (times > COUNTLESS) return ' It keeps happening.';
  return times > 0 ? ` It happens ${counted(times, 'more time')}.` : '';
}

function lossFindings(gaps: readonly Gap[], others: readonly (readonly Gap[])[]): Finding[] {
  const listed = gaps.filter((gap, at) => at < MOST_LISTED || gap.lasting);
  return listed.map((gap, at) => {
    const companions = others.filter(own => touches(own, gap)).length;
    const unlisted = at === MOST_LISTED - 1 ? gaps.length - listed.length : 0;
    return finding(gap, isForGood(gap) ? 'fatal' : 'warning', sentence(gap, companions) + again(unlisted));
  });
}

function lostLossFindings(run: Run, passing: readonly Range[]): Finding[] {
  return passing.slice(0, 1).map(({from, to}) => ({
    kind: 'non-finite',
    step: from,
    metric: findRole(run.metrics, 'loss'),
    severity: 'warning',
    detail: `The log has no loss at ${stepsText(from, to)}, which is how it shows NaN.${again(passing.length - 1)}`,
  }));
}

/** Mixed precision finds its loss scale by overflowing now and then, and skips those steps. */
function gradientFindings(run: Run, gaps: readonly Gap[]): Finding[] {
  const gradient = gaps.length > 0 && curveFor(run, 'grad_norm');
  if (!gradient) return [];
  const isOverflow = (gap: Gap): boolean =>
    !isForGood(gap) && gap.points <= OVERFLOWS_IN_A_ROW[gap.from === gradient.step[0] ? 'atFirst' : 'later'];
  const long = gaps.filter(gap => !isOverflow(gap)).slice(-MOST_LISTED);
  const findings = long.map(gap => finding(gap, 'warning', sentence(gap, 0)));
  const overflows = gaps.filter(isOverflow);
  if (overflows.length === 0) return findings;

  const points = sum(overflows, gap => gap.points);
  const steps = overflows.slice(0, STEPS_NAMED).flatMap(gap => [...within(gradient, gap).step]);
  const named = [...steps.slice(0, STEPS_NAMED).map(grouped), ...(points > STEPS_NAMED ? ['...'] : [])].join(', ');
  const told = `${gradient.name} overflowed at ${points === 1 ? `step ${named}` : `${counted(points, 'step')} (${named})`}`;
  if (points > OVERFLOWS_IN_A_ROW.atFirst && points > gradient.step.length / 20) {
    return [...findings, finding(overflows[0], 'warning', `${told}, which is too often for loss scaling.`)];
  }
  const verdict = overflows[0].lasting ? '' : '; harmless, as training carried on';
  return [...findings, finding(overflows[0], 'note', `${told}${verdict}.`)];
}

/** One event for all the metrics that go at the same step. Each is told at the gap that it ends in, or else its first. */
function otherFindings(run: Run, byMetric: readonly (readonly Gap[])[]): Finding[] {
  const evalLoss = findRole(run.metrics, 'eval_loss');
  const told = byMetric.flatMap(own => (own.length > 0 ? {gap: own.find(isForGood) ?? own[0], own} : []));
  const groups = [...group(told, ({gap}) => gap.from)].sort(([a], [b]) => a - b).slice(0, MOST_LISTED);
  return groups.map(([, together]) => {
    const {gap, own} = together.find(one => one.gap.name === evalLoss) ?? together[0];
    const neverFinite = gap.points === run.metrics.get(gap.name)?.step.length;
    const harmful = !neverFinite && (gap.name === evalLoss || isForGood(gap));
    const detail = sentence(gap, together.length - 1) + again(gap.lasting ? 0 : own.length - 1);
    return finding(gap, harmful ? 'warning' : 'note', detail);
  });
}
