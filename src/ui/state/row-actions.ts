import {stateSpan} from '../../commands/wording.ts';
import {Mistake} from '../../language/syntax.ts';
import {clamp} from '../../model/clamp.ts';
import {dim, type Place} from '../../model/result.ts';
import {currentCheckpoint} from '../../notebook/cursor.ts';
import {type Box, layoutOf} from '../layout.ts';
import {toggleEnlarged} from './cell-actions.ts';
import {goTo} from './cursor-actions.ts';
import type {Explorer} from './explorer.ts';
import {focusRun} from './run-actions.ts';

function currentBox(explorer: Explorer): Box | undefined {
  return layoutOf(explorer).boxes.find(box => box.cell.id === explorer.current?.cell.id);
}

/** Moves through the rows of the current cell, by lines or by pages. A chart has none, so the runs go by instead. */
function scroll(explorer: Explorer, lines: number, pages: number): void {
  const box = currentBox(explorer);
  if (!box?.scroll) {
    if (explorer.enlarged) focusRun(explorer, Math.sign(lines + pages));
    return;
  }
  const {count, anchor, selectable} = box.scroll;
  // Where no row is selected, the view itself must move, so the anchor stays in its middle.
  const margin = selectable ? 0 : Math.min(count - 1, box.height) >> 1;
  const isProse = !(box.outcome instanceof Mistake) && box.outcome.picture !== undefined;
  const last = count - 1 - (isProse ? Math.max(0, margin - 1) : 0);
  const row = clamp(clamp(anchor, margin, last) + lines + pages * Math.max(1, box.height - 2), margin, last);
  const {enlarged} = explorer.state;
  explorer.set(enlarged ? {enlarged: {...enlarged, row}} : {paged: {id: box.cell.id, row}});
}

export function scrollRows(explorer: Explorer, lines: number): void {
  scroll(explorer, lines, 0);
}

export function scrollPage(explorer: Explorer, pages: number): void {
  scroll(explorer, 0, pages);
}

/** Where the selected row of the enlarged table leads. */
function selectedPlace(explorer: Explorer): Place | undefined {
  const box = explorer.enlarged && currentBox(explorer);
  if (!box?.scroll?.selectable || box.outcome instanceof Mistake) return undefined;
  return box.outcome.table.place?.(box.scroll.anchor);
}

export function followRow(explorer: Explorer): void {
  const place = selectedPlace(explorer);
  if (place) goTo(explorer, place);
  else toggleEnlarged(explorer);
}

export function copyPath(explorer: Explorer): void {
  const checkpoint = selectedPlace(explorer)?.checkpoint ?? currentCheckpoint(explorer.notebook.context);
  if (!checkpoint) {
    explorer.say('this run has no checkpoints');
    return;
  }
  explorer.host.copy(checkpoint.path);
  explorer.set({message: [dim('copied ('), stateSpan(checkpoint.state), dim(') '), {text: checkpoint.path}]});
}
