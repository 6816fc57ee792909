import {memo} from './memo.ts';

/** A name without its letter case, punctuation and unit, so that `lm_loss` finds `lm loss`. */
export function plainName(name: string): string {
  return name
    .replace(/([a-z])([A-Z][a-z])/g, '$1_$2')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]+/gu, '_')
    .replace(/^_|_$/g, '');
}

const TRAIN = '(?:(?:train|training|trn|tr)_)?';
const HELD_OUT = '(?:eval|evaluation|val|valid|validation|dev)';
const HELD_OUT_WORD = new RegExp(`(?:^|_)(?:${HELD_OUT}|test|testing)(?:_|$)|^tel$`);

/** Each role's patterns over plain names, the surest first. Of equal matches, the one logged first wins. */
const PATTERNS = {
  loss: [
    `${TRAIN}(?:lm_)?loss`,
    `${TRAIN}(?:total_loss|loss_total|loss_step|batch_loss|epoch_loss|loss_epoch)|loss_train(?:ing)?|trl`,
    `(?:loss_metrics_)?global_avg_loss|${TRAIN}(?:ce_loss|cross_?entropy(?:_?loss)?|nll(?:_loss)?|avg_loss|losses)`,
    '.*_total_loss',
    '.*_loss',
    'loss_(?!scal|weight|coef).*',
  ],
  eval_loss: [
    `${HELD_OUT}_(?:lm_|epoch_|total_)?loss(?:_epoch)?|(?:lm_)?loss_${HELD_OUT}|tel`,
    'test(?:ing)?_loss|loss_test',
    '(?:.*_)?loss(?:_(?!scal|ppl|vs_).*)?',
  ],
  lr: [`${TRAIN}(?:lr|learning_rate)`, '.*_(?:lr|learning_rate)|(?:lr|learning_rate)_.*'],
  grad_norm: [`${TRAIN}(?:grad(?:ient)?s?_?norm|gnorm)`, '.*grad(?:ient)?s?_?norm(?:_total)?|norm'],
  step_time: [
    `${TRAIN}(?:step_time|iter_time|iteration_time|time_info|elapsed_time_per_iteration|time_per_(?:step|iter))(?:_m?s)?`,
    'time_this_iter_s|batch_time|train_step_timing(?:_in_s)?|time_metrics_end_to_end_s|step_avg|dt|sec_per_step',
  ],
  tokens: [
    `${TRAIN}(?:(?:total|consumed|num|n|num_input|trained)_)?tokens(?:_seen|_total|_trained)?`,
    'throughput_total_tokens|.*_tokens_seen',
  ],
  epoch: [`(?:trainer_)?${TRAIN}epochs?`],
} as const;

/** A kind of metric that every trainer has under a name of its own. */
export type Role = keyof typeof PATTERNS;
export const ROLES = Object.keys(PATTERNS) as Role[];

export function isRole(name: string): name is Role {
  return Object.hasOwn(PATTERNS, name);
}

/** Whether the name says that the metric was measured on validation or test data. */
export function isHeldOut(name: string): boolean {
  return HELD_OUT_WORD.test(plainName(name));
}

const MATCHERS = new Map(ROLES.map(role => [role, PATTERNS[role].map(pattern => new RegExp(`^(?:${pattern})$`))]));
const ranksByName = new Map<string, readonly number[]>();

/** For each role, the index of the first pattern that the name matches, or -1. Sweeps repeat the same few names. */
function ranksOf(name: string): readonly number[] {
  let ranks = ranksByName.get(name);
  if (!ranks) {
    const plain = plainName(name);
    const heldOut = HELD_OUT_WORD.test(plain);
    ranks = ROLES.map(role =>
      heldOut === (role === 'eval_loss') ? (MATCHERS.get(role) ?? []).findIndex(pattern => pattern.test(plain)) : -1,
    );
    ranksByName.set(name, ranks);
  }
  return ranks;
}

const rolesOf = memo((metrics: ReadonlyMap<string, unknown>): ReadonlyMap<Role, string> => {
  const found = new Map<Role, string>();
  const best = ROLES.map(() => Infinity);
  for (const name of metrics.keys()) {
    ranksOf(name).forEach((rank, index) => {
      if (rank < 0 || rank >= best[index]) return;
      best[index] = rank;
      found.set(ROLES[index], name);
    });
  }
  return found;
});

/** The name of the metric that plays a role; an exact name wins. The map must not change afterwards. */
export function findRole(metrics: ReadonlyMap<string, unknown>, role: Role): string | undefined {
  return metrics.has(role) ? role : rolesOf(metrics).get(role);
}

/** The metric that `findRole` names. */
export function inRole<Value>(metrics: ReadonlyMap<string, Value>, role: Role): Value | undefined {
  const name = findRole(metrics, role);
  return name === undefined ? undefined : metrics.get(name);
}
