import {Mistake} from '../language/syntax.ts';
import type {Chart, Line, Table} from '../model/result.ts';
import type {Slot} from '../notebook/cells.ts';
import type {Showing} from '../notebook/notebook.ts';
import type {Outcome} from '../notebook/outcome.ts';
import {gridOf} from '../render/chart/index.ts';
import {pageOf} from '../render/prose.ts';
import {sheetOf} from '../render/table.ts';
import {wrap} from '../render/text.ts';

export type Pane = {readonly width: number; readonly height: number};

/** In fewer lines than these, a result is not worth showing. */
export const LEAST = {chart: 7, other: 2};

/** Shares of the pane's height. The default notebook's cells are modest, so that more of them are in sight. */
const SHARE = {chart: 0.36, minorChart: 0.2, allPanels: 0.75, ownRows: 0.5, defaultRows: 0.34, atCursor: 0.15};
const LEAST_ROWS = 4;
/** Most summaries take this many lines; holding them to it keeps the chart still while the runs go by. */
const SUMMARY_LINES = 3;

/** Columns that the indent and the right margin of a result take, and that a cell's number takes besides. */
const MARGINS = 2;
const NUMBER = 4;

export function textWidthIn(paneWidth: number): number {
  return paneWidth - MARGINS;
}

/** A note's lines, the first of which stands beside the cell's number. Undefined for any other cell. */
export function noteLines(text: string, paneWidth: number): Line[] | undefined {
  return text.startsWith('#') ? wrap([{text}], textWidthIn(paneWidth) - NUMBER) : undefined;
}

export function mistakeLines({message}: Mistake, paneWidth: number): Line[] {
  return wrap([{text: message, tone: 'bad'}], textWidthIn(paneWidth));
}

export function isChart(outcome: Outcome): boolean {
  return !(outcome instanceof Mistake) && outcome.picture?.kind === 'chart';
}

/** How many lines a cell would like for its result. */
export function wishOf({cell, text}: Showing, outcome: Outcome, pane: Pane): number {
  if (outcome instanceof Mistake) return mistakeLines(outcome, pane.width).length;
  const note = noteLines(text, pane.width);
  if (note) return note.length - 1;
  const slot = 'slot' in cell ? cell.slot : undefined;
  const {picture, table} = outcome;
  if (picture?.kind === 'chart') return chartWish(picture, slot, pane);
  const share = slot === 'at' ? SHARE.atCursor : slot ? SHARE.defaultRows : SHARE.ownRows;
  const most = Math.max(LEAST_ROWS, Math.round(pane.height * share));
  if (!picture) return tableWish(table, most, pane);
  const {length} = pageOf(picture, textWidthIn(pane.width)).lines;
  return slot === 'summary' ? Math.max(SUMMARY_LINES, length) : Math.min(most, length);
}

function chartWish(chart: Chart, slot: Slot | undefined, {width, height}: Pane): number {
  const alone = Math.max(LEAST.chart + 2, Math.round(height * (slot === 'more' ? SHARE.minorChart : SHARE.chart)));
  const stacked = gridOf(chart, width - 1).down * Math.max(LEAST.chart, Math.round(height * SHARE.minorChart));
  return Math.min(Math.round(height * SHARE.allPanels), Math.max(alone, stacked));
}

function tableWish(table: Table, most: number, {width}: Pane): number {
  if (table.count === 0) return 1;
  if (table.count >= most) return most;
  const wraps = table.columns.some(({kind}) => kind === 'sentence');
  return 1 + (wraps ? sheetOf(table, width, most).lines.length : table.count);
}
