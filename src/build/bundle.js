/** Builds the program into dist/, or into the folder that is given. */
import {mkdirSync} from 'node:fs';
import {join, resolve} from 'node:path';
import {setFlagsFromString} from 'node:v8';
import {Script} from 'node:vm';
import writeFileAtomic from 'write-file-atomic';
import {root} from './checkout.js';
import {noticesFor} from './licences.js';
import {bundleAsFunction, bundleLauncher, withoutExplorer} from './scripts.js';

/** V8's bytecode for all of a script. Another version of Node rejects it, and compiles the source instead. */
function compiled(source, filename) {
  setFlagsFromString('--no-lazy');
  const script = new Script(source, {filename});
  setFlagsFromString('--lazy');
  return script.createCachedData();
}

const scripts = await Promise.all(
  Object.entries({
    main: bundleAsFunction('src/cli/entry.ts'),
    print: bundleAsFunction('src/cli/entry.ts', [withoutExplorer]),
    worker: bundleAsFunction('src/load/worker.ts'),
  }).map(async ([name, script]) => ({name, ...(await script)})),
);

// All is made before anything is written, and the launcher comes last, since bin/ takes it as the sign of a build.
const files = [
  ...scripts.flatMap(({name, text}) => [
    [`${name}.js`, text],
    [`${name}.cache`, compiled(text, `${name}.js`)],
  ]),
  ['LICENCES.txt', noticesFor(scripts.flatMap(({inputs}) => inputs))],
  ['trainview.cjs', (await bundleLauncher('package')).text],
];
const folder = resolve(process.argv[2] ?? join(root, 'dist'));
mkdirSync(folder, {recursive: true});
for (const [name, content] of files) writeFileAtomic.sync(join(folder, name), content, {fsync: false});
