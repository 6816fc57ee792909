import {setTimeout as delay} from 'node:timers/promises';
import {Catalog} from '../load/catalog.ts';
import {openLines} from '../notebook/effects.ts';
import {Keeper} from '../notebook/keeper.ts';
import {Notebook} from '../notebook/notebook.ts';
import {scriptOf} from '../notebook/script.ts';
import {StateFile} from '../notebook/state-file.ts';
import type {Session} from '../ui/start.tsx';
import type {Call} from './call.ts';
import {complain, complainOfNoRuns} from './complaints.ts';
import {lookOf} from './look.ts';

/** Milliseconds that a disk gets at the end: for an export under way, the last save, and a read that may or does hang. */
const GRACE = {exporting: 20_000, saving: 2000, reading: 1000, stuck: 50};

/** Runs the explorer to its end, and gives the exit status. */
export async function explore({options, paths, script, startWorker}: Call): Promise<number> {
  // The first worker starts before the screen's code is loaded, so that the two go on side by side.
  const catalog = new Catalog(paths, {follow: true, startWorker});
  const notebook = new Notebook(catalog, 'explorer');
  const start = options.fresh ? 'fresh' : 'resume';
  const keeper = new Keeper(new StateFile(paths, process.env), notebook, script ? 'beside' : start);
  const {startExplorer} = await import('../ui/start.tsx');
  const title = options.demo ? '--demo' : paths.join(' ');
  const session = startExplorer(notebook, keeper, title, lookOf(process.stdout, process.env));
  const {explorer, tenure} = session;

  const isLoaded = await Promise.race([catalog.loaded().then(() => true), tenure.ended]);
  const foundNothing = isLoaded && catalog.snapshot.runs.length === 0;
  if (foundNothing) tenure.quit();
  else if (isLoaded && script) {
    const opening = openLines(script.lines, script.file, notebook).then(skipped => {
      keeper.opened();
      if (skipped.length > 0) explorer.say(skipped.join('; '), 'warning');
    });
    explorer.track(opening.catch(tenure.fail));
  }
  await tenure.ended;
  if (foundNothing) complainOfNoRuns(paths, catalog.snapshot.problems);

  const isIdle = await windUp(session, keeper, catalog);
  const {signal, error} = tenure.ending;
  // A process cannot exit while one of its threads hangs in a system call, but a signal ends it. Shells are quiet about SIGINT.
  if (signal || !isIdle) dieOf(signal ?? 'SIGINT');
  if (error) throw error;
  return foundNothing ? 2 : 0;
}

/** Finishes the work on files, and tells whether all of it has come back. */
async function windUp({explorer, tenure}: Session, keeper: Keeper, catalog: Catalog): Promise<boolean> {
  // The terminal is the shell's again, so Ctrl-C cuts the wait short.
  process.removeAllListeners('SIGINT');
  const draft = explorer.state.bar?.editor.text.trim();
  if (draft && (tenure.ending.signal || tenure.ending.error)) keeper.remember(draft);
  void keeper.flush();
  const isExported = await within(GRACE.exporting, explorer.settled());
  const done = await Promise.all([
    within(GRACE.saving, keeper.flush()),
    within(catalog.snapshot.stuck === undefined ? GRACE.reading : GRACE.stuck, catalog.close()),
  ]);
  if (keeper.hasUnsavedWork)
    complain('this notebook could not be saved for next time; here it is:', ...scriptOf(explorer.notebook).split('\n'));
  return isExported && done.every(Boolean);
}

function within(milliseconds: number, work: Promise<unknown>): Promise<boolean> {
  return Promise.race([work.then(() => true), delay(milliseconds, false)]);
}

function dieOf(signal: NodeJS.Signals): void {
  process.removeAllListeners(signal).kill(process.pid, signal);
}
