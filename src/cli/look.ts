import type {WriteStream} from 'node:tty';
import type {Look} from '../render/paint.ts';

/** SSH passes `TERM` on but not `COLORTERM`, so terminals that have a name of their own are known by it. */
const RICH_TERM = /256|direct|truecolor|kitty|ghostty|alacritty|wezterm|^foot/;
const COLOURLESS_TERM = /^(?:vt\d|unknown$|$)|-(?:m|mono)$/;

/** What a stream can show, going by the locale, `TERM` and `NO_COLOR`. */
export function lookOf(stream: WriteStream, env: NodeJS.ProcessEnv): Look {
  const {TERM = '', COLORTERM = ''} = env;
  const unicode = /utf-?8/i.test(env.LC_ALL || env.LC_CTYPE || env.LANG || '');
  if (!stream.isTTY || TERM === 'dumb') return {colours: 'plain', unicode};
  if (env.NO_COLOR || COLOURLESS_TERM.test(TERM)) return {colours: 'mono', unicode};
  return {colours: RICH_TERM.test(TERM) || /^(?:truecolor|24bit)$/.test(COLORTERM) ? 256 : 16, unicode};
}
