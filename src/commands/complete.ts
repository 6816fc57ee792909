import {basename, dirname} from 'node:path';
import {CLOCKS} from '../analysis/clocks.ts';
import {sweptKeys} from '../analysis/settings.ts';
import {spell, spellRun} from '../language/expression.ts';
import {FUNCTIONS} from '../language/syntax.ts';
import {memo} from '../model/memo.ts';
import {findRole, ROLES} from '../model/roles.ts';
import {type Run, STATUSES} from '../model/run.ts';
import type {Command, Context} from './command.ts';
import {COMMANDS} from './index.ts';
import {TRAIT_NAMES} from './ranking.ts';
import {metricsOf} from './vocabulary.ts';

/** Words that could stand from `start` to the end of the text. */
export type Completions = {readonly start: number; readonly words: readonly string[]};

const MOST_WORDS = 200;
/** Bounds the search for the start of the word being typed, which is quadratic. */
const LONGEST_WORD = 200;

type Source = (context: Context, command: Command) => readonly string[];

const speltRuns = memo((runs: readonly Run[]): string[] =>
  [...runs.map(run => run.name), ...new Set(runs.map(run => basename(dirname(run.folder))))].map(spellRun),
);
const runs: Source = context => speltRuns(context.runs);

const settings: Source = context => [
  ...new Set([...sweptKeys(context.runs), ...context.scope.flatMap(run => [...run.config.keys()])]),
];

const speltMetrics = memo((runs: readonly Run[]): string[] => metricsOf(runs).map(spell));

const operands: Source = (context, command) => {
  const wholeRuns = command.clauses.includes('sort') || command.name === 'select';
  const covered = wholeRuns ? context.runs : context.scope;
  return [
    ...ROLES.filter(role => covered.some(run => findRole(run.metrics, role))),
    ...speltMetrics(covered),
    ...(wholeRuns ? TRAIT_NAMES : ['step']),
    ...FUNCTIONS.map(name => `${name}(`),
    ...settings(context, command).map(key => spell(`config.${key}`)),
  ];
};

const AFTER_CLAUSE: Readonly<Record<string, Source>> = {
  in: runs,
  by: settings,
  where: operands,
  sort: operands,
  vs: (context, command) => [...Object.keys(CLOCKS), ...operands(context, command)],
};

const AFTER_VERB: Readonly<Record<string, Source>> = {
  goto: context => ['best', 'end', ...context.scope.flatMap(run => run.checkpoints.map(checkpoint => checkpoint.name))],
  steps: () => ['last'],
  help: () => [...COMMANDS.keys()],
};

/** What may come next in a half-typed command: the words that start as typed or, without any, those that hold it. */
export function complete(text: string, context: Context): Completions {
  const openQuote = text.split('"').length % 2 === 0;
  const start = openQuote
    ? text.lastIndexOf('"')
    : text.length - (/[^\s,()<>=!+^]*$/.exec(text.slice(-LONGEST_WORD))?.[0].length ?? 0);
  const typed = text.slice(start).toLowerCase().replace('"', '');
  const starting = new Set<string>();
  const holding = new Set<string>();
  for (const word of candidatesAfter(text.slice(0, start).trim(), context)) {
    const place = word.toLowerCase().indexOf(typed);
    if (place === 0 || (place === 1 && word[0] === '"')) starting.add(word);
    else if (place > 0 && start > 0 && holding.size < MOST_WORDS) holding.add(word);
    if (starting.size === MOST_WORDS) break;
  }
  return {start, words: [...(starting.size > 0 ? starting : holding)]};
}

function candidatesAfter(before: string, context: Context): readonly string[] {
  if (before === '') return [...COMMANDS.keys()];
  const [verb, ...words] = before.split(/\s+/);
  const command = COMMANDS.get(verb.toLowerCase());
  if (!command || verb === '#') return [];
  if (/\bstatus ?[=!]?=$/.test(before)) return STATUSES;
  const unused = command.clauses.filter(clause => !words.includes(clause));
  const clause = words.findLast(word => command.clauses.some(known => known === word));
  const awaitsOperand =
    words.length === 0 || words.at(-1) === clause || /(?:[,(<>=+^]|\s(?:[-*/]|and|or|not))$/.test(before);
  if (clause) return awaitsOperand && AFTER_CLAUSE[clause] ? AFTER_CLAUSE[clause](context, command) : unused;
  const {subject} = command;
  if (subject === 'runs') return [...runs(context, command), ...unused];
  if (subject === 'pair') return words.length < 2 ? runs(context, command) : [...unused, ...operands(context, command)];
  if (subject === 'expressions' || subject === 'condition')
    return awaitsOperand ? [...operands(context, command), ...(words.length > 0 ? [] : unused)] : unused;
  return words.length === 0 && AFTER_VERB[command.name] ? AFTER_VERB[command.name](context, command) : unused;
}
