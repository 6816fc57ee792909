import {isDeepStrictEqual} from 'node:util';
import {reasonOf} from '../load/disk/files.ts';
import {haveSameItems} from '../model/memo.ts';
import {cellOf, defaultCells, SLOTS} from './cells.ts';
import type {Notebook} from './notebook.ts';
import type {StateFile} from './state-file.ts';
import {type Fault, type State, viewOf} from './state-format.ts';
import {merge, type Past, pastAfterSaving} from './state-merge.ts';

/**
 * `resume` brings the saved state back. `fresh` sets it aside at the first change. `beside` is for a notebook that is
 * opened from a file: nothing is saved before `opened`, and then only what the user adds.
 */
export type Start = 'resume' | 'fresh' | 'beside';

/** Milliseconds after which a move of the focus or cursor is saved. All else is saved at once. */
const PLACE_DELAY = 2000;

const BLANK: State = {cells: SLOTS.map(slot => ({slot})), history: [], marked: [], joins: [], files: {}};

/** Saves a notebook's cells, view and command history as they change, and brings them back at the next start. */
export class Keeper {
  readonly #file: StateFile;
  readonly #notebook: Notebook;
  readonly #start: Start;
  #history: readonly string[];
  /** Undefined until there is something to tell changes from. */
  #past: Past | undefined;
  #seen: readonly unknown[] = [];
  #hasWritten = false;
  #isFailing = false;
  #writing: Promise<void> = Promise.resolve();
  #timer: NodeJS.Timeout | undefined;
  /** Something for the user to know about the saved state. */
  readonly notice: string | undefined;
  /** Called when saving starts to fail. */
  onFault: (message: string) => void = () => {};

  constructor(file: StateFile, notebook: Notebook, start: Start) {
    this.#file = file;
    this.#notebook = notebook;
    this.#start = start;
    const found = file.peek();
    const resumed = start === 'resume' && typeof found === 'object' ? found : undefined;
    this.#history = typeof found === 'object' ? found.history : [];
    for (const entry of Object.entries(resumed?.files ?? {})) notebook.ownFiles.set(...entry);
    notebook.setCells(resumed ? resumed.cells.map(cellOf) : defaultCells());
    if (resumed) notebook.changeView(viewOf(resumed));
    this.notice = noticeOf(typeof found === 'string' ? found : resumed, file.path);
    if (start !== 'beside') this.opened();
    notebook.subscribe(() => this.#changed());
  }

  /** Newest first. */
  get history(): readonly string[] {
    return this.#history;
  }

  /** Whether there are cells, marks or filters that are not on disk. */
  get hasUnsavedWork(): boolean {
    return !!this.#past && !isDeepStrictEqual(workIn(this.#current()), workIn(this.#past.saved));
  }

  /** Takes the notebook as it is now for the starting point. */
  opened(): void {
    const state = this.#current();
    this.#past = {saved: state, inherited: state};
    this.#seen = this.#watched();
  }

  remember(command: string): void {
    this.#history = [command, ...this.#history.filter(each => each !== command)];
    this.#changed();
  }

  /** Resolves once all changes so far are on disk, or have failed to get there. */
  flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#writing = this.#writing.then(() => this.#save());
    return this.#writing;
  }

  /** The parts that are saved at once, which keep their identity until they change. */
  #watched(): unknown[] {
    const {cells, view} = this.#notebook;
    return [cells, this.#history, view.marked, view.joins, view.steps, view.where, view.list];
  }

  #changed(): void {
    if (!this.#past) return;
    const {focus, cursor} = this.#notebook.view;
    // The first focus is the notebook's doing, and only looking at runs leaves no file behind.
    this.#past = {...this.#past, saved: {...this.#past.saved, focus: this.#past.saved.focus ?? focus}};
    const watched = this.#watched();
    if (!haveSameItems(watched, this.#seen)) void this.flush();
    else if (!this.#isFailing && (focus !== this.#past.saved.focus || cursor !== this.#past.saved.cursor))
      this.#timer ??= setTimeout(() => void this.flush(), PLACE_DELAY).unref();
    this.#seen = watched;
  }

  #current(): State {
    const {cells, view, ownFiles} = this.#notebook;
    return {
      cells: cells.map(cell => ('text' in cell ? {text: cell.text} : {slot: cell.slot})),
      history: this.#history,
      marked: view.marked,
      joins: view.joins.map(each => each.text),
      steps: view.steps?.text,
      where: view.where?.text,
      list: view.list?.text,
      focus: view.focus,
      cursor: view.cursor,
      files: Object.fromEntries(ownFiles),
    };
  }

  /** Once it has written, it looks again even without a change: another explorer may have written at the same instant. */
  async #save(): Promise<void> {
    const past = this.#past;
    const ours = this.#current();
    if (!past || (!this.#hasWritten && isDeepStrictEqual(ours, past.saved))) return;
    try {
      const theirs = await this.#theirs();
      const merged = merge(ours, theirs ?? (this.#start === 'beside' ? BLANK : ours), past);
      if (JSON.stringify(merged) !== JSON.stringify(theirs)) await this.#file.write(merged);
      this.#past = pastAfterSaving(ours, past);
      this.#hasWritten = true;
      this.#isFailing = false;
    } catch (error) {
      if (!this.#isFailing) this.onFault(`changes are not being saved (${reasonOf(error)}); keep them with :save FILE`);
      this.#isFailing = true;
    }
  }

  /** The state on disk that is to be merged with, after setting aside one that is not. */
  async #theirs(): Promise<State | undefined> {
    const found = await this.#file.read();
    if (found === 'newer') throw new Error('the state file is from a newer trainview');
    const isReplaced = this.#start === 'fresh' && !this.#hasWritten;
    if (found === undefined || (found !== 'damaged' && !isReplaced)) return found;
    await this.#file.setAside(found === 'damaged' ? found : 'before');
    return undefined;
  }
}

function workIn({cells, marked, joins, steps, where, list}: State): unknown[] {
  return [cells, marked, joins, steps, where, list];
}

function noticeOf(found: State | Fault | undefined, path: string): string | undefined {
  if (found === 'newer') return 'the saved state is from a newer trainview and is left as it is';
  if (found === 'damaged') return `the saved state is damaged; the next save moves it to ${path}.damaged`;
  return found && !isDeepStrictEqual(workIn(found), workIn(BLANK))
    ? 'as you left it; trainview --fresh starts afresh'
    : undefined;
}
