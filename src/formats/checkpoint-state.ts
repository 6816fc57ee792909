import type {Format} from './format.ts';
import {splitLines, textOf} from './lines.ts';
import type {Sink} from './sink.ts';

const FIELDS =
  'model_checkpoint_path|all_model_checkpoint_paths|all_model_checkpoint_timestamps|last_preserved_timestamp';
const QUOTED = String.raw`"([^"\\]*(?:\\.[^"\\]*)*)"|'([^'\\]*(?:\\.[^'\\]*)*)'`;
/** A field, bare or wrapped in pipes as when copied from a web page. Captures its name, and a quoted or bare value. */
const FIELD = new RegExp(String.raw`^[\s|]*(${FIELDS})\s*:\s*(?:${QUOTED}|([^\s|#]+))?`);
const BLANK = /^[-\s|:]*(?:#|$)/;
const ESCAPE = /\\(?:([0-7]{1,3})|x([\da-fA-F]{1,2})|(.))/g;
const ESCAPED: Readonly<Record<string, string>> = {n: '\n', r: '\r', t: '\t', '\\': '\\', '"': '"', "'": "'"};

type State = {latest?: string | undefined; paths: string[]; times: number[]};

/**
 * TensorFlow's `checkpoint` file: a text proto that lists the prefixes saved, and maybe when. It does not say whether
 * their numbers are steps or a save counter, so that is left to the loader, which also sees the disk and the metrics.
 */
export const checkpointState: Format = {
  name: 'checkpoint-state',
  rewritten: true,
  claims(head) {
    const lines = splitLines(textOf(head.subarray(0, 1024)));
    return FIELD.test(lines.find(line => !BLANK.test(line)) ?? '');
  },
  open: sink => ({read: () => 0, end: rest => mentionAll(parse(textOf(rest), sink), sink)}),
};

function parse(text: string, sink: Sink): State {
  const state: State = {paths: [], times: []};
  splitLines(text).forEach((line, index) => {
    const field = FIELD.exec(line);
    const isRead = field ? take(state, field) : BLANK.test(line);
    if (!isRead)
      sink.problem(field ? `${field[1]} is cut off or damaged` : 'not a field of a checkpoint list', index + 1);
  });
  // TensorFlow ends every line, so a time that ends the file may have lost digits.
  if (/timestamps\s*:\s*[\d.]+$/.test(text.slice(-80))) state.times[state.times.length - 1] = NaN;
  return state;
}

/** Whether the value could be read. One that cannot keeps its place, since paths and times pair up by index. */
function take(state: State, [, field, doubleQuoted, singleQuoted, bare]: RegExpExecArray): boolean {
  if (field.includes('timestamp')) {
    const time = Number(bare);
    if (field.startsWith('all')) state.times.push(time);
    return Number.isFinite(time);
  }
  const quoted: string | undefined = doubleQuoted ?? singleQuoted;
  const path = quoted?.includes('\\') ? unescaped(quoted) : quoted;
  if (field.startsWith('all')) state.paths.push(path ?? '');
  else state.latest = path;
  return path !== undefined;
}

/** Escapes stand for bytes of UTF-8. A backslash that starts none stays, as in a Windows path typed by hand. */
function unescaped(text: string): string {
  const bytes = Buffer.from(text)
    .toString('latin1')
    .replace(ESCAPE, (escaped, octal, hex, letter) =>
      letter ? (ESCAPED[letter] ?? escaped) : String.fromCharCode(octal ? parseInt(octal, 8) : parseInt(hex, 16)),
    );
  return textOf(Buffer.from(bytes, 'latin1'));
}

function mentionAll({latest, paths, times}: State, sink: Sink): void {
  if (times.length > 0 && times.length !== paths.length) {
    sink.problem(`lists ${paths.length} checkpoints but ${times.length} times`);
  }
  const timed = times.length > paths.length ? 0 : times.length;
  [...paths, ...(latest && !paths.includes(latest) ? [latest] : [])].forEach((path, index) => {
    const savedAt = index < timed && times[index] > 0 ? times[index] : undefined;
    if (path) sink.mention({path, layout: 'tensorflow', savedAt, how: 'listed'});
  });
}
