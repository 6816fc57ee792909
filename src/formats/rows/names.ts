import {plainName} from '../../model/roles.ts';

/**
 * What a column or key is for, by its name alone.
 * `counter`: may be the step. `clock`: may be the time of day. `target`: where the training is meant to end.
 * `identity`: tells trainings apart. `split`: tells training rows from held-out ones.
 * `label` and `value`: the metric's name and its value, in a table with a row for each point.
 */
export type Purpose =
  'counter' | 'clock' | 'target' | 'identity' | 'split' | 'label' | 'value' | 'setting' | 'bookkeeping' | 'metric';

/** `steps`: optimizer steps. `amount`: something else that is worth a curve. `calls`, `rows`: only the logger's own. */
export type Counts = 'steps' | 'epochs' | 'amount' | 'calls' | 'rows';

export type Meaning = {
  readonly purpose: Purpose;
  /** Of two counters, the one with the lower rank is the step. Infinite for anything else. */
  readonly rank: number;
  readonly counts?: Counts | undefined;
};

/** The keys under which rows and documents nest their settings. */
export const SETTINGS_KEYS = 'config|hparams|hyperparameters|hyperparams|args';

const OWNER = '(?:(?:train|training|trainer|current|cur|global|progress|time|misc|metrics|stats?|log)_)*';
const NUMBER = '(?:_(?:n|no|nr|num|number|idx|index|id|count))?';

/** The best choice for the step first. */
const COUNTERS: readonly (readonly [Counts, string])[] = [
  ['steps', `${OWNER}global_?(?:steps?|iter(?:ation)?)`],
  ['steps', `${OWNER}step${NUMBER}|(?:train|training|current|completed)_steps|(?:optim(?:izer)?|update)_steps?`],
  [
    'steps',
    `${OWNER}(?:iter|iteration|itr|it)${NUMBER}|num_updates|(?:eval|val|valid|validation|test)_(?:global_)?step`,
  ],
  [
    'amount',
    `${OWNER}(?:total_?(?:time|env)_?steps|timesteps_total|(?:env_|(?:num_)?time_?)steps?|(?:env_)?interacts)`,
  ],
  ['amount', `${OWNER}(?:episodes?${NUMBER}|updates?|batch(?:_(?:idx|index|no|num|number|id))?)`],
  ['amount', `${OWNER}(?:(?:num_|n_)?(?:steps|iters|iterations)|batches)`],
  ['epochs', `${OWNER}(?:epoch${NUMBER}|epochs|ep)`],
  [
    'amount',
    `${OWNER}(?:(?:round|generation)${NUMBER}|frames?|total_(?:steps|iters|iterations))|(?:eval|val|valid|test)_(?:steps|iters?|epochs?)`,
  ],
  ['rows', 'index|idx|unnamed_0|'],
];

const PURPOSES: readonly (readonly [Purpose, string])[] = [
  [
    'clock',
    `${OWNER}(?:time_?stamp|wall_?(?:time|clock)|date_?time|date|time|ts|unix_?time|(?:created|logged)_at)(?:_(?:utc|iso|unix|[mun]?s))?`,
  ],
  ['target', 'max_(?:train_)?(?:steps?|iters?|iterations)|num_train(?:ing)?_steps|total_train(?:ing)?_steps'],
  [
    'identity',
    '(?:run|trial|model)(?:_(?:id|name))?|(?:experiment|exp)(?:_name)?|seed|fold|method|algo(?:rithm)?|optimizer|variant|agent|arch(?:itecture)?|data_?set|task|env(?:_id|_name)?',
  ],
  ['split', 'split|phase|mode|stage|subset|set'],
  ['label', '(?:metric|tag|key|variable|event|scalar|series)(?:_name)?|name'],
  ['value', '(?:metric_)?value'],
  ['setting', `(?:${SETTINGS_KEYS})_.+|n_parameters|(?:total|max|num|num_train|n)_epochs`],
  [
    'bookkeeping',
    '[pt]id|(?:.*_)?(?:id|uuid)|host_?name|node_ip|(?:local_|global_)?rank|world_size|done|should_checkpoint|.*_since_restore|' +
      'percentage|(?:.*_)?eta(?:_s|_sec|_seconds)?|remaining(?:_time)?|time_remaining|total_flos|hp_metric|unnamed_\\d+',
  ],
];

/** W&B's `_step` counts calls to `log`, so it ranks after every counter but an index. */
const RANK_OF_CALLS = COUNTERS.length - 1.5;

const whole = (pattern: string): RegExp => new RegExp(`^(?:${pattern})$`);
const COUNTER_TESTS = COUNTERS.map(([counts, pattern]) => ({counts, test: whole(pattern)}));
const PURPOSE_TESTS = PURPOSES.map(([purpose, pattern]) => ({purpose, test: whole(pattern)}));

/** No name this long means anything special, and the patterns need not be tried on it. */
const LONGEST_KNOWN = 80;

export function meaningOf(name: string): Meaning {
  if (name === '_step') return {purpose: 'counter', rank: RANK_OF_CALLS, counts: 'calls'};
  const plain = name.length > LONGEST_KNOWN ? 'long' : plainName(name);
  const rank = COUNTER_TESTS.findIndex(({test}) => test.test(plain));
  if (rank >= 0) return {purpose: 'counter', rank, counts: COUNTER_TESTS[rank].counts};
  const purpose = PURPOSE_TESTS.find(({test}) => test.test(plain))?.purpose ?? 'metric';
  // `config/lr` is a setting and `loss/id` a metric, whatever they look like without their punctuation.
  const mistaken =
    (purpose === 'setting' && /^(?:config|args)[_ ]/i.test(name)) || (purpose === 'bookkeeping' && isOutcome(name));
  return {purpose: mistaken ? 'metric' : purpose, rank: Infinity};
}

/** Whether its cells are kept as written, and not read as measurements. */
export function isVerbatim({purpose}: Meaning): boolean {
  return purpose === 'setting' || purpose === 'identity';
}

const OUTCOME =
  /(?:^|_)(?:[a-z]*loss(?:es)?|acc|accs|accuracy|accuracies|rewards?|rew|returns?|ppl|perplexity|bpb|bleu|rouge[a-z]*|wer|cer|m?ap|f1|auc|auroc|psnr|ssim|fid|kl|(?:cross)?entropy|r?mse|mae|dice|m?iou|top|nll|elbo|precision|recall|err|error|cost|grad_norm)\d*(?:_|$)/;
const SETTING = /_(?:weights?|scale|coeff?|steps|interval|size|type|fn|freq|every|margin|decay|threshold|lambda)$/;

/** Whether the name is one of those that trainings measure, such as a loss, an accuracy or a reward. */
export function isOutcome(name: string): boolean {
  const plain = plainName(name.slice(-LONGEST_KNOWN));
  return OUTCOME.test(plain) && !SETTING.test(plain);
}
