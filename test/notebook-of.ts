import {parse} from '../src/commands/index.ts';
import {Mistake} from '../src/language/syntax.ts';
import {cellOf} from '../src/notebook/cells.ts';
import {applyView} from '../src/notebook/effects.ts';
import {Notebook} from '../src/notebook/notebook.ts';
import {jsonLine} from '../src/render/data.ts';
import {entryText} from '../src/render/report.ts';

/** Stands in for the disk: it holds the runs that it is given, and `publish` replaces them. */
export function catalogOf(runs, rest = {}) {
  const listeners = [];
  return {
    snapshot: {runs, problems: [], loading: undefined, ...rest},
    subscribe: listener => listeners.push(listener),
    prefer() {},
    publish(changes) {
      this.snapshot = {...this.snapshot, ...changes};
      for (const listener of listeners) listener();
    },
  };
}

/** Runs commands as printed output does, and gives the last one's result. Throws what it would complain of. */
export function resultOf(runs, ...commands) {
  const notebook = new Notebook(catalogOf([runs].flat()), 'printed');
  let result;
  for (const text of commands) {
    const {statement, command} = parse(text);
    if ('act' in command) applyView(command.act(statement, notebook.context), notebook);
    else result = notebook.outcomeOf({cell: cellOf({text}), text});
    if (result instanceof Mistake) throw result;
  }
  return result;
}

/** The last command's rows, as `--format json` prints them. */
export function rowsOf(runs, ...commands) {
  return JSON.parse([...jsonLine(resultOf(runs, ...commands).table)].join(''));
}

export function printed(runs, command, {format = 'text', width = 80, unicode = true, colours = 'plain'} = {}) {
  const paper = {format, width, look: {colours, unicode}, titled: false};
  return [...entryText({text: command, result: resultOf(runs, command)}, paper, true)].join('');
}

export function column(rows, key) {
  return rows.map(row => row[key]);
}

export function checkpoint(step, rest = {}) {
  const name = rest.name ?? `checkpoint-${step}`;
  return {name, step, state: 'resumable', layout: 'hugging-face', path: `/runs/run/${name}`, ...rest};
}

/** `count` values of a function of the step, which counts from 1. */
export function curve(count, valueAt) {
  return Array.from({length: count}, (_, index) => valueAt(index + 1));
}
