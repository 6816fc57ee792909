import {Box} from 'ink';
import type {ReactElement} from 'react';
import type {View} from '../../commands/command.ts';
import {Mistake} from '../../language/syntax.ts';
import {clamp} from '../../model/clamp.ts';
import {grouped} from '../../model/figures.ts';
import {dim, type Line, type Prose, type Table} from '../../model/result.ts';
import {chartLines} from '../../render/chart/index.ts';
import {pageOf} from '../../render/prose.ts';
import {sheetOf} from '../../render/table.ts';
import {clip, spaces, widthOf} from '../../render/text.ts';
import {mistakeLines, noteLines, textWidthIn} from '../heights.ts';
import type {Box as CellBox, Scroll} from '../layout.ts';
import {Lines} from './Lines.tsx';
import {SheetView} from './SheetView.tsx';

type Props = {
  readonly box: CellBox;
  readonly width: number;
  readonly view: View;
  /** `active` is the selected cell while its pane has the focus. */
  readonly emphasis: 'active' | 'selected' | undefined;
  readonly gap: number;
};

/** `extent` tells how much of the result is in sight, when that is not all of it. */
type Body = {readonly element: ReactElement; readonly extent?: string | false};

/** A cell's text, with its result below it. */
export function CellView(props: Props): ReactElement {
  const {box, width, gap} = props;
  const {element, extent} = guardedBodyOf(props);
  return (
    <Box flexDirection="column" height={1 + box.height + gap} flexShrink={0}>
      <Lines lines={[titleOf(props, extent)]} width={width} />
      {element}
    </Box>
  );
}

/** Rows are computed as they are drawn, and a fault in one cell must not end the explorer. */
function guardedBodyOf(props: Props): Body {
  try {
    return bodyOf(props);
  } catch (error) {
    return indented(mistakeLines(new Mistake(`could not be drawn: ${(error as Error).message}`), props.width), props);
  }
}

function bodyOf(props: Props): Body {
  const {box, width, view} = props;
  const {outcome, height, scroll} = box;
  if (outcome instanceof Mistake) return indented(mistakeLines(outcome, width), props);
  const note = noteLines(box.text, width);
  if (note) return indented(note.slice(1), props);
  const {picture, table} = outcome;
  if (picture?.kind === 'chart') {
    const lines = chartLines(picture, {width: width - 1, height, cursor: view.cursor, zoom: view.zoom});
    return {element: <Lines lines={lines} width={width} height={height} />};
  }
  if (!scroll || height < 1) return indented([[dim(table.empty)]], props);
  return picture ? proseBody(picture, scroll, props) : tableBody(table, scroll, props);
}

function indented(lines: readonly Line[], {box, width}: Props): Body {
  return {element: <Lines lines={lines.map(line => [spaces(1), ...line])} width={width} height={box.height} />};
}

function proseBody(prose: Prose, {anchor, count}: Scroll, props: Props): Body {
  const {height} = props.box;
  const {lines, anchor: own} = pageOf(prose, textWidthIn(props.width));
  const first = clamp(anchor - (height >> 1), 0, count - height);
  // An excerpt of a log always has more around it.
  const extent = count > height && own === undefined && `${grouped(count - height)} more`;
  return {...indented(lines.slice(first, first + height), props), extent};
}

function tableBody(table: Table, {anchor, marked, selectable}: Scroll, {box, width}: Props): Body {
  const sheet = sheetOf(table, width, box.height, anchor);
  const [first, last] = [sheet.lines[0].row + 1, sheet.lines[sheet.lines.length - 1].row + 1];
  const fitting = {...sheet, lines: sheet.lines.slice(0, box.height - 1)};
  return {
    element: <SheetView sheet={fitting} selected={selectable ? anchor : undefined} marked={marked} />,
    extent: last - first + 1 < table.count && `${grouped(first)}–${grouped(last)} of ${grouped(table.count)}`,
  };
}

function titleOf(props: Props, extent: Body['extent']): Line {
  const {box, width} = props;
  const {text, outcome} = box;
  const note = noteLines(text, width);
  if (note) return [...numberOf(props), ...note[0]];
  const [mistake, caption] = outcome instanceof Mistake ? [outcome, undefined] : [undefined, outcome.caption];
  const left = clip([...numberOf(props), ...pointedAt(text, mistake)], width - 1);
  const remarks = [caption, extent && dim(extent)].flatMap((remark, index) =>
    remark ? [dim(index > 0 && caption ? ' · ' : ' '), remark] : [],
  );
  const right = clip(remarks, width - widthOf(left) - 3);
  return [...left, dim(` ${'─'.repeat(Math.max(0, width - widthOf(left) - widthOf(right) - 2))}`), ...right];
}

function numberOf({box: {number}, emphasis}: Props): Line {
  if (number === undefined) return [spaces(1)];
  const active = emphasis === 'active';
  const tone = emphasis ? 'accent' : 'dim';
  return [
    {text: active ? '▸' : ' ', tone},
    {text: `[${number}]`, tone, bold: emphasis !== undefined, inverse: active},
    spaces(1),
  ];
}

/** The text, with the part that a mistake points at standing out. */
function pointedAt(text: string, mistake: Mistake | undefined): Line {
  const {start = 0, end = 0} = mistake?.at ?? {};
  return [
    {text: text.slice(0, start), bold: true},
    {text: text.slice(start, end), bold: true, tone: 'bad'},
    {text: text.slice(end), bold: true},
  ];
}
