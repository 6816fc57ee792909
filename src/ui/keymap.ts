import {cursorTo, cursorToStart, moveCursor, toCheckpoint, toEvent, zoomBy} from '../notebook/cursor.ts';
import type {Binding, Section} from './binding.ts';
import {helpLines} from './help.ts';
import type {Key} from './keys.ts';
import {completeWord, editCell, openBar, runCommand, submit, typeInBar} from './state/bar-actions.ts';
import {
  addCell,
  cycleAxis,
  cycleSmoothing,
  cycleStyle,
  deleteCell,
  moveCell,
  peek,
  selectCell,
  toggleEnlarged,
  toggleFlag,
  undo,
} from './state/cell-actions.ts';
import type {Explorer, Mode} from './state/explorer.ts';
import {chooseHit, moveInFinder, openFinder, typeInFinder} from './state/finder-actions.ts';
import {
  copyPath,
  cycleOrder,
  focusRun,
  goTo,
  move,
  tellCheckpoint,
  tellEvents,
  toggleAllMarks,
  toggleMark,
} from './state/run-actions.ts';
import {scrollCell, selectedPlace} from './state/scroll-actions.ts';

const BROWSING: readonly Mode[] = ['runs', 'cells', 'enlarged'];
const PANES: readonly Mode[] = ['runs', 'cells'];
const EVERY_MODE: readonly Mode[] = [...BROWSING, 'bar', 'finder', 'help'];
const UP_DOWN = ['up', 'down', 'k', 'j'];
const PAGES = ['pageup', 'pagedown'];
const ENDS = ['g', 'G'];

function bind(
  keys: readonly string[],
  modes: readonly Mode[],
  help: string,
  act: Binding['act'],
  hint?: Binding['hint'],
): Binding {
  return {keys, modes, help, act, hint};
}

function look(key: string, command: string, help: string, hint?: Binding['hint']): Binding {
  return bind([key], BROWSING, help, explorer => peek(explorer, command), hint);
}

const page = (explorer: Explorer): number => Math.max(1, explorer.state.size.rows - 4);

const RUNS: readonly Binding[] = [
  bind(UP_DOWN, ['runs'], 'previous and next run', focusRun, ['run', 1]),
  bind(PAGES, ['runs'], 'a page of runs', (explorer, way) => focusRun(explorer, way * page(explorer))),
  bind(ENDS, ['runs'], 'first and last run', (explorer, way) => focusRun(explorer, way * Infinity)),
  bind(['space'], BROWSING, 'mark the run, to overlay it', toggleMark, ['mark', 5]),
  bind(['A'], BROWSING, 'mark all listed runs, or none', toggleAllMarks),
  bind(['O'], PANES, 'order by name, best or newest', cycleOrder),
  bind(['F'], PANES, 'filter the run list', explorer =>
    openBar(explorer, `${explorer.notebook.view.list?.text ?? 'list'} `),
  ),
  bind(
    ['tab', 'shift+tab'],
    PANES,
    'change pane',
    explorer => explorer.set({pane: explorer.state.pane === 'runs' ? 'cells' : 'runs'}),
    ['pane', 2],
  ),
];

const CURSOR: readonly Binding[] = [
  bind(
    ['left', 'right', 'h', 'l'],
    BROWSING,
    'move the step cursor',
    (explorer, way) => move(explorer, context => moveCursor(context, way, 1 / 80)),
    ['step', 4],
  ),
  bind(['shift+left', 'shift+right'], BROWSING, 'move it far', (explorer, way) =>
    move(explorer, context => moveCursor(context, way, 1 / 8)),
  ),
  bind([',', '.'], BROWSING, 'move it by one point', (explorer, way) =>
    move(explorer, context => moveCursor(context, way, 0)),
  ),
  bind(['home', 'end', '^', '$'], BROWSING, 'to the start; to the end, and follow it', (explorer, way) =>
    move(explorer, context => (way < 0 ? cursorToStart(context) : cursorTo(undefined, context))),
  ),
  bind(
    ['[', ']'],
    BROWSING,
    'previous and next checkpoint',
    (explorer, way) => {
      move(explorer, context => toCheckpoint(context, way));
      tellCheckpoint(explorer);
    },
    ['checkpoint', 7],
  ),
  bind(
    ['N', 'n'],
    BROWSING,
    'previous and next event',
    (explorer, way) => {
      move(explorer, context => toEvent(context, way));
      tellEvents(explorer);
    },
    ['event', 6],
  ),
  bind(['B'], BROWSING, 'to the best step', explorer => runCommand(explorer, 'goto best')),
  bind(
    ['-', '+', '_', '='],
    BROWSING,
    'zoom out and in around the cursor',
    (explorer, way) => move(explorer, context => zoomBy(context, 2 ** -way)),
    ['zoom', 10],
  ),
  bind(['0'], BROWSING, 'zoom all the way out', explorer => move(explorer, () => ({zoom: undefined}))),
  bind(
    ['y'],
    BROWSING,
    "copy the checkpoint's path, and show it",
    explorer => copyPath(explorer, selectedPlace(explorer)?.checkpoint),
    ['copy path', 9],
  ),
];

