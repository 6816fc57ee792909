import {existsSync} from 'node:fs';
import {parse} from '../commands/index.ts';
import type {Mistake} from '../language/syntax.ts';
import {Catalog} from '../load/catalog.ts';
import {openLines} from '../notebook/effects.ts';
import {Notebook} from '../notebook/notebook.ts';
import type {Call} from './call.ts';
import {complain, complainOfMistake, complainOfNoRuns, complainOfProblems, endWhenOutputFails} from './complaints.ts';
import {lookOf} from './look.ts';
import {Printer} from './print.ts';

/** Loads the runs once, prints the results that were asked for, and gives the exit status. */
export async function printResults({options, paths, script, startWorker}: Call): Promise<number> {
  const {commands, format = 'text'} = options;
  const verbs: string[] = [];
  for (const text of commands) {
    try {
      const {command} = parse(text);
      if ('show' in command) verbs.push(command.name);
    } catch (error) {
      complainOfMistake(error as Mistake, text);
      return 2;
    }
  }
  const onlyHelp = verbs.length === commands.length && verbs.length > 0 && verbs.every(verb => verb === 'help');
  const catalog = new Catalog(onlyHelp ? [] : paths, {follow: false, startWorker});
  await catalog.loaded();
  const {runs, problems} = catalog.snapshot;
  const listsProblems = verbs.includes('problems') && problems.length > 0;
  if (runs.length === 0 && !onlyHelp) complainOfNoRuns(paths, problems);
  else if (!listsProblems) complainOfProblems(problems);
  if (runs.length === 0 && !onlyHelp && !listsProblems) return 2;

  const {stdout} = process;
  const notebook = new Notebook(catalog, 'printed');
  const printer = new Printer(notebook, {
    format,
    look: lookOf(stdout, process.env),
    width: stdout.isTTY ? stdout.columns || 80 : Infinity,
    titled: verbs.length > 1,
  });
  endWhenOutputFails(() => printer.status);
  for (const skipped of script ? await openLines(script.lines, script.file, notebook) : []) complain(skipped);
  if (script || commands.length === 0) await printer.printAll();
  await printer.run(commands);
  await new Promise(written => stdout.write('', written));
  return (runs.length === 0 || paths.some(path => !existsSync(path))) && !onlyHelp ? 2 : printer.status;
}
