import {plainName} from '../../model/roles.ts';
import type {Pair} from './pairs.ts';

/** Simulations and builds print steps and named numbers too. Only these names show that a model is being measured. */
const MEASURE =
  /loss|(?:^|_)(?:trl|tel|acc\d*|accuracy|ppl|perplexity|nll|elbo|bpb|bpc|cross_?entropy|xent|r?mse|mae|auc|bleu|[wc]er|f1|m_?iou|m_?ap|dice|psnr|top_?[15]|prec_?[15]|rewards?|ep_?rew_?mean|(?:episodic|episode|ep|avg|mean)_return|(?:train|training|val|valid|validation|test)_err(?:or)?|cost|score|g(?:rad_?)?norm)(?:_|$)/;
const MEASURE_ANYWHERE = new RegExp(
  MEASURE.source.replace('(?:^|_)', '').replace('(?:_|$)', '(?![a-z])').replaceAll('_', '.'),
  'i',
);
/** Settings that are named after a measure, and the losses and costs of other trades. */
const LOOKALIKE =
  /loss_(?:scal|weight|coef|lambda|factor|type)|^(?:lambda|weight)_loss|lossless|(?:^|_)(?:packet|heat|energy|power|mass|pressure|head|friction|radiation|radiative|path|stop|profit)_loss|(?:time|total|memory)_cost|cost_time|_(?:steps|freq|interval|threshold|tol)$|^grad_acc|(?:max|clip)_grad|norm_clip/;
/** A solver has a cost and a gradient, a particle an acceleration, a sampler an acceptance rate, a compiler a map, and anything a score. */
const AMBIGUOUS = /^(?:cost|acc|map|f1)(?:_rate|_ratio)?$|norm$|(?<!f1_|bleu_|dice_)score/;

/** A quick test that passes every shape with such a name. */
export function mayHoldEvidence(shape: string): boolean {
  return MEASURE_ANYWHERE.test(shape);
}

/** Looks back from each number, which is several times as fast as trying every name at every letter. */
const MEASURED = new RegExp(`[ :='"]#(?<=(?:${MEASURE_ANYWHERE.source})(?:[^ #]{0,30} |[^#]{0,30}[:=] ?['"]?)#)`, 'i');

/** Whether such a name stands right before a number, and not merely somewhere in a sentence. */
export function showsMeasure(shape: string): boolean {
  return MEASURED.test(shape);
}

export function isEvidence({name, unit}: Pair): boolean {
  const plain = plainName(name);
  const isOtherUnit = /^(?:m?s|sec)/.test(unit ?? '') || (unit === '%' && plain === 'loss');
  return MEASURE.test(plain) && !LOOKALIKE.test(plain) && !isOtherUnit;
}

/** Of a pair that is evidence, whether it needs nothing else to back it. */
export function isSureEvidence({name}: Pair): boolean {
  return !AMBIGUOUS.test(plainName(name));
}
