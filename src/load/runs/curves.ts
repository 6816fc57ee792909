/** Whether two curves are copies of one: under other names, at another precision, or one further along. */
import {findRole, plainName, ROLES} from '../../model/roles.ts';
import {firstFrom, lastUpTo, type Series} from '../../model/series.ts';

/** `in-order` is the same values at other steps, as when one copy had no steps and counts from 1. */
export type Likeness = {readonly verdict: 'same' | 'in-order' | 'different' | 'apart'; readonly compared: number};

const SAMPLES = 48;
const FLOAT32 = 2 ** -23;
const SCHEDULED =
  /(?:^|_)(?:lr|learning_rate|epochs?|steps?|iter|iteration|samples|tokens|size|scale|time|percentage)(?:_|$)/;

/** A name without what mirrors add to it: `train/loss` is `loss`, and `eval/loss` is `eval_loss`. */
export function metricKey(name: string): string {
  return plainName(name)
    .replace(/^train(?:ing)?_(?=.)/, '')
    .replace(/^(?:val|valid|validation)_/, 'eval_');
}

/** The metrics' names by key, and by role, for mirrors that share no word. */
export function namesByKey(metrics: ReadonlyMap<string, Series>): Map<string, string> {
  const names = new Map<string, string>();
  for (const role of ROLES) {
    const name = findRole(metrics, role);
    if (name) names.set(`${role}\0`, name);
  }
  for (const name of metrics.keys()) if (!names.has(metricKey(name))) names.set(metricKey(name), name);
  return names;
}

/** Whether equal values would be evidence. Schedules and constants are equal in separate trainings too. */
export function isTelling(name: string, series: Series): boolean {
  const plain = plainName(name);
  return (plain.includes('loss') && !plain.includes('scale')) || (!SCHEDULED.test(plain) && varies(series));
}

export function varies({value}: Series): boolean {
  return value.length === 1 || spread(value.length).some(index => !Object.is(value[index], value[0]));
}

/** Evenly spaced indexes below `count`, both ends included. */
function spread(count: number): number[] {
  const samples = Math.min(count, SAMPLES);
  return Array.from({length: samples}, (_, at) => Math.round((at * (count - 1)) / Math.max(1, samples - 1)));
}

/**
 * Compares two ascending series. Copies by different writers may be rounded, and may differ over a stretch that a
 * resume replaced in only one of them; `strict` allows neither.
 */
export function compare(a: Series, b: Series, strict: boolean): Likeness {
  const atSteps = pairsAtSteps(a, b);
  if (agree(atSteps, strict)) return {verdict: 'same', compared: atSteps.length};
  const inOrder = spread(Math.min(a.value.length, b.value.length)).map(
    (index): Pair => [a.value[index], b.value[index]],
  );
  if (!strict && inOrder.length >= 3 && agree(inOrder, false)) return {verdict: 'in-order', compared: inOrder.length};
  return {verdict: atSteps.length > 0 ? 'different' : 'apart', compared: atSteps.length};
}

/** Whether two ascending series that a sample has shown to be the same are so at every step that they share. */
export function agreeThroughout(a: Series, b: Series, strict: boolean): boolean {
  const matches = matcherFor(pairsAtSteps(a, b), strict);
  for (let i = 0, j = 0; i < a.step.length && j < b.step.length; ) {
    if (a.step[i] < b.step[j]) i++;
    else if (a.step[i] > b.step[j]) j++;
    else if (!matches(a.value[i++], b.value[j++])) return false;
  }
  return true;
}

type Pair = readonly [number, number];

function pairsAtSteps(a: Series, b: Series): Pair[] {
  const shared = (series: Series, other: Series): {start: number; count: number} => {
    const start = firstFrom(series.step, other.step[0]);
    return {start, count: Math.max(0, lastUpTo(series.step, other.step[other.step.length - 1]) + 1 - start)};
  };
  const [sparse, dense] = shared(a, b).count <= shared(b, a).count ? [a, b] : [b, a];
  const {start, count} = shared(sparse, dense);
  return spread(count).flatMap((offset): Pair[] => {
    const step = sparse.step[start + offset];
    // Of several values at one step, the nth is compared with the nth.
    const index = firstFrom(dense.step, step) + start + offset - firstFrom(sparse.step, step);
    return dense.step[index] === step ? [[sparse.value[start + offset], dense.value[index]]] : [];
  });
}

function agree(pairs: readonly Pair[], strict: boolean): boolean {
  if (pairs.length === 0) return false;
  const matcher = matcherFor(pairs, strict);
  const matches = pairs.map(pair => matcher(...pair));
  if (!matches.includes(false)) return true;
  if (strict) return false;
  const unbroken = Math.max(matches.indexOf(false), matches.length - 1 - matches.lastIndexOf(false));
  return unbroken >= Math.max(3, matches.length / 2) || matches.filter(Boolean).length >= 0.9 * matches.length;
}

function matcherFor(sample: readonly Pair[], strict: boolean): (a: number, b: number) => boolean {
  const roundings = strict ? [] : [0, 1].map(side => roundingOf(sample.map(pair => pair[side])));
  return (a, b) => {
    const gap = Number.isFinite(a) ? Math.abs(a - b) : NaN;
    return Object.is(a, b) || gap <= Math.abs(a) * FLOAT32 || roundings.some(rounding => gap <= rounding(a));
  };
}

/** How far printing may have moved a value, going by the most decimals and digits that any of `values` shows. */
function roundingOf(values: readonly number[]): (value: number) => number {
  let decimals = 2;
  let digits = 3;
  for (const value of values.filter(Number.isFinite)) {
    const [mantissa, exponent] = Math.abs(value).toExponential().split('e');
    const shown = Math.max(1, mantissa.length - 1);
    digits = Math.max(digits, shown);
    decimals = Math.max(decimals, shown - 1 - Number(exponent));
  }
  return value => 0.51 * 10 ** Math.max(-decimals, Math.floor(Math.log10(Math.abs(value))) + 1 - digits);
}
