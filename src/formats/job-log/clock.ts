import type {Stamp} from './counters.ts';

/** Turns timestamps into Unix seconds. One without a zone is in local time. */
export class Clock {
  #hour = NaN;
  #hourBegan = NaN;

  secondsOf({slot, zone}: Stamp, numbers: Float64Array): number {
    const hour = ((numbers[slot] * 1e4 + numbers[slot + 1]) * 1e4 + numbers[slot + 2]) * 100 + numbers[slot + 3];
    const key = zone === 'local' ? hour : -hour;
    if (key !== this.#hour) {
      this.#hour = key;
      this.#hourBegan = hourBegan([...numbers.subarray(slot, slot + 4)], zone === 'local');
    }
    const ahead = zone === '+' || zone === '-' ? numbers[slot + 6] * 3600 + numbers[slot + 7] * 60 : 0;
    return this.#hourBegan + numbers[slot + 4] * 60 + numbers[slot + 5] + (zone === '+' ? -ahead : ahead);
  }
}

/** A date that ends in its year starts with the month, as Python's trainers print it. NaN without a full year. */
function hourBegan([first, second, third, hour]: number[], isLocal: boolean): number {
  const [year, month, day] = third > 1900 ? [third, first, second] : [first, second, third];
  if (year < 1970 || month > 12) return NaN;
  return (isLocal ? new Date(year, month - 1, day, hour).getTime() : Date.UTC(year, month - 1, day, hour)) / 1000;
}
