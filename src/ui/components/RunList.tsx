import {type ReactElement, useRef} from 'react';
import type {Context} from '../../commands/command.ts';
import {grouped} from '../../model/figures.ts';
import {dim, type Line} from '../../model/result.ts';
import {shorten, spread, widthOf} from '../../render/text.ts';
import type {Layout} from '../layout.ts';
import {oneLine, twoLines} from '../run-entry.ts';
import {Lines} from './Lines.tsx';

type Props = {readonly context: Context; readonly layout: Layout; readonly active: boolean};

/** How many runs stay in sight beyond the focused one. */
const SCROLL_MARGIN = 2;

export function RunList({context, layout: {listWidth, height, roomyList}, active}: Props): ReactElement {
  const {listed, focused, runs} = context;
  const room = roomyList ? listed.length : height - 1;
  const at = Math.max(0, focused ? listed.indexOf(focused) : 0);
  const top = useRef(0);
  const margin = Math.min(SCROLL_MARGIN, (room - 1) >> 1);
  top.current = Math.max(0, Math.min(Math.max(top.current, at + margin + 1 - room), at - margin, listed.length - room));
  const marked = new Set(context.marked);
  const entries = listed
    .slice(top.current, top.current + room)
    .flatMap(run => (roomyList ? twoLines : oneLine)({run, marked: marked.has(run), active}, context, listWidth - 1));
  const place = listed.length > room ? `${grouped(at + 1)}/${grouped(listed.length)}` : '';
  const empty = listed.length === 0 && runs.length > 0 ? [[dim(' none; :list shows all')]] : [];
  return (
    <Lines
      lines={[titleOf(context, place, active, listWidth - 1), ...entries, ...empty]}
      width={listWidth}
      height={height}
    />
  );
}

function titleOf({listed, runs, view}: Context, place: string, active: boolean, width: number): Line {
  const count = listed.length < runs.length ? `${grouped(listed.length)} of ${grouped(runs.length)}` : place;
  const left: Line = [{text: ' RUNS', bold: true, tone: active ? 'accent' : 'dim'}, dim(` ${count}`)];
  const order = view.list?.sort ? `by ${view.list.sort.key.text}` : '';
  return spread(left, [dim(shorten(order, width - widthOf(left) - 2))], width);
}
