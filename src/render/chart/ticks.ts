import {range as sequence, tickStep, ticks} from 'd3-array';
import {compact, figure} from '../../model/figures.ts';
import type {Range} from '../../model/series.ts';

export type Tick = {readonly at: number; readonly label: string};

/** Round numbers in the range, about `count` of them, with just enough digits to tell neighbours apart. */
export function roundTicks({from, to}: Range, count: number): Tick[] {
  // Round numbers cannot be worked out in a range that is empty, or at the limits of what a double holds.
  if (!(to - from > 1e-100 && to - from < 1e100)) return [from, to].map(at => ({at, label: compact(at)}));
  const found = [count, count + 1, count + 2, count * 2 + 2].map(wanted => ({at: ticks(from, to, wanted), wanted}));
  const {at, wanted} = found.find(each => each.at.length > 1) ?? found[3];
  const magnitude = (value: number): number => Math.floor(Math.log10(Math.abs(value)));
  const largest = Math.max(Math.abs(from), Math.abs(to));
  const step = tickStep(from, to, wanted);
  const digits = Math.min(15, magnitude(largest) - magnitude(step) + 1);
  const label = (value: number): string => {
    if (largest >= 1000)
      return digits > (largest < 1e5 ? 2 : 4) && largest < 1e9
        ? figure(value, digits)
        : compact(value, Math.max(3, digits));
    if (largest < 0.01) return value === 0 ? '0' : Number(value.toPrecision(digits)).toExponential();
    return value.toFixed(Math.max(0, -magnitude(step)));
  };
  return at.map(value => ({at: value, label: label(value)}));
}

/** Ticks for a range of powers of ten: decades, or 1, 2 and 5 in each, or plain round numbers when it is narrow. */
export function logTicks({from, to}: Range, count: number): Tick[] {
  if (to - from < 1)
    return roundTicks({from: 10 ** from, to: 10 ** to}, count).map(tick => ({...tick, at: Math.log10(tick.at)}));
  const leads = (to - from) * 3 <= count + 2 ? [1, 2, 5] : to - from < 2 ? [1, 3] : [1];
  const every = Math.max(1, Math.round((to - from) / count));
  return sequence(Math.floor(from), Math.ceil(to) + 1)
    .filter(power => power % every === 0)
    .flatMap(power => leads.map(lead => Number(`${lead}e${power}`)))
    .map(value => ({at: Math.log10(value), label: compact(value)}))
    .filter(tick => tick.at >= from && tick.at <= to);
}

const UNITS = [
  {name: 'd', seconds: 86_400},
  {name: 'h', seconds: 3600},
  {name: 'm', seconds: 60},
  {name: 's', seconds: 1},
];

/** Ticks for a range of seconds, in the largest unit that it holds a few of. */
export function timeTicks({from, to}: Range, count: number): Tick[] {
  const {name, seconds} = UNITS.find(unit => to - from >= 3 * unit.seconds) ?? UNITS[3];
  return roundTicks({from: from / seconds, to: to / seconds}, count).map(({at, label}) => ({
    at: at * seconds,
    label: label + name,
  }));
}
