import type {Sink} from '../sink.ts';
import {Clock} from './clock.ts';
import {Curves} from './curves.ts';
import type {LineIndex} from './output.ts';
import type {Plan} from './plan.ts';
import {Position} from './position.ts';
import type {StopFinder} from './stops.ts';
import {TrainerBar} from './trainer-bar.ts';

type Row = {readonly plan: Plan; readonly numbers: Float64Array; readonly line: number};

/** Lines of one shape, with a loss but no counter, that it takes to be read as a training. */
const UNCOUNTED_LINES = 3;
/** Lines that may wait for a first counter. */
const MOST_WAITING = 16;

/** Decides which lines are points of the training, and at which step. */
export class Rows {
  /** While set, the next line may be a bare `name=value` that belongs to the heading above it. */
  inBlock = false;
  readonly #sink: Sink;
  readonly #stops: StopFinder;
  readonly #index: LineIndex;
  readonly #position: Position;
  readonly #curves: Curves;
  readonly #clock = new Clock();
  readonly #bar = new TrainerBar();
  readonly #lostLoss: {from: number; to: number}[] = [];
  #isLossLost = false;
  #isTraining = false;
  #isEpochOpen = false;
  #blockTime = NaN;
  /** Lines with values that came before any counter. */
  #waiting: Row[] = [];
  /** The shape whose lines count the steps, in a log that prints none. */
  #counting: Plan | undefined;
  /** A line that the next may correct. */
  #held: (Row & {step: number}) | undefined;

  constructor(sink: Sink, stops: StopFinder, index: LineIndex) {
    this.#sink = sink;
    this.#stops = stops;
    this.#index = index;
    this.#position = new Position(sink);
    this.#curves = new Curves(sink);
  }

  get isTraining(): boolean {
    return this.#isTraining;
  }

  get isHolding(): boolean {
    return this.#held !== undefined;
  }

  take(plan: Plan, numbers: Float64Array, line: number): void {
    const kind = plan.dialect?.kind;
    const {inBlock} = this;
    this.inBlock = false;
    if (plan.isPlainBar) this.#takeBar(plan, numbers);
    if (kind === 'keras' || kind === 'keras-early') {
      this.#takeKeras(plan, numbers, line);
      return;
    }
    if (plan.pairs.length > 0 || !plan.bar) this.release();
    if (kind === 'summary') this.#takeSummary(plan, numbers, line);
    else if (kind === 'hugging-face' && !plan.step) this.#takeDict(plan, numbers, line);
    else if (kind === 'block') this.#openBlock(plan, numbers, line);
    else if (plan.pairs.length === 0) this.#takeHeading(plan, numbers);
    else if (!plan.step && !plan.epoch) this.#takeUncounted(plan, numbers, line, inBlock);
    else if (plan.evidence || plan.dialect) this.#takeCounted(plan, numbers, line);
    else if (this.#isTraining) this.#add(plan, numbers, this.#position.peek(plan, numbers), line);
  }

  /** Says that a progress bar has been drawn over with spaces. */
  wipe(): void {
    this.#bar.wipe();
  }

  /** Says that a trainer starts anew. */
  restart(): void {
    this.#bar.restart();
  }

  /** Lets a held line count as it stands. */
  release(): void {
    const held = this.#held;
    this.#held = undefined;
    if (held) this.#record(held.plan, held.numbers, held.step, held.line);
  }

  #takeBar({bar}: Plan, numbers: Float64Array): void {
    if (bar?.total === undefined || !this.#bar.draw(numbers[bar.slot], numbers[bar.total])) return;
    if (this.#held?.plan.dialect?.kind !== 'hugging-face') return;
    this.#held.step = this.#position.setStep(numbers[bar.slot]);
    this.#bar.settle(this.#held.step);
    this.release();
  }

  #takeDict(plan: Plan, numbers: Float64Array, line: number): void {
    const step = this.#position.setStep(this.#bar.stepOfDict(!plan.pairs[0]?.name.match(/^(?:eval|test)_/)));
    this.#position.epoch = plan.epoch ? numbers[plan.epoch.slot] : NaN;
    this.#position.aimAt(this.#bar.total);
    if (this.#bar.isStale && this.#bar.willRedraw) this.#held = {...copied(plan, numbers, line), step};
    else this.#record(plan, numbers, step, line);
  }

  #takeSummary(plan: Plan, numbers: Float64Array, line: number): void {
    this.#addFacts(plan, numbers, '');
    this.#stops.finish(line);
  }

  #takeKeras(plan: Plan, numbers: Float64Array, line: number): void {
    const counts = plan.step?.total !== undefined;
    if (counts && numbers[0] < numbers[1]) return;
    if (!this.#isEpochOpen) {
      // What follows a closed epoch is `evaluate`.
      if (this.#isTraining) this.#addFacts(plan, numbers, 'evaluate ');
      return;
    }
    const step = this.#position.moveTo({...plan, step: undefined}, numbers);
    const mayBeEarly = plan.dialect?.kind === 'keras-early' && numbers[2] === 0;
    this.#held = {...copied(plan, numbers, line), step};
    if (mayBeEarly && !plan.pairs.some(pair => pair.name.startsWith('val_'))) return;
    this.#isEpochOpen = false;
    this.release();
  }

  #takeHeading(plan: Plan, numbers: Float64Array): void {
    if (!plan.epoch && !plan.step) return;
    this.#position.announce(plan, numbers);
    this.#isEpochOpen ||= plan.epoch !== undefined;
    this.inBlock = this.#isTraining && !plan.bar;
    this.#blockTime = this.#timeOf(plan, numbers);
  }

