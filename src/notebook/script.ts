import {range} from 'd3-array';
import {tryParse} from '../commands/index.ts';
import {spellRun} from '../language/expression.ts';
import {Mistake} from '../language/syntax.ts';
import type {Run} from '../model/run.ts';
import {cellOf} from './cells.ts';
import {NO_VIEW, type Notebook} from './notebook.ts';

/** A saved notebook is this line and then a command on each line: first the view, then the cells. */
const HEADER = /^trainview notebook (\d+)$/;
const VERSION = 1;
/** A command has a limit to its length, so many marks take several lines. */
const MARKS_PER_LINE = 20;

/** Runs are named as a user would name them, so that the text also fits another folder of runs. */
export function scriptOf(notebook: Notebook): string {
  const {view, context} = notebook;
  const settings = [
    ...view.joins.map(join => join.text),
    view.list?.text,
    ...selectLines(context.marked),
    context.focused && `focus ${spellRun(context.focused.name)}`,
    view.steps?.text,
    view.where?.text,
    view.cursor !== undefined && `goto ${view.cursor}`,
    view.zoom && `zoom ${Math.max(0, Math.floor(view.zoom.from))}..${Math.ceil(view.zoom.to)}`,
  ].filter(line => typeof line === 'string');
  const lines = [`trainview notebook ${VERSION}`, ...settings, '', ...notebook.showing.map(({text}) => text)];
  return `${lines.map(line => line.replace(/[\r\n]/g, ' ').trim()).join('\n')}\n`;
}

function selectLines(marked: readonly Run[]): string[] {
  const names = marked.map(run => spellRun(run.name));
  return range(0, names.length, MARKS_PER_LINE).map(
    start => `select ${names.slice(start, start + MARKS_PER_LINE).join(', ')}`,
  );
}

/** The commands in a saved notebook. One that was written by hand may leave out the header, if it starts with a command. */
export function linesOf(script: string, file: string): string[] {
  const lines = script
    .split(/\r\n?|\n/)
    .map(line => line.trim())
    .filter(Boolean);
  const version = HEADER.exec(lines[0] ?? '')?.[1];
  if (Number(version) > VERSION)
    throw new Mistake(`${file} is a notebook of format ${version}; it needs a newer trainview`);
  if (version) return lines.slice(1);
  if (!tryParse(lines.find(line => !line.startsWith('#')) ?? lines[0] ?? '')) {
    throw new Mistake(`${file} is not a notebook: it should start with "trainview notebook ${VERSION}"`);
  }
  return lines;
}

/**
 * Puts saved lines in place of the notebook's view and cells, and returns what did not fit these runs. A line that
 * would touch a file is never run; like one that cannot be read, it becomes a cell that says so, and is saved again.
 */
export function replay(lines: readonly string[], notebook: Notebook): string[] {
  const skipped: string[] = [];
  const cells: string[] = [];
  const blank = Object.fromEntries(Object.keys(notebook.view).map(key => [key, undefined]));
  notebook.changeView({...blank, ...NO_VIEW, focus: notebook.view.focus});
  for (const line of lines) {
    const {statement, command} = tryParse(line) ?? {};
    if (!statement || !command || 'show' in command || command.subject === 'file') {
      cells.push(line);
      continue;
    }
    try {
      const effect = command.act(statement, notebook.context);
      if (effect.kind !== 'view') continue;
      const {marked} = effect.change;
      notebook.changeView({
        ...effect.change,
        ...(marked?.length ? {marked: [...notebook.view.marked, ...marked]} : {}),
      });
    } catch (error) {
      if (!(error instanceof Mistake)) throw error;
      if (command.name !== 'focus') skipped.push(`skipped "${line}": ${error.message}`);
    }
  }
  notebook.setCells(cells.map(text => cellOf({text})));
  return skipped;
}
