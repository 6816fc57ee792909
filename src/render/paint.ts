import type {Line, Span, Tone} from '../model/result.ts';
import {toAscii} from './ascii.ts';
import {inert} from './text.ts';

/** What the terminal can show. `plain` has no escape codes at all; `mono` has bold, dim and inverse. */
export type Look = {readonly colours: 'plain' | 'mono' | 16 | 256; readonly unicode: boolean};

export const PLAIN: Look = {colours: 'plain', unicode: true};

type Palette = {readonly runs: readonly string[]} & Readonly<Record<Exclude<Tone, number>, string>>;

/**
 * Middle tones, which stand out on black and on white alike. The first runs get blue and orange, and neighbours never
 * differ by red against green alone. Of the 16 colours, yellow is last because light backgrounds swallow it.
 */
const PALETTES: Readonly<Record<16 | 256, Palette>> = {
  256: {
    runs: [32, 172, 36, 169, 99, 100, 131].map(colour => `38;5;${colour}`),
    dim: '38;5;244',
    accent: '38;5;32',
    good: '38;5;35',
    warning: '38;5;166',
    bad: '38;5;197',
  },
  16: {runs: ['36', '35', '32', '94', '31', '33'], dim: '2', accent: '36', good: '32', warning: '35', bad: '31'},
};

function colourOf(tone: Tone, colours: 'mono' | 16 | 256): string | undefined {
  if (colours === 'mono') return tone === 'dim' ? '2' : undefined;
  const palette = PALETTES[colours];
  return typeof tone === 'number' ? palette.runs[tone % palette.runs.length] : palette[tone];
}

function codesOf({tone, bold, inverse}: Span, colours: Look['colours']): string {
  if (colours === 'plain') return '';
  const colour = tone === undefined ? undefined : colourOf(tone, colours);
  return `${bold ? '\x1b[1m' : ''}${inverse ? '\x1b[7m' : ''}${colour ? `\x1b[${colour}m` : ''}`;
}

/** The line as a terminal takes it. Only codes made here are ever sent. */
export function paint(line: Line, {colours, unicode}: Look): string {
  let painted = '';
  let current = '';
  for (const span of line) {
    const codes = codesOf(span, colours);
    if (codes !== current) painted += `${current ? '\x1b[0m' : ''}${codes}`;
    current = codes;
    painted += unicode ? inert(span.text) : toAscii(inert(span.text));
  }
  return current ? `${painted}\x1b[0m` : painted;
}
