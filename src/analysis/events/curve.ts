import {memo} from '../../model/memo.ts';
import {findRole, plainName, type Role} from '../../model/roles.ts';
import type {Run} from '../../model/run.ts';
import type {Series} from '../../model/series.ts';
import {metricFor} from '../pace.ts';

/** A metric that has points, with its logged name. */
export type Curve = Series & {readonly name: string};

export function curveFor(run: Run, role: Role): Curve | undefined {
  const metric = metricFor(run, role);
  return metric && {name: findRole(run.metrics, role) ?? role, step: metric.step, value: metric.value};
}

const MOVING_TARGET =
  /(?:^|_)(?:reward|rew|episodes?|episodic|actor|critic|policy|pg|discriminator|disc|generator|adversarial|gan|[dgq]_loss|loss_[dgq])(?:_|$)/;

/** Whether the metrics are those of reinforcement or adversarial training, where a healthy loss need not fall. */
export const chasesMovingTarget = memo((run: Run): boolean =>
  [...run.metrics.keys()].some(name => MOVING_TARGET.test(plainName(name))),
);
