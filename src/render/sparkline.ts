import {clamp} from '../model/clamp.ts';
import {memo} from '../model/memo.ts';
import type {Shown} from '../model/result.ts';
import type {Series} from '../model/series.ts';
import {bodyOf, reduce} from './chart/reduce.ts';

/** The full block is left out, so that the lines of a list do not run into each other. */
const BARS = '▁▂▃▄▅▆▇';

const drawn = memo((_: Series): Map<number, string> => new Map());

export function isSpark(shown: Shown): shown is Extract<Shown, {spark: Series}> {
  return typeof shown !== 'string' && 'spark' in shown;
}

/** The trend of a series in `width` columns, on the scale of its body; a cross where it has only non-finite values. */
export function sparkline(series: Series, width: number): string {
  const known = drawn(series);
  if (!known.has(width)) known.set(width, draw(series, width));
  return known.get(width) as string;
}

function draw({step, value}: Series, width: number): string {
  if (step.length === 0 || width < 1) return '';
  const {trend, nonFinite} = reduce({x: step, value}, {from: step[0], to: step[step.length - 1]}, width);
  const {from, to} = bodyOf(trend, trend) ?? {from: 0, to: 0};
  const flat = to - from <= Math.abs(to) * 1e-12;
  const barOf = (mean: number, column: number): string => {
    if (Number.isNaN(mean)) return nonFinite[column] ? '✕' : ' ';
    const level = flat ? BARS.length >> 1 : Math.floor(((mean - from) / (to - from)) * BARS.length);
    return BARS[clamp(level, 0, BARS.length - 1)];
  };
  return Array.from(trend, barOf).join('');
}
