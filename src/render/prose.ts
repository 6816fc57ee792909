import {memo} from '../model/memo.ts';
import {dim, type Line, type Prose} from '../model/result.ts';
import {clip, spaces, widthOf, wrap} from './text.ts';

export type Page = {readonly lines: readonly Line[]; readonly anchor: number | undefined};

const GAP = 2;
const TAB = 8;
const WIDEST = 200;
const INDENT = 2;
const pages = memo((_: Prose): Map<number, Page> => new Map());

/** All the lines of some prose at a width, and which of them to keep in view. */
export function pageOf(prose: Prose, width: number): Page {
  const known = pages(prose);
  if (!known.has(width)) known.set(width, layOut(prose, width));
  return known.get(width) as Page;
}

function layOut({paragraphs}: Prose, width: number): Page {
  const lines: Line[] = [];
  let anchor: number | undefined;
  for (const paragraph of paragraphs) {
    if ('anchor' in paragraph && paragraph.anchor) anchor = lines.length;
    if ('phrases' in paragraph) lines.push(...flowed(paragraph.phrases, width));
    else if ('clipped' in paragraph) lines.push(clip(paragraph.clipped, width));
    else for (const line of inColumns(paragraph.items, width)) lines.push(line);
  }
  return {lines, anchor};
}

function flowed(phrases: readonly Line[], width: number): Line[] {
  const lines: Line[] = [];
  for (const phrase of phrases) {
    const joined = lines.length > 0 && [...lines[lines.length - 1], dim(' · '), ...phrase];
    if (joined && widthOf(joined) <= width) lines[lines.length - 1] = joined;
    else lines.push(...wrap(joined ? [spaces(INDENT), ...phrase] : phrase, width, INDENT));
  }
  return lines;
}

/** Items start at tab stops, so that they line up and mostly stay put while their values change. */
function inColumns(items: readonly Line[], width: number): Line[] {
  const lines: Line[] = [];
  let used = Infinity;
  for (const item of items) {
    const size = widthOf(item);
    const start = Math.ceil((used + GAP) / TAB) * TAB;
    const fits = start + size <= Math.min(width, WIDEST);
    if (fits) lines[lines.length - 1] = [...lines[lines.length - 1], spaces(start - used), ...item];
    else lines.push(clip(item, width));
    used = (fits ? start : 0) + size;
  }
  return lines;
}
