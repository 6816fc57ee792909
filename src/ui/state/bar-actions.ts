import type {Effect} from '../../commands/command.ts';
import {complete} from '../../commands/complete.ts';
import {parse} from '../../commands/index.ts';
import {Mistake} from '../../language/syntax.ts';
import {type Cell, cellOf} from '../../notebook/cells.ts';
import type {Direction} from '../../notebook/cursor.ts';
import {applyToFile, applyView} from '../../notebook/effects.ts';
import type {Key} from '../keys.ts';
import {addCell, keepLook, rewriteCell} from './cell-actions.ts';
import {Editor} from './editor.ts';
import type {Bar, Explorer} from './explorer.ts';

export function openBar(explorer: Explorer, text = '', editing?: Cell): void {
  explorer.set({bar: {editor: new Editor(text, explorer.commands.history), editing}});
}

export function editCell(explorer: Explorer): void {
  const {current} = explorer;
  if (current) openBar(explorer, current.text, current.cell);
}

export function typeInBar(explorer: Explorer, key: Key): void {
  const {editor, editing} = explorer.state.bar as Bar;
  const leaves = key.name === 'backspace' && editor.text === '';
  editor.press(key);
  explorer.set({bar: leaves ? undefined : {editor, editing}});
}

export function recall(explorer: Explorer, direction: Direction): void {
  typeInBar(explorer, {name: 'history', keypress: {name: direction < 0 ? 'up' : 'down'}});
}

export function cancel(explorer: Explorer): void {
  explorer.set({bar: undefined, finder: undefined});
}

/** Puts the next completion in place of the word before the caret. The only one there is gets a space after it. */
export function completeWord(explorer: Explorer, direction: Direction): void {
  const {editor, editing, cycle} = explorer.state.bar as Bar;
  const {start, words} = cycle ?? complete(editor.text.slice(0, editor.caret), explorer.notebook.context);
  if (words.length === 0) return;
  const index = ((cycle?.index ?? (direction > 0 ? -1 : 0)) + direction + words.length) % words.length;
  editor.replaceFrom(start, words.length === 1 && !words[0].endsWith('(') ? `${words[0]} ` : words[index]);
  explorer.set({bar: {editor, editing, cycle: words.length > 1 ? {start, words, index} : undefined}});
}

/** A command with a mistake stays in the bar, to be put right. */
export function submit(explorer: Explorer): void {
  const bar = explorer.state.bar as Bar;
  const {text} = bar.editor;
  const mistake = text.trim() ? attempt(explorer, text, bar.editing) : undefined;
  if (text.trim() && !mistake) explorer.commands.remember(text.trim());
  explorer.set({bar: mistake && {editor: bar.editor, editing: bar.editing, mistake}});
}

/** Runs a command on a key's behalf. */
export function runCommand(explorer: Explorer, text: string): void {
  const mistake = attempt(explorer, text);
  if (mistake) explorer.say(mistake.message, 'bad');
}

function attempt(explorer: Explorer, text: string, editing?: Cell): Mistake | undefined {
  const {notebook} = explorer;
  if (/^\s*q(?:uit)?!?\s*$/.test(text)) return void explorer.host.quit();
  try {
    const {statement, command} = parse(text);
    if ('act' in command) return void apply(explorer, command.act(statement, notebook.context));
    const cell = cellOf({text: text.trim()});
    const outcome = notebook.outcomeOf({cell, text});
    // While runs are loading, a name that is unknown now may be known in a moment.
    if (outcome instanceof Mistake && !notebook.snapshot.loading) return outcome;
    if (editing) rewriteCell(explorer, editing, text.trim());
    else if (command.name === 'help') explorer.set({enlarged: {cell}});
    else addCell(explorer, cell);
    return undefined;
  } catch (error) {
    if (error instanceof Mistake) return error;
    throw error;
  }
}

function apply(explorer: Explorer, effect: Effect): void {
  if (effect.kind === 'view') {
    applyView(effect, explorer.notebook);
    explorer.set({paged: undefined, message: effect.remark === undefined ? undefined : [{text: effect.remark}]});
    return;
  }
  // A quick look is what the user is looking at, so it goes into the file.
  if (effect.kind !== 'open' && explorer.enlarged) keepLook(explorer);
  explorer.say(`${effect.kind} ${effect.file}…`, 'dim');
  explorer.track(
    applyToFile(effect, explorer.notebook).then(
      ({remark, skipped}) => explorer.say([remark, ...skipped].join('; '), skipped.length > 0 ? 'warning' : undefined),
      (error: Error) => explorer.say(error.message, 'bad'),
    ),
  );
}
