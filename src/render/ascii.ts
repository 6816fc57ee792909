import {widthOf} from './text.ts';

const STAND_INS: Readonly<Record<string, string>> = {
  '-': '─–—╌',
  '=': '━▄■',
  '|': '│┤▌',
  '!': '┃',
  ':': '┊░',
  '+': '└┴┬┼±✓',
  '.': '╭╮·▂',
  _: '▁',
  "'": '╰╯',
  '#': '┏┓┗┛▇█',
  '~': '…▃',
  '*': '◆▅',
  o: '●◇•',
  '%': '▆',
  '^': '▲▴↑',
  v: '▼▾↓',
  x: '✕',
  '>': '▸▶→',
  '<': '←',
  R: '↻',
  P: '◐',
  T: '◔',
};

const BY_GLYPH = new Map(
  Object.entries(STAND_INS).flatMap(([ascii, glyphs]) => [...glyphs].map(glyph => [glyph, ascii])),
);

const UPPER_DOTS = 0b0001_1011;

/** The same text in as many columns of plain ASCII. */
export function toAscii(text: string): string {
  return text.replace(/[^ -~]+/g, run => {
    const glyphs = [...run].map(glyph => BY_GLYPH.get(glyph) ?? braille(glyph));
    return glyphs.includes(undefined) ? '?'.repeat(widthOf(run)) : glyphs.join('');
  });
}

function braille(glyph: string): string | undefined {
  const dots = glyph.charCodeAt(0) - 0x2800;
  if (dots < 0 || dots > 0xff) return undefined;
  if (!(dots & UPPER_DOTS)) return '.';
  return dots & ~UPPER_DOTS ? ':' : "'";
}
