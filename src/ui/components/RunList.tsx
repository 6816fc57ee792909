import {type ReactElement, useRef} from 'react';
import {Lens} from '../../analysis/lens.ts';
import {headlineOf} from '../../analysis/names.ts';
import {progressOf} from '../../analysis/progress.ts';
import {etaOf, statusOf} from '../../analysis/status.ts';
import {eventCount} from '../../commands/cells/events.ts';
import {shareText} from '../../commands/cells/runs.ts';
import {plainly, statusSign} from '../../commands/columns.ts';
import type {Context} from '../../commands/command.ts';
import {runValue} from '../../commands/ranking.ts';
import {counted, grouped, roughly} from '../../model/figures.ts';
import {dim, type Line, type Span, spanOf} from '../../model/result.ts';
import type {Run} from '../../model/run.ts';
import {sparkline} from '../../render/sparkline.ts';
import {fit, shorten, spaces, spread, widthOf} from '../../render/text.ts';
import {Lines} from './Lines.tsx';

type Props = {readonly context: Context; readonly width: number; readonly height: number; readonly active: boolean};

const VALUE_WIDTH = 7;
const SCROLL_MARGIN = 2;

/** The runs, on two lines each while all of them fit so, and otherwise on one. */
export function RunList({context, width, height, active}: Props): ReactElement {
  const {listed, focused, runs, view} = context;
  const roomy = listed.length * 2 < height;
  const room = roomy ? listed.length : height - 1;
  const at = Math.max(0, focused ? listed.indexOf(focused) : 0);
  const top = useRef(0);
  const margin = Math.min(SCROLL_MARGIN, (room - 1) >> 1);
  top.current = Math.max(0, Math.min(Math.max(top.current, at + margin + 1 - room), at - margin, listed.length - room));
  const marked = new Set(context.marked);
  const rows = listed.slice(top.current, top.current + room).flatMap(run => {
    const lead: Line = [
      {text: run === focused ? '▸' : ' ', tone: 'accent', bold: true},
      {text: marked.has(run) ? '●' : ' ', tone: context.colourOf(run)},
    ];
    const name = (size: number): Line => [
      {
        text: shorten(run.name, size),
        tone: context.colourOf(run),
        bold: run === focused,
        inverse: active && run === focused,
      },
    ];
    return (roomy ? twoLines : oneLine)(run, context, width - 1, lead, name);
  });
  const count =
    listed.length < runs.length
      ? `${grouped(listed.length)} of ${grouped(runs.length)}`
      : listed.length > room
        ? `${grouped(at + 1)}/${grouped(listed.length)}`
        : '';
  const order = view.list?.sort ? `by ${view.list.sort.key.text}` : '';
  const title = spread(
    [{text: ' RUNS', bold: true, tone: active ? 'accent' : 'dim'}, dim(` ${count}`)],
    [dim(shorten(order, width - 9 - count.length))],
    width - 1,
  );
  const empty = listed.length === 0 && runs.length > 0 ? [[dim(' none; :list shows all')]] : [];
  return <Lines lines={[title, ...rows, ...empty]} width={width} height={height} />;
}

type Row = (run: Run, context: Context, width: number, lead: Line, name: (width: number) => Line) => Line[];

const twoLines: Row = (run, context, width, lead, name) => {
  const status = statusOf(run, context.now);
  const {share} = progressOf(run);
  const eta = etaOf(run, context.now);
  const note = eta !== undefined ? roughly(eta) : share !== undefined && status !== 'finished' ? shareText(share) : '';
  const events = eventCount(context.eventsOf(run));
  const right = [...(events.text ? [events, spaces(1)] : []), ...(note ? [dim(`${note} `)] : []), statusSign(status)];
  return [
    spread([...lead, ...name(width - 3 - widthOf(right))], right, width),
    [spaces(2), ...curve(run, context, width - 2)],
  ];
};

const oneLine: Row = (run, context, width, lead, name) => {
  const curveWidth = width < 36 ? 5 : Math.min(20, Math.round(width * 0.38));
  const eta = etaOf(run, context.now);
  const ends = eta === undefined ? [] : [{text: `${roughly(eta).replace(/ (\w).*/, '$1')} `, tone: 'good' as const}];
  const nameWidth = width - curveWidth - 7 - widthOf(ends);
  const events = eventCount(context.eventsOf(run));
  const count = events.text.length > 2 ? {...events, text: '!+'} : events;
  return [
    [
      ...lead,
      ...fit(name(nameWidth), nameWidth + 1),
      ...ends,
      ...curve(run, context, curveWidth),
      spaces(1),
      statusSign(statusOf(run, context.now)),
      count,
    ],
  ];
};

/** The sparkline of the run's main metric, and its last value or, in a sorted list, the value sorted by. */
function curve(run: Run, context: Context, width: number): Line {
  const metric = headlineOf(run);
  if (!metric) {
    const {length} = run.checkpoints;
    return fit([dim(length === 0 ? '' : width < 16 ? `◆${length}` : counted(length, 'checkpoint'))], width);
  }
  const series = Lens.of(run, context.filter).metric(metric);
  const key = context.view.list?.sort?.key;
  const sorted = key && key.text !== 'updated' && key.text !== 'name' ? key : undefined;
  const value: Span = spanOf(plainly(sorted ? runValue(sorted, run, context) : series.value.at(-1), 3));
  const sparkWidth = width > VALUE_WIDTH + 4 ? width - VALUE_WIDTH - 1 : sorted ? 0 : width;
  const spark = fit([{text: sparkline(series, sparkWidth), tone: context.colourOf(run)}], sparkWidth);
  return sparkWidth === width ? spark : [...spark, ...fit([value], width - sparkWidth, 'right')];
}
