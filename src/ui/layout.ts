import {sum} from 'd3-array';
import {Mistake} from '../language/syntax.ts';
import type {Result} from '../model/result.ts';
import {currentCheckpoint} from '../notebook/cursor.ts';
import type {Showing} from '../notebook/notebook.ts';
import type {Outcome} from '../notebook/outcome.ts';
import {gridOf} from '../render/chart/index.ts';
import {pageOf} from '../render/prose.ts';
import {sheetOf} from '../render/table.ts';
import {wrap} from '../render/text.ts';
import type {Explorer} from './state/explorer.ts';

/** A cell with its place on the screen: a line for its text, then `height` lines for its result. */
export type Box = Showing & {
  readonly outcome: Outcome;
  /** Counted from 1; undefined for a quick look. */
  readonly number: number | undefined;
  readonly height: number;
  /** For a result with rows: how many, the one to keep in view, and the one that the cursor is on. */
  readonly scroll?:
    | {
        readonly count: number;
        readonly anchor: number;
        readonly marked?: number | undefined;
        readonly selectable: boolean;
      }
    | undefined;
};

export type Layout = {
  /** The lines between the header and the footer. */
  readonly height: number;
  /** Either may be 0, when the screen has room for one pane only. */
  readonly listWidth: number;
  readonly cellsWidth: number;
  /** Blank lines below each cell. */
  readonly gap: number;
  readonly boxes: readonly Box[];
  /** How many cells are out of sight. */
  readonly above: number;
  readonly below: number;
};

const BOTH_PANES_FROM = 64;
const LEAST_CHART = 7;

/** Only the cells that come into sight are computed. */
export function layoutOf(explorer: Explorer): Layout {
  const {size, pane} = explorer.state;
  const height = Math.max(1, size.rows - 2);
  const {enlarged, notebook} = explorer;
  const listWidth = enlarged
    ? 0
    : size.columns >= BOTH_PANES_FROM
      ? listWidthFor(size.columns, notebook.context.listed.length * 2 < height)
      : pane === 'runs'
        ? size.columns
        : 0;
  const cellsWidth = Math.max(0, size.columns - listWidth - (listWidth > 0 ? 1 : 0));
  const frame = {height, listWidth, cellsWidth, gap: height >= 32 ? 1 : 0, above: 0, below: 0};
  if (enlarged) return {...frame, boxes: [boxOf(explorer, enlarged, cellsWidth, height - 1)]};
  return cellsWidth > 0 ? {...frame, ...stack(explorer, frame)} : {...frame, boxes: []};
}

function listWidthFor(columns: number, twoLinesEach: boolean): number {
  return twoLinesEach
    ? Math.min(34, Math.max(24, Math.round(columns * 0.21)))
    : Math.min(52, Math.max(29, Math.round(columns * 0.27)));
}

/** The cells from the top one on, scrolled no further than it takes to show the selected one whole. */
function stack(
  explorer: Explorer,
  {height, cellsWidth, gap}: Omit<Layout, 'boxes'>,
): Pick<Layout, 'boxes' | 'above' | 'below'> {
  const {showing} = explorer.notebook;
  const wishes: number[] = [];
  const wish = (index: number): number => {
    wishes[index] ??= Math.min(
      height - 1,
      wishOf(showing[index], explorer.notebook.outcomeOf(showing[index]), cellsWidth, height),
    );
    return wishes[index];
  };
  const selected = Math.max(
    0,
    showing.findIndex(({cell}) => cell === explorer.selected?.cell),
  );
  const lastTop = Math.max(
    0,
    showing.findIndex(({cell}) => cell.id === explorer.topCell),
  );
  const anchor = explorer.state.selected === undefined ? 0 : selected;
  let top = anchor;
  if (showing.length > 0) {
    for (let used = 1 + wish(anchor); top > Math.min(lastTop, anchor) && used + gap + 1 + wish(top - 1) <= height; )
      used += gap + 1 + wish(--top);
  }
  const heights: number[] = [];
  let left = height;
  for (let index = top; index < showing.length && (left > 2 || index === top); index++) {
    const least = Math.min(wish(index), isChart(explorer.notebook.outcomeOf(showing[index])) ? LEAST_CHART : 2);
    if (left - 1 < least && heights.length > 0) break;
    heights.push(Math.min(wish(index), left - 1));
    left -= 1 + (heights.at(-1) as number) + gap;
  }
  // Lines that are left over go to a chart or, without one, to the last cell.
  const stretchy = heights.findIndex((_, at) => isChart(explorer.notebook.outcomeOf(showing[top + at])));
  const spare = height - sum(heights, each => each + 1 + gap) + gap;
  if (heights.length > 0) heights[stretchy < 0 ? heights.length - 1 : stretchy] += spare;
  explorer.topCell = showing[top]?.cell.id;
  const boxes = heights.map((each, at) => boxOf(explorer, showing[top + at], cellsWidth, each));
  return {boxes, above: top, below: showing.length - top - boxes.length};
}

