import {clamp} from '../model/clamp.ts';
import type {Binding, Section} from './binding.ts';
import {helpLines} from './help.ts';
import type {Key} from './keys.ts';
import * as bar from './state/bar-actions.ts';
import * as cells from './state/cell-actions.ts';
import * as charts from './state/chart-actions.ts';
import * as cursor from './state/cursor-actions.ts';
import type {Explorer, Mode} from './state/explorer.ts';
import * as finder from './state/finder-actions.ts';
import * as rows from './state/row-actions.ts';
import * as runs from './state/run-actions.ts';

const PANES: readonly Mode[] = ['runs', 'cells'];
const BROWSING: readonly Mode[] = [...PANES, 'enlarged'];
const ANYWHERE: readonly Mode[] = [...BROWSING, 'bar', 'finder', 'help'];

const UP_DOWN = {back: ['up', 'k'], keys: ['down', 'j']};
const PAGES = {back: ['pageup'], keys: ['pagedown']};
const ENDS = {back: ['g'], keys: ['G']};

type Act = Binding['act'];
const by =
  (act: (explorer: Explorer, count: number) => void, count: number): Act =>
  (explorer, way) =>
    act(explorer, way * count);
const byPage =
  (act: (explorer: Explorer, count: number) => void): Act =>
  (explorer, way) =>
    act(explorer, way * Math.max(1, explorer.state.size.rows - 4));

function look(key: string, command: string, help: string, hint?: string): Binding {
  return {keys: [key], modes: BROWSING, help, hint, act: explorer => cells.peek(explorer, command)};
}

const RUNS: readonly Binding[] = [
  {...UP_DOWN, modes: ['runs'], help: 'previous and next run', hint: 'run', act: runs.focusRun},
  {...PAGES, modes: ['runs'], help: 'a page of runs', act: byPage(runs.focusRun)},
  {...ENDS, modes: ['runs'], help: 'first and last run', act: by(runs.focusRun, Infinity)},
  {keys: ['space'], modes: BROWSING, help: 'mark the run, to overlay it', hint: 'mark', act: runs.toggleMark},
  {keys: ['A'], modes: BROWSING, help: 'mark all listed, or none', act: runs.toggleAllMarks},
  {keys: ['O'], modes: PANES, help: 'order: newest, best, name', act: runs.cycleOrder},
  {keys: ['F'], modes: PANES, help: 'filter the run list', act: runs.editListFilter},
  {back: ['shift+tab'], keys: ['tab'], modes: PANES, help: 'change pane', hint: 'pane', act: cells.changePane},
];

const CURSOR: readonly Binding[] = [
  {
    back: ['left', 'h'],
    keys: ['right', 'l'],
    modes: BROWSING,
    help: 'move it',
    hint: 'step',
    act: by(cursor.slide, 1 / 80),
  },
  {back: ['shift+left'], keys: ['shift+right'], modes: BROWSING, help: 'move it far', act: by(cursor.slide, 1 / 8)},
  {back: [','], keys: ['.'], modes: BROWSING, help: 'move it by one point', act: cursor.nudge},
  {back: ['home', '^'], keys: ['end', '$'], modes: BROWSING, help: 'to the start, and the end', act: cursor.toEnd},
  {
    back: ['['],
    keys: [']'],
    modes: BROWSING,
    help: 'previous, next checkpoint',
    hint: 'checkpoint',
    act: cursor.walkCheckpoints,
  },
  {back: ['N'], keys: ['n'], modes: BROWSING, help: 'previous and next event', hint: 'event', act: cursor.walkEvents},
  {keys: ['B'], modes: BROWSING, help: 'to the best step', act: explorer => bar.runCommand(explorer, 'goto best')},
  {back: ['-'], keys: ['+', '='], modes: BROWSING, help: 'zoom out and in around it', hint: 'zoom', act: cursor.zoom},
  {keys: ['0'], modes: BROWSING, help: 'zoom all the way out', act: by(cursor.zoom, -Infinity)},
  {keys: ['y'], modes: BROWSING, help: "copy the checkpoint's path", hint: 'copy', act: rows.copyPath},
];

const LOOKS: readonly Binding[] = [
  {keys: ['r'], modes: BROWSING, help: 'the listed runs as a table', hint: 'table', act: runs.showTable},
  look('i', 'info', 'info and config', 'info'),
  look('c', 'checkpoints', 'checkpoints'),
  look('b', 'best', 'best step and checkpoint'),
  look('o', 'log', 'job output at the cursor', 'log'),
  look('E', 'events', 'events'),
  look('D', 'diff', 'config against the marked runs'),
  look('C', 'compare within 1%', 'check against the marked run'),
  look('!', 'problems', 'files that were not read'),
];

const CHARTS: readonly Binding[] = [
  {keys: ['L'], modes: BROWSING, help: 'logarithmic y axis', act: explorer => charts.toggleFlag(explorer, 'log')},
  {keys: ['s'], modes: BROWSING, help: 'smooth more, then not', hint: 'smooth', act: charts.cycleSmoothing},
  {keys: ['x'], modes: BROWSING, help: 'x axis: time, tokens, …', act: charts.cycleAxis},
  {keys: ['Y'], modes: BROWSING, help: 'the full y range', act: explorer => charts.toggleFlag(explorer, 'full')},
  {keys: ['S'], modes: BROWSING, help: 'style: dots or line', act: charts.cycleStyle},
];

