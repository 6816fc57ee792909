import type {Sink} from '../sink.ts';
import {Clock} from './clock.ts';
import {slotsIn} from './counters.ts';
import {Curves} from './curves.ts';
import {LostLoss} from './lost-loss.ts';
import type {LineIndex} from './output.ts';
import type {Plan} from './plan.ts';
import {Position} from './position.ts';
import type {StopFinder} from './stops.ts';
import {TrainerBar} from './trainer-bar.ts';

type Row = {readonly plan: Plan; readonly numbers: Float64Array; readonly line: number};

/** Lines of one shape, with a loss but no counter, that it takes to be read as a training. */
const UNCOUNTED_LINES = 3;
/** A loss that is printed once a launch, however many launches a file holds. */
const ONCE = /\b(?:initial|final)\b/i;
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
  readonly #clock: Clock;
  readonly #bar = new TrainerBar();
  readonly #lostLoss: LostLoss;
  #isTraining = false;
  /** Of the epoch that a heading announced last: whether Keras has yet to close it. */
  #epoch: 'unannounced' | 'open' | 'closed' = 'unannounced';
  #blockTime = NaN;
  /** Lines with values that came before any counter. */
  #waiting: Row[] = [];
  /** The shape whose lines count the steps, in a log that prints none. */
  #counting: string | undefined;
  /** A line that the next may correct. */
  #held: (Row & {step: number}) | undefined;

  constructor(sink: Sink, stops: StopFinder, index: LineIndex) {
    this.#sink = sink;
    this.#stops = stops;
    this.#index = index;
    this.#clock = new Clock(sink);
    this.#position = new Position(sink);
    this.#curves = new Curves(sink);
    this.#lostLoss = new LostLoss(sink);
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
    const isDict = this.#isDict(plan, numbers);
    if (!isDict && (plan.pairs.length > 0 || !plan.bar)) this.release();
    if (isDict) this.#takeDict(plan, numbers, line);
    else if (kind === 'summary') this.#takeSummary(plan, numbers, line);
    else if (kind === 'block') this.#openBlock(plan, numbers, line);
    else if (plan.pairs.length === 0) this.#takeHeading(plan, numbers);
    else if (!plan.step && !plan.epoch) this.#takeUncounted(plan, numbers, line, inBlock);
    else if (plan.isSure || (plan.evidence && this.#isTraining)) this.#takeCounted(plan, numbers, line);
    else this.#takeAside(plan, numbers, line);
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

  /** Whether a line is one of Hugging Face's dicts, and has no step of its own. */
  #isDict({dialect, step, epoch}: Plan, numbers: Float64Array): boolean {
    if (step || dialect?.kind !== 'dict') return !step && dialect?.kind === 'hugging-face';
    return this.#bar.step > 0 || !Number.isInteger(numbers[epoch?.slot ?? 0]);
  }

  #takeBar({bar}: Plan, numbers: Float64Array): void {
    if (bar?.total === undefined || !this.#bar.draw(numbers[bar.slot], numbers[bar.total])) return;
    if (!this.#held || !this.#isDict(this.#held.plan, this.#held.numbers)) return;
    this.#held.step = this.#position.setStep(this.#bar.step);
    this.release();
  }

  #takeDict(plan: Plan, numbers: Float64Array, line: number): void {
    const isTraining = plan.pairs.some(({name}) => name === 'loss');
    if (isTraining && this.#held && this.#bar.dropIfLeftBehind()) this.#held.step = 1;
    this.release();
    const step = this.#position.setStep(this.#bar.stepOfDict(isTraining));
    this.#position.epoch = plan.epoch ? numbers[plan.epoch.slot] : NaN;
    this.#position.aimAt(this.#bar.total);
    if (this.#bar.isInDoubt) this.#held = {...copied(plan, numbers, line), step};
    else this.#record(plan, numbers, step, line);
  }

  #takeSummary(plan: Plan, numbers: Float64Array, line: number): void {
    this.#addFacts(plan, numbers, '');
    this.#bar.finish();
    this.#stops.finish(line);
  }

  #takeKeras(plan: Plan, numbers: Float64Array, line: number): void {
    const total = plan.step?.total;
    if (total !== undefined && numbers[total - 1] < numbers[total]) return;
    const isValidated = plan.pairs.some(({name}) => name.startsWith('val_'));
    if (this.#epoch !== 'open' && !(isValidated && (this.#held || this.#epoch === 'unannounced'))) {
      // What follows a closed epoch is `evaluate`.
      if (this.#isTraining || this.#held) this.#addFacts(plan, numbers, 'evaluate ');
      return;
    }
    // The line held may be an early drawing of this one, or the end of the bar of its validation.
    const step = this.#position.closeEpoch(this.#epoch === 'unannounced');
    this.#held = {...copied(plan, numbers, line), step};
    const mayBeEarly = plan.dialect?.kind === 'keras-early' && !isValidated && numbers[(total ?? 0) + 1] === 0;
    if (this.#epoch === 'open' && !mayBeEarly) this.#epoch = 'closed';
    if (isValidated) this.release();
  }

  #takeHeading(plan: Plan, numbers: Float64Array): void {
    const counter = plan.step ?? plan.epoch;
    if (!counter || (plan.mayBeSetting && !this.#isTraining && numbers[counter.slot] > 1)) return;
    this.#position.announce(plan, numbers);
    if (plan.epoch) this.#epoch = 'open';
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
    this.#curves.evaluation = plan.evaluation;
    if (Number.isNaN(step)) return;
    if (this.#waiting.length > 0) this.#placeWaiting(step);
    this.#record(plan, numbers, step, line);
    if (plan.dialect?.kind === 'megatron') this.#lostLoss.watch(plan, numbers, step);
  }

  /** A line with a counter but no measure of the model, such as one of timings. */
  #takeAside(plan: Plan, numbers: Float64Array, line: number): void {
    if (!plan.step) this.#takeHeading(plan, numbers);
    if (!this.#isTraining) return;
    const step = this.#position.peek(plan, numbers);
    if (step >= 0 && plan.step?.total !== undefined) this.#takeCounted(plan, numbers, line);
    else this.#add(plan, numbers, step, line);
  }

  #takeUncounted(plan: Plan, numbers: Float64Array, line: number, inBlock: boolean): void {
    this.inBlock = inBlock && plan.pairs.length === 1;
    if (!plan.evidence && !this.inBlock) return;
    // Source code and settings give whole numbers to things called loss.
    if (!this.#isTraining && (!plan.isSure || Number.isInteger(numbers[plan.evidence?.slot ?? 0]))) return;
    if (this.#sink.notes.stop?.status === 'finished' && !plan.isHeldOut && !this.#curves.goesOnWith(plan)) {
      this.#addFacts(plan, numbers, '');
      return;
    }
    if (plan.shape === this.#counting) this.#position.setStep(this.#position.step + 1);
    const step = this.#position.moveTo(plan, numbers);
    if (Number.isNaN(step)) this.#wait(copied(plan, numbers, line));
    else if (inBlock) this.#add(plan, numbers, step, line, this.#blockTime);
    else this.#record(plan, numbers, step, line);
  }

  #wait(row: Row): void {
    this.#waiting = [...this.#waiting.slice(1 - MOST_WAITING), row];
    const isLoss = !row.plan.isHeldOut && /loss/i.test(row.plan.evidence?.name ?? '') && !ONCE.test(row.plan.shape);
    if (!isLoss || this.#waiting.filter(({plan}) => plan.shape === row.plan.shape).length < UNCOUNTED_LINES) return;
    this.#counting = row.plan.shape;
    this.#isTraining = true;
    this.#position.setStep(0);
    for (const {plan, numbers, line} of this.#waiting.splice(0)) {
      if (plan.shape === row.plan.shape || plan.isHeldOut) this.#takeUncounted(plan, numbers, line, false);
    }
  }

  /** An evaluation before the first step is that of the untrained model. */
  #placeWaiting(firstStep: number): void {
    for (const {plan, numbers, line} of this.#waiting.splice(0)) {
      if (plan.isHeldOut && firstStep <= 1) this.#add(plan, numbers, 0, line);
    }
  }

  /** Adds a line that shows the training to be going on. */
  #record(plan: Plan, numbers: Float64Array, step: number, line: number): void {
    const time = this.#timeOf(plan, numbers);
    const {axis, epoch} = this.#position;
    this.#isTraining = true;
    const isNews = this.#add(plan, numbers, step, line, time);
    if (axis === 'steps' && epoch >= 0 && (plan.step || plan.dialect)) this.#curves.addEpoch(epoch, step, time);
    // A last evaluation may follow the end of training, and a bar is drawn once more after a traceback.
    if (isNews && !(plan.isHeldOut && this.#sink.notes.stop?.status === 'finished')) this.#stops.progress(step);
  }

  #add(plan: Plan, numbers: Float64Array, step: number, line: number, time = this.#timeOf(plan, numbers)): boolean {
    if (Number.isNaN(step)) return false;
    this.#index.addStep(step, line, this.#position.epoch);
    return this.#curves.add(plan, numbers, step, time);
  }

  #addFacts({pairs}: Plan, numbers: Float64Array, prefix: string): void {
    for (const {name, slot, scale} of pairs) this.#sink.fact(prefix + name, numbers[slot] * scale);
  }

  #timeOf({stamp}: Plan, numbers: Float64Array): number {
    return stamp ? this.#clock.secondsOf(stamp, numbers) : NaN;
  }
}

/** A row that outlives its line, whose numbers the scanner overwrites. */
function copied(plan: Plan, numbers: Float64Array, line: number): Row {
  return {plan, numbers: numbers.slice(0, slotsIn(plan.shape)), line};
}