function isChart(outcome: Outcome): boolean {
  return !(outcome instanceof Mistake) && outcome.picture?.kind === 'chart';
}

/** How many lines a cell would like. Those of the default notebook are modest, so that more of them are in sight. */
function wishOf({cell, text}: Showing, outcome: Outcome, width: number, pane: number): number {
  if (outcome instanceof Mistake) return wrap([{text: outcome.message}], width - 2).length;
  if (text.startsWith('#')) return wrap([{text}], width - 2).length - 1;
  const slot = 'slot' in cell ? cell.slot : undefined;
  const {picture, table} = outcome;
  if (picture?.kind === 'chart') {
    const one = Math.max(LEAST_CHART + 2, Math.round(pane * (slot === 'more' ? 0.2 : 0.36)));
    const {down} = gridOf(picture, width - 1);
    return Math.min(
      Math.round(pane * 0.75),
      down > 1 ? Math.max(one, down * Math.max(LEAST_CHART, Math.round(pane * 0.2))) : one,
    );
  }
  const most = Math.max(4, Math.round(pane * (slot === 'at' ? 0.1 : slot ? 0.34 : 0.5)));
  if (picture) {
    const {length} = pageOf(picture, width - 2).lines;
    // Most summaries take three lines; holding them to that keeps the chart still while the runs go by.
    return slot === 'summary' ? Math.max(3, length) : Math.min(most, length);
  }
  if (table.count === 0 || table.count >= most) return table.count === 0 ? 1 : most;
  return 1 + (table.columns.some(({kind}) => kind === 'sentence') ? sheetOf(table, width, most).lines.length : table.count);
}

function boxOf(explorer: Explorer, showing: Showing, width: number, height: number): Box {
  const outcome = explorer.notebook.outcomeOf(showing);
  const place = explorer.notebook.showing.findIndex(({cell}) => cell.id === showing.cell.id);
  const scroll = outcome instanceof Mistake ? undefined : scrollOf(explorer, showing, outcome, width);
  return {...showing, outcome, number: place < 0 ? undefined : place + 1, height, scroll};
}

function scrollOf(
  {state, notebook}: Explorer,
  {cell}: Showing,
  {picture, table}: Result,
  width: number,
): Box['scroll'] {
  if (picture?.kind === 'chart' || table.count === 0) return undefined;
  const asked = state.enlarged ? state.enlarged.row : state.paged?.id === cell.id ? state.paged.row : undefined;
  if (picture) {
    const {lines, anchor = 0} = pageOf(picture, width - 2);
    return {count: lines.length, anchor: asked ?? anchor, selectable: false};
  }
  const {context} = notebook;
  const marked =
    context.focused &&
    table.rowAt?.({runId: context.focused.id, step: context.cursor, checkpoint: currentCheckpoint(context)});
  const anchor = Math.max(0, Math.min(table.count - 1, asked ?? marked ?? 0));
  return {count: table.count, anchor, marked, selectable: state.enlarged !== undefined && table.place !== undefined};
}
