/** Builds the program into dist/, or into the folder that is given. */
import {mkdirSync} from 'node:fs';
import {join, resolve} from 'node:path';
import {setFlagsFromString} from 'node:v8';
import {Script} from 'node:vm';
import writeFileAtomic from 'write-file-atomic';
import {root} from './checkout.js';
import {noticesFor} from './licences.js';
import {bundleAsFunction, bundleLauncher} from './scripts.js';

/** V8's bytecode for all of a script. Another version of Node rejects it, and compiles the source instead. */
function compiled(source) {
  setFlagsFromString('--no-lazy');
  const script = new Script(source);
  setFlagsFromString('--lazy');
  return script.createCachedData();
}

const [main, worker, launcher] = await Promise.all([
  bundleAsFunction('src/cli/entry.ts'),
  bundleAsFunction('src/load/worker.ts'),
  bundleLauncher('package'),
]);

// All is made before anything is written, and the launcher comes last, since bin/ takes it as the sign of a build.
const files = {
  'main.js': main.text,
  'main.cache': compiled(main.text),
  'worker.js': worker.text,
  'worker.cache': compiled(worker.text),
  'LICENCES.txt': noticesFor([...main.inputs, ...worker.inputs]),
  'trainview.cjs': launcher.text,
};
const folder = resolve(process.argv[2] ?? join(root, 'dist'));
mkdirSync(folder, {recursive: true});
for (const [name, content] of Object.entries(files)) writeFileAtomic.sync(join(folder, name), content, {fsync: false});
