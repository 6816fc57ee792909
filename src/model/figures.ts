/** Numbers in the words that people read. No `Intl` here: loading it would take a tenth of the start-up time. */

/** 1015000 as "1,015,000". */
export function grouped(value: number): string {
  return String(value).replace(/^-?\d+/, whole => whole.replace(/\B(?=(\d{3})+$)/g, ','));
}

/** A measured value to `digits` significant digits; whole numbers below a billion stay exact. */
export function figure(value: number, digits = 4): string {
  if (!Number.isFinite(value)) return Number.isNaN(value) ? 'NaN' : value > 0 ? 'Inf' : '-Inf';
  const size = Math.abs(value);
  if (size >= 1e15 || (size > 0 && size < 1e-3)) {
    return value.toExponential(digits - 1).replace(/\.?0*e\+?/, 'e');
  }
  if (size >= 1e9) return compact(value, digits);
  return grouped(size >= 10 ** (digits - 1) ? Math.round(value) : Number(value.toPrecision(digits)));
}

const SUFFIXES = ['', 'k', 'M', 'B', 'T'];

/** 42000 as "42k", 24998051840 as "25.0B". Zeros stay only where the value was rounded. */
export function compact(value: number, digits = 3): string {
  const rounded = Number(value.toPrecision(digits));
  const power = Math.floor(Math.log10(Math.abs(rounded)) / 3);
  if (!(power >= 1 && power < SUFFIXES.length)) return figure(value, digits);
  const scaled = (rounded / 1000 ** power).toPrecision(Math.max(3, digits));
  return `${rounded === value || digits < 3 ? Number(scaled) : scaled}${SUFFIXES[power]}`;
}

/** A span of seconds in at most two units: "840 ms", "3.33 s", "465 s", "42 min", "3 h 5 min", "2 d 4 h". */
export function duration(seconds: number): string {
  if (seconds < 1) return `${figure(seconds * 1000, 3)} ms`;
  if (seconds < 600) return `${figure(seconds, 3)} s`;
  const minutes = Math.round(seconds / 60);
  const pair = (large: number, largeUnit: string, small: number, smallUnit: string): string =>
    `${grouped(large)} ${largeUnit}${small ? ` ${small} ${smallUnit}` : ''}`;
  if (minutes < 60) return `${minutes} min`;
  if (minutes < 1440) return pair(Math.floor(minutes / 60), 'h', minutes % 60, 'min');
  const hours = Math.round(minutes / 60);
  return pair(Math.floor(hours / 24), 'd', hours % 24, 'h');
}

/** A span of seconds in one rounded unit, for ages and estimates: "12 s", "5 min", "3 h", "41 d". */
export function roughly(seconds: number): string {
  if (seconds < 60) return `${Math.max(0, Math.round(seconds))} s`;
  if (seconds < 5400) return `${Math.round(seconds / 60)} min`;
  return seconds < 172_800 ? `${Math.round(seconds / 3600)} h` : `${grouped(Math.round(seconds / 86_400))} d`;
}

export function size(bytes: number): string {
  const power = Math.min(4, Math.floor(Math.log10(Math.max(1, bytes)) / 3));
  return `${figure(bytes / 1000 ** power, 2)} ${['B', 'kB', 'MB', 'GB', 'TB'][power]}`;
}

export function percent(share: number, digits = 3): string {
  return `${figure(share * 100, digits)}%`;
}

/** Unix seconds in local time, to the minute. */
export function dateTime(seconds: number): string {
  const local = new Date((seconds - new Date(seconds * 1000).getTimezoneOffset() * 60) * 1000);
  return local.toJSON()?.slice(0, 16).replace('T', ' ') ?? figure(seconds);
}

/** "1 run", "5 runs". */
export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${grouped(count)} ${count === 1 ? noun : plural}`;
}
