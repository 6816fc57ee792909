import {clamp} from '../../model/clamp.ts';
import {type Cell, cellOf} from '../../notebook/cells.ts';
import type {Direction} from '../../notebook/cursor.ts';
import type {Showing} from '../../notebook/notebook.ts';
import type {Explorer} from './explorer.ts';

/** Puts a new cell below the selected one, and selects it. */
export function addCell(explorer: Explorer, cell: Cell): void {
  const {notebook, selected, state} = explorer;
  const after = selected ? notebook.cells.indexOf(selected.cell) : -1;
  notebook.setCells(notebook.cells.toSpliced(after + 1, 0, cell));
  explorer.set({selected: cell.id, enlarged: state.enlarged && {cell}});
}

/** Gives a cell other text, be it in the notebook or a quick look. */
export function rewriteCell(explorer: Explorer, {id}: Cell, text: string): void {
  const {notebook, state} = explorer;
  const cell = {id, text};
  if (notebook.cells.some(each => each.id === id))
    notebook.setCells(notebook.cells.map(each => (each.id === id ? cell : each)));
  if (state.enlarged?.cell.id === id) explorer.set({enlarged: {cell}});
  else if (!state.enlarged) explorer.set({selected: id});
}

export function deleteCell(explorer: Explorer): void {
  const {notebook, selected} = explorer;
  if (!selected) return;
  const at = notebook.cells.indexOf(selected.cell);
  const cells = notebook.cells.toSpliced(at, 1);
  notebook.setCells(cells);
  explorer.set({selected: (cells[at] ?? cells.at(-1))?.id});
  explorer.say(`deleted ${selected.text}; u brings it back`);
}

export function undo(explorer: Explorer): void {
  const {notebook} = explorer;
  const before = notebook.cells;
  if (!notebook.undo()) {
    explorer.say('nothing to undo');
    return;
  }
  const restored = notebook.cells.find(cell => !before.includes(cell));
  if (restored) explorer.set({selected: restored.id});
}

function neighbourOf({notebook: {showing}, selected}: Explorer, by: number): Showing | undefined {
  const at = showing.findIndex(({cell}) => cell === selected?.cell);
  return showing[clamp(at + by, 0, showing.length - 1)];
}

export function selectCell(explorer: Explorer, by: number): void {
  explorer.set({selected: neighbourOf(explorer, by)?.cell.id});
}

export function moveCell(explorer: Explorer, direction: Direction): void {
  const {notebook, selected} = explorer;
  const other = neighbourOf(explorer, direction)?.cell;
  if (!selected || !other || other === selected.cell) return;
  notebook.setCells(
    notebook.cells.map(cell => (cell === other ? selected.cell : cell === selected.cell ? other : cell)),
  );
  explorer.set({selected: selected.cell.id});
}

export function toggleEnlarged(explorer: Explorer): void {
  const {state, selected} = explorer;
  explorer.set({enlarged: state.enlarged || !selected ? undefined : {cell: selected.cell}});
}

/** Shows a command on the whole screen without adding it to the notebook; the same key again closes it. */
export function peek(explorer: Explorer, text: string): void {
  explorer.set({enlarged: explorer.enlarged?.text === text ? undefined : {cell: cellOf({text})}});
}

export function keepLook(explorer: Explorer): void {
  const {enlarged, notebook} = explorer;
  if (enlarged && !notebook.cells.includes(enlarged.cell)) addCell(explorer, enlarged.cell);
  explorer.set({enlarged: undefined});
}

export function changePane(explorer: Explorer): void {
  explorer.set({pane: explorer.state.pane === 'runs' ? 'cells' : 'runs'});
}
