import {SCALES, TAKEN} from './pairs.ts';

/** A count such as "step 20/500", by the slots of its numbers. */
type Counter = {
  readonly slot: number;
  /** The slot of the number that it counts up to. */
  readonly total: number | undefined;
  /** Where in the shape it begins. */
  readonly at: number;
};

/** `global` never restarts, `named` may do so each epoch, `bare` is a mere fraction, and `bar` is tqdm's. */
export type StepKind = 'global' | 'named' | 'bare' | 'bar';

export type Counters = {
  readonly stamp: Stamp | undefined;
  readonly epoch: Counter | undefined;
  readonly step: (Counter & {readonly kind: StepKind; readonly scale: number}) | undefined;
  /** `endSlot` is the first slot after its closing bracket. */
  readonly bar: (Counter & {readonly endSlot: number}) | undefined;
  /** The shape with all of these taken out. */
  readonly rest: string;
};

/** A date and time, by the slot of its first number. */
export type Stamp = {
  readonly slot: number;
  /** Set on a clock of twelve hours. */
  readonly half: 'AM' | 'PM' | undefined;
  /** `Z` is UTC. The others are the shapes of an offset from it. */
  readonly zone: 'local' | 'Z' | '+#:#' | '-#:#' | '+#' | '-#';
};

function counter(names: string): RegExp {
  const start = String.raw`(?<![\w/.-]|\b(?:per|max|min|num|(?<!end )of|every|total|warmup|best|last|start|next|data|time) )`;
  const count = String.raw`['"_-]? ?[:=]? ?['"[(]? ?#(?: ?(?:/|of|out of) ?#|[kKM])?(?![A-Za-z%]|:#)[\])]?`;
  return new RegExp(`${start}(?:(?:train|training|trainer|current|cur)[_/])?(?:${names})${count}`, 'i');
}

const STAMP = /#([-/])#\1#(?:[ T_]|, )#:#:#(?: ?[AP]M\b)?(?:Z| ?(?:UTC|GMT)\b(?![+-]#)|[+-]#:#|(?<=T#:#:#)[+-]#)?/;
/** Dates without a year, and clock times. */
const CLOCK = /(?:#[-/]# )?#:#(?::#)?/g;
const BAR = /#%\|[^|]{0,400}\| ?#\/# \[[^,\]]{0,40}(?:, ?[#?] ?[\w/]{1,20})?|#it \[#:#(?::#)?, ?[#?] ?[\w/]{1,20}/;
const EPOCH = counter('epoch|ep');
const STEPS: readonly (readonly [StepKind, RegExp])[] = [
  ['global', counter('global[_ ]?steps?(?:/max_steps)?|\\w{0,12}num_updates|(?:total|num)[_ ]timesteps|_step')],
  ['named', counter('step')],
  ['named', counter('iter|iteration|itr|update|episode')],
  ['named', counter('steps|iters|iterations|updates|it|(?:mini-?)?batch|batch_idx')],
  ['bare', /\[ ?# ?\/ ?#(?= ?[\](])|(?<=^ ?|[\0|\]:-] ?)(?<![a-z]: ?)\(?# ?\/ ?#(?![/\w])/],
];

/** A quick test that passes every shape with an epoch, a step or a bar. */
export function mayHoldCounter(shape: string): boolean {
  return /(?:step|it|iter|iteration|itr|update|episode|batch|idx|epoch|ep)s?[\W_]{0,6}#|# ?\/ ?#|#it /i.test(shape);
}

/** Finds the numbers of a shape that say when and where in the training it was printed. */
export function countersOf(shape: string): Counters {
  let rest = shape;
  const take = (pattern: RegExp): Taken | undefined => {
    const match = pattern.exec(rest);
    if (!match) return undefined;
    const [text] = match;
    const at = match.index;
    const slot = slotsIn(rest.slice(0, at));
    rest = rest.slice(0, at) + blank(text) + rest.slice(at + text.length);
    return {slot, total: slotsIn(text) > 1 ? slot + 1 : undefined, at, text};
  };

  const stamp = take(STAMP);
  const bar = take(BAR);
  const epoch = take(EPOCH);
  let step: Counters['step'];
  for (const [kind, pattern] of STEPS) {
    if (kind === 'bare') rest = rest.replace(CLOCK, blank);
    const found = step || (kind === 'bare' && bar) ? undefined : take(pattern);
    if (found) step = {...found, kind, scale: SCALES[found.text.slice(-1)] ?? 1};
  }
  return {stamp: stamp && stampOf(stamp), epoch, step, bar: bar && barOf(bar, shape), rest};
}

type Taken = Counter & {readonly text: string};

function stampOf({slot, text}: Taken): Stamp {
  const half = (['AM', 'PM'] as const).find(word => text.includes(word));
  const offset = (['+#:#', '-#:#', '+#', '-#'] as const).find(shape => text.endsWith(shape));
  return {slot, half, zone: offset ?? (/Z|UTC|GMT/.test(text) ? 'Z' : 'local')};
}

/** A bar that knows its length begins with a percentage. */
function barOf({slot, at, text}: Taken, shape: string): Counters['bar'] {
  const close = shape.indexOf(']', at + text.length);
  const endSlot = close < 0 ? Infinity : slotsIn(shape.slice(0, close));
  return text[1] === '%' ? {slot: slot + 1, total: slot + 2, at, endSlot} : {slot, total: undefined, at, endSlot};
}

/** What a counter stands at. `4.1k` is a whole number, though the product of doubles is not. */
export function countOf({slot, scale}: NonNullable<Counters['step']>, numbers: Float64Array): number {
  return scale === 1 ? numbers[slot] : Math.round(numbers[slot] * scale);
}

export function slotsIn(text: string): number {
  return text.split(/[#\0]/).length - 1;
}

/** Text of the same length that holds only separators and taken numbers. */
function blank(text: string): string {
  return text.replace(/[^#\0]/g, '|').replaceAll('#', TAKEN);
}
