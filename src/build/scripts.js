/** Turns the TypeScript sources into scripts, each given as its text and the files that went into it. */
import {createRequire, isBuiltin} from 'node:module';
import {join} from 'node:path';
import {build} from 'esbuild';
import {root} from './checkout.js';

const standIns = join(root, 'src/build/stand-ins');

const STAND_INS = new Map([
  ['string-width', 'string-width.ts'],
  ['./output.js', 'ink-output.ts'],
  ['object-hash', 'object-hash.ts'],
]);

/** Node's modules that take milliseconds to load. They are loaded when one of their functions is first called. */
const SLOW_BUILTINS = ['node:crypto', 'node:child_process', 'node:zlib'];

/** A script cannot import, so Node's own modules come through `require`. The exports that nothing uses fall away. */
function builtinAsModule(id) {
  const members = Object.entries(Object.getOwnPropertyDescriptors(createRequire(import.meta.url)(id)));
  const exported = ([name, {value}]) =>
    SLOW_BUILTINS.includes(id) && typeof value === 'function' && /^[a-z]/.test(name)
      ? `export const ${name} = (...args) => load().${name}(...args);`
      : `export const ${name} = /* @__PURE__ */ (() => load().${name})();`;
  return [
    `const load = () => require('${id}');`,
    'export default /* @__PURE__ */ load();',
    ...members.filter(([, {enumerable}]) => enumerable).map(exported),
  ].join('\n');
}

const substitutes = {
  name: 'substitutes',
  setup(bundler) {
    bundler.onResolve({filter: /^[^./]|^\.\/(devtools|output)\.js$/}, ({path, importer, kind}) => {
      if (path === './devtools.js') return {path, namespace: 'nothing'};
      if (isBuiltin(path) && kind === 'require-call') return {path, external: true};
      if (isBuiltin(path)) return {path: path.replace(/^node:/, ''), namespace: 'builtin'};
      if (STAND_INS.has(path) && !importer.startsWith(standIns)) return {path: join(standIns, STAND_INS.get(path))};
      return undefined;
    });
    bundler.onLoad({filter: /./, namespace: 'nothing'}, () => ({contents: ''}));
    bundler.onLoad({filter: /./, namespace: 'builtin'}, ({path}) => ({contents: builtinAsModule(`node:${path}`)}));
  },
};

/** Leaves out the explorer, and with it Ink and React, which are half of the program. */
export const withoutExplorer = {
  name: 'without-explorer',
  setup(bundler) {
    bundler.onLoad({filter: /src\/cli\/explore\.ts$/}, () => ({contents: 'export const explore = undefined;'}));
  },
};

/** An entry as the source of one function, for `launch` to call. It is async, since Ink and Yoga await as they load. */
export async function bundleAsFunction(entry, plugins = []) {
  const {text, inputs} = await bundle(entry, {
    format: 'esm',
    minifySyntax: true,
    minifyWhitespace: true,
    lineLimit: 500,
    plugins: [...plugins, substitutes],
    inject: [join(standIns, 'segmenter.ts')],
    define: {
      'process.env.NODE_ENV': '"production"',
      'process.env.DEV': '"false"',
      'Intl.Segmenter': 'LazySegmenter',
      'import.meta.url': '""',
      // write-file-atomic mixes it into the name of its temporary file.
      __filename: '""',
      // Yoga only looks whether it is there, but that look loads all of undici.
      fetch: 'undefined',
    },
    banner: {js: '(async function (require, parts) {"use strict";'},
    footer: {js: '})'},
  });
  return {text: inAscii(text), inputs};
}

/**
 * One wide character would double the script in memory, and have it decoded at each start. esbuild leaves them only in
 * regular expressions and in the `String.raw` sources of such, where an escape means the same.
 */
function inAscii(script) {
  return script.replace(/[^\0-\x7f]/g, unit => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`);
}

export function bundleLauncher(name) {
  return bundle(`src/build/launchers/${name}.ts`, {format: 'cjs'});
}

async function bundle(entry, options) {
  const {outputFiles, metafile} = await build({
    absWorkingDir: root,
    entryPoints: [join(root, entry)],
    bundle: true,
    write: false,
    metafile: true,
    platform: 'node',
    target: 'node20',
    legalComments: 'none',
    ...options,
  });
  const [{inputs}] = Object.values(metafile.outputs);
  return {text: outputFiles[0].text, inputs: Object.keys(inputs).filter(path => inputs[path].bytesInOutput > 0)};
}
