import {findRole, isHeldOut, plainName} from '../model/roles.ts';
import {type Checkpoint, isUsable, placeOf, type Run} from '../model/run.ts';
import {nearest, type Point, type Series} from '../model/series.ts';
import {summarize} from '../model/summary.ts';
import {headlineOf, metricsByInterest} from './names.ts';

export type Goal = 'min' | 'max';

const FALLS =
  /loss|perplexity|error|latency|cross_?entropy|distance|(?:^|_)(?:ppl|err\d*|wer|cer|ter|mae|mse|rmse|mape|fid|nll|bp[bcd]|kl|lpips|ece|time|runtime|trl|tel|cost)(?:_|$)/;
const RISES =
  /accuracy|bleu|rouge|reward|score|precision|recall|exact_match|success|throughput|per_s|correlation|pearson|spearman|(?:^|_)(?:acc\d*|top_?\d|f1|m?_?ap\d*|auc|auroc|m?iou|dice|psnr|ssim|r2|returns?|rew|em|chrf|meteor|mrr|ndcg|mfu|tps|tflops|pass|win)(?:_|$)/;

/** Which way is better: as the trainer says, or as the name does. Its last part counts most, as in `loss/accuracy`. */
export function goalOf(run: Run, metric: string): Goal | undefined {
  const byName = (name: string): Goal | undefined => (FALLS.test(name) ? 'min' : RISES.test(name) ? 'max' : undefined);
  return (
    run.goals.get(metric) ?? byName(plainName(metric.slice(metric.lastIndexOf('/') + 1))) ?? byName(plainName(metric))
  );
}

/** The way that training has moved a series, for a metric that says nothing of its goal. */
export function trendOf({value}: Series): Goal {
  const third = Math.ceil(value.length / 3);
  const [early, late] = [summarize(value, 0, third), summarize(value, value.length - third)];
  return late.sum / late.finite > early.sum / early.finite ? 'max' : 'min';
}

/**
 * The metric to judge a run by when none is named: the trainer's choice, then held-out data, then the loss. One that a
 * resume has left without points is passed over.
 */
export function judgedBy(run: Run): string | undefined {
  const hasPoints = (name: string | undefined): boolean => Boolean(run.metrics.get(name ?? '')?.step.length);
  const isScore = (name: string): boolean =>
    /^reward$/i.test(name) || (isHeldOut(name) && goalOf(run, name) !== undefined && !/time|per_s/.test(name));
  return (
    [...run.goals.keys(), findRole(run.metrics, 'eval_loss')].find(hasPoints) ??
    metricsByInterest(run).find(name => isScore(name) && hasPoints(name)) ??
    headlineOf(run)
  );
}

/** The first point with the best finite value. */
export function bestPoint({step, value}: Series, goal: Goal): Point | undefined {
  const at = summarize(value)[goal === 'min' ? 'minAt' : 'maxAt'];
  return at < 0 ? undefined : {step: step[at], value: value[at]};
}

/** A checkpoint with the point that it is judged by. */
export type Scored = Point & {readonly checkpoint: Checkpoint};

/** The usable checkpoint with the best value at its own step. Only if none has one there are the nearest values used. */
export function bestCheckpoint(
  checkpoints: readonly Checkpoint[],
  {step, value}: Series,
  goal: Goal,
): Scored | undefined {
  const usable = checkpoints.filter(checkpoint => isUsable(checkpoint) && placeOf(checkpoint) !== undefined);
  const pointOf = (checkpoint: Checkpoint): number => nearest(step, placeOf(checkpoint) as number);
  const distanceOf = (checkpoint: Checkpoint, at: number): number =>
    Math.abs(step[at] - (placeOf(checkpoint) as number));
  const reach = usable.some(checkpoint => distanceOf(checkpoint, pointOf(checkpoint)) === 0) ? 0 : Infinity;
  const sign = goal === 'min' ? 1 : -1;
  let best: (Scored & {readonly distance: number}) | undefined;
  for (const checkpoint of usable) {
    const at = pointOf(checkpoint);
    const distance = distanceOf(checkpoint, at);
    if (distance > reach || !Number.isFinite(value[at])) continue;
    const isBetter = !best || ((value[at] - best.value) * sign || distance - best.distance) < 0;
    if (isBetter) best = {checkpoint, step: step[at], value: value[at], distance};
  }
  return best;
}
