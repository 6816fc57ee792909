import {statusOf} from '../analysis/status.ts';
import type {Context, View} from '../commands/command.ts';
import type {Catalog, Snapshot} from '../load/catalog.ts';
import {type Cell, textOf} from './cells.ts';
import {EventFinder} from './event-finder.ts';
import type {OwnFiles} from './files.ts';
import {type Computed, compute, type Outcome} from './outcome.ts';
import {OutputFetcher} from './output-fetcher.ts';
import {Roster} from './roster.ts';

export const NO_VIEW: View = {marked: [], joins: []};

/** A cell that has something to show for the focused run. */
export type Showing = {readonly cell: Cell; readonly text: string};

const OUTPUT_REACH = {explorer: 200, printed: 10};
const MOST_PICTURED = 64;
const UNDO_DEPTH = 200;

/** All that the explorer and printed output share: the runs, the view, and the cells with their results. */
export class Notebook {
  readonly #catalog: Catalog;
  readonly #roster: Roster;
  readonly #events: EventFinder;
  readonly #output: OutputFetcher;
  readonly #listeners = new Set<() => void>();
  readonly #computed = new WeakMap<Cell, Computed>();
  readonly #undo: (readonly Cell[])[] = [];
  readonly #ticker: NodeJS.Timeout | undefined;
  #cells: readonly Cell[] = [];
  #view = NO_VIEW;
  #now = Date.now() / 1000;
  #context: Context | undefined;
  readonly ownFiles: OwnFiles = new Map();

  constructor(catalog: Catalog, mode: 'explorer' | 'printed') {
    const changed = (): void => this.#changed();
    const live = mode === 'explorer';
    this.#catalog = catalog;
    this.#roster = new Roster(live);
    this.#events = new EventFinder(live ? changed : undefined);
    this.#output = new OutputFetcher(catalog, OUTPUT_REACH[mode], changed);
    catalog.subscribe(() => this.#tick());
    // The clock only matters while some run is going, so a screen of finished runs is never redrawn.
    const tickIfRunning = (): void => {
      if (this.snapshot.runs.some(run => statusOf(run, this.#now) === 'running')) this.#tick();
    };
    this.#ticker = live ? setInterval(tickIfRunning, 1000).unref() : undefined;
  }

  get snapshot(): Snapshot {
    return this.#catalog.snapshot;
  }

  get cells(): readonly Cell[] {
    return this.#cells;
  }

  get view(): View {
    return this.#view;
  }

  get context(): Context {
    const view = this.#view;
    this.#context ??= {
      ...this.#roster.lineup(this.snapshot.runs, view, this.#now),
      view,
      mostPictured: MOST_PICTURED,
      cursor: view.cursor,
      picked: view.picked,
      now: this.#now,
      problems: this.snapshot.problems,
      colourOf: this.#roster.colourOf,
      eventsOf: this.#events.eventsOf,
      outputAt: this.#output.outputAt,
    };
    return this.#context;
  }

  get showing(): Showing[] {
    const {focused, scope} = this.context;
    return this.#cells.flatMap(cell => {
      const text = textOf(cell, focused ?? scope[0]);
      return text === undefined ? [] : [{cell, text}];
    });
  }

  /** Whether results may still change without any new data or command. */
  get busy(): boolean {
    return this.#events.busy || this.#output.busy;
  }

  subscribe(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** What a cell gives now. It is computed again only if something that it read has changed. */
  outcomeOf({cell, text}: Showing, context = this.context): Outcome {
    let computed = this.#computed.get(cell);
    if (computed?.text !== text || !computed.holdsIn(context)) {
      computed = compute(text, context);
      this.#computed.set(cell, computed);
    }
    return computed.outcome;
  }

  /** What a cell gives for all its runs, once all that it waits for has come. */
  async finalOutcomeOf(showing: Showing): Promise<Outcome> {
    for (;;) {
      const outcome = this.outcomeOf(showing, {...this.context, mostPictured: Infinity});
      if (!this.busy) return outcome;
      await this.nextChange();
    }
  }

  nextChange(): Promise<void> {
    return new Promise(resolve => {
      const stop = this.subscribe(() => {
        stop();
        resolve();
      });
    });
  }

  changeView(change: Partial<View>): void {
    // A run that the list's filter hides cannot have the focus, so going there lifts the filter.
    const hidden =
      change.focus !== undefined &&
      this.#view.list &&
      !('list' in change) &&
      !this.context.listed.some(run => run.id === change.focus);
    this.#view = {...this.#view, ...change, ...(hidden ? {list: undefined} : {})};
    if (change.focus) this.#catalog.prefer(change.focus);
    this.#changed();
  }

  setCells(cells: readonly Cell[]): void {
    if (this.#cells.length > 0 || this.#undo.length > 0) this.#undo.push(this.#cells);
    if (this.#undo.length > UNDO_DEPTH) this.#undo.shift();
    this.#cells = cells;
    this.#changed();
  }

  /** Takes back the last change of cells, if there was one. */
  undo(): boolean {
    const before = this.#undo.pop();
    if (!before) return false;
    this.#cells = before;
    this.#changed();
    return true;
  }

  close(): void {
    clearInterval(this.#ticker);
    this.#events.close();
  }

  #tick(): void {
    this.#now = Date.now() / 1000;
    this.#context = undefined;
    // Once all runs are there, the focus stays on its run, whatever appears above it.
    const focus = this.#view.focus ?? (this.snapshot.loading ? undefined : this.context.focused?.id);
    if (focus !== this.#view.focus) this.#view = {...this.#view, focus};
    this.#changed();
  }

  #changed(): void {
    this.#context = undefined;
    for (const listener of [...this.#listeners]) listener();
  }
}
