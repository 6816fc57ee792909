import {isHeldOut, plainName} from '../../model/roles.ts';

/** A named number of a shape. */
export type Pair = {
  readonly name: string;
  /** Which of the line's numbers it is. */
  readonly slot: number;
  readonly unit: string | undefined;
  /** What a suffix such as the `k` of `12k` multiplies by. */
  readonly scale: number;
};

/** Stands for a number that has been given a meaning already. */
export const TAKEN = '\0';

/** Characters before a number in which its name is looked for. */
const NAME_REACH = 120;
const CONNECTOR = /['"]?(?: ?(:|=>?|->) ?| (?:is |was )?|(?=[([]$))(?:(?:tensor|[Aa]rray|np\.float\d+)\(\[?|['"[(])?$/;
const SEPARATOR = /^.*(?:[|,;{}[\]'"<>*!]| -+ |^-+ |\.\.+|[^\p{L}\p{N}\p{P} +@])/u;
const LOG_LEVEL = /^.*\b(?:INFO|DEBUG|WARNING|NOTICE)\b/;
const UNIT =
  /^(?:(%|\/s|[A-Za-zµ]{1,8}(?:\/[a-z]{1,8})?)(?![\w/]| ?[:=])| (%|[mu]?s|secs?|seconds|min|[KMGT]i?B|\w{1,12}\/(?:s|sec|it|iter|step|batch))(?![\w/]| ?[:=#]))/;
export const SCALES: Readonly<Record<string, number>> = {k: 1e3, K: 1e3, M: 1e6, B: 1e9, T: 1e12};
/** What follows the first number of a clock time, a date, a version, a fraction, a size or a list. */
const COMPOUND = /^(?:[:.,x-]#| ?\/ ?#|[dhm] ?#[hms]| days?\b)/;
const PROSE =
  /(?:^| )(?:an?|the|and|or|at|in|on|to|from|by|for|with|is|are|was|has|than|after|every|took|takes|not|will|using|of(?= ?$))(?: |$)/i;
const BOOKKEEPING =
  /^(?:eta|etc|remaining|(?:.*_)?pid|(?:local_|global_)?rank|gpu|cuda|device|node|worker|process|port|line|seed|fold|trial|timestamp|job|task|v_num|n|(?:mon|tue|wed|thu|fri|sat|sun)_[a-z]{3}|[dpt]p|(?:global_)?step|iter|iteration|epoch|.*_py)$/;
const PHASE =
  /(?<![\w/.-])(?:(train)(?:ing)?|(val|valid|validation|dev|eval|test)(?:ing|uation|uating|uate)?|validat(?:e|ing))(?![\w/-]|\.\w)/gi;
const OWN_PHASE = /(?:^|_)train(?:ing)?(?:_|$)/;
const PHASELESS = /^(?:lr|learning_rate)$/;

/** The named numbers of a shape, in order. A label such as "Test:" goes into the names of those that follow it. */
export function pairsOf(shape: string): Pair[] {
  const pairs: Pair[] = [];
  const names = new Set<string>();
  const gaps = shape.split(/[#\0]/);
  let phase: string | undefined;
  let at = -1;
  for (let slot = 0; slot < gaps.length - 1; slot++) {
    const unitBefore = slot > 0 ? (UNIT.exec(shape.slice(at + 1, at + 40))?.[0].length ?? 0) : 0;
    const gap = gaps[slot].slice(unitBefore).slice(-NAME_REACH);
    at += gaps[slot].length + 1;
    phase = phaseAfter(gap, phase);
    const printed = shape[at] === '#' ? nameIn(gap, pairs.length > 0) : undefined;
    if (!printed) continue;
    const after = shape.slice(at + 1, at + 40);
    // The number of "output 0: loss = 2" is a label.
    if (after[0] === ':' && /\w $/.test(gap)) continue;
    const name = unique(inPhase(printed, phase), names);
    const share = /^\/# ?(?:\(#(%)\)|= ?#(%)?)/.exec(after);
    if (share) pairs.push({name, slot: slot + 2, unit: share[1] ?? share[2], scale: 1});
    else if (!COMPOUND.test(after) && !(gap.endsWith('[') && !/^\.?\]/.test(after))) {
      // Of an evaluation's "Loss 0.5 (0.6)", the mean in brackets is the result.
      pairs.push(measured(name, phase && /^ ?\( ?#\)/.test(after) ? slot + 1 : slot, after));
    }
  }
  return pairs;
}

/** The held-out phase that holds after a text, if any: "val" after "Train: … | Val:". */
export function phaseAfter(text: string, before?: string): string | undefined {
  const last = [...text.matchAll(PHASE)].at(-1);
  if (!last) return before;
  return last[1] ? undefined : (last[2]?.toLowerCase() ?? 'validation');
}

function nameIn(gap: string, followsPair: boolean): string | undefined {
  const connector = CONNECTOR.exec(gap);
  if (!connector) return undefined;
  let name = gap.slice(0, connector.index).replace(SEPARATOR, '').replace(LOG_LEVEL, '');
  // In "mode: fast loss: 2", the word after the first colon is a value.
  name = name.replace(followsPair ? /^.*\w ?[:=] ?(?:\S+ (?=\S))?|^.*[:=]/ : /^.*[:=]/, '');
  name = name
    .replace(/^[^(]*\)|^.*\((?=[^)]*$)/, '')
    .replace(/^[^\p{L}_]+| -$/gu, '')
    .trim();
  const words = name.split(' ').length;
  if (!connector[1] && (words > 3 || PROSE.test(name))) return undefined;
  return words > 8 || BOOKKEEPING.test(plainName(name)) ? undefined : name;
}

function inPhase(name: string, phase: string | undefined): string {
  const plain = plainName(name);
  return !phase || isHeldOut(name) || OWN_PHASE.test(plain) || PHASELESS.test(plain) ? name : `${phase} ${name}`;
}

function unique(name: string, names: Set<string>): string {
  const free = names.has(name) ? `${name} ${names.size + 1}` : name;
  names.add(free);
  return free;
}

function measured(name: string, slot: number, after: string): Pair {
  const match = UNIT.exec(after);
  const suffix = match?.[1] ?? match?.[2];
  if (suffix && Object.hasOwn(SCALES, suffix) && !/mem/i.test(name)) {
    return {name, slot, unit: undefined, scale: SCALES[suffix]};
  }
  return {name, slot, unit: suffix ?? /\((m?s|[KMG]i?B|%)\)$/.exec(name)?.[1], scale: 1};
}
