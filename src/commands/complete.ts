import {sweptKeys} from '../analysis/settings.ts';
import {spell, spellRun} from '../language/expression.ts';
import {FUNCTIONS} from '../language/syntax.ts';
import {findRole, ROLES} from '../model/roles.ts';
import type {Command, Context} from './command.ts';
import {metricsOf} from './coverage.ts';
import {COMMANDS} from './index.ts';
import {TRAIT_NAMES} from './ranking.ts';
import {runNames} from './search.ts';

/** Words that could stand from `start` to the end of the text. */
export type Completions = {readonly start: number; readonly words: readonly string[]};

type Source = (context: Context, command: Command) => readonly string[];

const runs: Source = context => runNames(context.runs).map(spellRun);

const settings: Source = context => [
  ...new Set([...sweptKeys(context.runs), ...context.scope.flatMap(run => [...run.config.keys()])]),
];

const operands: Source = (context, command) => {
  const wholeRuns = command.clauses.includes('sort') || command.name === 'select';
  const covered = wholeRuns ? context.runs : context.scope;
  return [
    ...ROLES.filter(role => covered.some(run => findRole(run.metrics, role))),
    ...metricsOf(covered).map(spell),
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
  vs: (context, command) => ['tokens', 'time', 'epoch', ...operands(context, command)],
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
    : text.length - (/[^\s,()<>=!+^]*$/.exec(text.slice(-200))?.[0].length ?? 0);
  const typed = text.slice(start).toLowerCase().replace('"', '');
  const candidates = [...new Set(candidatesAfter(text.slice(0, start).trim(), context))];
  const place = (word: string): number => word.toLowerCase().replace('"', '').indexOf(typed);
  const starting = candidates.filter(word => place(word) === 0);
  return {start, words: starting.length > 0 || start === 0 ? starting : candidates.filter(word => place(word) > 0)};
}

function candidatesAfter(before: string, context: Context): readonly string[] {
  if (before === '') return [...COMMANDS.keys()];
  const [verb, ...words] = before.split(/\s+/);
  const command = COMMANDS.get(verb.toLowerCase());
  if (!command || verb === '#') return [];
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
  return words.length === 0 && Object.hasOwn(AFTER_VERB, verb) ? AFTER_VERB[verb](context, command) : unused;
}
