import {counted, figure, grouped} from '../../model/figures.ts';
import type {Run} from '../../model/run.ts';
import {firstFrom} from '../../model/series.ts';
import {leadOf} from '../pace.ts';
import {type Finding, stepsText} from './finding.ts';

/** The falls of the run's own step. Another metric's may be a counter of its own, so they add nothing. */
export function findResumes(run: Run): Finding[] {
  const metric = leadOf(run);
  const lead = run.metrics.get(metric ?? '');
  if (!lead) return [];
  return lead.resumes.map(({from, to, replaced}) => {
    const kept = lead.step[firstFrom(lead.step, to) - 1];
    const stride = lead.step[firstFrom(lead.step, to + 1)] - to || 1;
    const again = counted(from - Math.max(kept ?? 0, to - stride), 'step');
    const how = kept === undefined && to <= stride ? 'Started over' : 'Resumed';
    const last = replaced.value.at(-1) ?? 0;
    const reached = `${grouped(from)}${Number.isFinite(last) ? '' : ` with ${metric} at ${figure(last)}`}`;
    const detail = `${how} at ${stepsText(to)} after reaching ${reached}, so ${again} had to be done again.`;
    return {kind: 'resume', step: to, metric, severity: 'note', detail};
  });
}
