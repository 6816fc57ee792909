import {memo} from '../model/memo.ts';
import type {Line, Prose} from '../model/result.ts';
import {clip, fit, widthOf, wrap} from './text.ts';

export type Page = {readonly lines: readonly Line[]; readonly anchor: number | undefined};

const GAP = 3;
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
    if ('wrapped' in paragraph) lines.push(...wrap(paragraph.wrapped, width, 2));
    else if ('clipped' in paragraph) lines.push(clip(paragraph.clipped, width));
    else for (const line of inColumns(paragraph.items, width)) lines.push(line);
  }
  return {lines, anchor};
}

/** Items take a whole number of slots each, so that they line up and stay put while their values change. */
function inColumns(items: readonly Line[], width: number): Line[] {
  const slots = Math.max(1, Math.floor((Math.min(width, 200) + GAP) / 24));
  const slot = Math.floor((Math.min(width, 200) + GAP) / slots);
  const lines: Line[] = [];
  let used = slots;
  for (const item of items) {
    const needs = Math.min(slots, Math.ceil((widthOf(item) + 2) / slot));
    if (used + needs > slots) {
      lines.push([]);
      used = 0;
    }
    used += needs;
    lines[lines.length - 1] = [...lines[lines.length - 1], ...fit(item, needs * slot - (used === slots ? GAP : 0))];
  }
  return lines;
}
