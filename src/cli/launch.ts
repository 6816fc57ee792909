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
  const name = isMainThread ? 'main' : 'worker';
  const script = new Script(parts.read(`${name}.js`).toString(), {
    filename: `${name}.js`,
    cachedData: parts.read(`${name}.cache`),
  });
  script.runInThisContext()(require, parts);
}
