import {fstatSync} from 'node:fs';
import {Script} from 'node:vm';
import {isMainThread} from 'node:worker_threads';
import type {Installation} from './main.ts';

/** How a copy of the program gets at its parts: as files beside it, or from inside the single executable. */
export type Parts = Pick<Installation, 'startWorker' | 'demoFolder'> & {
  /** A file that the build has made, by its name. */
  read(name: string): Buffer;
};

/** Runs the smallest bundle that will do: the worker's, the one that only prints, or the whole program. */
export function launch(parts: Parts): void {
  if (!isMainThread) run('worker', parts);
  else if (surelyPrints(process.argv.slice(2))) run('print', parts);
  else run('main', withHeadStart(parts));
}

/** Told before the options can be read. It may miss a call that prints, since the whole program can do that too. */
function surelyPrints(args: readonly string[]): boolean {
  const asksToPrint = !args.includes('--') && args.some(arg => /^(?:-e|--execute|--format)/.test(arg));
  return asksToPrint || !fstatSync(1).isCharacterDevice();
}

/** The explorer reads in a worker, which takes as long to start as the bundle takes to load, so the two go together. */
function withHeadStart(parts: Parts): Parts {
  try {
    const waiting = [parts.startWorker()];
    return {...parts, startWorker: () => waiting.pop() ?? parts.startWorker()};
  } catch {
    // The program meets the same refusal when it asks for a worker, and can put it into words.
    return parts;
  }
}

/** A bundle is ASCII, and comes with the bytecode that the build has made of it. */
function run(name: string, parts: Parts): void {
  const script = new Script(parts.read(`${name}.js`).toString('latin1'), {
    filename: `${name}.js`,
    cachedData: parts.read(`${name}.cache`),
  });
  script.runInThisContext()(require, parts);
}
