import stringWidth from 'string-width';
import {CONTROLS} from '../model/controls.ts';
import type {Line, Span} from '../model/result.ts';

const COLOUR_CODES = /\x1b\[[0-9;]*m/g;

/** Text from a file or a file's name, made inert. Everything that reaches a terminal passes through here. */
export function inert(text: string): string {
  if (text.search(CONTROLS) < 0) return text;
  return text.replace(COLOUR_CODES, '').replace(CONTROLS, control => (/\s/.test(control) ? ' ' : '\ufffd'));
}

export function widthOf(line: Line | string): number {
  return typeof line === 'string' ? stringWidth(inert(line)) : line.reduce((sum, span) => sum + widthOf(span.text), 0);
}

/** As many of the characters, taken in order, as fit into `width` columns. */
function taking(characters: Iterable<string>, width: number): string[] {
  const taken: string[] = [];
  let left = width;
  for (const character of characters) {
    left -= stringWidth(character);
    if (left < 0) break;
    taken.push(character);
  }
  // Characters that join, as in emoji, can be wider together than apart.
  while (taken.length > 0 && stringWidth(taken.join('')) > width) taken.pop();
  return taken;
}

function head(text: string, width: number): string {
  return taking(inert(text), width).join('');
}

/** The line cut to `width` columns, with an ellipsis where it was cut. */
export function clip(line: Line, width: number): Line {
  if (widthOf(line) <= width) return line;
  const clipped: Span[] = [];
  let left = width - 1;
  for (const span of line) {
    const size = widthOf(span.text);
    if (size > left) return width > 0 ? [...clipped, {...span, text: `${head(span.text, left)}…`}] : [];
    clipped.push(span);
    left -= size;
  }
  return clipped;
}

/** A name cut in its middle, since runs and checkpoints often differ only at their ends. */
export function shorten(name: string, width: number): string {
  if (widthOf(name) <= width) return name;
  if (width < 1) return '';
  const start = head(name, Math.floor((width - 1) * 0.4));
  const end = taking([...inert(name)].reverse(), width - 1 - widthOf(start)).reverse();
  return `${start}…${end.join('')}`;
}

export function spaces(count: number): Span {
  return {text: ' '.repeat(Math.max(0, count))};
}

/** The line cut or padded to exactly `width` columns. */
export function fit(line: Line, width: number, align: 'left' | 'right' = 'left'): Line {
  const clipped = clip(line, width);
  const padding = spaces(width - widthOf(clipped));
  return align === 'left' ? [...clipped, padding] : [padding, ...clipped];
}

/** One line at each end of `width` columns; the left one gives way. */
export function spread(left: Line, right: Line, width: number): Line {
  const end = clip(right, width);
  return [...fit(clip(left, width - widthOf(end) - (end.length > 0 ? 1 : 0)), width - widthOf(end)), ...end];
}

/** The line broken at spaces, and within a word only when the word is longer than a line. */
export function wrap(line: Line, width: number, indent = 0): Line[] {
  if (widthOf(line) <= width || width <= indent + 1) return [clip(line, width)];
  const lines: Span[][] = [[]];
  let used = 0;
  const newLine = (): void => {
    lines.push([spaces(indent)]);
    used = indent;
  };
  for (const span of line) {
    for (let word of inert(span.text).match(/\S+| +/g) ?? []) {
      const size = widthOf(word);
      if (used + size > width && (size <= width - indent || word[0] === ' ')) {
        newLine();
        if (word[0] === ' ') continue;
      }
      while (word) {
        const part = used + word.length * 2 <= width ? word : head(word, width - used);
        lines[lines.length - 1].push({...span, text: part});
        used += widthOf(part);
        word = word.slice(part.length);
        if (word) newLine();
      }
    }
  }
  return lines.filter(each => each.some(span => span.text.trim()));
}
