import type {Stamp} from './counters.ts';

/** Turns timestamps into Unix seconds. One without a zone is in local time. */
export class Clock {
  /** The date and hour seen last, as one number, since making a date is slow. */
  #key = NaN;
  #hourBegan = NaN;

  secondsOf({slot, half, zone}: Stamp, numbers: Float64Array): number {
    const hour = half ? (numbers[slot + 3] % 12) + (half === 'PM' ? 12 : 0) : numbers[slot + 3];
    const digits = ((numbers[slot] * 1e4 + numbers[slot + 1]) * 1e4 + numbers[slot + 2]) * 100 + hour;
    const key = zone === 'local' ? digits : -digits;
    if (key !== this.#key) {
      this.#key = key;
      this.#hourBegan = hourBegan([...numbers.subarray(slot, slot + 3)], hour, zone === 'local');
    }
    return this.#hourBegan + numbers[slot + 4] * 60 + numbers[slot + 5] - secondsAhead(zone, numbers, slot + 6);
  }
}

/** A date that ends in its year starts with the month, as Python's trainers print it. NaN without a full year. */
function hourBegan([first, second, third]: number[], hour: number, isLocal: boolean): number {
  const [year, month, day] = third > 1900 ? [third, first, second] : [first, second, third];
  if (year < 1970 || month > 12) return NaN;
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
