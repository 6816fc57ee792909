import {isHeldOut, plainName} from '../../model/roles.ts';
import {type Counters, countersOf} from './counters.ts';
import {DIALECTS, type Dialect} from './dialects.ts';
import {type Pair, pairsOf, phaseAfter} from './pairs.ts';

/** What all lines of one shape say about the training. */
export type Plan = Omit<Counters, 'rest'> & {
  readonly dialect: Dialect | undefined;
  readonly pairs: readonly Pair[];
  /** The first pair that only a training would print, such as a loss. */
  readonly evidence: Pair | undefined;
  /** Whether a label before the counter says that the line comes from an evaluation. */
  readonly inEvaluation: boolean;
  /** Whether all its pairs were measured on held-out data. */
  readonly isHeldOut: boolean;
  /** Whether it is a progress bar without a title, or with one that says "train". */
  readonly isPlainBar: boolean;
};

/** Every line that has a plan holds one of these, unless it stands in a block. */
export const ROW_CUES = [
  ...['step', 'iter', ' itr', 'epoc', 'batch', 'updat', 'episo', 'loss', 'cost', 'trl:', 'tel:', 'it/s', 's/it'],
  ...[' acc', '_acc', 'accu', 'vali', 'eval', 'test', 'perpl', ' ppl', 'entrop', 'rewar', 'rmse'],
];

const EVIDENCE =
  /loss|(?:^|_)(?:trl|tel|acc\d*|accuracy|ppl|perplexity|nll|elbo|bpb|bpc|cross_?entropy|xent|r?mse|mae|auc|bleu|[wc]er|f1|m_?iou|m_?ap|dice|psnr|top_?[15]|prec_?[15]|rewards?|(?:episodic|episode|ep|avg|mean)_return|cost|g(?:rad_?)?norm)(?:_|$)/;
/** Settings that are named after a loss, and the losses and costs of other trades. */
const FALSE_EVIDENCE =
  /loss_(?:scal|weight|coef|lambda|factor|type)|(?:lambda|weight|w)_loss|lossless|(?:packet|heat|energy|power|mass|pressure|head|friction|path|stop|profit)_loss|(?:time|total|memory)_cost|cost_time|_(?:steps?|freq|interval|threshold|tol)$(?<!loss_step|acc_step)|^grad_acc|(?:max|clip)_grad/;
/** Words before the first pair which show that a line is a remark about earlier values. */
const REMARK =
  /\b(?:sav(?:ing|ed?)|load(?:ing|ed)|resum\w+|restor\w+|best|improved?|early stop\w*|checkpoint|skipping|overflow|warn(?:ing)?|error|reducing|expected)\b(?![/.]\w)/i;
const SETTINGS_OR_CODE =
  /Namespace\(|Arguments\(| --[a-z]|\b(?:print|printf|assert|def|echo)[ (]|\b(?:n|num|max)_(?:epochs|steps|iters)['"]? ?[:=](?<!\/max_steps['"]? ?[:=])/;
/** A logger's "module:123" and the like, which come before the message. */
const SOURCE_LINE = /[A-Za-z_]:#(?=[\])]|,? (?![\w/]{1,40}:#)|:)/g;
const LONGEST_HEADING = 200;

export function planOf(printed: string): Plan | undefined {
  if (!printed.includes('#')) return undefined;
  const dialect = DIALECTS.find(({pattern}) => pattern.test(printed));
  if (dialect?.kind === 'noise' || (!dialect && SETTINGS_OR_CODE.test(printed))) return undefined;
  const shape = (dialect?.reword ?? []).reduce((text, [from, to]) => text.replace(from, to), printed);
  const {rest, stamp, epoch, step, bar} = countersOf(shape);
  const start = Math.min(epoch?.at ?? Infinity, step?.at ?? Infinity, bar?.at ?? Infinity);
  const isBlock = dialect?.kind === 'block';
  const pairs = pairsOf(withoutSourceLines(rest, start)).filter(pair => !isBlock || isEvidence(pair));
  const evidence = pairs.find(isEvidence);
  if (!bar && !dialect && REMARK.test(before(rest, (evidence ?? pairs[0])?.slot))) return undefined;
  if (pairs.length === 0 && !bar && (start === Infinity || shape.length > LONGEST_HEADING)) return undefined;
  return {
    stamp,
    epoch,
    step: step ?? (bar && pairs.length > 0 && !dialect ? {...bar, kind: 'bar'} : undefined),
    bar,
    dialect,
    pairs,
    evidence,
    inEvaluation: start < Infinity && phaseAfter(shape.slice(0, (step ?? bar ?? epoch)?.at)) !== undefined,
    isHeldOut: evidence !== undefined && pairs.filter(isEvidence).every(pair => isHeldOut(pair.name)),
    isPlainBar:
      bar !== undefined &&
      /(?:^|[\]:)]|#:|Train\w*:) ?$(?<![a-z]: ?(?<!Train\w*: ?))/.test(shape.slice(Math.max(0, bar.at - 40), bar.at)),
  };
}

function isEvidence({name}: Pair): boolean {
  const plain = plainName(name);
  return EVIDENCE.test(plain) && !FALSE_EVIDENCE.test(plain);
}

/** The shape up to the number in a slot, or all of it. */
function before(shape: string, slot: number | undefined): string {
  return slot === undefined ? shape : shape.split(/[#\0]/, slot + 1).join('#');
}

function withoutSourceLines(shape: string, firstCounter: number): string {
  const end = Math.min(firstCounter, shape.search(/loss|acc/i) >>> 0);
  return shape.slice(0, end).replace(SOURCE_LINE, match => `${match[0]}:\0`) + shape.slice(end);
}
