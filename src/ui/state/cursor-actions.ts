import {going} from '../../commands/actions/goto.ts';
import type {Context} from '../../commands/command.ts';
import {stateSpan} from '../../commands/wording.ts';
import {dim, type Place, SEVERITY_TONES} from '../../model/result.ts';
import {
  currentCheckpoint,
  cursorTo,
  cursorToStart,
  type Direction,
  type Move,
  moveCursor,
  toCheckpoint,
  toEvent,
  zoomBy,
} from '../../notebook/cursor.ts';
import {applyView} from '../../notebook/effects.ts';
import type {Explorer} from './explorer.ts';

/**
 * Applies what a key worked out, and tells whether it led anywhere. The focus stays on its run from then on, even while
 * runs are still loading, and tables that were scrolled follow the cursor again.
 */
export function move(explorer: Explorer, compute: (context: Context) => Move): boolean {
  const {notebook, state} = explorer;
  const moved = compute(notebook.context);
  if (typeof moved === 'string') {
    explorer.say(moved);
    return false;
  }
  notebook.changeView({focus: notebook.context.focused?.id, ...moved});
  explorer.set({paged: undefined, enlarged: state.enlarged && {cell: state.enlarged.cell}});
  return true;
}

/** `share` is of the visible range, and negative for backwards. */
export function slide(explorer: Explorer, share: number): void {
  move(explorer, context => moveCursor(context, share < 0 ? -1 : 1, Math.abs(share)));
}

export function nudge(explorer: Explorer, direction: Direction): void {
  move(explorer, context => moveCursor(context, direction, 0));
}

export function toEnd(explorer: Explorer, direction: Direction): void {
  move(explorer, context => (direction < 0 ? cursorToStart(context) : cursorTo(undefined, context)));
}

/** Each step in halves the visible range. */
export function zoom(explorer: Explorer, steps: number): void {
  move(explorer, context => (steps === -Infinity ? {zoom: undefined} : zoomBy(context, 2 ** -steps)));
}

/** Says what happened there, since the events cell may be out of sight. */
export function walkEvents(explorer: Explorer, direction: Direction): void {
  if (!move(explorer, context => toEvent(context, direction))) return;
  const {focused, cursor, eventsOf} = explorer.notebook.context;
  const here = (focused && eventsOf(focused))?.filter(event => event.step === cursor) ?? [];
  const message = here.flatMap(({severity, detail}) => [
    {text: '! ', tone: SEVERITY_TONES[severity], bold: true},
    {text: `${detail} `},
  ]);
  explorer.set({message});
}

export function walkCheckpoints(explorer: Explorer, direction: Direction): void {
  if (move(explorer, context => toCheckpoint(context, direction))) nameCheckpoint(explorer);
}

/** The notebook goes back to its top, where the run and the cursor are to be seen. */
export function goTo(explorer: Explorer, place: Place): void {
  applyView({kind: 'view', change: going(place)}, explorer.notebook);
  explorer.set({paged: undefined, enlarged: undefined, finder: undefined, selected: undefined});
  if (place.checkpoint) nameCheckpoint(explorer);
}

function nameCheckpoint(explorer: Explorer): void {
  const checkpoint = currentCheckpoint(explorer.notebook.context);
  if (!checkpoint) return;
  const {name, state} = checkpoint;
  explorer.set({
    message: [
      {text: '◆ ', tone: 'accent'},
      {text: `${name} `, bold: true},
      stateSpan(state),
      dim('  y copies its path'),
    ],
  });
}
