import {mkdir, writeFile} from 'node:fs/promises';
import {builtinModules} from 'node:module';
import {join, resolve} from 'node:path';
import {fileURLToPath} from 'node:url';
import {setFlagsFromString} from 'node:v8';
import {Script} from 'node:vm';
import {build} from 'esbuild';

const root = fileURLToPath(new URL('../..', import.meta.url));
const standIns = join(root, 'src/build/stand-ins');
const out = resolve(process.argv[2] ?? join(root, 'dist'));

const STAND_INS = {
  'string-width': 'string-width.ts',
  '@alcalzone/ansi-tokenize': 'ansi-tokenize.ts',
  'object-hash': 'object-hash.ts',
};

const plugin = {
  name: 'trainview',
  setup(bundler) {
    bundler.onResolve({filter: /^[^./]|^\.\/devtools\.js$/}, ({path, importer, namespace}) => {
      if (path === './devtools.js') return {path, namespace: 'nothing'};
      // A script cannot import, so Node's own modules come through `require`.
      if (builtinModules.includes(path.replace(/^node:/, ''))) {
        return namespace === 'builtin'
          ? {path, external: true}
          : {path: path.replace(/^node:/, ''), namespace: 'builtin'};
      }
      return path in STAND_INS && !importer.startsWith(standIns) ? {path: join(standIns, STAND_INS[path])} : undefined;
    });
    bundler.onLoad({filter: /./, namespace: 'nothing'}, () => ({contents: ''}));
    bundler.onLoad({filter: /./, namespace: 'builtin'}, ({path}) => ({
      contents: `module.exports = require('node:${path}');`,
    }));
  },
};

/** Bundles an entry as the source of one async function, which `launch.ts` runs. Ink and Yoga await as they load. */
async function bundle(name, entry) {
  const {outputFiles} = await build({
    entryPoints: [join(root, entry)],
    bundle: true,
    write: false,
    platform: 'node',
    target: 'node20',
    format: 'esm',
    minifySyntax: true,
    minifyWhitespace: true,
    lineLimit: 500,
    legalComments: 'none',
    plugins: [plugin],
    inject: [join(standIns, 'segmenter.ts')],
    define: {
      'process.env.NODE_ENV': '"production"',
      'process.env.DEV': '"false"',
      'Intl.Segmenter': 'LazySegmenter',
      'import.meta.url': '""',
      // Yoga only looks whether it is there, but that look loads all of undici.
      fetch: 'undefined',
    },
    banner: {js: '(async function (require, __dirname) {"use strict";'},
    footer: {js: '})'},
  });
  const source = outputFiles[0].text;
  await writeFile(join(out, `${name}.js`), source);
  await writeFile(join(out, `${name}.cache`), compiled(source));
}

/** V8's bytecode for all of a script. Another version of Node rejects it, and compiles the source instead. */
function compiled(source) {
  setFlagsFromString('--no-lazy');
  const script = new Script(source);
  setFlagsFromString('--lazy');
  return script.createCachedData();
}

await mkdir(out, {recursive: true});
await bundle('main', 'src/cli/entry.ts');
await bundle('worker', 'src/load/worker.ts');
await build({
  entryPoints: [join(root, 'src/cli/launch.ts')],
  bundle: true,
  platform: 'node',
  outfile: join(out, 'trainview.cjs'),
});
