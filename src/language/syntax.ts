/** Offsets into the text of a command; `end` is exclusive. */
export type Extent = {readonly start: number; readonly end: number};

/** Something wrong with a command, in words for the user, pointing at the part that is wrong. */
export class Mistake extends Error {
  readonly at: Extent | undefined;

  constructor(message: string, at?: Extent) {
    super(message);
    this.at = at;
  }
}

export type Word = {readonly text: string; readonly at: Extent};

const STEPWISE_FUNCTIONS = ['abs', 'exp', 'ln', 'finite', 'delta'] as const;
const AGGREGATES = ['min', 'max', 'mean', 'median', 'first', 'last'] as const;
export type Aggregate = (typeof AGGREGATES)[number];
export type FunctionName = (typeof STEPWISE_FUNCTIONS)[number] | Aggregate;
export const FUNCTIONS: readonly FunctionName[] = [...STEPWISE_FUNCTIONS, ...AGGREGATES];

export function isAggregate(name: string): name is Aggregate {
  return AGGREGATES.includes(name as Aggregate);
}

export type Operator = 'or' | 'and' | '<' | '<=' | '>' | '>=' | '==' | '!=' | '+' | '-' | '*' | '/' | '^';

/** Each node keeps its text as typed, which names its column or curve. */
export type Expression = Word &
  (
    | {readonly kind: 'number'; readonly value: number}
    | {readonly kind: 'name'; readonly name: string; readonly quoted: boolean}
    | {readonly kind: 'call'; readonly name: FunctionName | 'not' | '-'; readonly argument: Expression}
    | {readonly kind: 'binary'; readonly operator: Operator; readonly left: Expression; readonly right: Expression}
  );
export type Name = Extract<Expression, {kind: 'name'}>;

export type StepRange = {readonly from: number; readonly to: number} | {readonly last: number};

/** What follows a verb, before its clauses. */
export type Subject = 'nothing' | 'expressions' | 'condition' | 'runs' | 'pair' | 'words' | 'step' | 'range' | 'file';

export type Flag = 'log' | 'line' | 'dots' | 'full' | 'replace';
export type Clause = 'in' | 'where' | 'vs' | 'smooth' | 'by' | 'sort' | 'within' | Flag;

export type Grammar = {readonly subject: Subject; readonly clauses: readonly Clause[]};

export type Statement = {
  /** `#` for a note, whose text is its one word. */
  readonly verb: string;
  readonly text: string;
  readonly expressions: readonly Expression[];
  readonly words: readonly Word[];
  readonly step?: number;
  readonly range?: StepRange;
  readonly in?: readonly Word[];
  readonly where?: Expression;
  readonly vs?: Expression;
  readonly smooth?: number;
  readonly by?: readonly Word[];
  readonly sort?: {readonly key: Expression; readonly descending: boolean};
  /** A share: 0.01 for 1%. */
  readonly within?: number;
  /** Where each clause stands, so that a key can edit it. */
  readonly clauses: ReadonlyMap<Clause, Extent>;
};

/** The names in an expression, left to right. */
export function namesIn(expression: Expression): Name[] {
  if (expression.kind === 'name') return [expression];
  if (expression.kind === 'call') return namesIn(expression.argument);
  return expression.kind === 'binary' ? [...namesIn(expression.left), ...namesIn(expression.right)] : [];
}