const CELLS: readonly Binding[] = [
  {...UP_DOWN, modes: ['cells'], help: 'previous and next cell', hint: 'cell', act: cells.selectCell},
  {...ENDS, modes: ['cells'], help: 'first and last cell', act: by(cells.selectCell, Infinity)},
  {...PAGES, modes: ['cells'], help: 'scroll within the cell', act: rows.scrollPage},
  {keys: ['enter', 'f'], modes: PANES, help: 'show it full-screen', hint: 'full', act: cells.toggleEnlarged},
  {keys: ['a'], modes: PANES, help: 'add a cell below it', act: explorer => bar.openBar(explorer)},
  {keys: ['e'], modes: BROWSING, help: 'edit it', hint: 'edit', act: bar.editCell},
  {keys: ['d', 'delete'], modes: ['cells'], help: 'delete it', hint: 'delete', act: cells.deleteCell},
  {back: ['K'], keys: ['J'], modes: ['cells'], help: 'move it up and down', hint: 'move', act: cells.moveCell},
  {keys: ['u'], modes: PANES, help: 'undo', act: cells.undo},
  {keys: ['escape'], modes: ['cells'], help: 'back to the run list', act: cells.changePane},
];

const ENLARGED: readonly Binding[] = [
  {...UP_DOWN, modes: ['enlarged'], help: 'rows; on a chart, runs', hint: 'scroll', act: rows.scrollRows},
  {...PAGES, modes: ['enlarged'], help: 'a page of rows', act: rows.scrollPage},
  {...ENDS, modes: ['enlarged'], help: 'first and last row', act: by(rows.scrollRows, Infinity)},
  {keys: ['enter'], modes: ['enlarged'], help: "to the row's run and step", hint: 'go', act: rows.followRow},
  {keys: ['a'], modes: ['enlarged'], help: 'keep a look as a cell', act: cells.keepLook},
  {
    keys: ['escape', 'f', 'tab'],
    modes: ['enlarged'],
    help: 'back to the notebook',
    hint: 'back',
    act: cells.toggleEnlarged,
  },
];

const TYPING: readonly Binding[] = [
  {keys: ['/'], modes: BROWSING, help: 'find a checkpoint, run or metric', hint: 'find', act: finder.openFinder},
  {keys: [':'], modes: BROWSING, help: 'type a command', hint: 'command', act: explorer => bar.openBar(explorer)},
  {
    back: ['shift+tab'],
    keys: ['tab'],
    modes: ['bar'],
    help: 'complete the word',
    hint: 'complete',
    act: bar.completeWord,
  },
  {
    back: ['up', 'ctrl+p'],
    keys: ['down', 'ctrl+n'],
    modes: ['bar'],
    help: 'earlier commands',
    hint: 'history',
    act: bar.recall,
  },
  {keys: ['enter'], modes: ['bar'], help: 'run the command', hint: 'go', act: bar.submit},
  {
    back: ['up', 'ctrl+p', 'shift+tab'],
    keys: ['down', 'ctrl+n', 'tab'],
    modes: ['finder'],
    help: 'previous and next match',
    hint: 'choose',
    act: finder.moveInFinder,
  },
  {...PAGES, modes: ['finder'], help: 'a page of matches', act: byPage(finder.moveInFinder)},
  {keys: ['enter'], modes: ['finder'], help: 'go to the match', hint: 'go', act: finder.chooseHit},
  {keys: ['escape', 'ctrl+g'], modes: ['bar', 'finder'], help: 'cancel', hint: 'cancel', act: bar.cancel},
];

const GENERAL: readonly Binding[] = [
  {keys: ['?'], modes: BROWSING, help: 'this help', hint: 'help', act: explorer => explorer.set({help: 0})},
  {...UP_DOWN, modes: ['help'], help: 'scroll the help', hint: 'scroll', act: scrollHelp},
  {
    back: ['pageup'],
    keys: ['pagedown', 'space'],
    modes: ['help'],
    help: 'a page of help',
    hint: 'page',
    act: byPage(scrollHelp),
  },
  {
    keys: ['escape', '?', 'enter'],
    modes: ['help'],
    help: 'close the help',
    hint: 'back',
    act: explorer => explorer.set({help: undefined}),
  },
  {keys: ['ctrl+l'], modes: ANYWHERE, help: 'draw the screen again', act: explorer => explorer.host.redraw()},
  {keys: ['ctrl+z'], modes: ANYWHERE, help: 'suspend', act: explorer => explorer.host.suspend()},
  {keys: ['q'], modes: [...BROWSING, 'help'], help: 'quit', hint: 'quit', act: explorer => explorer.host.quit()},
  {keys: ['ctrl+c'], modes: ANYWHERE, help: 'quit from anywhere', act: explorer => explorer.host.quit()},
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
  const binding = bindingsIn(mode).find(({keys, back = []}) => [...keys, ...back].includes(key.name));
  if (explorer.state.message) explorer.set({message: undefined});
  if (binding) binding.act(explorer, binding.keys.includes(key.name) ? 1 : -1);
  else if (mode === 'bar') bar.typeInBar(explorer, key);
  else if (mode === 'finder') finder.typeInFinder(explorer, key);
  else if (key.name === 'paste') {
    // Pasted text is never taken for keys: it waits in the command bar.
    bar.openBar(explorer);
    bar.typeInBar(explorer, key);
  }
}

function scrollHelp(explorer: Explorer, lines: number): void {
  const {help = 0, size} = explorer.state;
  const last = helpLines(KEYMAP, size.columns).length - (size.rows - 2);
  explorer.set({help: clamp(help + lines, 0, last)});
}
