import {group, max} from 'd3-array';
import type {Metric} from '../../model/metric.ts';
import {inRole} from '../../model/roles.ts';
import type {Checkpoint, Layout} from '../../model/run.ts';
import {lastUpTo, type Series} from '../../model/series.ts';
import {fittestStepOf} from './fitness.ts';
import {type Counts, countsIn} from './names.ts';

/** What a run's points say about the numbers in the names of its checkpoints. */
export type Timeline = {
  readonly lastStep: number | undefined;
  /** The epoch at each step. */
  readonly epochs: Series | undefined;
  readonly stepsAreEpochs: boolean;
  /** Set when the numbers in names are known to be no save counter. */
  readonly hasNoCounter: boolean;
  /** Where Ultralytics saved `best.pt`. */
  readonly fittestStep: number | undefined;
};

type Steps = Pick<Checkpoint, 'step' | 'loggedStep'>;
type Meaning = 'step' | 'epoch' | undefined;

/** These put nothing but a step in a name. */
const NAMED_BY_STEP: readonly Layout[] = ['hugging-face', 'megatron', 'orbax'];
/** What a trainer calls its first epoch in a name, where that need not be what its log calls it. */
const FIRST_EPOCH: Partial<Record<Layout, number>> = {ultralytics: 0, mmengine: 1};
const KERAS = /\.(?:keras|h5|hdf5)$/;

export function timelineOf(
  metrics: ReadonlyMap<string, Metric>,
  stepsAreEpochs: boolean,
  hasNoCounter: boolean,
): Timeline {
  const lead = inRole(metrics, 'loss') ?? metrics.values().next().value;
  const lastStep = lead?.step.at(-1);
  const epochs = stepsAreEpochs && lead ? {step: lead.step, value: lead.step} : inRole(metrics, 'epoch');
  const fittestStep = stepsAreEpochs ? fittestStepOf(metrics) : undefined;
  return {lastStep, epochs, stepsAreEpochs, hasNoCounter, fittestStep};
}

/** The checkpoints with the steps that their names give. One that a file has given a step keeps it. */
export function withSteps(checkpoints: readonly Checkpoint[], timeline: Timeline): Checkpoint[] {
  const counts = checkpoints.map(({name}) => countsIn(name.replace(/\.orbax-checkpoint-tmp.*/, '')));
  const meanings = new Map<string | undefined, Meaning>();
  for (const [stem, family] of group(counts, count => count.stem)) {
    const numbers = Float64Array.from(new Set(family.map(({number}) => number ?? 0))).sort();
    if (stem !== undefined) meanings.set(stem, meaningOf(stem, numbers, timeline));
  }
  const hasEpochZero = counts.some(({epoch, number}) => (epoch ?? number) === 0);
  return checkpoints.map((checkpoint, index) => {
    const {step, epoch, number, stem} = counts[index];
    const meaning = NAMED_BY_STEP.includes(checkpoint.layout) ? 'step' : meanings.get(stem);
    const named = {
      step: checkpoint.step ?? (meaning === 'step' ? (step ?? number) : step),
      epoch: meaning === 'epoch' ? number : epoch,
    };
    const steps = stepsOf(checkpoint, named, hasEpochZero, timeline);
    const {name, state, layout, path, savedAt, bytes, detail} = checkpoint;
    return {name, step: steps.step, loggedStep: steps.loggedStep, state, layout, path, savedAt, bytes, detail};
  });
}

/** What a family of plain numbers counts, ascending. Undefined for a save counter, and where it cannot be told. */
function meaningOf(stem: string, numbers: Float64Array, timeline: Timeline): Meaning {
  const {lastStep, epochs, stepsAreEpochs, hasNoCounter} = timeline;
  const highest = numbers[numbers.length - 1];
  const gaps = numbers.subarray(1).map((number, index) => number - numbers[index]);
  const endsNear = (end: number | undefined): boolean =>
    end !== undefined && highest <= end + 1 && highest + (max(gaps) ?? 1) >= end;
  if (stem.endsWith('hpc_ckpt_')) return undefined;
  if (endsNear(lastStep)) return stepsAreEpochs ? 'epoch' : 'step';
  if (endsNear(epochs?.value.at(-1))) return 'epoch';
  if (hasNoCounter && lastStep === undefined && /.-$/.test(stem) && stem !== 'ckpt-') return 'step';
  const isCounter = gaps.length > 0 && gaps.filter(gap => gap === 1).length * 2 > gaps.length;
  if (isCounter) return undefined;
  if (stepsAreEpochs) return highest <= (lastStep ?? 0) + 1 ? 'epoch' : undefined;
  // TensorFlow's Saver and Estimator put the global step after `.ckpt-`.
  if (stem.endsWith('.ckpt-') || highest >= 1000) return 'step';
  if (lastStep !== undefined && highest * 20 < lastStep) return undefined;
  return gaps.length > 0 || (highest >= 100 && (stem !== 'ckpt-' || highest % 50 === 0)) ? 'step' : undefined;
}

function stepsOf({layout, name}: Checkpoint, {step, epoch}: Counts, hasEpochZero: boolean, timeline: Timeline): Steps {
  const {epochs, stepsAreEpochs, lastStep} = timeline;
  if (layout === 'lightning' || layout === 'nemo') return lightningSteps(step, epoch, timeline);
  if (layout === 'ultralytics' && name === 'last.pt') return {step: lastStep};
  if (layout === 'ultralytics' && name === 'best.pt') return {step: step ?? timeline.fittestStep};
  if (epoch === undefined || !epochs || (step !== undefined && !stepsAreEpochs)) return {step};
  const first = hasEpochZero ? 0 : (FIRST_EPOCH[layout] ?? (KERAS.test(name) ? 1 : undefined));
  const end = endOfEpoch(epochs, epoch, first);
  if (end === undefined) return {step};
  const own = step ?? (stepsAreEpochs ? epoch : end);
  return own === end ? {step: own} : {step: own, loggedStep: end};
}

/**
 * The last logged step of the epoch that a name gives. `first` is what names call the first epoch; where that is not
 * known, they count as the log does. Undefined when the log does not show that epoch.
 */
function endOfEpoch({step, value}: Series, epoch: number, first: number | undefined): number | undefined {
  const last = value[value.length - 1];
  const isFractional = !(Number.isInteger(value[0]) && Number.isInteger(value[1] ?? 0) && Number.isInteger(last));
  const firstLogged = isFractional || value[0] > 0 ? 1 : 0;
  const logged = epoch + firstLogged - (first ?? firstLogged);
  const index = lastUpTo(value, logged);
  return index >= 0 && Math.ceil(value[index]) === logged && logged <= last ? step[index] : undefined;
}

/**
 * Lightning names a checkpoint by the optimizer steps done, and logs from 0, so its metrics are one step earlier.
 * Before 1.6 the two were equal, and with several optimizers the name runs ahead; the end of the epoch shows both.
 */
function lightningSteps(step: number | undefined, epoch: number | undefined, {epochs}: Timeline): Steps {
  const end = epochs && epoch !== undefined ? endOfEpoch(epochs, epoch, undefined) : undefined;
  if (step === undefined) return end === undefined ? {} : {step: end + 1, loggedStep: end};
  if (end === step || step === 0) return {step};
  const runsAhead = end !== undefined && step > 1 && step % (end + 1) === 0;
  return {step, loggedStep: runsAhead ? end : step - 1};
}
