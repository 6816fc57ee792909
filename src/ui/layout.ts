import {sum} from 'd3-array';
import {Mistake} from '../language/syntax.ts';
import {clamp} from '../model/clamp.ts';
import type {Result} from '../model/result.ts';
import {currentCheckpoint} from '../notebook/cursor.ts';
import type {Showing} from '../notebook/notebook.ts';
import type {Outcome} from '../notebook/outcome.ts';
import {pageOf} from '../render/prose.ts';
import {isChart, LEAST, type Pane, textWidthIn, wishOf} from './heights.ts';
import type {Explorer} from './state/explorer.ts';

/** Of a result with rows, or with lines of prose. */
export type Scroll = {
  readonly count: number;
  /** The row to keep in view. */
  readonly anchor: number;
  /** The row that the cursor is on. */
  readonly marked?: number | undefined;
  /** Whether the anchor is shown as selected, for Enter to go to. */
  readonly selectable: boolean;
};

/** A cell with its place on the screen: a line for its text, then `height` lines for its result. */
export type Box = Showing & {
  readonly outcome: Outcome;
  /** Counted from 1; undefined for a quick look. */
  readonly number: number | undefined;
  readonly height: number;
  readonly scroll: Scroll | undefined;
};

export type Layout = {
  /** The lines between the header and the footer. */
  readonly height: number;
  /** Either may be 0, when the screen has room for one pane only. */
  readonly listWidth: number;
  readonly cellsWidth: number;
  /** Whether the run list has two lines for each run. */
  readonly roomyList: boolean;
  /** Blank lines below each cell. */
  readonly gap: number;
  readonly boxes: readonly Box[];
  /** How many cells are out of sight. */
  readonly above: number;
  readonly below: number;
};

const BOTH_PANES_FROM = 64;
const GAPS_FROM = 32;
/** The run list takes a share of the columns, within bounds. With one line for each run, it needs more. */
const LIST_WIDTH = {roomy: {share: 0.21, least: 24, most: 34}, dense: {share: 0.27, least: 29, most: 52}};

/** Only the cells that come into sight are computed. */
export function layoutOf(explorer: Explorer): Layout {
  const {state, enlarged, notebook} = explorer;
  const height = Math.max(1, state.size.rows - 2);
  const roomyList = notebook.context.listed.length * 2 < height;
  const listWidth = enlarged ? 0 : listWidthOf(explorer, roomyList);
  const cellsWidth = Math.max(0, state.size.columns - listWidth - (listWidth > 0 ? 1 : 0));
  const gap = height >= GAPS_FROM ? 1 : 0;
  const frame = {height, listWidth, cellsWidth, roomyList, gap, boxes: [], above: 0, below: 0};
  if (enlarged) return {...frame, boxes: [boxOf(explorer, enlarged, cellsWidth, height - 1)]};
  if (cellsWidth === 0 || notebook.showing.length === 0) return frame;
  return {...frame, ...stack(explorer, {width: cellsWidth, height}, gap)};
}

function listWidthOf({state: {size, pane}}: Explorer, roomy: boolean): number {
  if (size.columns < BOTH_PANES_FROM) return pane === 'runs' ? size.columns : 0;
  const {share, least, most} = roomy ? LIST_WIDTH.roomy : LIST_WIDTH.dense;
  return clamp(Math.round(size.columns * share), least, most);
}

/** The cells that are in sight. Lines that are left over go to the first chart or, without one, to the last cell. */
function stack(explorer: Explorer, pane: Pane, gap: number): Pick<Layout, 'boxes' | 'above' | 'below'> {
  const {notebook} = explorer;
  const {showing} = notebook;
  const wish = (index: number): number =>
    Math.min(pane.height - 1, wishOf(showing[index], notebook.outcomeOf(showing[index]), pane));
  const hasChart = (index: number): boolean => isChart(notebook.outcomeOf(showing[index]));
  const top = topOf(explorer, showing, index => 1 + wish(index) + gap, pane.height + gap);
  explorer.topCell = showing[top].cell.id;

  const heights = [wish(top)];
  const left = (): number => pane.height - sum(heights, each => 1 + each + gap) - 1;
  for (let index = top + 1; index < showing.length && left() >= LEAST.other; index++) {
    const wished = wish(index);
    if (hasChart(index) && left() < Math.min(wished, LEAST.chart)) break;
    heights.push(Math.min(wished, left()));
  }
  const chart = heights.findIndex((_, at) => hasChart(top + at));
  heights[chart < 0 ? heights.length - 1 : chart] += left() + 1 + gap;
  const boxes = heights.map((height, at) => boxOf(explorer, showing[top + at], pane.width, height));
  return {boxes, above: top, below: showing.length - top - boxes.length};
}

/** The first cell in sight: the same as last time, unless the selected one would then not show whole. */
function topOf(
  explorer: Explorer,
  showing: readonly Showing[],
  linesOf: (index: number) => number,
  room: number,
): number {
  if (explorer.state.selected === undefined) return 0;
  const indexOf = (id: number | undefined): number =>
    Math.max(
      0,
      showing.findIndex(({cell}) => cell.id === id),
    );
  const lastTop = indexOf(explorer.topCell);
  let top = indexOf(explorer.selected?.cell.id);
  let used = linesOf(top);
  while (top > lastTop && used + linesOf(top - 1) <= room) used += linesOf(--top);
  return top;
}

function boxOf(explorer: Explorer, showing: Showing, width: number, height: number): Box {
  const outcome = explorer.notebook.outcomeOf(showing);
  const place = explorer.notebook.showing.findIndex(({cell}) => cell.id === showing.cell.id);
  const scroll = outcome instanceof Mistake ? undefined : scrollOf(explorer, showing, outcome, width);
  return {...showing, outcome, number: place < 0 ? undefined : place + 1, height, scroll};
}

/** Rows follow the cursor, until the user scrolls them. */
function scrollOf(
  {state, notebook}: Explorer,
  {cell}: Showing,
  {picture, table}: Result,
  width: number,
): Scroll | undefined {
  if (picture?.kind === 'chart' || table.count === 0) return undefined;
  const paged = state.paged?.id === cell.id ? state.paged.row : undefined;
  const scrolled = state.enlarged ? state.enlarged.row : paged;
  if (picture) {
    const {lines, anchor = 0} = pageOf(picture, textWidthIn(width));
    return {count: lines.length, anchor: scrolled ?? anchor, selectable: false};
  }
  const {context} = notebook;
  const {focused, cursor} = context;
  const marked = focused && table.rowAt?.({runId: focused.id, step: cursor, checkpoint: currentCheckpoint(context)});
  const anchor = clamp(scrolled ?? marked ?? 0, 0, table.count - 1);
  return {count: table.count, anchor, marked, selectable: state.enlarged !== undefined && table.place !== undefined};
}
