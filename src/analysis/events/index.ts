import type {RunEvent} from '../../model/event.ts';
import type {Run} from '../../model/run.ts';
import {findCrashes} from './crash.ts';
import {findDivergence} from './divergence.ts';
import type {Work} from './finding.ts';
import {findGaps} from './gaps.ts';
import {withCheckpoints} from './last-checkpoint.ts';
import {findNonFinite} from './non-finite.ts';
import {findOverfit} from './overfit.ts';
import {findResumes} from './resume.ts';
import {findSpikes} from './spike.ts';
import {findStalls} from './stall.ts';

/** What happened to a run, by step. Yields every millisecond or so of work, so that keys are never held up. */
export function* findEvents(run: Run): Work<RunEvent[]> {
  const gaps = yield* findGaps(run);
  const divergence = findDivergence(run, gaps);
  const healthyUntil = divergence?.step ?? Infinity;
  const findings = [
    divergence,
    ...findNonFinite(run, gaps),
    ...(yield* findSpikes(run, healthyUntil)),
    findOverfit(run, healthyUntil),
    ...(yield* findStalls(run)),
    ...findCrashes(run),
    ...findResumes(run),
  ];
  const inOrder = findings.filter(finding => finding !== undefined).sort((a, b) => a.step - b.step);
  return withCheckpoints(inOrder, run, healthyUntil);
}
