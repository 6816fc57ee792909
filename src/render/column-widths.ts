import {greatest, max, sum} from 'd3-array';
import {clamp} from '../model/clamp.ts';
import {type Column, type Shown, spanOf} from '../model/result.ts';
import {isSpark} from './sparkline.ts';
import {widthOf} from './text.ts';

/** Each column has a space on either side. */
export const PADDING = 2;

/** `natural` is the width at which nothing is cut. */
export type Sized = {readonly column: Column; readonly natural: number; width: number};

/** What each column shows in the rows that it is sized by. */
export type Sample = ReadonlyMap<Column, readonly Shown[]>;

/** A column is dropped sooner than it is cut below this, if it can be spared. */
const LEAST: Readonly<Record<Column['kind'], number>> = {figure: Infinity, word: 28, name: 15, sentence: 24, spark: 8};
/** What a column that cannot be spared is squeezed to before it goes all the same. */
const SQUEEZED = 9;
const WIDEST_SPARK = 32;

/** For a screen: drops columns until the rest fit at their least widths, then shares out what is left. */
export function screenWidths(sample: Sample, width: number, partial: boolean): Sized[] {
  const sized = fitted(measure(sample, partial), width);
  const cut = (...kinds: Column['kind'][]): Sized[] =>
    sized.filter(each => kinds.includes(each.column.kind) && each.width < each.natural);
  const forSentences = cut('sentence').length > 0 ? roomLeft(sized, width) >> 1 : 0;
  widen(cut('name', 'word'), roomLeft(sized, width) - forSentences);
  widen(cut('sentence'), roomLeft(sized, width));
  widen(cut('spark'), roomLeft(sized, width));
  return sized;
}

/** For printed text: every column stays, and only a sentence is ever cut to `width`. */
export function printedWidths(sample: Sample, width: number, partial: boolean): Sized[] {
  const sized = measure(sample, partial);
  for (const each of sized) {
    if (each.column.kind === 'spark') each.width = WIDEST_SPARK / 2;
    if (each.column.kind !== 'sentence') continue;
    const others = sized.filter(other => other !== each);
    each.width = Math.min(each.natural, Math.max(2 * LEAST.sentence, roomLeft(others, width)));
  }
  return sized;
}

/** Each column at the width of its content. A blank one is left out, unless it is steady and has rows that were not seen. */
function measure(sample: Sample, partial: boolean): Sized[] {
  return [...sample].flatMap(([column, cells]) => {
    const content = max(cells, naturalWidth) ?? 0;
    if (content === 0 && !(partial && column.steady)) return [];
    const natural = Math.max(content, widthOf(column.title));
    return [{column, natural, width: natural}];
  });
}

function naturalWidth(shown: Shown): number {
  if (!isSpark(shown)) return widthOf(spanOf(shown).text);
  return shown.spark.step.length > 0 ? WIDEST_SPARK : 0;
}

function roomLeft(sized: readonly Sized[], width: number): number {
  return width - sum(sized, each => each.width + PADDING);
}

function fitted(all: readonly Sized[], width: number): Sized[] {
  let sized = all.map(each => ({...each, width: Math.min(each.natural, LEAST[each.column.kind])}));
  while (roomLeft(sized, width) < 0 && sized.length > 1) {
    const spare = greatest(sized.toReversed(), each => each.column.spare) as Sized;
    const squeezable = sized.find(each => each.column.kind !== 'figure' && each.width > SQUEEZED);
    if (spare.column.spare === 0 && squeezable) squeezable.width--;
    else sized = sized.filter(each => each !== spare);
  }
  if (sized.length === 1) sized[0].width = clamp(sized[0].width, 1, width - PADDING);
  return sized;
}

/** Deals out `room` in turns, until it is used up or nothing is cut any more. */
function widen(cut: readonly Sized[], room: number): void {
  let growing = cut;
  let left = room;
  while (left > 0 && growing.length > 0) {
    for (const each of growing.slice(0, left)) each.width++;
    left -= growing.length;
    growing = growing.filter(each => each.width < each.natural);
  }
}