const LOOKS: readonly Binding[] = [
  look('r', 'runs', 'the leaderboard', ['all runs', 8]),
  look('i', 'info', 'info and config', ['info', 12]),
  look('c', 'checkpoints', 'checkpoints'),
  look('b', 'best', 'the best step and checkpoint'),
  look('o', 'log', "the job's output at the cursor", ['log', 11]),
  look('E', 'events', 'events'),
  look('D', 'diff', 'config differences of the marked runs'),
  look('C', 'compare within 1%', 'this run against the marked baseline'),
  look('!', 'problems', 'files that could not be read'),
];

const CHARTS: readonly Binding[] = [
  bind(['L'], BROWSING, 'logarithmic y axis', explorer => toggleFlag(explorer, 'log')),
  bind(['s'], BROWSING, 'smooth more, then not at all', cycleSmoothing, ['smooth', 13]),
  bind(['x'], BROWSING, 'x axis: time, tokens, epoch, step', cycleAxis),
  bind(['Y'], BROWSING, 'the full y range, or the body', explorer => toggleFlag(explorer, 'full')),
  bind(['S'], BROWSING, 'style: dots, line, default', cycleStyle),
];

const CELLS: readonly Binding[] = [
  bind(UP_DOWN, ['cells'], 'previous and next cell', selectCell, ['cell', 1]),
  bind(ENDS, ['cells'], 'first and last cell', (explorer, way) => selectCell(explorer, way * Infinity)),
  bind(PAGES, ['cells'], 'scroll within the cell', (explorer, way) => scrollCell(explorer, 0, way)),
  bind(['enter', 'f'], PANES, 'show the cell full-screen', toggleEnlarged, ['full', 3.5]),
  bind(['a'], PANES, 'add a cell below it', explorer => openBar(explorer)),
  bind(['e'], BROWSING, 'edit it', editCell, ['edit', 14]),
  bind(['d', 'delete'], ['cells'], 'delete it', deleteCell, ['delete', 3]),
  bind(['K', 'J'], ['cells'], 'move it up and down', moveCell, ['move', 3]),
  bind(['u'], PANES, 'undo', undo),
];

const ENLARGED: readonly Binding[] = [
  bind(UP_DOWN, ['enlarged'], 'previous and next row; on a chart, run', (explorer, way) => scrollCell(explorer, way), [
    'move',
    1,
  ]),
  bind(PAGES, ['enlarged'], 'a page of rows', (explorer, way) => scrollCell(explorer, 0, way)),
  bind(ENDS, ['enlarged'], 'first and last row', (explorer, way) => scrollCell(explorer, way * Infinity)),
  bind(
    ['enter'],
    ['enlarged'],
    "go to the row's run and step",
    explorer => {
      const place = selectedPlace(explorer);
      if (place) goTo(explorer, place);
      else toggleEnlarged(explorer);
    },
    ['go there', 2],
  ),
  bind(['a'], ['enlarged'], 'keep a quick look as a cell', explorer => {
    const {enlarged, notebook} = explorer;
    if (enlarged && !notebook.cells.includes(enlarged.cell)) addCell(explorer, enlarged.cell);
    explorer.set({enlarged: undefined});
  }),
  bind(['escape', 'f', 'tab'], ['enlarged'], 'back to the notebook', toggleEnlarged, ['back', 0]),
];

