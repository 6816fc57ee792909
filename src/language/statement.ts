import {parseExpression} from './expression.ts';
import {NUMBER, numberOf, STEP} from './numbers.ts';
import {Scanner} from './scanner.ts';
import {closest, didYouMean} from './suggest.ts';
import {
  type Clause,
  type Extent,
  type Grammar,
  Mistake,
  type Statement,
  type StepRange,
  type Subject,
  type Word,
} from './syntax.ts';

type Parse = (scanner: Scanner, atClause: () => boolean) => Partial<Statement>;

const MOST_CHARACTERS = 10_000;
const DEFAULT_SMOOTHING = 0.6;

/** What people call some of the commands before they know them. */
const OTHER_WORDS = new Map(
  Object.entries({
    share: 'export',
    write: 'save',
    load: 'open',
    sort: 'list',
    filter: 'where',
    mark: 'select',
    chart: 'plot',
    config: 'info',
  }),
);

const SUBJECTS: Readonly<Record<Subject, Parse>> = {
  nothing: () => ({}),
  expressions: (scanner, atClause) => ({expressions: atClause() ? [] : list(scanner, parseExpression)}),
  condition: scanner => (scanner.done ? {} : {where: parseExpression(scanner)}),
  runs: (scanner, atClause) => ({words: words(scanner, atClause)}),
  pair: (scanner, atClause) => {
    if (atClause()) return {};
    const base = word(scanner, 'a baseline run');
    scanner.take(/,|vs(?=\s)/y);
    return {words: [base, word(scanner, 'a second run')], ...SUBJECTS.expressions(scanner, atClause)};
  },
  words: (scanner, atClause) => {
    const found: Word[] = [];
    while (!atClause()) found.push(scanner.takeQuoted() ?? (scanner.take(/\S+/y) as Word));
    return {words: found};
  },
  step: (scanner, atClause) => (atClause() ? {} : {step: step(scanner)}),
  range: scanner => (scanner.done ? {} : {range: range(scanner)}),
  file: scanner => {
    const file = scanner.takeQuoted() ?? scanner.take(/\S.*?(?=\s+replace\s*$|\s*$)/y);
    if (!file) throw scanner.expected('a file name');
    return {words: [file]};
  },
};

const CLAUSES: Readonly<Partial<Record<Clause, Parse>>> = {
  in: (scanner, atClause) => ({
    in: [word(scanner, 'a run, a part of its name or a glob'), ...words(scanner, atClause)],
  }),
  where: scanner => ({where: parseExpression(scanner)}),
  vs: scanner => ({vs: parseExpression(scanner)}),
  by: scanner => ({by: list(scanner, () => word(scanner, 'a config key'))}),
  sort: scanner => {
    scanner.take(/by(?=\s)/iy);
    const key = parseExpression(scanner);
    return {sort: {key, descending: /^d/i.test(scanner.take(/(?:desc|asc)\b/iy)?.text ?? '')}};
  },
  smooth: (scanner, atClause) => {
    const at = scanner.here;
    const smooth = atClause() ? DEFAULT_SMOOTHING : numberOf(scanner.take(NUMBER)?.text ?? 'NaN');
    if (!(smooth < 1)) throw new Mistake('smooth takes a weight from 0 to below 1, such as 0.9', at);
    return {smooth};
  },
  within: scanner => {
    const at = scanner.here;
    const amount = scanner.take(NUMBER);
    if (!amount || !scanner.take(/%/y)) throw new Mistake('within takes a percentage, such as 1%', at);
    return {within: numberOf(amount.text) / 100};
  },
};

