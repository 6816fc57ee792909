import type {Sink} from '../sink.ts';
import type {Stamp} from './counters.ts';

const MONTHS = 12;

/** Turns timestamps into Unix seconds. One without a zone is in local time. */
export class Clock {
  readonly #sink: Sink;
  /** The date and hour seen last, as one number, since making a date is slow. */
  #key = NaN;
  #hourBegan = NaN;
  /** A date that ends in its year starts with the month, as Python's trainers print it, until the log shows otherwise. */
  #dayFirst = false;
  #lastDate: readonly number[] | undefined;
  /** By how many seconds the dates were off that were read before the day turned out to come first. */
  #error = 0;

  constructor(sink: Sink) {
    this.#sink = sink;
  }

  secondsOf({slot, half, zone}: Stamp, numbers: Float64Array): number {
    const hour = half ? (numbers[slot + 3] % 12) + (half === 'PM' ? 12 : 0) : numbers[slot + 3];
    const digits = ((numbers[slot] * 1e4 + numbers[slot + 1]) * 1e4 + numbers[slot + 2]) * 100 + hour;
    const key = zone === 'local' ? digits : -digits;
    if (key !== this.#key) {
      this.#key = key;
      const date = [...numbers.subarray(slot, slot + 3)];
      if (endsInYear(date)) this.#learnOrder(date);
      this.#hourBegan = hourBegan(date, hour, zone === 'local', this.#dayFirst) + this.#error;
    }
    return this.#hourBegan + numbers[slot + 4] * 60 + numbers[slot + 5] - secondsAhead(zone, numbers, slot + 6);
  }

  /** Times already given cannot be taken back, so later ones keep their error and all durations stay right. */
  #learnOrder(date: readonly number[]): void {
    const last = this.#lastDate;
    this.#lastDate = date;
    const movedFirstOnly = last !== undefined && date[0] > last[0] && date[1] === last[1];
    if (this.#dayFirst || date[1] > MONTHS || !(date[0] > MONTHS || movedFirstOnly)) return;
    this.#dayFirst = true;
    this.#error = last ? hourBegan(last, 0, true, false) - hourBegan(last, 0, true, true) || 0 : 0;
    if (this.#error === 0) return;
    this.#sink.problem('its first dates were read month first but have the day first: durations hold, dates do not');
  }
}

function endsInYear(date: readonly number[]): boolean {
  return date[2] > 1900;
}

/** NaN without a full year. */
function hourBegan(date: readonly number[], hour: number, isLocal: boolean, dayFirst: boolean): number {
  const [first, second, third] = date;
  const yearLast = dayFirst ? [third, second, first] : [third, first, second];
  const [year, month, day] = endsInYear(date) ? yearLast : date;
  if (year < 1970 || month > MONTHS) return NaN;
  return (isLocal ? new Date(year, month - 1, day, hour).getTime() : Date.UTC(year, month - 1, day, hour)) / 1000;
}

/** How far ahead of UTC an offset is whose numbers begin at `slot`: `+05:30`, `+0530` or `+05`. */
function secondsAhead(zone: Stamp['zone'], numbers: Float64Array, slot: number): number {
  if (zone === 'local' || zone === 'Z') return 0;
  const first = numbers[slot];
  const [hours, minutes] =
    first >= 100 ? [Math.floor(first / 100), first % 100] : [first, zone.includes(':') ? numbers[slot + 1] : 0];
  return (hours * 3600 + minutes * 60) * (zone[0] === '+' ? 1 : -1);
}
