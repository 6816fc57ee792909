import {extname} from 'node:path';
import {setImmediate} from 'node:timers/promises';
import type {Context, Effect} from '../commands/command.ts';
import {Mistake} from '../language/syntax.ts';
import {counted} from '../model/figures.ts';
import type {Entry} from '../render/entry.ts';
import {type DocumentFormat, documentText} from '../render/report.ts';
import {cursorTo} from './cursor.ts';
import {absolute, adopt, checkWritable, readSmallFile, writeOwnFile} from './files.ts';
import type {Notebook, Showing} from './notebook.ts';
import {linesOf, replay, scriptOf} from './script.ts';

type FileEffect = Exclude<Effect, {kind: 'view'}>;

/** A report's title counts the runs when there are more than this. */
const MOST_IN_TITLE = 6;

/** Changes the view at once, so that the next key of a batch already sees it. */
export function applyView({change}: Extract<Effect, {kind: 'view'}>, notebook: Notebook): void {
  notebook.changeView(change);
  if ('cursor' in change) notebook.changeView({...cursorTo(change.cursor, notebook.context), picked: change.picked});
}

/** Does what `save`, `open` or `export` asked for, and says what it did. Rejects with `Mistake`. */
export async function applyToFile(
  effect: FileEffect,
  notebook: Notebook,
): Promise<{remark: string; skipped: readonly string[]}> {
  const {kind, file, replace} = effect;
  if (kind === 'open') {
    const skipped = await openLines(await readNotebook(file), file, notebook);
    return {remark: `opened ${file}: ${counted(notebook.cells.length, 'cell')}`, skipped};
  }
  const format = kind === 'export' ? exportFormatOf(file) : undefined;
  await checkWritable(file, notebook.ownFiles, replace);
  await writeOwnFile(file, format ? await exported(notebook, format) : scriptOf(notebook), notebook.ownFiles);
  return {remark: `${kind === 'save' ? 'saved' : 'exported'} ${absolute(file)}`, skipped: []};
}

function exportFormatOf(file: string): DocumentFormat {
  const format = (['md', 'csv', 'json'] as const).find(known => extname(file).toLowerCase() === `.${known}`);
  if (!format) throw new Mistake(`cannot tell how to export ${file}; end its name in .md, .csv or .json`);
  return format;
}

export async function readNotebook(file: string): Promise<string[]> {
  return linesOf(await readSmallFile(file), file);
}

/** Names of runs mean nothing until the runs are there, so this waits for the first load. */
export async function openLines(lines: readonly string[], file: string, notebook: Notebook): Promise<string[]> {
  await adopt(file, notebook.ownFiles);
  while (notebook.snapshot.loading) await notebook.nextChange();
  return replay(lines, notebook);
}

export async function entryOf(showing: Showing, notebook: Notebook): Promise<Entry> {
  const outcome = await notebook.finalOutcomeOf(showing);
  const {cursor, zoom} = notebook.view;
  return {
    text: showing.text,
    cursor,
    zoom,
    excerpt: notebook.context.focused !== undefined,
    ...(outcome instanceof Mistake ? {error: outcome.message} : {result: outcome}),
  };
}

/** Gives way between pieces, so that keys are answered while millions of rows are written out. */
async function exported(notebook: Notebook, format: DocumentFormat): Promise<Buffer> {
  const entries: Entry[] = [];
  for (const showing of notebook.showing) entries.push(await entryOf(showing, notebook));
  const pieces: Buffer[] = [];
  for (const piece of documentText(entries, format, titleOf(notebook.context))) {
    pieces.push(Buffer.from(piece));
    await setImmediate();
  }
  return Buffer.concat(pieces);
}

function titleOf({scope, view}: Context): string {
  const names = scope.length > MOST_IN_TITLE ? counted(scope.length, 'run') : scope.map(run => run.name).join(', ');
  return [names, view.steps?.text, view.where?.text].filter(Boolean).join(' · ');
}