/** Parses `VERB [what] [clauses]` by the grammar of its verb. Clauses come in any order. */
export function parseStatement(text: string, grammars: ReadonlyMap<string, Grammar>): Statement {
  if (text.length > MOST_CHARACTERS) throw new Mistake('this command is too long');
  const scanner = new Scanner(text);
  const clauses = new Map<Clause, Extent>();
  const bare = {text, expressions: [], words: [], clauses};
  if (scanner.take(/#/y)) return {...bare, verb: '#', words: [scanner.take(/.*/sy) as Word]};

  const first = scanner.take(/\S+/y);
  if (!first) throw scanner.expected('a command, such as plot loss');
  const verb = first.text.toLowerCase();
  const grammar = grammars.get(verb);
  if (!grammar) {
    const advice = didYouMean(OTHER_WORDS.get(verb) ?? verb, grammars.keys(), 'help lists them');
    throw new Mistake(`no command ${first.text}; ${advice}`, first.at);
  }
  const nextClause = (): Clause | undefined => {
    const next = scanner.peek(/[a-z]+(?=\s|$)/iy)?.[0].toLowerCase();
    return grammar.clauses.find(clause => clause === next);
  };
  const atClause = (): boolean => scanner.done || nextClause() !== undefined;

  let statement: Statement = {...bare, verb, ...SUBJECTS[grammar.subject](scanner, atClause)};
  while (!scanner.done) {
    const clause = nextClause();
    const at = scanner.here;
    if (!clause) throw new Mistake(unexpected(text.slice(at.start, at.end), verb, grammar), at);
    if (clauses.has(clause)) throw new Mistake(`${clause} stands twice`, at);
    scanner.end = at.end;
    statement = {...statement, ...CLAUSES[clause]?.(scanner, atClause)};
    clauses.set(clause, {start: at.start, end: scanner.end});
  }
  return statement;
}

/** The statement's text with a clause replaced, added or, without `replacement`, taken out. */
export function withClause(statement: Statement, clause: Clause, replacement = ''): string {
  const {text} = statement;
  const {start, end} = statement.clauses.get(clause) ?? {start: text.length, end: text.length};
  return [text.slice(0, start).trim(), replacement, text.slice(end).trim()].filter(Boolean).join(' ');
}

function unexpected(text: string, verb: string, {subject, clauses}: Grammar): string {
  const guess = closest(text, clauses);
  if (guess) return `unexpected ${text}; did you mean ${guess}?`;
  if (subject === 'expressions' && /^[\p{L}"*]/u.test(text)) {
    return `unexpected ${text}; put a comma between metrics, and quotes around a name with spaces`;
  }
  return `unexpected ${text}${clauses.length > 0 ? `; ${verb} takes ${clauses.join(', ')}` : ''}`;
}

function list<Item>(scanner: Scanner, item: (scanner: Scanner) => Item): Item[] {
  const items = [item(scanner)];
  while (scanner.take(/,/y)) items.push(item(scanner));
  return items;
}

function word(scanner: Scanner, what: string): Word {
  const found = scanner.takeQuoted() ?? scanner.take(/(?:\{[^}\s]*\}|[^\s,])+/y);
  if (!found) throw scanner.expected(what);
  return found;
}

/** Run names, with or without commas between them. */
function words(scanner: Scanner, atClause: () => boolean): Word[] {
  const found: Word[] = [];
  while (scanner.take(/,/y) || !atClause()) found.push(word(scanner, 'a run'));
  return found;
}

function step(scanner: Scanner): number {
  const found = scanner.take(STEP);
  if (!found) throw scanner.expected('a step, such as 21,350 or 42k');
  return numberOf(found.text);
}

function range(scanner: Scanner): StepRange {
  if (scanner.take(/last\b/iy)) return {last: step(scanner)};
  const {start} = scanner;
  const from = scanner.peek(/\.\./y) ? -Infinity : step(scanner);
  if (scanner.done) return {from, to: from};
  if (!scanner.take(/\.\.\.?|-|:|to\b/y)) throw scanner.expected('a range, such as 1k..5k, 100.. or last 500');
  const to = scanner.done ? Infinity : step(scanner);
  if (to < from) throw new Mistake('this range ends before it starts', scanner.since(start).at);
  return {from, to};
}
