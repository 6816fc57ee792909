import {readdirSync, readFileSync} from 'node:fs';
import {dirname, join, relative} from 'node:path';
import {expect, test} from 'vitest';
import manifest from '../package.json';

/** What each folder of src may import, besides itself. */
const MAY_IMPORT = {
  model: [],
  language: [],
  formats: ['model'],
  load: ['model', 'formats'],
  analysis: ['model', 'language'],
  render: ['model'],
  commands: ['model', 'language', 'analysis'],
  notebook: ['model', 'language', 'analysis', 'commands', 'render', 'load'],
  ui: ['model', 'language', 'analysis', 'commands', 'render', 'notebook'],
  cli: ['model', 'language', 'commands', 'render', 'load', 'notebook', 'ui'],
  build: ['render', 'cli'],
};

function importsIn(folder) {
  return readdirSync(folder, {recursive: true})
    .filter(name => /\.[cm]?[jt]sx?$/.test(name))
    .map(name => join(folder, name))
    .flatMap(file =>
      [...readFileSync(file, 'utf8').matchAll(/(?:\bfrom |\bimport\(|\brequire\()'([^']+)'/g)].map(([, what]) => ({
        file,
        what,
      })),
    );
}

const layerOf = path => relative('src', path).split('/')[0];
const packageOf = what => what.match(/^(?:@[^/]+\/)?[^/]+/)[0];

test('imports run one way', () => {
  const wrong = importsIn('src')
    .filter(({what}) => what.startsWith('.') && !what.endsWith('.json'))
    .map(({file, what}) => ({file, from: layerOf(file), to: layerOf(join(dirname(file), what))}))
    .filter(({from, to}) => from !== to && to !== '..' && !MAY_IMPORT[from].includes(to));
  expect(wrong).toEqual([]);
});

test('only ui knows Ink and React, and no reader or command touches the disk', () => {
  const layersUsing = pattern => [
    ...new Set(
      importsIn('src')
        .filter(({what}) => pattern.test(what))
        .map(({file}) => layerOf(file)),
    ),
  ];
  expect(layersUsing(/^(?:ink|react)\b/)).toEqual(['ui']);
  expect(['build', 'cli', 'load', 'notebook']).toEqual(expect.arrayContaining(layersUsing(/^node:fs/)));
  expect(layersUsing(/^node:(?:https?|net|dgram|tls)$/)).toEqual([]);
});

test('every dependency is used', () => {
  const used = new Set([...importsIn('src'), ...importsIn('test')].map(({what}) => packageOf(what)));
  const tools = /^(?:@types\/|@biomejs\/|typescript$|postject$)/;
  const declared = Object.keys({...manifest.dependencies, ...manifest.devDependencies});
  expect(declared.filter(name => !used.has(name) && !tools.test(name))).toEqual([]);
});
