import type {Sink} from '../sink.ts';
import {countOf, type StepKind} from './counters.ts';
import type {Plan} from './plan.ts';

/** Follows the counters of a log, and puts all of its lines on one axis. NaN stands for "not known". */
export class Position {
  /** Where a line without a counter belongs. */
  step = NaN;
  /** The epoch that the last line of steps belongs to. */
  epoch = NaN;
  /** What the axis counts. A single line of steps settles it for good. */
  axis: 'unknown' | 'epochs' | 'steps' = 'unknown';
  readonly #sink: Sink;
  #firstEpoch = NaN;
  #epochs = NaN;
  /** The epoch and the step that headings have announced. */
  #headingEpoch = NaN;
  #headingStep = NaN;
  /** The step counter as last printed, what it counts up to, and the steps of the epochs before it. */
  #count = NaN;
  #length = NaN;
  #offset = 0;
  #firstCount = NaN;
  /** Set once the counter has been seen to go on from one epoch into the next. */
  #countsOn = false;
  /** The first epoch to be summed up since the counter last fell. A counter that outlasts it is no count of batches. */
  #firstEnded = NaN;
  #epochEnded = false;

  constructor(sink: Sink) {
    this.#sink = sink;
  }

  /** Takes in a line that holds counters and nothing else. It counts only if values follow. */
  announce(plan: Plan, numbers: Float64Array): void {
    if (plan.evaluation && (plan.step || this.axis === 'steps')) return;
    if (plan.epoch) this.#headingEpoch = this.#readEpoch(plan, numbers);
    const step = plan.step && plan.step.kind !== 'bare' ? countOf(plan.step, numbers) : NaN;
    this.#headingStep = Number.isInteger(step) ? step : NaN;
  }

  /** The step of a line with values, which moves the position there. */
  moveTo(plan: Plan, numbers: Float64Array): number {
    if (plan.step) return this.#moveToStep(plan, plan.step, numbers);
    if (!plan.epoch && !Number.isNaN(this.#headingStep)) {
      this.epoch = this.#headingEpoch;
      return this.setStep(this.#headingStep);
    }
    if (plan.epoch && !Number.isNaN(this.#count)) this.#endEpoch(numbers[plan.epoch.slot]);
    return this.#moveToEpoch(
      plan.epoch ? this.#readEpoch(plan, numbers) : this.#headingEpoch,
      plan.epoch !== undefined,
    );
  }

  /** Moves to the epoch that was announced or, for a trainer that announces none, to the next. */
  closeEpoch(isUnannounced: boolean): number {
    this.#headingStep = NaN;
    if (isUnannounced) this.#headingEpoch = (this.step || 0) + 1;
    return this.#moveToEpoch(this.#headingEpoch, false);
  }

  /** The step of a line that is too weak a witness to move the position: NaN if it would lie behind it. */
  peek(plan: Plan, numbers: Float64Array): number {
    if (!plan.step) return this.axis === 'epochs' && plan.epoch ? numbers[plan.epoch.slot] : this.step;
    const count = countOf(plan.step, numbers);
    const isOurs = this.axis === 'steps' && !plan.evaluation && Number.isInteger(count) && count >= this.#count;
    return isOurs && (plan.step.total === undefined || numbers[plan.step.total] === this.#length)
      ? this.#offset + count
      : NaN;
  }

  setStep(step: number): number {
    if (this.axis === 'epochs') this.#sink.note({stepsAreEpochs: undefined, target: undefined});
    this.axis = 'steps';
    this.#headingStep = NaN;
    this.step = step;
    return step;
  }

  aimAt(target: number): void {
    const known = target > 0 ? target : undefined;
    if (known !== this.#sink.notes.target) this.#sink.note({target: known});
  }

  #readEpoch({epoch, isHeldOut, countsFromZero}: Plan, numbers: Float64Array): number {
    if (!epoch) return this.#headingEpoch;
    if (epoch.total !== undefined) this.#epochs = numbers[epoch.total];
    const count = numbers[epoch.slot];
    const isFromZero = this.axis === 'unknown' && !isHeldOut && (count === 0 || (count > 1 && countsFromZero));
    if (this.#firstEpoch !== 0) this.#firstEpoch = isFromZero ? 0 : 1;
    return count;
  }

  #endEpoch(epoch: number): void {
    if (Number.isNaN(this.#firstEnded)) this.#firstEnded = epoch;
    this.#epochEnded ||= epoch === this.#firstEnded;
  }

  #moveToEpoch(epoch: number, isOwn: boolean): number {
    if (this.axis === 'steps' || !Number.isFinite(epoch)) return this.step;
    if (isOwn) this.#headingEpoch = NaN;
    if (this.axis === 'unknown') this.#sink.note({stepsAreEpochs: true});
    this.axis = 'epochs';
    this.aimAt(this.#epochs - 1 + this.#firstEpoch);
    this.step = epoch;
    return epoch;
  }

  #moveToStep(plan: Plan, counter: NonNullable<Plan['step']>, numbers: Float64Array): number {
    const count = countOf(counter, numbers);
    const length = counter.total === undefined ? NaN : numbers[counter.total];
    if (!Number.isInteger(count) || count < 0) return NaN;
    // An evaluation counts its own batches, and only its last line holds a result.
    if (plan.evaluation && length > 0 && (length !== this.#length || counter.kind !== 'named')) {
      return count === length ? this.#moveToEpoch(this.#readEpoch(plan, numbers), plan.epoch !== undefined) : NaN;
    }
    const epoch = this.#readEpoch(plan, numbers);
    const mayRestart =
      counter.kind !== 'global' && (!plan.epoch || plan.epoch.at < counter.at || counter.kind === 'bar');
    if (!mayRestart) this.#offset = 0;
    else if (!plan.isHeldOut || Number.isNaN(this.#count) || (plan.epoch && length === this.#length))
      this.#carryOver(epoch, count, length, counter.kind);
    this.setStep(this.#offset + count);
    if (length > 0) {
      const inEpochs = mayRestart && !this.#countsOn && (epoch >= 0 || this.#offset > 0 || counter.kind === 'bar');
      this.aimAt(inEpochs ? this.#epochs * length : length);
      this.#length = length;
    }
    if (Number.isNaN(this.#firstCount)) this.#firstCount = count;
    if (count < this.#count) this.#firstEnded = NaN;
    this.#count = count;
    this.epoch = epoch;
    this.#epochEnded = false;
    return this.step;
  }

  /** Adds the steps of the epochs that have gone by, for a counter that restarts with each. */
  #carryOver(epoch: number, count: number, length: number, kind: StepKind): void {
    if (!Number.isInteger(epoch)) {
      const barEnded = kind === 'bar' && this.#count >= this.#length - 1;
      const restarted = count < this.#count && (length > 0 || count <= this.#firstCount);
      if (restarted && (this.#epochEnded || barEnded))
        this.#offset += length > 0 ? this.#length : this.#count + (count ? 0 : 1);
    } else if (!(length > 0) || this.#countsOn) {
      return;
    } else if (Number.isNaN(this.epoch)) {
      // A log that opens far into a count of steps has been resumed, and does not count them by the epoch.
      const isResumed = kind === 'named' && count > length / 10;
      this.#offset = isResumed ? 0 : Math.max(0, epoch - this.#firstEpoch) * length;
    } else if (epoch > this.epoch && count > this.#count && kind === 'named') {
      this.#countsOn = true;
    } else if (epoch !== this.epoch) {
      this.#offset = Math.max(0, this.#offset + (epoch - this.epoch) * (this.#length || length));
    }
  }
}
