import {fstatSync} from 'node:fs';
import {Script} from 'node:vm';
import {isMainThread} from 'node:worker_threads';
import type {Installation} from './main.ts';

/** How a copy of the program gets at its parts: as files beside it, or from inside the single executable. */
export type Parts = Pick<Installation, 'startWorker' | 'demoFolder'> & {
  /** A file that the build has made, by its name. */
  read(name: string): Buffer;
};

/** Runs the program's bundle, or in a worker the worker's, from the bytecode that the build has made of it. */
export function launch(parts: Parts): void {
  const ready = isMainThread && looksInteractive() ? withHeadStart(parts) : parts;
  const name = isMainThread ? 'main' : 'worker';
  const script = new Script(parts.read(`${name}.js`).toString(), {
    filename: `${name}.js`,
    cachedData: parts.read(`${name}.cache`),
  });
  script.runInThisContext()(require, ready);
}

/** A guess from before the options can be read. A wrong one costs only time. */
function looksInteractive(): boolean {
  const isPlain = (arg: string): boolean => !arg.startsWith('-') || arg === '--demo' || arg === '--fresh';
  return process.argv.slice(2).every(isPlain) && fstatSync(1).isCharacterDevice();
}

/** The explorer reads in a worker, which takes as long to start as the bundle takes to load, so the two go together. */
function withHeadStart(parts: Parts): Parts {
  const waiting = [parts.startWorker()];
  return {...parts, startWorker: () => waiting.pop() ?? parts.startWorker()};
}
