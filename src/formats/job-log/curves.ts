import type {Sink, Track} from '../sink.ts';
import type {Pair} from './pairs.ts';
import type {Plan} from './plan.ts';

/** Units that one metric may switch between as it grows, by the size of each. */
const SIZES: readonly Readonly<Record<string, number>>[] = [
  {us: 1e-6, µs: 1e-6, ms: 1e-3, s: 1, sec: 1, min: 60, h: 3600},
  {KB: 1e3, MB: 1e6, GB: 1e9, TB: 1e12, KiB: 2 ** 10, MiB: 2 ** 20, GiB: 2 ** 30, TiB: 2 ** 40},
];

/** How finely lines are counted, the coarsest first. */
const GRAIN = {none: 0, epoch: 1, step: 2} as const;

type Curve = {
  readonly name: string;
  readonly track: Track;
  /** That of the lines that first gave it. */
  readonly grain: number;
  readonly unit: string | undefined;
  /** Of its last point. */
  step: number;
  value: number;
  shape: string;
  stepBefore: number;
};

type Column = {readonly curve: Curve; readonly slot: number; readonly scale: number};

/** Adds the values of lines to the curves of their names. */
export class Curves {
  /** The label of the evaluation that is under way, whose result may come without it. */
  evaluation: string | undefined;
  readonly #sink: Sink;
  readonly #curves = new Map<string, Curve>();
  readonly #columns = new WeakMap<Plan, readonly Column[]>();
  #epoch: Curve | undefined;

  constructor(sink: Sink) {
    this.#sink = sink;
  }

  /** Whether the last point of a line's measure came from a line like it. */
  goesOnWith({evidence, shape}: Plan): boolean {
    return this.#curves.get(evidence?.name ?? '')?.shape === shape;
  }

  /** Returns whether the line held anything new. */
  add(plan: Plan, numbers: Float64Array, step: number, time: number): boolean {
    let isNews = false;
    const isPlaceholder = plan.dialect?.isPlaceholder;
    for (const {curve, slot, scale} of this.#columns.get(plan) ?? this.#open(plan, numbers)) {
      const value = numbers[slot] * scale;
      if (isPlaceholder?.(curve.name, value) || isRepeat(curve, plan, step, value)) continue;
      curve.track.add(step, value, time);
      curve.stepBefore = curve.step;
      curve.shape = plan.shape;
      curve.step = step;
      curve.value = value;
      isNews = true;
    }
    return isNews;
  }

  addEpoch(epoch: number, step: number, time: number): void {
    this.#epoch ??= this.#curve('epoch', GRAIN.step, undefined);
    if (this.#epoch.step === step && this.#epoch.value === epoch) return;
    this.#epoch.track.add(step, epoch, time);
    this.#epoch.step = step;
    this.#epoch.value = epoch;
  }

  #open(plan: Plan, numbers: Float64Array): readonly Column[] {
    const grain = grainOf(plan);
    const columns = plan.pairs.map((pair): Column => {
      const curve = this.#curve(this.#nameOf(pair, numbers[pair.slot], grain, plan.isHeldOut), grain, pair.unit);
      return {curve, slot: pair.slot, scale: pair.scale * conversion(pair.unit, curve.unit)};
    });
    this.#columns.set(plan, columns);
    return columns;
  }

  /** A mean over an epoch does not belong in the curve of the steps that it sums up. */
  #nameOf({name}: Pair, value: number, grain: number, isHeldOut: boolean): string {
    // Scripts print the result of an evaluation once more, without its label.
    if (!Number.isInteger(value) && this.#curves.get(`eval ${name}`)?.value === value) return `eval ${name}`;
    if (isHeldOut || (this.#curves.get(name)?.grain ?? GRAIN.none) <= grain) return name;
    return `${grain === GRAIN.epoch ? 'epoch' : (this.evaluation ?? 'overall')} ${name}`;
  }

  #curve(name: string, grain: number, unit: string | undefined): Curve {
    let curve = this.#curves.get(name);
    if (!curve) {
      curve = {name, track: this.#sink.track(name), grain, unit, step: NaN, value: NaN, shape: '', stepBefore: NaN};
      this.#curves.set(name, curve);
      if (unit) this.#sink.unit(name, unit);
    }
    return curve;
  }
}

function grainOf({step, dialect, epoch}: Plan): number {
  if (step || dialect) return GRAIN.step;
  return epoch ? GRAIN.epoch : GRAIN.none;
}

/** Whether a value has been printed before: by another rank, by a second logger, or by a bar that still shows it. */
function isRepeat(curve: Curve, plan: Plan, step: number, value: number): boolean {
  if (plan.step?.kind === 'bar' && curve.value === value) return true;
  if (plan.dialect?.everyRank) return step === curve.step || step === curve.stepBefore;
  if (step !== curve.step || !Object.is(curve.value, value) || !plan.step) return false;
  return plan.step.kind === 'bar' || (plan.step.kind !== 'bare' && plan.shape !== curve.shape);
}

function conversion(from = '', to = ''): number {
  const sizes = SIZES.find(table => Object.hasOwn(table, from) && Object.hasOwn(table, to));
  return sizes ? sizes[from] / sizes[to] : 1;
}
