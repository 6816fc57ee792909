import {Box} from 'ink';
import type {ReactElement} from 'react';
import type {View} from '../../commands/command.ts';
import {Mistake} from '../../language/syntax.ts';
import {grouped} from '../../model/figures.ts';
import {dim, type Line, type Span} from '../../model/result.ts';
import {chartLines} from '../../render/chart/index.ts';
import {pageOf} from '../../render/prose.ts';
import {sheetOf} from '../../render/table.ts';
import {clip, spaces, widthOf, wrap} from '../../render/text.ts';
import type {Box as CellBox} from '../layout.ts';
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

/** A cell's text, with its result below it. */
export function CellView(props: Props): ReactElement {
  const {box, width, gap} = props;
  const {body, seen} = guardedBodyOf(props);
  return (
    <Box flexDirection="column" height={1 + box.height + gap} flexShrink={0}>
      <Lines lines={[titleOf(props, seen)]} width={width} />
      {body}
    </Box>
  );
}

/** The first and last row in sight, counted from 0. */
type Seen = readonly [number, number] | undefined;

/** Rows are computed as they are drawn, and a fault in one cell must not end the explorer. */
function guardedBodyOf(props: Props): {body: ReactElement; seen?: Seen} {
  try {
    return bodyOf(props);
  } catch (error) {
    const outcome = new Mistake(`could not be drawn: ${(error as Error).message}`);
    return bodyOf({...props, box: {...props.box, outcome}});
  }
}

function bodyOf({box: {outcome, height, scroll, text}, width, view}: Props): {body: ReactElement; seen?: Seen} {
  const indented = (lines: readonly Line[]): ReactElement => (
    <Lines lines={lines.map(line => [spaces(1), ...line])} width={width} height={height} />
  );
  if (outcome instanceof Mistake) return {body: indented(wrap([{text: outcome.message, tone: 'bad'}], width - 2))};
  if (text.startsWith('#')) return {body: indented(wrap([{text}], width - 6).slice(1))};
  const {picture, table} = outcome;
  if (picture?.kind === 'chart') {
    return {
      body: <Lines lines={chartLines(picture, {...view, width: width - 1, height})} width={width} height={height} />,
    };
  }
  if (!scroll || height < 1) return {body: indented([[dim(table.empty)]])};
  if (picture) {
    const first = Math.max(0, Math.min(scroll.anchor - (height >> 1), scroll.count - height));
    const lines = pageOf(picture, width - 2).lines.slice(first, first + height);
    return {body: indented(lines), seen: [first, first + lines.length - 1]};
  }
  const sheet = sheetOf(table, width, height, scroll.anchor);
  const body = (
    <SheetView
      sheet={height > 1 ? sheet : {...sheet, lines: []}}
      selected={scroll.selectable ? scroll.anchor : undefined}
      marked={scroll.marked}
    />
  );
  return {body, seen: [sheet.lines[0].row, sheet.lines[sheet.lines.length - 1].row]};
}

function titleOf({box: {number, text, outcome, scroll}, width, emphasis}: Props, seen: Seen): Line {
  const label: Span = {
    text: number === undefined ? '' : `[${number}]`,
    tone: emphasis ? 'accent' : 'dim',
    bold: emphasis !== undefined,
    inverse: emphasis === 'active',
  };
  const lead = [
    {text: emphasis === 'active' && number !== undefined ? '▸' : ' ', tone: 'accent' as const},
    ...(label.text ? [label, spaces(1)] : []),
  ];
  if (text.startsWith('#')) return [...lead, ...wrap([{text}], width - 6)[0]];
  const left = clip([...lead, ...marked(text, outcome instanceof Mistake ? outcome : undefined)], width - 1);
  const caption = outcome instanceof Mistake ? undefined : outcome.caption;
  const isLog = !(outcome instanceof Mistake) && outcome.picture !== undefined;
  const hidden = seen && scroll ? scroll.count - (seen[1] - seen[0] + 1) : 0;
  const place =
    seen &&
    scroll &&
    hidden > 0 &&
    (isLog
      ? !caption && `${grouped(hidden)} more`
      : `${grouped(seen[0] + 1)}–${grouped(seen[1] + 1)} of ${grouped(scroll.count)}`);
  const remarks = [...(caption ? [spaces(1), caption] : []), ...(place ? [dim(` ${place}`)] : [])];
  const right = clip(remarks, width - widthOf(left) - 3);
  return [...left, dim(` ${'─'.repeat(Math.max(0, width - widthOf(left) - widthOf(right) - 2))}`), ...right];
}

/** The text, with the part that a mistake points at standing out. */
function marked(text: string, mistake: Mistake | undefined): Line {
  const {start = 0, end = 0} = mistake?.at ?? {};
  return [
    {text: text.slice(0, start), bold: true},
    {text: text.slice(start, end), bold: true, tone: 'bad'},
    {text: text.slice(end), bold: true},
  ];
}
