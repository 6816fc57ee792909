import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {Script} from 'node:vm';
import {isMainThread} from 'node:worker_threads';

// Runs the program's bundle, or in a worker the worker's, from the bytecode that the build left beside it.
const file = join(__dirname, isMainThread ? 'main' : 'worker');
const script = new Script(readFileSync(`${file}.js`, 'utf8'), {
  filename: `${file}.js`,
  cachedData: readFileSync(`${file}.cache`),
});
script.runInThisContext()(require, __dirname);
