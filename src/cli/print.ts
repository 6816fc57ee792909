import {once} from 'node:events';
import {parse} from '../commands/index.ts';
import {Mistake} from '../language/syntax.ts';
import {cellOf, overviewOf} from '../notebook/cells.ts';
import {applyToFile, applyView, entryOf} from '../notebook/effects.ts';
import type {Notebook, Showing} from '../notebook/notebook.ts';
import {entryText, type Paper} from '../render/report.ts';
import {complain, complainOfMistake} from './complaints.ts';

/** Runs commands one after the other, and prints each cell's result as it stands at that point. */
export class Printer {
  readonly #notebook: Notebook;
  readonly #paper: Paper;
  #printed = 0;
  /** 1 once a check has failed; 2 once a command was wrong. */
  status = 0;

  constructor(notebook: Notebook, paper: Paper) {
    this.#notebook = notebook;
    this.#paper = paper;
  }

  /** A wrong cell does not stop the others, but after a wrong change of view they would show the wrong thing. */
  async run(commands: readonly string[]): Promise<void> {
    for (const text of commands) {
      try {
        await this.#runOne(text);
      } catch (error) {
        if (!(error instanceof Mistake)) throw error;
        complainOfMistake(error, text);
        this.status = 2;
        return;
      }
    }
  }

  /** The notebook's cells or, when it has none, the default notebook. */
  async printAll(): Promise<void> {
    this.#fillIfEmpty();
    for (const showing of this.#notebook.showing) await this.#print(showing, true);
  }

  async #runOne(text: string): Promise<void> {
    const notebook = this.#notebook;
    const {statement, command} = parse(text);
    if ('show' in command) {
      const cell = cellOf({text});
      notebook.setCells([...notebook.cells, cell]);
      return this.#print({cell, text}, this.#paper.titled);
    }
    const effect = command.act(statement, notebook.context);
    if (effect.kind === 'view') return applyView(effect, notebook);
    if (effect.kind === 'open') {
      for (const line of (await applyToFile(effect, notebook)).skipped) complain(line);
      return this.printAll();
    }
    this.#fillIfEmpty();
    complain((await applyToFile(effect, notebook)).remark);
  }

  #fillIfEmpty(): void {
    const {cells, context} = this.#notebook;
    if (cells.length === 0) this.#notebook.setCells(overviewOf(context.scope).map(text => cellOf({text})));
  }

  async #print(showing: Showing, titled: boolean): Promise<void> {
    const outcome = await this.#notebook.finalOutcomeOf(showing);
    if (outcome instanceof Mistake) {
      complainOfMistake(outcome, showing.text);
      this.status = 2;
      const showsErrors = titled && (this.#paper.format === 'text' || this.#paper.format === 'md');
      if (!showsErrors) return;
    } else if (outcome.failed) {
      this.status = Math.max(this.status, 1);
    }
    const entry = await entryOf(showing, this.#notebook);
    for (const piece of entryText(entry, {...this.#paper, titled}, this.#printed++ === 0)) {
      if (!process.stdout.write(piece)) await once(process.stdout, 'drain');
    }
  }
}
