import {Mistake} from '../../language/syntax.ts';
import type {Place} from '../../model/result.ts';
import {type Box, layoutOf} from '../layout.ts';
import type {Explorer} from './explorer.ts';
import {focusRun} from './run-actions.ts';

function currentBox(explorer: Explorer): Box | undefined {
  return layoutOf(explorer).boxes.find(box => box.cell.id === explorer.current?.cell.id);
}

/** Moves through the rows of the current cell, by lines or by pages. A chart has none, so the runs go by instead. */
export function scrollCell(explorer: Explorer, lines: number, pages = 0): void {
  const box = currentBox(explorer);
  if (!box?.scroll) {
    if (explorer.enlarged) focusRun(explorer, Math.sign(lines + pages));
    return;
  }
  const {count, anchor, selectable} = box.scroll;
  // Where no row is selected, the view itself must move, so the anchor stays in its middle.
  const margin = selectable ? 0 : Math.min(count - 1, box.height) >> 1;
  const clamp = (row: number): number =>
    Math.max(margin, Math.min(count - 1 - (selectable ? 0 : Math.max(0, margin - 1)), row));
  const row = clamp(clamp(anchor) + lines + pages * Math.max(1, box.height - 2));
  const {enlarged} = explorer.state;
  explorer.set(enlarged ? {enlarged: {...enlarged, row}} : {paged: {id: box.cell.id, row}});
}

/** Where the selected row of the enlarged table leads. */
export function selectedPlace(explorer: Explorer): Place | undefined {
  const box = explorer.enlarged && currentBox(explorer);
  if (!box?.scroll?.selectable || box.outcome instanceof Mistake) return undefined;
  return box.outcome.table.place?.(box.scroll.anchor);
}
