import {isHeldOut} from '../../model/roles.ts';
import {type Counters, countersOf, mayHoldCounter} from './counters.ts';
import {DIALECTS, type Dialect} from './dialects.ts';
import {isEvidence, isSureEvidence, mayHoldEvidence} from './evidence.ts';
import {type Pair, pairsOf, phaseAfter, TAKEN} from './pairs.ts';

/** What all lines of one shape say about the training. */
export type Plan = Omit<Counters, 'rest'> & {
  readonly shape: string;
  readonly dialect: Dialect | undefined;
  readonly pairs: readonly Pair[];
  /** The first pair that is a measure of a model, such as a loss. */
  readonly evidence: Pair | undefined;
  /** Whether only a training would print it. */
  readonly isSure: boolean;
  /** The label before the counter, if that says that the line comes from an evaluation. */
  readonly evaluation: string | undefined;
  /** Whether all its measures are of held-out data. */
  readonly isHeldOut: boolean;
  /** Whether it is a progress bar without a title, or with one that says "Train". */
  readonly isPlainBar: boolean;
  /** Whether its epoch is printed in the manner of Lightning, timm or PyTorch's examples, whose first is 0. */
  readonly countsFromZero: boolean;
  /** Whether it could as well be a setting, as `epoch: 100` could. */
  readonly mayBeSetting: boolean;
};

/** Every line that has a plan holds one of these, unless it stands in a block. */
export const ROW_CUES = [
  ...['step', 'iter', ' itr', 'epoc', 'batch', 'updat', 'episo', 'loss', 'cost', 'trl:', 'tel:', 'it/s', 's/it'],
  ...[' acc', '_acc', 'accu', 'vali', 'eval', 'test', 'perpl', ' ppl', 'entrop', 'rewar', 'rmse'],
];

/** Words before the first pair which show that a line is a remark about earlier values. */
const REMARK =
  /\b(?:sav(?:ing|ed?)|load(?:ing|ed)|resum\w+|restor\w+|best|improved?|early stop\w*|checkpoint|skipping|overflow|reducing|expected)\b(?![/.]\w|['"]?(?: \w+)? ?[:=] ?#[,|])/i;
const SETTINGS_OR_CODE =
  /Namespace\(|Arguments\(|(?:[Pp]arameters|[Cc]onfig|args): ?\{| --[a-z]|\b(?:print\w{0,9}\(|assert |def |echo )|#[defg%]\}|(?<!\/)\b(?:n|num|max)_(?:epochs|steps|iters)['"]? ?[:=]/;
const SETTING = /(?:epoch|steps?|iters?|iterations?|batch)['"]? ?[:=] ?#,? ?$/;
/** A logger's "train.py:123", "[trainer:123]" or "main:fit:123 -", and all before its level. */
const SOURCE_LINE =
  /(?<=\w\.\w{1,40}: ?|\w:\w{1,40}:)#(?=[\]),: ])|(?<=[a-z]:|\.py )#(?=[\])])|#(?=.{0,80}\b(?:INFO|DEBUG)\b)/g;
/** Beside an epoch, the bare name of a data split stands for its loss. */
const SPLIT = /^(?:train|val|valid|test)$/i;
const BLOCK_LINE = /[:=] ?#\S{0,8} ?$/;
const PLAIN_BAR_TITLE = /(?:^|[\])#]:?|Train\w*:) ?$/;
const FROM_ZERO = /v_num=|Train: # \[|Epoch: \[#\] ?\[/;
/** "Total optimization steps = 2000" heads nothing. */
const AMOUNT = /[a-z](?<!global|trained|completed) (?:steps|iters|iterations|updates) ?[:=] ?# ?$/i;
/** Nor does "fetched batch 7 from the store in time". */
const SENTENCE = /batch #(?: [^ ]+){3}/i;
const LONGEST_HEADING = 200;

export function planOf(printed: string): Plan | undefined {
  if (!printed.includes('#') || !(mayHoldCounter(printed) || mayHoldEvidence(printed) || BLOCK_LINE.test(printed)))
    return undefined;
  const dialect = DIALECTS.find(({pattern}) => pattern.test(printed));
  if (dialect?.kind === 'noise' || (!dialect && SETTINGS_OR_CODE.test(printed))) return undefined;
  const shape = (dialect?.reword ?? []).reduce((text, [from, to]) => text.replace(from, to), printed);
  const counters = countersOf(shape);
  const {rest, stamp, epoch, step, bar} = counters;
  const counter = step ?? bar ?? epoch;
  const start = Math.min(...[epoch, step, bar].map(found => found?.at ?? Infinity));
  const isBlock = dialect?.kind === 'block';
  const pairs = isBlock ? [] : pairsOf(withoutSourceLines(rest, start));
  const measures = pairs.filter(isEvidence);
  if (!bar && !dialect && REMARK.test(upTo(rest, (measures[0] ?? pairs[0])?.slot))) return undefined;
  if (pairs.length === 0 && !bar && !isHeading(shape, counters)) return undefined;
  const isPostfix = bar !== undefined && !dialect && pairs[0]?.slot < bar.endSlot;
  return {
    shape: printed,
    stamp,
    epoch,
    step: step ?? (isPostfix ? {...bar, kind: 'bar', scale: 1} : undefined),
    bar,
    dialect,
    pairs,
    evidence: measures[0],
    isSure:
      isBlock ||
      isSureMeasure(measures, shape, dialect) ||
      (epoch !== undefined && isSureBesideEpoch(pairs, measures, step)),
    evaluation: counter && phaseAfter(shape.slice(0, counter.at)),
    isHeldOut: measures.length > 0 && measures.every(pair => isHeldOut(pair.name)),
    isPlainBar: bar !== undefined && PLAIN_BAR_TITLE.test(shape.slice(0, bar.at)),
    countsFromZero: FROM_ZERO.test(printed),
    mayBeSetting: pairs.length === 0 && SETTING.test(shape),
  };
}

/** Whether a line without values announces the step or epoch of those that follow. */
function isHeading(shape: string, {step, epoch}: Counters): boolean {
  if (shape.length > LONGEST_HEADING || AMOUNT.test(shape)) return false;
  return epoch !== undefined || (step !== undefined && !SENTENCE.test(shape));
}

/** Megatron's line is sure even when it has lost its loss. */
function isSureMeasure(measures: readonly Pair[], shape: string, dialect: Dialect | undefined): boolean {
  if (measures.length === 0) return dialect?.kind === 'megatron';
  return dialect !== undefined || measures.some(isSureEvidence) || /episode/i.test(shape);
}

/** Only trainings count epochs, so less will do beside one. */
function isSureBesideEpoch(pairs: readonly Pair[], measures: readonly Pair[], step: Counters['step']): boolean {
  return measures.length > 0 || (step !== undefined && pairs.length > 1) || pairs.some(({name}) => SPLIT.test(name));
}

/** The shape as far as the number in a slot, or all of it. */
function upTo(shape: string, slot: number | undefined): string {
  return slot === undefined ? shape : shape.split(/[#\0]/, slot + 1).join('#');
}

/** Loggers put their own words before the first counter or measure. */
function withoutSourceLines(shape: string, firstCounter: number): string {
  const measure = shape.search(/loss|acc/i);
  const end = measure < 0 ? firstCounter : Math.min(firstCounter, measure);
  return shape.slice(0, end).replace(SOURCE_LINE, TAKEN) + shape.slice(end);
}
