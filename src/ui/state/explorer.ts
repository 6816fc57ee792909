import type {Completions} from '../../commands/complete.ts';
import type {Mistake} from '../../language/syntax.ts';
import type {Line, Tone} from '../../model/result.ts';
import type {Cell} from '../../notebook/cells.ts';
import type {Notebook, Showing} from '../../notebook/notebook.ts';
import type {Editor} from './editor.ts';

export type Size = {readonly columns: number; readonly rows: number};

/** What the explorer needs from the terminal and the process around it. */
export type Host = {
  copy(text: string): void;
  redraw(): void;
  suspend(): void;
  quit(): void;
};

export type History = {readonly history: readonly string[]; remember(command: string): void};

export type Bar = {
  readonly editor: Editor;
  /** The cell whose text is being edited; without one, the command is new. */
  readonly editing?: Cell | undefined;
  readonly mistake?: Mistake | undefined;
  /** Set while Tab is going through the completions. */
  readonly cycle?: (Completions & {readonly index: number}) | undefined;
};

export type Finder = {readonly editor: Editor; readonly index: number};

/** A cell on the whole screen: one of the notebook's, or a quick look that is not part of it. */
export type Enlarged = {readonly cell: Cell; readonly row?: number | undefined};

export type ScreenState = {
  readonly size: Size;
  readonly pane: 'runs' | 'cells';
  /** The id of the selected cell; at first, the notebook's first chart. */
  readonly selected?: number | undefined;
  /** The row that paging has brought a cell to, until the cursor or the focus moves. */
  readonly paged?: {readonly id: number; readonly row: number} | undefined;
  readonly enlarged?: Enlarged | undefined;
  readonly bar?: Bar | undefined;
  readonly finder?: Finder | undefined;
  /** How far the help is scrolled, while it is open. */
  readonly help?: number | undefined;
  /** Stays until the next key. */
  readonly message?: Line | undefined;
};

export type Mode = 'runs' | 'cells' | 'enlarged' | 'bar' | 'finder' | 'help';

/** The state of the screen, outside React, so that each key of a batch sees what the one before it did. */
export class Explorer {
  readonly notebook: Notebook;
  readonly host: Host;
  readonly commands: History;
  /** The paths as they were typed. */
  readonly title: string;
  /** The id of the cell at the top of the notebook pane, as the last layout left it. */
  topCell: number | undefined;
  #state: ScreenState;
  #tasks: Promise<unknown> = Promise.resolve();
  #version = 0;
  #due = false;
  readonly #listeners = new Set<() => void>();

  constructor(notebook: Notebook, options: {host: Host; commands: History; title: string; size: Size}) {
    this.notebook = notebook;
    this.host = options.host;
    this.commands = options.commands;
    this.title = options.title;
    this.#state = {size: options.size, pane: 'runs'};
    notebook.subscribe(() => this.#changed());
  }

  get state(): ScreenState {
    return this.#state;
  }

  get mode(): Mode {
    const {help, bar, finder, enlarged, pane} = this.#state;
    return bar ? 'bar' : finder ? 'finder' : help !== undefined ? 'help' : enlarged ? 'enlarged' : pane;
  }

  /** The selected cell or, when the focused run has nothing for it, the next one that shows. */
  get selected(): Showing | undefined {
    const {showing, cells} = this.notebook;
    const at = cells.findIndex(cell => cell.id === this.#state.selected);
    if (at < 0) return showing.find(({text}) => /^(?:plot|timeline)\b/.test(text)) ?? showing[0];
    return showing.find(({cell}) => cells.indexOf(cell) >= at) ?? showing.at(-1);
  }

  /** What fills the screen, if anything does. */
  get enlarged(): Showing | undefined {
    const cell = this.#state.enlarged?.cell;
    const own = this.notebook.showing.find(each => each.cell.id === cell?.id);
    return own ?? (cell && 'text' in cell ? {cell, text: cell.text} : cell && this.selected);
  }

  /** The cell that a key acts on. */
  get current(): Showing | undefined {
    return this.enlarged ?? this.selected;
  }

  set(change: Partial<ScreenState>): void {
    this.#state = {...this.#state, ...change};
    this.#changed();
  }

  say(text: string, tone?: Tone): void {
    this.set({message: [{text, tone}]});
  }

  /** Notes work on files that must not be cut short by quitting. */
  track(task: Promise<void>): void {
    this.#tasks = Promise.all([this.#tasks, task]);
  }

  /** Resolves when the work on files is done. */
  async settled(): Promise<void> {
    await this.#tasks;
  }

  readonly subscribe = (listener: () => void): (() => void) => {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  };

  readonly version = (): number => this.#version;

  /** All the changes of one turn, such as a batch of keys, make one frame. */
  #changed(): void {
    if (this.#due) return;
    this.#due = true;
    queueMicrotask(() => {
      this.#due = false;
      this.#version++;
      for (const listener of this.#listeners) listener();
    });
  }
}
