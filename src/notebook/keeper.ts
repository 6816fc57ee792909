import {createHash} from 'node:crypto';
import {readFileSync} from 'node:fs';
import {mkdir, readFile, rename} from 'node:fs/promises';
import {homedir} from 'node:os';
import {dirname, isAbsolute, join, resolve} from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import {cellOf, defaultCells} from './cells.ts';
import {reasonOf} from './files.ts';
import type {Notebook} from './notebook.ts';
import {keyOf, merge, type Reading, readState, STATE_VERSION, type State, viewOf} from './state-format.ts';

/** The state file for a set of paths, under the XDG state folder. */
export function stateFileFor(paths: readonly string[], env: NodeJS.ProcessEnv): string {
  const home =
    env.XDG_STATE_HOME && isAbsolute(env.XDG_STATE_HOME) ? env.XDG_STATE_HOME : join(homedir(), '.local', 'state');
  const key = [...new Set(paths.map(path => resolve(path)))].sort().join('\0');
  return join(home, 'trainview', `${createHash('sha256').update(key).digest('hex').slice(0, 16)}.json`);
}

/** `resume` brings the saved state back. `fresh` sets it aside at the first change; `beside` leaves its cells in it. */
export type Start = 'resume' | 'fresh' | 'beside';

/** Milliseconds after which a move of the focus or cursor is saved. All else is saved at once. */
const PLACE_DELAY = 2000;

/** Saves a notebook's cells, view and command history as they change, and brings them back at the next start. */
export class Keeper {
  readonly #file: string;
  readonly #notebook: Notebook;
  readonly #everHad = new Set<string>();
  #history: readonly string[] = [];
  /** What was last written, or was there at the start. */
  #saved: State;
  #seen: readonly unknown[];
  #replacing: boolean;
  #writing: Promise<void> = Promise.resolve();
  #timer: NodeJS.Timeout | undefined;
  /** Something for the user to know about the saved state. */
  notice: string | undefined;
  /** Called when saving starts to fail. */
  onFault: (message: string) => void = () => {};
  /** Whether the last try to save went wrong. */
  failing = false;

  constructor(file: string, notebook: Notebook, start: Start) {
    this.#file = file;
    this.#notebook = notebook;
    this.#replacing = start === 'fresh';
    const found = this.#find();
    const state = found && 'state' in found ? found.state : undefined;
    this.#history = state?.history ?? [];
    for (const entry of Object.entries(state?.files ?? {})) if (start === 'resume') notebook.ownFiles.set(...entry);
    notebook.setCells(state && start === 'resume' ? state.cells.map(cellOf) : defaultCells());
    if (state && start === 'resume') notebook.changeView(viewOf(state));
    if (found && 'fault' in found) {
      this.notice =
        found.fault === 'newer'
          ? 'the saved state is from a newer trainview and is left as it is'
          : `the saved state is damaged; it is kept as ${file}.damaged`;
    } else if (
      state &&
      start === 'resume' &&
      (state.steps || state.where || state.list || state.marked.length > 0 || state.cells.some(cell => 'text' in cell))
    ) {
      this.notice = 'as you left it; trainview --fresh starts afresh';
    }
    this.#saved = this.#current();
    this.#seen = this.#work();
    notebook.subscribe(() => this.#changed());
  }

  /** Newest first. */
  get history(): readonly string[] {
    return this.#history;
  }

  remember(command: string): void {
    this.#history = [command, ...this.#history.filter(each => each !== command)];
    this.#changed();
  }

  /** Resolves once all changes so far are on disk, or have failed to get there. */
  flush(): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    this.#writing = this.#writing.then(() => this.#write());
    return this.#writing;
  }

  #find(): Reading | undefined {
    try {
      return readState(readFileSync(this.#file, 'utf8'));
    } catch {
      return undefined;
    }
  }

  /** The parts that are the user's work, which keep their identity until they change. */
  #work(): unknown[] {
    const {cells, view} = this.#notebook;
    return [cells, this.#history, view.marked, view.joins, view.steps, view.where, view.list];
  }

  #changed(): void {
    const work = this.#work();
    const {focus, cursor} = this.#notebook.view;
    if (work.some((part, index) => part !== this.#seen[index])) void this.flush();
    else if (this.#saved.focus === undefined && this.#saved.cursor === cursor) this.#saved = {...this.#saved, focus};
    else if (focus !== this.#saved.focus || cursor !== this.#saved.cursor)
      this.#timer ??= setTimeout(() => void this.flush(), PLACE_DELAY).unref();
    this.#seen = work;
  }

  #current(): State {
    const {cells, view, ownFiles} = this.#notebook;
    const contents = cells.map(cell => ('text' in cell ? {text: cell.text} : {slot: cell.slot}));
    for (const content of contents) this.#everHad.add(keyOf(content));
    return {
      cells: contents,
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

  async #write(): Promise<void> {
    const ours = this.#current();
    if (JSON.stringify(ours) === JSON.stringify(this.#saved)) return;
    try {
      const found = await readFile(this.#file, 'utf8').then(readState, () => undefined);
      if (found && 'fault' in found && found.fault === 'newer')
        throw new Error('the state file is from a newer trainview');
      if (found && ('fault' in found || this.#replacing))
        await rename(this.#file, `${this.#file}.${'fault' in found ? 'damaged' : 'before'}`);
      const theirs = found && 'state' in found && !this.#replacing ? found.state : {...ours, cells: []};
      this.#replacing = false;
      await mkdir(dirname(this.#file), {recursive: true, mode: 0o700});
      await writeFileAtomic(
        this.#file,
        `${JSON.stringify({version: STATE_VERSION, ...merge(ours, this.#saved, theirs, this.#everHad)})}\n`,
        {mode: 0o600},
      );
      this.#saved = ours;
      this.failing = false;
    } catch (error) {
      if (!this.failing) this.onFault(`changes are not being saved (${reasonOf(error)}); keep them with :save FILE`);
      this.failing = true;
    }
  }
}