const TYPING: readonly Binding[] = [
  bind(['/'], BROWSING, 'find a checkpoint, run or metric', openFinder, ['find', 0.5]),
  bind([':'], BROWSING, 'type a command', explorer => openBar(explorer), ['command', 0.5]),
  bind(['shift+tab', 'tab'], ['bar'], 'complete the word', completeWord, ['complete', 1]),
  bind(
    ['up', 'down', 'ctrl+p', 'ctrl+n'],
    ['bar'],
    'earlier commands that start so',
    (explorer, way) => typeInBar(explorer, {name: 'history', keypress: {name: way < 0 ? 'up' : 'down'}}),
    ['history', 2],
  ),
  bind(['up', 'down', 'ctrl+p', 'ctrl+n', 'shift+tab', 'tab'], ['finder'], 'previous and next match', moveInFinder, [
    'choose',
    1,
  ]),
  bind(PAGES, ['finder'], 'a page of matches', (explorer, way) => moveInFinder(explorer, way * page(explorer))),
  bind(
    ['enter'],
    ['bar', 'finder'],
    'run the command; go to the match',
    explorer => (explorer.state.bar ? submit : chooseHit)(explorer),
    ['go', 0],
  ),
  bind(
    ['escape', 'ctrl+g'],
    ['bar', 'finder'],
    'cancel',
    explorer => explorer.set({bar: undefined, finder: undefined}),
    ['cancel', 0],
  ),
];

const GENERAL: readonly Binding[] = [
  bind(['?'], BROWSING, 'this help', explorer => explorer.set({help: 0}), ['help', 0]),
  bind(UP_DOWN, ['help'], 'scroll the help', (explorer, way) => scrollHelp(explorer, way), ['scroll', 1]),
  bind(
    [...PAGES, 'b', 'space'],
    ['help'],
    'a page of help',
    (explorer, way) => scrollHelp(explorer, way * page(explorer)),
    ['page', 2],
  ),
  bind(['escape', '?', 'enter'], ['help'], 'close the help', explorer => explorer.set({help: undefined}), ['close', 0]),
  bind(['escape'], ['cells'], 'back to the run list', explorer => explorer.set({pane: 'runs'})),
  bind(['ctrl+l'], EVERY_MODE, 'draw the screen again', explorer => explorer.host.redraw()),
  bind(['ctrl+z'], EVERY_MODE, 'suspend', explorer => explorer.host.suspend()),
  bind(['q'], [...BROWSING, 'help'], 'quit', explorer => explorer.host.quit(), ['quit', 3]),
  bind(['ctrl+c'], EVERY_MODE, 'quit from anywhere', explorer => explorer.host.quit()),
];

/** The one table behind dispatch, the footer, the help screen and the manual. */
export const KEYMAP: readonly Section[] = [
  {title: 'Runs', bindings: RUNS},
  {title: 'Step cursor', bindings: CURSOR},
  {title: 'Quick looks', bindings: LOOKS},
  {title: 'Charts', bindings: CHARTS},
  {title: 'Cells', bindings: CELLS},
  {title: 'Full screen', bindings: ENLARGED},
  {title: 'Finder and command bar', bindings: TYPING},
  {title: 'General', bindings: GENERAL},
];

export function bindingsIn(mode: Mode): Binding[] {
  return KEYMAP.flatMap(section => section.bindings).filter(binding => binding.modes.includes(mode));
}

export function press(explorer: Explorer, key: Key): void {
  const {mode} = explorer;
  const binding = key.name === 'paste' ? undefined : bindingsIn(mode).find(each => each.keys.includes(key.name));
  if (explorer.state.message) explorer.set({message: undefined});
  if (binding) binding.act(explorer, binding.keys.indexOf(key.name) % 2 === 0 ? -1 : 1);
  else if (mode === 'bar') typeInBar(explorer, key);
  else if (mode === 'finder') typeInFinder(explorer, key);
  else if (key.name === 'paste') {
    // Pasted text is never taken for keys: it waits in the command bar.
    openBar(explorer);
    typeInBar(explorer, key);
  }
}

function scrollHelp(explorer: Explorer, by: number): void {
  const {help = 0, size} = explorer.state;
  explorer.set({help: Math.max(0, Math.min(helpLines(KEYMAP, size.columns).length - (size.rows - 2), help + by))});
}
