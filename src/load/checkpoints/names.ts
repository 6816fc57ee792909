/** The numbers in a checkpoint's name. */
export type Counts = {
  readonly step?: number | undefined;
  readonly epoch?: number | undefined;
  /** A number without a word to say what it counts: steps, epochs or saves. */
  readonly number?: number | undefined;
  /** What comes before `number`. Checkpoints that share it count the same thing. */
  readonly stem?: string | undefined;
};

/** Endings that only weights have. */
const SURE_ENDINGS = 'pth?\\.tar|pth?|ckpt|safetensors|keras|weights\\.h5|pdparams|nemo|msgpack|eqx|caffemodel|pyth';
/** Endings that data has as well. */
const SHARED_ENDINGS = 'bin|h5|hdf5|pkl|npz|zip|tar|params|weights';
export const SURE_ENDING = new RegExp(`\\.(?:${SURE_ENDINGS})$`, 'i');
export const ENDING = new RegExp(`\\.(?:${SURE_ENDINGS}|${SHARED_ENDINGS})$`, 'i');

/** Matches any of the words where no other letter touches it. */
export function words(choices: string): RegExp {
  return new RegExp(`(?<![a-z])(?:${choices})(?![a-z])`, 'i');
}

export const CHECKPOINT_WORD = words('checkpoints?|ckpts?|chkpt|snapshot');
export const CHOSEN_WORD = words('best|last|latest|final');

const WHOLE = '(\\d{1,15})(?!\\d|\\.\\d+(?:e-|$))';
const STEP_WORDS = '(?:global|train|time)?steps?|iters?|iterations?|itr|it|updates?|gs|ba';
const EPOCH_WORDS = 'epochs?|ep';
const STEP = new RegExp(`(?<![a-z])(?:${STEP_WORDS})[-_=:. ]?${WHOLE}(k(?![a-z]))?`, 'i');
const EPOCH = new RegExp(`(?<![a-z])(?:${EPOCH_WORDS})[-_=:. ]?${WHOLE}`, 'i');
const STEP_AFTER = new RegExp(`(?<![\\d.])(\\d{1,15})(k)?[-_]?(?:${STEP_WORDS})(?![a-z])`, 'i');
const EPOCH_AFTER = new RegExp(`(?<![\\d.])(\\d{1,15})[-_]?(?:${EPOCH_WORDS})(?![a-z])`, 'i');
const COUNT_WORD = `(?:${STEP_WORDS}|${EPOCH_WORDS})`;
/** `1000_steps_3_epochs`, where the number after a word belongs to the next one. */
const NUMBERS_LEAD = new RegExp(`\\d[-_]?${COUNT_WORD}[-_]\\d{1,15}k?[-_]?${COUNT_WORD}(?![a-z]|[-_=]?\\d)`, 'i');
/** What may follow a plain number. */
const VARIANT = /(?<=\d)[-_.](?:rank[-_]?\d+|ema|best|final|last|latest)$/i;
/** Kohya's `e3_s1200`, fairseq's `checkpoint_3_1200` and Keras's `weights.03-0.25`. */
const SHORT_PAIR = /(?<![a-z\d])e(\d{1,6})[-_]s(\d{1,15})(?![a-z\d])|^checkpoint_(\d{1,4})_(\d{3,15})$/i;
const EPOCH_AND_SCORE = /^[a-z_-]+[-_.](\d{1,3})[-_]{1,2}(?:[a-z][a-z_]*[-=]?)?\d+\.\d+$/i;
const LAST_NUMBER = /(?:^|[-_.]|checkpoint|ckpt|model)(\d{1,15})(k)?$/i;
const FIRST_NUMBER = /^(\d{1,15})(k)?[-_](?=[a-z])/i;
/** Ends of a stem after which a number is no count: a score's decimals, a date or time, a rank, a seed, a size. */
const NO_COUNT =
  /(?:\d\.|(?<![a-z])(?:rank|seed|fold|of|v|version|part|shard|dim|size|bs|gpu|run|trial)[-_.]|(?<!\d)20\d\d-?\d\d(?:[-_]?\d\d)*[-_])$/i;
const DATE_OR_TIME = /^(?:20[1-3]\d(?:0[1-9]|1[0-2])[0-3]\d(?:\d{4}|\d{6})?|1[4-9]\d{8}(?:\d{3})?)$/;

export function countsIn(name: string): Counts {
  const bare = name.replace(ENDING, '').replace(VARIANT, '');
  const numbersLead = NUMBERS_LEAD.test(bare);
  const count = (wordFirst: RegExp, numberFirst: RegExp): RegExpExecArray | null =>
    numbersLead ? numberFirst.exec(bare) : (wordFirst.exec(bare) ?? numberFirst.exec(bare));
  const step = count(STEP, STEP_AFTER);
  const epoch = count(EPOCH, EPOCH_AFTER) ?? EPOCH_AND_SCORE.exec(bare);
  const pair = step || epoch ? null : SHORT_PAIR.exec(bare);
  if (pair) return {epoch: Number(pair[1] ?? pair[3]), step: Number(pair[2] ?? pair[4])};
  if (!step && !epoch) return plainNumberIn(bare);
  return {step: step ? numberOf(step) : undefined, epoch: epoch ? numberOf(epoch) : undefined};
}

/** The number that tells a checkpoint from the others of its training, whatever it counts. */
export function numberIn(name: string): number | undefined {
  const {step, epoch, number} = countsIn(name);
  return step ?? epoch ?? number;
}

function plainNumberIn(name: string): Counts {
  const last = LAST_NUMBER.exec(name);
  const match = last ?? FIRST_NUMBER.exec(name);
  if (!match || DATE_OR_TIME.test(match[1])) return {};
  const stem = last ? name.slice(0, -(last[1].length + (last[2] ? 1 : 0))) : name.slice(match[0].length);
  return last && NO_COUNT.test(stem) ? {} : {number: numberOf(match), stem};
}

function numberOf([, digits, thousands]: RegExpExecArray): number {
  return Number(digits) * (thousands ? 1000 : 1);
}
