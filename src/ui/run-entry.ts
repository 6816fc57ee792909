import {Lens} from '../analysis/lens.ts';
import {headlineOf} from '../analysis/names.ts';
import {progressOf} from '../analysis/progress.ts';
import {etaOf, statusOf} from '../analysis/status.ts';
import type {Context} from '../commands/command.ts';
import {runValue} from '../commands/ranking.ts';
import {eventCount, plainly, shareText, statusSign} from '../commands/wording.ts';
import {counted, roughly} from '../model/figures.ts';
import {dim, type Line, spanOf} from '../model/result.ts';
import type {Run} from '../model/run.ts';
import {sparkline} from '../render/sparkline.ts';
import {fit, shorten, spaces, spread, widthOf} from '../render/text.ts';

/** A run's entry in the run list. `active` is set while the list has the focus. */
export type Entry = {readonly run: Run; readonly marked: boolean; readonly active: boolean};

/** Columns: of the signs before a name, of those after a sparkline, and of a value. */
const ROOM = {lead: 2, signs: 4, value: 7};
/** On one line, the sparkline and value take a share of the width, or a few columns where names need all the rest. */
const CURVE = {share: 0.38, most: 20, least: 5, leastBelow: 36};

export function twoLines(entry: Entry, context: Context, width: number): Line[] {
  const {run} = entry;
  const notes = [eventCount(context.eventsOf(run)), dim(progressNote(run, context.now))].filter(({text}) => text);
  const right = [...notes.flatMap(note => [note, spaces(1)]), statusSign(statusOf(run, context.now))];
  return [
    spread(named(entry, context, width - 1 - widthOf(right)), right, width),
    [spaces(ROOM.lead), ...curve(run, context, width - ROOM.lead)],
  ];
}

export function oneLine(entry: Entry, context: Context, width: number): Line[] {
  const {run} = entry;
  const curveWidth = width < CURVE.leastBelow ? CURVE.least : Math.min(CURVE.most, Math.round(width * CURVE.share));
  const eta = etaOf(run, context.now);
  const ends: Line = eta === undefined ? [] : [{text: `${roughly(eta).replace(/ (\w).*/, '$1')} `, tone: 'good'}];
  const nameWidth = width - curveWidth - ROOM.signs - widthOf(ends);
  const events = eventCount(context.eventsOf(run));
  const signs = [
    spaces(1),
    statusSign(statusOf(run, context.now)),
    events.text.length > 2 ? {...events, text: '!+'} : events,
  ];
  return [
    [...fit(named(entry, context, nameWidth - 1), nameWidth), ...ends, ...curve(run, context, curveWidth), ...signs],
  ];
}

/** The time that is left, or else how far an unfinished run got. */
function progressNote(run: Run, now: number): string {
  const eta = etaOf(run, now);
  if (eta !== undefined) return roughly(eta);
  const {share} = progressOf(run);
  return share === undefined || statusOf(run, now) === 'finished' ? '' : shareText(share);
}

function named({run, marked, active}: Entry, {focused, colourOf}: Context, width: number): Line {
  const [tone, bold] = [colourOf(run), run === focused];
  return [
    {text: bold ? '▸' : ' ', tone: 'accent', bold},
    {text: marked ? '●' : ' ', tone},
    {text: shorten(run.name, width - ROOM.lead), tone, bold, inverse: active && bold},
  ];
}

/** The sparkline of the run's main metric, and its last value or, in a sorted list, the value sorted by. */
function curve(run: Run, context: Context, width: number): Line {
  const metric = headlineOf(run);
  if (!metric) {
    const {length} = run.checkpoints;
    const words = counted(length, 'checkpoint');
    return fit(length > 0 ? [dim(words.length <= width ? words : `◆${length}`)] : [], width);
  }
  const series = Lens.of(run, context.filter).metric(metric);
  const key = context.view.list?.sort?.key;
  const sorted = key && key.text !== 'updated' && key.text !== 'name' ? key : undefined;
  const value = (size: number): Line =>
    fit([spanOf(plainly(sorted ? runValue(sorted, run, context) : series.value.at(-1), 3))], size, 'right');
  const spark = (size: number): Line => fit([{text: sparkline(series, size), tone: context.colourOf(run)}], size);
  if (width < CURVE.least + ROOM.value) return sorted ? value(width) : spark(width);
  return [...spark(width - ROOM.value - 1), ...value(ROOM.value + 1)];
}
