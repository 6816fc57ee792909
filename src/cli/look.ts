import type {WriteStream} from 'node:tty';
import type {Look} from '../render/paint.ts';

/** What a stream can show, going by the locale, `TERM` and `NO_COLOR`. */
export function lookOf(stream: WriteStream, env: NodeJS.ProcessEnv): Look {
  const unicode = /utf-?8/i.test(env.LC_ALL || env.LC_CTYPE || env.LANG || '');
  if (!stream.isTTY || env.TERM === 'dumb') return {colours: 'plain', unicode};
  if (env.NO_COLOR) return {colours: 'mono', unicode};
  // Only these are asked about, since Node would take `CI` for a sign of no colours at all.
  const depth = stream.getColorDepth({TERM: env.TERM, COLORTERM: env.COLORTERM});
  return {colours: depth >= 8 || env.TERM?.includes('256') ? 256 : depth >= 4 ? 16 : 'mono', unicode};
}
