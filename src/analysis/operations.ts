import {median} from 'd3-array';
import type {Aggregate, Operator} from '../language/syntax.ts';
import type {Value} from '../model/result.ts';
import type {Series} from '../model/series.ts';
import {summarize} from '../model/summary.ts';

/** Truth is 1 and 0, so that a condition can be plotted and averaged. NaN is not true. */
export const BINARY: Readonly<Record<Operator, (a: number, b: number) => number>> = {
  or: (a, b) => (a || b ? 1 : 0),
  and: (a, b) => (a && b ? 1 : 0),
  '<': (a, b) => (a < b ? 1 : 0),
  '<=': (a, b) => (a <= b ? 1 : 0),
  '>': (a, b) => (a > b ? 1 : 0),
  '>=': (a, b) => (a >= b ? 1 : 0),
  '==': (a, b) => (a === b ? 1 : 0),
  '!=': (a, b) => (a !== b ? 1 : 0),
  '+': (a, b) => a + b,
  '-': (a, b) => a - b,
  '*': (a, b) => a * b,
  '/': (a, b) => a / b,
  '^': (a, b) => a ** b,
};

export const UNARY = {
  abs: Math.abs,
  exp: Math.exp,
  ln: Math.log,
  finite: (a: number): number => (Number.isFinite(a) ? 1 : 0),
  not: (a: number): number => (a ? 0 : 1),
  '-': (a: number): number => -a,
} as const;

/** All but `first` and `last` are of the finite values; null when there is nothing to take them of. */
export function aggregate(name: Aggregate, {value}: Series): number | null {
  if (name === 'first' || name === 'last') return value.at(name === 'first' ? 0 : -1) ?? null;
  if (name === 'median') return median(value.filter(Number.isFinite)) ?? null;
  const summary = summarize(value);
  if (summary.finite === 0) return null;
  return name === 'mean' ? summary.sum / summary.finite : summary[name];
}

/** The change from each point to the next, at the later one's step. */
export function delta({step, value, time}: Series): Series {
  return {
    step: step.subarray(1),
    value: value.subarray(1).map((after, index) => after - value[index]),
    time: time?.subarray(1),
  };
}

/** A setting as a number: trackers store many as text, and flags count as 1 and 0. Undefined for real text. */
export function asNumber(value: Value): number | undefined {
  if (value === null || (typeof value === 'string' && value.trim() === '')) return undefined;
  if (typeof value !== 'string') return Number(value);
  const number = Number(value.replace(/^true$/i, '1').replace(/^false$/i, '0'));
  return Number.isNaN(number) ? undefined : number;
}

/** An operator on single values. What is absent stays absent, unless `and` or `or` is settled without it. */
export function combineValues(operator: Operator, left: Value, right: Value): Value {
  const [a, b] = [asNumber(left), asNumber(right)];
  if (a !== undefined && b !== undefined) return BINARY[operator](a, b);
  if (operator === 'or' || operator === 'and') return BINARY[operator](a ?? 0, b ?? 0);
  if (left === null || right === null || (operator !== '==' && operator !== '!=')) return null;
  return BINARY[operator](String(left).toLowerCase() === String(right).toLowerCase() ? 1 : 0, 1);
}

/** For sorting: numbers, then text, then NaN and absent values whichever way the rest goes. */
export function compareValues(left: Value, right: Value, descending = false): number {
  const rank = (value: Value): number =>
    value === null || Number.isNaN(value) ? 2 : asNumber(value) === undefined ? 1 : 0;
  const [a, b] = [asNumber(left) ?? String(left), asNumber(right) ?? String(right)];
  return rank(left) - rank(right) || (a < b ? -1 : a > b ? 1 : 0) * (descending ? -1 : 1);
}
