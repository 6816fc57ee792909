import {TAKEN} from './pairs.ts';

/** A count such as "step 20/500", by the slots of its numbers. */
export type Counter = {
  readonly slot: number;
  /** The slot of the number that it counts up to. */
  readonly total: number | undefined;
  /** Where in the shape it begins. */
  readonly at: number;
};

/** `global` never restarts, `named` may do so each epoch, `bare` is a mere fraction, and `bar` is tqdm's. */
export type StepKind = 'global' | 'named' | 'bare' | 'bar';

export type Counters = {
  /** The slot of a timestamp's first number, and how its fields are ordered. */
  readonly stamp: Stamp | undefined;
  readonly epoch: Counter | undefined;
  readonly step: (Counter & {readonly kind: StepKind}) | undefined;
  readonly bar: Counter | undefined;
  /** The shape with all of these taken out. */
  readonly rest: string;
};

export type Stamp = {readonly slot: number; readonly zone: 'local' | 'Z' | '+' | '-'};

function counter(names: string): RegExp {
  const start = String.raw`(?<![\w/.-]|\b(?:per|max|min|num|of|every|total|warmup|best|last|start|next|data|time) )`;
  const count = String.raw`['"]? ?[:=]? ?['"[(]? ?#(?: ?(?:/|of|out of) ?#)?(?![A-Za-z%]|:#)[\])]?`;
  return new RegExp(`${start}(?:(?:train|training|trainer|current|cur)[_/])?(?:${names})${count}`, 'i');
}

const STAMP = /#([-/])#\1#(?:[ T_]|, )#:#:#(?:(Z)|([+-])#(?::#)?)?/;
/** Dates without a year, and clock times. */
const CLOCK = /(?:#[-/]# )?#:#(?::#)?/g;
const BAR = /#%\|[^|]{0,400}\| ?#\/# \[[^,\]]{0,40}(?:, ?[#?] ?[\w/]{1,20})?|#it \[#:#(?::#)?, ?[#?] ?[\w/]{1,20}/;
const EPOCH = counter('epoch|ep');
const STEPS: readonly (readonly [StepKind, RegExp])[] = [
  ['global', counter('global[_ ]?steps?(?:/max_steps)?|num_updates|total[_ ]timesteps|_step')],
  ['named', counter('step')],
  ['named', counter('iter|iteration|itr|update|episode')],
  ['named', counter('steps|iters|iterations|updates|it|(?:mini-?)?batch|batch_idx')],
  ['bare', /\[ ?# ?\/ ?#(?= ?[\](])|(?<=^ ?|[\0|\]:-] ?)(?<![a-z]: ?)\(?# ?\/ ?#(?![/\w])/],
];

/** Finds the numbers of a shape that say when and where in the training it was printed. */
export function countersOf(shape: string): Counters {
  let rest = shape;
  const take = (pattern: RegExp): (Counter & {match: RegExpExecArray; count: number}) | undefined => {
    const match = pattern.exec(rest);
    if (!match) return undefined;
    const slot = slotsIn(rest.slice(0, match.index));
    const count = slotsIn(match[0]);
    rest = rest.slice(0, match.index) + blank(match[0]) + rest.slice(match.index + match[0].length);
    return {slot, total: count > 1 ? slot + 1 : undefined, at: match.index, match, count};
  };

  const stamp = take(STAMP);
  const drawn = take(BAR);
  const bar =
    drawn &&
    (drawn.match[0][1] === '%' ? {slot: drawn.slot + 1, total: drawn.slot + 2} : {slot: drawn.slot, total: undefined});
  const epoch = take(EPOCH);
  let step: Counters['step'];
  for (const [kind, pattern] of STEPS) {
    if (kind === 'bare') rest = rest.replace(CLOCK, blank);
    const found = step || (kind === 'bare' && drawn) ? undefined : take(pattern);
    if (found) step = {slot: found.slot, total: found.total, at: found.at, kind};
  }
  const zone = (stamp?.match[2] ?? stamp?.match[3] ?? 'local') as Stamp['zone'];
  return {
    stamp: stamp && {slot: stamp.slot, zone: stamp.count === 7 ? 'local' : zone},
    epoch: epoch && {slot: epoch.slot, total: epoch.total, at: epoch.at},
    step,
    bar: drawn && bar && {...bar, at: drawn.at},
    rest,
  };
}

function slotsIn(text: string): number {
  return text.split(/[#\0]/).length - 1;
}

/** Text of the same length that holds only separators and taken numbers. */
function blank(text: string): string {
  return text.replace(/[^#\0]/g, '|').replaceAll('#', TAKEN);
}
