import type {Cell} from './recorder.ts';

export type DecimalMark = '.' | ',';

const BLANK = /^(?:|na|n\/a|#n\/a|<na>|nat|none|null|nil|no log|-+|[–—?])$/i;
const NON_FINITE = /^([-+]?)\.?(?:(nan)|inf|infinity|∞)$/i;
const WRAPPED =
  /^(?:tensor|tf\.Tensor|array|Array|(?:np|numpy)\.\w+)\(\[?([^,()[\]]+)\]?(?:, .*)?\)$|^\[([^,[\]]+)\]$|^\*\*(.+)\*\*$/;
const SPELLINGS = {
  '.': /^[-+]?(?:[1-9]\d{0,2}(?:[, '’_]\d{3})+(?:\.\d*)?|\d+(?:\.\d*)?|\.\d+)(?:e[-+]?\d+)?$/i,
  ',': /^[-+]?(?:[1-9]\d{0,2}(?:[. '’_]\d{3})+(?:,\d*)?|\d+(?:,\d*)?|,\d+)(?:e[-+]?\d+)?$/i,
};
const DATE_OR_TIME = /^\d+[-:/]\d/;
const LONGEST_NUMBER = 100;
const FIRST_LETTER = 'A'.charCodeAt(0);

/** A cell of text as the number that it spells, as a blank, or as it is. A percentage is the number before its sign. */
export function cellOf(text: string, mark: DecimalMark = '.'): Cell {
  if (text === '') return undefined;
  if (text === 'NaN' || text === 'nan') return NaN;
  const value = mark === '.' ? Number(text) : withDecimalComma(text);
  // `Number` also takes blanks for 0, and `0x1f`.
  if (value ? !(text.charCodeAt(1) >= FIRST_LETTER) : text === '0' || text === '0.0') return value;
  const trimmed = text.trim();
  if (trimmed.length > LONGEST_NUMBER || DATE_OR_TIME.test(trimmed)) return trimmed;
  if (BLANK.test(trimmed)) return undefined;
  const bare = bareOf(trimmed);
  return spelled(bare, mark) ?? nonFinite(bare) ?? spelled(bare, mark === '.' ? ',' : '.') ?? trimmed;
}

function withDecimalComma(text: string): number {
  return text.includes('.') ? NaN : Number(text.replace(',', '.'));
}

export function isNumber(text: string): boolean {
  return typeof cellOf(text) === 'number';
}

/** The decimal mark that a text proves, 'either' for one like `1,234`, and undefined if it has no bearing. */
export function markOf(text: string): DecimalMark | 'either' | undefined {
  if (text.length > LONGEST_NUMBER) return undefined;
  const bare = bareOf(text.trim());
  const [point, comma] = [spelled(bare, '.'), spelled(bare, ',')];
  if (point === comma) return undefined;
  if (comma === undefined) return '.';
  return point === undefined ? ',' : 'either';
}

/** Without what Python, Markdown and typesetting put around and into a number. */
function bareOf(text: string): string {
  const inner = WRAPPED.exec(text)?.slice(1).find(Boolean) ?? text;
  return inner.normalize('NFKC').replace('−', '-').replace(/ ?%$/, '');
}

function spelled(text: string, mark: DecimalMark): number | undefined {
  if (!SPELLINGS[mark].test(text)) return undefined;
  return Number(mark === '.' ? text.replace(/[, '’_]/g, '') : text.replace(/[. '’_]/g, '').replace(',', '.'));
}

/** The value of a word such as `nan` or `-Infinity`. */
export function nonFinite(text: string): number | undefined {
  const match = NON_FINITE.exec(text);
  if (!match) return undefined;
  if (match[2]) return NaN;
  return match[1] === '-' ? -Infinity : Infinity;
}

/** The 3 of `3/100`. */
export function progressOf(text: string): number | undefined {
  const done = /^\[?(\d+) ?\/ ?\d+\]?$/.exec(text)?.[1];
  return done === undefined ? undefined : Number(done);
}
