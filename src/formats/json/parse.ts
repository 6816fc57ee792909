import {BACKSLASH, CLOSE_CURLY, COMMA, OPEN_CURLY, QUOTE} from '../ascii.ts';
import {textOf} from '../lines.ts';

const STRING = /"[^"\\\n]*(?:\\.[^"\\\n]*)*"?/.source;
const NON_FINITE = new RegExp(`${STRING}|NaN|Infinity`, 'g');
/** What hands and home-made writers add: other spellings, comments, fences, last commas, the bars of a web page's table. */
const SLIPS = new RegExp(`${STRING}|NaN|Infinity|nan|inf|\\||,(?=[\\s|]*[}\\]])|^[ \\t]*(?:#|//|\`\`\`).*`, 'gm');
const STRICT: Readonly<Record<string, string>> = {NaN: '"NaN"', nan: '"NaN"', Infinity: '1e999', inf: '1e999'};

/** JSON as Python writes it. A bare `NaN` comes back as the string "NaN". Undefined if the text is not JSON. */
export function parseJson(text: string): unknown {
  const value = parseAfter(withoutNonFinite, text);
  return value === undefined ? parseAfter(whole => mended(whole, SLIPS), text) : value;
}

/** A diverged run has NaN in every row. Quoting it blindly is quick, and within a string never gives valid JSON. */
function withoutNonFinite(text: string): string {
  if (text.includes('Infinity')) return mended(text, NON_FINITE);
  return text.includes('NaN') && !text.includes('"NaN"') ? text.replaceAll('NaN', '"NaN"') : text;
}

function mended(text: string, pattern: RegExp): string {
  return text.replace(pattern, word => (word[0] === '"' ? word : (STRICT[word] ?? ' ')));
}

function parseAfter(mend: (text: string) => string, text: string): unknown {
  try {
    return JSON.parse(mend(text));
  } catch {
    return undefined;
  }
}

const LEAD_IN = /^(?:\xef\xbb\xbf)?(?:[\s|]|(?:#|\/\/|```).*[\r\n])*(?=[[{])/;
const LONGEST_LEAD_IN = 1000;

/** The index of the bracket that opens a document, or -1 if the bytes begin otherwise. */
export function openingOf(bytes: Buffer): number {
  return LEAD_IN.exec(bytes.toString('latin1', 0, LONGEST_LEAD_IN))?.[0].length ?? -1;
}

/** Whether the bytes after a document are only such as may surround one. */
export function isMargin(bytes: Buffer): boolean {
  return !/[^\s|`]/.test(bytes.toString('latin1'));
}

/** Square and curly brackets differ in one bit. */
const CURLY = 0x20;

/** The index of the quote that closes a string. A line break closes it too, so that a lost quote spoils one line. */
function stringEnd(bytes: Buffer, start: number): number {
  let at = start + 1;
  for (; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE || byte === 10) break;
    if (byte === BACKSLASH) at++;
  }
  return at;
}

/** The index after the object or list that opens at `start`, or -1 if the bytes end first. */
export function closingOf(bytes: Buffer, start: number): number {
  let depth = 0;
  for (let at = start; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) at = stringEnd(bytes, at);
    else if ((byte | CURLY) === OPEN_CURLY) depth++;
    else if ((byte | CURLY) === CLOSE_CURLY && --depth === 0) return at + 1;
  }
  return -1;
}

/** The text up to the last value that is surely whole, with the brackets closed that are open there. */
function closedText(bytes: Buffer): string {
  const closers: string[] = [];
  let end = 0;
  let depth = 0;
  for (let at = 0; at < bytes.length; at++) {
    const byte = bytes[at];
    if (byte === QUOTE) at = stringEnd(bytes, at);
    else if ((byte | CURLY) === OPEN_CURLY) closers.push(byte === OPEN_CURLY ? '}' : ']');
    else if (byte === COMMA || (byte | CURLY) === CLOSE_CURLY) {
      if (byte !== COMMA) closers.pop();
      end = byte === COMMA ? at : at + 1;
      depth = closers.length;
      if (depth === 0) break;
    }
  }
  return textOf(bytes.subarray(0, end)) + closers.slice(0, depth).reverse().join('');
}

/** What the first object or list holds so far, for bytes that may stop anywhere. No half-written value is in it. */
export function parseBeginning(bytes: Buffer): unknown {
  return parseJson(closedText(bytes.subarray(Math.max(0, openingOf(bytes)))));
}

const HALVINGS = 10;

/** A document, or all that comes before its end or its first damage; `fault` then gives that place in bytes. */
export function salvage(bytes: Buffer): {value: unknown; fault?: {cause: 'cut off' | 'damaged'; at: number}} {
  const start = Math.max(0, openingOf(bytes));
  const end = closingOf(bytes, start);
  let value = end < 0 ? parseBeginning(bytes) : parseJson(textOf(bytes.subarray(start, end)));
  if (end < 0 && value !== undefined) return {value, fault: {cause: 'cut off', at: bytes.length}};
  if (value !== undefined) return isMargin(bytes.subarray(end)) ? {value} : {value, fault: {cause: 'damaged', at: end}};
  let good = 0;
  for (let reach = bytes.length / 2, tries = 0; tries < HALVINGS; reach /= 2, tries++) {
    const longer = parseBeginning(bytes.subarray(0, good + reach));
    if (longer !== undefined) [value, good] = [longer, good + reach];
  }
  return {value, fault: {cause: 'damaged', at: Math.floor(good)}};
}
