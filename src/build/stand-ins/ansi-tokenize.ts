import * as real from '@alcalzone/ansi-tokenize';
import ansiStyles from 'ansi-styles';
import {isNarrow} from '../../render/narrow.ts';

/**
 * The three functions that Ink draws with. For lines of narrow characters, they ask the library once about each style
 * and each change of style, instead of about each character; all other lines go to the library whole.
 */

type Style = {
  readonly codes: real.AnsiCode[];
  readonly characters: Map<string, real.StyledChar>;
  readonly next: Map<string, Style>;
  readonly changes: Map<Style, string>;
};

const byText = new Map<string, Style>();
const byCodes = new WeakMap<real.AnsiCode[], Style>();
const PLAIN = styleOf([]);

function styleOf(codes: real.AnsiCode[]): Style {
  const text = codes.map(({code}) => code).join('');
  let style = byText.get(text);
  if (!style) {
    style = {codes, characters: new Map(), next: new Map(), changes: new Map()};
    byText.set(text, style);
    byCodes.set(codes, style);
  }
  return style;
}

function cached<Key, Value>(known: Map<Key, Value>, key: Key, compute: () => Value): Value {
  const value = known.get(key) ?? compute();
  known.set(key, value);
  return value;
}

/** The work is all left to `styledCharsFromTokens`, which is the only use that Ink makes of the tokens. */
export function tokenize(line: string): string {
  return line;
}

export function styledCharsFromTokens(line: string): real.StyledChar[] {
  const characters: real.StyledChar[] = [];
  let style = PLAIN;
  for (const [index, part] of line.split(/(\x1b\[(?:\d+|38;5;\d+)m)/).entries()) {
    const before = style;
    if (index % 2 === 1) {
      style = cached(before.next, part, () =>
        styleOf(real.reduceAnsiCodesIncremental(before.codes, [{type: 'ansi', code: part, endCode: endOf(part)}])),
      );
      continue;
    }
    if (!isNarrow(part)) return real.styledCharsFromTokens(real.tokenize(line));
    for (let at = 0; at < part.length; at++) {
      const value = part[at];
      characters.push(
        before.characters.get(value) ??
          cached(before.characters, value, () => ({type: 'char', value, fullWidth: false, styles: before.codes})),
      );
    }
  }
  return characters;
}

/** The code that undoes another, as the library's own tokenizer would give it, without starting its segmenter. */
function endOf(code: string): string {
  const number = Number.parseInt(code.slice(2), 10);
  return `\x1b[${ansiStyles.codes.get(number) ?? (number === 38 ? 39 : number)}m`;
}

export function styledCharsToString(characters: readonly real.StyledChar[]): string {
  let text = '';
  let style = PLAIN;
  const changeTo = (next: Style): void => {
    const before = style;
    text += cached(before.changes, next, () => real.ansiCodesToString(real.diffAnsiCodes(before.codes, next.codes)));
    style = next;
  };
  for (const {styles, value} of characters) {
    if (styles !== style.codes && styles.length + style.codes.length > 0)
      changeTo(byCodes.get(styles) ?? styleOf(styles));
    text += value;
  }
  changeTo(PLAIN);
  return text;
}
