const YEAR_2001 = 978_307_200;
const YEAR_2100 = 4_102_444_800;
/** The day number that spreadsheets give to 1 January 1970. */
const SERIAL_OF_1970 = 25_569;

/** Unix seconds for a count of seconds, or of milli-, micro- or nanoseconds, that falls in this century; else NaN. */
function fromNumber(value: number): number {
  for (let unit = 1; unit <= 1e9; unit *= 1000) {
    if (value >= YEAR_2001 * unit && value < YEAR_2100 * unit) return value / unit;
  }
  return NaN;
}

function fromSerial(days: number): number {
  const seconds = fromNumber(Math.round((days - SERIAL_OF_1970) * 86_400));
  return seconds + new Date(seconds * 1000).getTimezoneOffset() * 60;
}

const YEAR_FIRST =
  /^(\d{4})[-/.]?(\d\d?)[-/.]?(\d\d?)(?:[T _-]+(\d\d?)[-:]?(\d\d)(?:[-:]?(\d\d)(?:[.,](\d+))?)?)? ?(Z|UTC|[-+]\d\d:?\d\d)?$/i;
const YEAR_LAST = /^(\d\d?)([-/.])(\d\d?)\2(\d{4})\b,?(.*)$/;
const NAMED_MONTH = /\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\b.*\d{4}/i;

/** Reads one column as times of day. Times without a zone are local. */
export class Clock {
  readonly #takesSerials: boolean;
  /** Whether the column counts something else, such as elapsed seconds. Its first number decides. */
  #relative: boolean | undefined;
  #dayFirst: boolean | undefined;
  /** The last hour seen, since parsing a date is slow, and what stood before and after its minutes and seconds. */
  #hour = {text: '', began: NaN, before: '', zone: ''};
  /** The first date that could be read in two ways. */
  ambiguous: string | undefined;

  constructor(name: string) {
    this.#takesSerials = /date|stamp/i.test(name);
  }

  get isRelative(): boolean {
    return this.#relative === true;
  }

  /** Unix seconds, or NaN. */
  read(cell: number | string): number {
    if (typeof cell === 'string')
      return cell.length > 60 ? NaN : (this.#inSameHour(cell) || this.#fromText(cell)) / 1000;
    if (this.#relative) return NaN;
    const seconds = fromNumber(cell) || (this.#takesSerials && cell < 1e5 ? fromSerial(cell) : NaN);
    this.#relative ??= Number.isNaN(seconds);
    return seconds;
  }

  /** Milliseconds for `MM:SS` with any fraction in the last hour seen; else NaN. */
  #inSameHour(text: string): number {
    const {began, before, zone} = this.#hour;
    const at = before.length;
    if (text[at + 2] !== ':' || !text.startsWith(before) || !text.endsWith(zone)) return NaN;
    return (
      began + Number(text.slice(at, at + 2)) * 60_000 + Number(text.slice(at + 3, text.length - zone.length)) * 1000
    );
  }

  #fromText(text: string): number {
    const yearFirst = YEAR_FIRST.exec(text);
    if (yearFirst) {
      const [, year, month, day, hour = '0', minute = '0', second = '0', fraction = '0', zone = ''] = yearFirst;
      const hourText = `${year}/${month}/${day} ${hour}:00 ${zone}`;
      if (hourText !== this.#hour.text) {
        const before = text.slice(0, text.indexOf(':') + 1 || undefined);
        this.#hour = {text: hourText, began: Date.parse(hourText), before, zone};
      }
      return this.#hour.began + Number(minute) * 60_000 + Number(`${second}.${fraction}`) * 1000;
    }
    const yearLast = YEAR_LAST.exec(text);
    if (!yearLast) return NAMED_MONTH.test(text) ? Date.parse(text) : NaN;
    const [, first, separator, second, year, time] = yearLast;
    if (separator === '.' || Number(first) > 12) this.#dayFirst = true;
    else if (Number(second) > 12) this.#dayFirst = false;
    if (this.#dayFirst === undefined && Number(first) !== Number(second)) {
      this.ambiguous ??= text;
      return NaN;
    }
    return Date.parse(`${year}/${this.#dayFirst ? `${second}/${first}` : `${first}/${second}`} ${time}`);
  }
}