  #openBlock(plan: Plan, numbers: Float64Array, line: number): void {
    this.#takeCounted(plan, numbers, line);
    this.inBlock = true;
    this.#blockTime = this.#timeOf(plan, numbers);
  }

  #takeCounted(plan: Plan, numbers: Float64Array, line: number): void {
    const step = this.#position.moveTo(plan, numbers);
    if (Number.isNaN(step)) return;
    if (this.#waiting.length > 0) this.#placeWaiting(step);
    this.#record(plan, numbers, step, line);
    if (plan.dialect?.kind === 'megatron') this.#watchLoss(plan, numbers, step);
  }

  #takeUncounted(plan: Plan, numbers: Float64Array, line: number, inBlock: boolean): void {
    this.inBlock = inBlock && plan.pairs.length === 1;
    if (!plan.evidence && !this.inBlock) return;
    // Source code and settings give whole numbers to things called loss.
    if (!this.#isTraining && plan.evidence && Number.isInteger(numbers[plan.evidence.slot])) return;
    if (this.#sink.notes.stop?.status === 'finished' && !plan.isHeldOut) {
      this.#addFacts(plan, numbers, '');
      return;
    }
    if (plan === this.#counting) this.#position.setStep(this.#position.step + 1);
    const step = this.#position.moveTo(plan, numbers);
    if (Number.isNaN(step)) this.#wait(copied(plan, numbers, line));
    else if (inBlock) this.#add(plan, numbers, step, line, this.#blockTime);
    else this.#record(plan, numbers, step, line);
  }

  #wait(row: Row): void {
    this.#waiting = [...this.#waiting.slice(1 - MOST_WAITING), row];
    const isLoss = !row.plan.isHeldOut && /loss/i.test(row.plan.evidence?.name ?? '');
    if (!isLoss || this.#waiting.filter(({plan}) => plan === row.plan).length < UNCOUNTED_LINES) return;
    this.#counting = row.plan;
    this.#isTraining = true;
    this.#position.setStep(0);
    for (const {plan, numbers, line} of this.#waiting.splice(0)) {
      if (plan === row.plan || plan.isHeldOut) this.#takeUncounted(plan, numbers, line, false);
    }
  }

  /** An evaluation before the first step is that of the untrained model. */
  #placeWaiting(firstStep: number): void {
    for (const {plan, numbers, line} of this.#waiting.splice(0)) {
      if (plan.isHeldOut && firstStep <= 1) this.#add(plan, numbers, 0, line);
    }
  }

  /** Megatron leaves out a loss that is NaN, and also that of steps skipped while the loss scale settles. */
  #watchLoss({pairs, evidence}: Plan, numbers: Float64Array, step: number): void {
    const wasLost = this.#isLossLost;
    this.#isLossLost = false;
    if (evidence?.name.includes('loss') || pairs.some(({name}) => /loss(?! scale)/.test(name))) return;
    const skipped = pairs.find(({name}) => name === 'number of skipped iterations');
    if (skipped && numbers[skipped.slot] > 0 && !wasLost) return;
    const last = this.#lostLoss.at(-1);
    if (wasLost && last && step >= last.to) last.to = step;
    else this.#lostLoss.push({from: step, to: step});
    this.#isLossLost = true;
    this.#sink.note({lostLoss: this.#lostLoss});
  }

  /** Adds a line that shows the training to be going on. */
  #record(plan: Plan, numbers: Float64Array, step: number, line: number): void {
    const time = this.#timeOf(plan, numbers);
    const {axis, epoch} = this.#position;
    this.#isTraining = true;
    this.#add(plan, numbers, step, line, time);
    if (axis === 'steps' && epoch >= 0 && (plan.step || plan.dialect)) this.#curves.addEpoch(epoch, step, time);
    this.#stops.progress(step);
  }

  #add(plan: Plan, numbers: Float64Array, step: number, line: number, time = this.#timeOf(plan, numbers)): void {
    if (Number.isNaN(step)) return;
    this.#curves.add(plan, numbers, step, time);
    this.#index.addStep(step, line);
  }

  #addFacts({pairs}: Plan, numbers: Float64Array, prefix: string): void {
    for (const {name, slot, scale} of pairs) this.#sink.fact(prefix + name, numbers[slot] * scale);
  }

  #timeOf({stamp}: Plan, numbers: Float64Array): number {
    return stamp ? this.#clock.secondsOf(stamp, numbers) : NaN;
  }
}

function copied(plan: Plan, numbers: Float64Array, line: number): Row {
  const slots = [...plan.pairs.map(pair => pair.slot), (plan.stamp?.slot ?? 0) + 7];
  return {plan, numbers: numbers.slice(0, slots.reduce((a, b) => Math.max(a, b)) + 1), line};
}
