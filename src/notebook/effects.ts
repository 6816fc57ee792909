import {extname} from 'node:path';
import {setImmediate} from 'node:timers/promises';
import type {Effect} from '../commands/command.ts';
import {Mistake} from '../language/syntax.ts';
import {counted} from '../model/figures.ts';
import {documentText, type Entry} from '../render/report.ts';
import {cursorTo} from './cursor.ts';
import {absolute, checkWritable, readSmallFile, stampOf, writeOwnFile} from './files.ts';
import type {Notebook, Showing} from './notebook.ts';
import {linesOf, replay, scriptOf} from './script.ts';

type FileEffect = Exclude<Effect, {kind: 'view'}>;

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
  const format = (['md', 'csv', 'json'] as const).find(known => extname(file).toLowerCase() === `.${known}`);
  if (kind === 'export' && !format)
    throw new Mistake(`cannot tell how to export ${file}; end its name in .md, .csv or .json`);
  await checkWritable(file, notebook.ownFiles, replace);
  await writeOwnFile(
    file,
    kind === 'export' && format ? await exported(notebook, format) : scriptOf(notebook),
    notebook.ownFiles,
  );
  return {remark: `${kind === 'save' ? 'saved' : 'exported'} ${absolute(file)}`, skipped: []};
}

export async function readNotebook(file: string): Promise<string[]> {
  return linesOf(await readSmallFile(file), file);
}

/** Names of runs mean nothing until the runs are there, so this waits for the first load. */
export async function openLines(lines: readonly string[], file: string, notebook: Notebook): Promise<string[]> {
  notebook.ownFiles.set(absolute(file), (await stampOf(absolute(file))) ?? '');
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
async function exported(notebook: Notebook, format: 'md' | 'csv' | 'json'): Promise<Buffer> {
  const entries: Entry[] = [];
  for (const showing of notebook.showing) entries.push(await entryOf(showing, notebook));
  const {scope, view} = notebook.context;
  const names = scope.length > 6 ? counted(scope.length, 'run') : scope.map(run => run.name).join(', ');
  const pieces: Buffer[] = [];
  for (const piece of documentText(
    entries,
    format,
    [names, view.steps?.text, view.where?.text].filter(Boolean).join(' · '),
  )) {
    pieces.push(Buffer.from(piece));
    await setImmediate();
  }
  return Buffer.concat(pieces);
}
