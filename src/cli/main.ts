import {setTimeout as delay} from 'node:timers/promises';
import type {Worker} from 'node:worker_threads';
import {parse} from '../commands/index.ts';
import {Mistake} from '../language/syntax.ts';
import {Catalog} from '../load/catalog.ts';
import {openLines, readNotebook} from '../notebook/effects.ts';
import {Keeper, stateFileFor} from '../notebook/keeper.ts';
import {Notebook} from '../notebook/notebook.ts';
import {scriptOf} from '../notebook/script.ts';
import {complain, complainOfMistake, complainOfNoRuns, complainOfProblems} from './complaints.ts';
import {lookOf} from './look.ts';
import {type Options, parseOptions, USAGE} from './options.ts';
import {Printer} from './print.ts';

/** What differs between the npm package and the single executable. */
export type Installation = {
  readonly version: string;
  startWorker(): Worker;
  demoFolder(): string;
  licences(): string;
};

/** Milliseconds that a disk gets for the last save, and for the reads under way, once the user has quit. */
const GRACE = {saving: 1500, reading: 300};

/** Runs the program, and gives its exit status. */
export async function main(args: readonly string[], installation: Installation): Promise<number> {
  try {
    const options = parseOptions(args);
    const answer = options.help
      ? USAGE
      : options.version
        ? `${installation.version}\n`
        : options.licences && installation.licences();
    if (answer) {
      process.stdout.write(answer);
      return 0;
    }
    const named = [...(options.demo ? [installation.demoFolder()] : []), ...options.paths];
    const paths = named.length > 0 ? named : ['.'];
    const lines = options.notebook === undefined ? undefined : await readNotebook(options.notebook);
    const interactive =
      process.stdin.isTTY &&
      process.stdout.isTTY &&
      process.env.TERM !== 'dumb' &&
      options.commands.length === 0 &&
      !options.format;
    return await (interactive ? explore : print)({options, paths, lines}, installation);
  } catch (error) {
    if (!(error instanceof Mistake)) throw error;
    complain(error.message);
    return 2;
  }
}

/** `lines` are those of the notebook that was asked for. */
type Call = {
  readonly options: Options;
  readonly paths: readonly string[];
  readonly lines: readonly string[] | undefined;
};

async function print({options, paths, lines}: Call, {startWorker}: Installation): Promise<number> {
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
  // A reader that has seen enough, such as `head`, is no error.
  stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') complain(`cannot print: ${error.message}`);
    process.exit(error.code === 'EPIPE' ? printer.status : 2);
  });
  for (const skipped of lines ? await openLines(lines, options.notebook as string, notebook) : []) complain(skipped);
  if (lines || commands.length === 0) await printer.printAll();
  await printer.run(commands);
  await new Promise(written => stdout.write('', written));
  return runs.length === 0 && !onlyHelp ? 2 : printer.status;
}

async function explore({options, paths, lines}: Call, {startWorker}: Installation): Promise<number> {
  // The first worker starts before the screen's code is loaded, so that the two go on side by side.
  const catalog = new Catalog(paths, {follow: true, startWorker});
  const notebook = new Notebook(catalog, 'explorer');
  const keeper = new Keeper(
    stateFileFor(paths, process.env),
    notebook,
    lines ? 'beside' : options.fresh ? 'fresh' : 'resume',
  );
  const {startExplorer} = await import('../ui/start.tsx');
  const {explorer, ended} = startExplorer(
    notebook,
    keeper,
    options.demo ? '--demo' : paths.join(' '),
    lookOf(process.stdout, process.env),
  );
  let foundNothing = false;
  void catalog.loaded().then(async () => {
    foundNothing = catalog.snapshot.runs.length === 0;
    if (foundNothing) explorer.host.quit();
    const skipped = lines && !foundNothing ? await openLines(lines, options.notebook as string, notebook) : [];
    if (skipped.length > 0) explorer.say(skipped.join('; '), 'warning');
  });
  try {
    const status = await ended;
    if (foundNothing) complainOfNoRuns(paths, catalog.snapshot.problems);
    return foundNothing ? 2 : status;
  } finally {
    await explorer.settled();
    const saved = await Promise.race([keeper.flush().then(() => !keeper.failing), delay(GRACE.saving, false)]);
    if (!saved)
      complain('this notebook could not be saved for next time; here it is:', ...scriptOf(notebook).split('\n'));
    // A process cannot exit while one of its threads hangs in a read, but a signal ends it.
    const closed = await Promise.race([catalog.close().then(() => true), delay(GRACE.reading, false)]);
    if (!closed) process.removeAllListeners('SIGINT').kill(process.pid, 'SIGINT');
  }
}
