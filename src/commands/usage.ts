import type {Clause} from '../language/syntax.ts';
import type {Command} from './command.ts';

const CLAUSE_USAGE: Readonly<Partial<Record<Clause, string>>> = {
  in: 'in RUNS',
  where: 'where CONDITION',
  vs: 'vs X',
  smooth: 'smooth W',
  by: 'by KEY',
  sort: 'sort EXPR [desc]',
  within: 'within N%',
};

export function usageOf({name, what, clauses}: Command): string {
  return [name, what, ...clauses.map(clause => `[${CLAUSE_USAGE[clause] ?? clause}]`)].filter(Boolean).join(' ');
}
