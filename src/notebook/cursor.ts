import {Lens} from '../analysis/lens.ts';
import {headlineOf, metricsByInterest} from '../analysis/names.ts';
import {checkpointAt, placed} from '../analysis/nearby.ts';
import type {Context, View} from '../commands/command.ts';
import {clamp} from '../model/clamp.ts';
import {type Checkpoint, placeOf} from '../model/run.ts';
import {firstFrom, lastUpTo, nearest, type Range} from '../model/series.ts';

/** Each of these gives the change of view that a key makes, or a remark on why there is none. */
export type Move = Partial<View> | string;
export type Direction = 1 | -1;

/** The steps that the cursor can rest on: the points of the focused run's main curve or, without any, its checkpoints. */
function stopsOf({focused, filter}: Context): Float64Array {
  if (!focused) return new Float64Array();
  const lens = Lens.of(focused, filter);
  const name = [headlineOf(focused) ?? '', ...metricsByInterest(focused)].find(
    each => lens.metric(each).step.length > 0,
  );
  return name ? lens.metric(name).step : placed(focused.checkpoints).step.filter(step => lens.keeps(step));
}

function extentOf(stops: Float64Array): Range {
  return {from: stops[0], to: stops[stops.length - 1]};
}

/** Puts the cursor on a step, and slides the zoomed range along if the step lies outside it. */
export function cursorTo(step: number | undefined, context: Context): Partial<View> {
  const {zoom} = context.view;
  const at = step ?? stopsOf(context).at(-1);
  if (!zoom || at === undefined || (at >= zoom.from && at <= zoom.to)) return {cursor: step, picked: undefined};
  const half = (zoom.to - zoom.from) / 2;
  return {cursor: step, picked: undefined, zoom: {from: at - half, to: at + half}};
}

/** Moves by a share of the visible range, and by one point at least. Past the last point, the cursor follows the end. */
export function moveCursor(context: Context, direction: Direction, share: number): Move {
  const stops = stopsOf(context);
  if (stops.length === 0) return 'there are no steps to move along';
  const {from, to} = context.view.zoom ?? extentOf(stops);
  const last = stops[stops.length - 1];
  const now = Math.min(context.cursor ?? last, last);
  const aimed = nearest(stops, now + direction * share * (to - from));
  const index = direction > 0 ? Math.max(aimed, lastUpTo(stops, now) + 1) : clamp(aimed, 0, firstFrom(stops, now) - 1);
  return cursorTo(index >= stops.length - 1 && direction > 0 ? undefined : stops[index], context);
}

export function cursorToStart(context: Context): Move {
  return cursorTo(stopsOf(context)[0], context);
}

const LEAST_POINTS_IN_VIEW = 4;

/** Scales the visible range around the cursor, keeping it within the run. */
export function zoomBy(context: Context, factor: number): Move {
  const stops = stopsOf(context);
  if (stops.length === 0) return 'there is nothing to zoom into';
  const all = extentOf(stops);
  const {from, to} = context.view.zoom ?? all;
  const least = ((all.to - all.from) / stops.length) * LEAST_POINTS_IN_VIEW;
  const length = Math.max(least, (to - from) * factor);
  if (length >= all.to - all.from) return {zoom: undefined};
  const start = clamp((context.cursor ?? all.to) - length / 2, all.from, all.to - length);
  return {zoom: {from: start, to: start + length}};
}

/** From the end, the next one is the first, so that a key always leads somewhere on a fresh screen. */
function neighbour(steps: ArrayLike<number>, cursor: number | undefined, direction: Direction): number {
  if (cursor === undefined) return direction > 0 ? 0 : steps.length - 1;
  return direction > 0 ? lastUpTo(steps, cursor) + 1 : firstFrom(steps, cursor) - 1;
}

export function toCheckpoint(context: Context, direction: Direction): Move {
  const {focused, filter, cursor, picked} = context;
  if (!focused || focused.checkpoints.length === 0) return 'this run has no checkpoints';
  const lens = Lens.of(focused, filter);
  const numbered = placed(focused.checkpoints);
  const all = [
    ...numbered.checkpoints.filter(each => lens.inRange(placeOf(each) as number)),
    ...focused.checkpoints.filter(each => placeOf(each) === undefined),
  ];
  const held = all.findIndex(each => each.path === picked);
  const steps = all.map(each => placeOf(each) ?? Infinity);
  const next = all[held >= 0 ? held + direction : neighbour(steps, cursor, direction)];
  if (!next) return `no ${direction > 0 ? 'later' : 'earlier'} checkpoint`;
  return {...cursorTo(placeOf(next) ?? cursor, context), picked: next.path};
}

export function toEvent(context: Context, direction: Direction): Move {
  const {focused, filter, cursor} = context;
  const events = focused && context.eventsOf(focused)?.filter(event => Lens.of(focused, filter).inRange(event.step));
  if (!events?.length) return events ? 'this run has no events' : 'still looking for events';
  const steps = events.map(event => event.step);
  const next = events[neighbour(steps, cursor, direction)];
  return next ? cursorTo(next.step, context) : `no ${direction > 0 ? 'later' : 'earlier'} event`;
}

/** The focused run's checkpoint that goes with the cursor. */
export function currentCheckpoint({focused, cursor, picked, eventsOf}: Context): Checkpoint | undefined {
  return focused && checkpointAt(focused, cursor, picked, eventsOf(focused));
}
