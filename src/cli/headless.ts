import {existsSync} from 'node:fs';
import type {Command} from '../commands/command.ts';
import {parse} from '../commands/index.ts';
import {Mistake} from '../language/syntax.ts';
import {Catalog} from '../load/catalog.ts';
import {openLines} from '../notebook/effects.ts';
import {Notebook} from '../notebook/notebook.ts';
import type {Call} from './call.ts';
import {complain, complainOfMistake, complainOfNoRuns, complainOfProblems, endWhenOutputFails} from './complaints.ts';
import {lookOf} from './look.ts';
import {Printer} from './print.ts';

const DEFAULT_WIDTH = 80;

/** Loads the runs once, prints the results that were asked for, and gives the exit status. */
export async function printResults(call: Call): Promise<number> {
  const {options, paths, startWorker} = call;
  const commands = commandsOf(options.commands);
  if (!commands) return 2;
  const onlyHelp = commands.length > 0 && commands.every(({name}) => name === 'help');
  const catalog = new Catalog(onlyHelp ? [] : paths, {follow: false, startWorker});
  await catalog.loaded();
  if (onlyHelp) return print(catalog, call, commands);

  const {runs, problems} = catalog.snapshot;
  const listsProblems = problems.length > 0 && commands.some(({name}) => name === 'problems');
  if (runs.length === 0) {
    complainOfNoRuns(paths, problems);
    if (listsProblems) await print(catalog, call, commands);
    return 2;
  }
  if (!listsProblems) complainOfProblems(problems);
  const status = await print(catalog, call, commands);
  return paths.every(path => existsSync(path)) ? status : 2;
}

/** Undefined, after a complaint, if one cannot be parsed. That is told before any file is read. */
function commandsOf(texts: readonly string[]): Command[] | undefined {
  const commands: Command[] = [];
  for (const text of texts) {
    try {
      commands.push(parse(text).command);
    } catch (error) {
      if (!(error instanceof Mistake)) throw error;
      complainOfMistake(error, text);
      return undefined;
    }
  }
  return commands;
}

async function print(catalog: Catalog, {options, script}: Call, commands: readonly Command[]): Promise<number> {
  const {stdout} = process;
  const notebook = new Notebook(catalog, 'printed');
  const printer = new Printer(notebook, {
    format: options.format ?? 'text',
    look: lookOf(stdout, process.env),
    width: stdout.isTTY ? stdout.columns || DEFAULT_WIDTH : Infinity,
    titled: commands.filter(command => 'show' in command).length > 1,
  });
  endWhenOutputFails(() => printer.status);
  if (script) for (const skipped of await openLines(script.lines, script.file, notebook)) complain(skipped);
  if (script || commands.length === 0) await printer.printAll();
  await printer.run(options.commands);
  await new Promise(written => stdout.write('', written));
  return printer.status;
}
