import {NUMBER, numberOf, STEP} from './numbers.ts';
import type {Scanner} from './scanner.ts';
import {didYouMean} from './suggest.ts';
import {type Expression, FUNCTIONS, Mistake, type Operator} from './syntax.ts';

const LETTERS = String.raw`\p{L}\p{N}_*?@`;
/** A bracket of one or two capitals belongs to the name, as in `metrics/mAP50(B)`. */
const NAME = new RegExp(String.raw`[${LETTERS}][${LETTERS}./:\-]*(?:\([A-Z]{1,2}\))?`, 'uy');
const KEYWORD = /^(?:and|or|not|in|where|vs|smooth|by|sort|within|log|line|dots|full|step|status|name|run)$/i;
const MOST_NESTING = 50;

/** Loosest first. */
const LEVELS: readonly RegExp[] = [/or\b/iy, /and\b/iy, /[<>=!]=|[<>=]/y, /[+-]/y, /[*/]/y, /\^/y];
const COMPARISON = 2;
const POWER = 5;
/** The operator that may stand before what is parsed at a level. */
const PREFIXES = new Map<number, {name: 'not' | '-'; pattern: RegExp}>([
  [COMPARISON, {name: 'not', pattern: /not(?=[\s(])/iy}],
  [POWER, {name: '-', pattern: /-/y}],
]);

export function parseExpression(scanner: Scanner, depth = 0): Expression {
  return parseLevel(scanner, 0, depth, false);
}

/** A metric's name as it has to be typed. */
export function spell(name: string): string {
  NAME.lastIndex = 0;
  const bare = NAME.exec(name)?.[0] === name && /^[\p{L}_][^*?]*$/u.test(name) && !KEYWORD.test(name);
  return bare ? name : quote(name);
}

/** A run's name as it has to be typed. */
export function spellRun(name: string): string {
  return /[\s,"']/.test(name) || KEYWORD.test(name) ? quote(name) : name;
}

function quote(text: string): string {
  return `"${text.replace(/["\\]/g, '\\$&')}"`;
}

/** With `expectsStep`, as to the right of `step`, a comma within a number groups its digits. */
function parseLevel(scanner: Scanner, level: number, depth: number, expectsStep: boolean): Expression {
  if (depth > MOST_NESTING) throw new Mistake('this is nested too deeply', scanner.here);
  if (level === LEVELS.length) return parseOperand(scanner, depth, expectsStep);
  const {start} = scanner;
  const prefix = PREFIXES.get(level);
  if (prefix && scanner.take(prefix.pattern)) {
    const argument = parseLevel(scanner, level, depth + 1, expectsStep);
    return {kind: 'call', name: prefix.name, argument, ...scanner.since(start)};
  }
  let left = parseLevel(scanner, level + 1, depth, expectsStep);
  for (let word = scanner.take(LEVELS[level]); word; word = scanner.take(LEVELS[level])) {
    const operator = (word.text === '=' ? '==' : word.text.toLowerCase()) as Operator;
    const right = parseLevel(scanner, Math.min(level + 1, POWER), depth + 1, left.text === 'step' || expectsStep);
    if (level === COMPARISON && left.kind === 'binary' && left.at.start === start && /[<>]/.test(left.operator)) {
      throw new Mistake('write a range as two comparisons: a < x and x < b', word.at);
    }
    left = {kind: 'binary', operator, left, right, ...scanner.since(start)};
  }
  return left;
}

function parseOperand(scanner: Scanner, depth: number, expectsStep: boolean): Expression {
  const {start} = scanner;
  const quoted = scanner.takeQuoted();
  if (quoted) return {kind: 'name', name: quoted.text, quoted: true, ...scanner.since(start)};
  if (scanner.take(/\(/y)) return {...parseBracketed(scanner, depth), text: scanner.since(start).text};
  const number = scanner.take(expectsStep ? STEP : NUMBER) ?? scanner.take(NUMBER);
  if (number) return {kind: 'number', value: numberOf(number.text), ...number};
  const called = scanner.peek(/([a-z]\w*)\(/iy)?.[1].toLowerCase();
  const name = FUNCTIONS.find(known => known === called);
  if (name) {
    scanner.take(/\w+\(/y);
    return {kind: 'call', name, argument: parseBracketed(scanner, depth), ...scanner.since(start)};
  }
  const word = scanner.take(NAME);
  if (!word) throw scanner.expected('a metric, a number or a function such as min(loss)');
  if (scanner.text[scanner.end] === '(') {
    const guess =
      word.text === 'log' ? 'did you mean ln?' : didYouMean(word.text, FUNCTIONS, `there are ${FUNCTIONS.join(', ')}`);
    throw new Mistake(`no function ${word.text}; ${guess}`, word.at);
  }
  return {kind: 'name', name: word.text, quoted: false, ...word};
}

function parseBracketed(scanner: Scanner, depth: number): Expression {
  const inner = parseExpression(scanner, depth + 1);
  if (!scanner.take(/\)/y)) throw scanner.expected('a closing )');
  return inner;
}
