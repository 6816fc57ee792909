import {spawnSync} from 'node:child_process';
import {cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {afterAll, beforeAll, describe, expect, test} from 'vitest';
import manifest from '../../package.json';
import {unpackDemo} from '../../src/build/launchers/demo.ts';

const scratch = mkdtempSync(join(tmpdir(), 'trainview-build-'));
afterAll(() => rmSync(scratch, {recursive: true}));

function copyOfPackage(name) {
  for (const part of ['bin', 'package.json']) cpSync(part, join(scratch, name, part), {recursive: true});
  return join(scratch, name);
}

const node = (...args) => spawnSync(process.execPath, args, {encoding: 'utf8'});

describe('bin/trainview.js', () => {
  const bin = join(copyOfPackage('unbuilt'), 'bin/trainview.js');
  const asNode = version =>
    node('-e', `Object.defineProperty(process.versions, 'node', {value: '${version}'}); require(process.argv[1])`, bin);

  test.each(['8.17.0', '18.20.8', '20.9.0', '20.14.0'])('gives Node %s one line', version => {
    const stderr = `trainview: needs Node 20.15 or later, but this is Node ${version}\n`;
    expect(asNode(version)).toMatchObject({status: 2, stdout: '', stderr});
  });

  test.each(['20.15.0', '22.0.0', '100.1.0'])(
    'accepts Node %s, and says in one line that nothing is built',
    version => {
      const stderr = expect.stringMatching(/^trainview: not built yet; run "npm run build" in .*unbuilt\n$/);
      expect(asNode(version)).toMatchObject({status: 2, stdout: '', stderr});
    },
  );
});

describe('a build with no node_modules beside it', () => {
  const folder = copyOfPackage('built');
  const trainview = (...args) => node(join(folder, 'bin/trainview.js'), ...args);
  beforeAll(() => expect(node('src/build/bundle.js', join(folder, 'dist'))).toMatchObject({status: 0, stdout: ''}));

  test('prints all its notices through a pipe, with those of its dependencies and of no tool', () => {
    const {stdout} = spawnSync(
      'sh',
      ['-c', '"$@" | cat', 'sh', process.execPath, join(folder, 'bin/trainview.js'), '--licences'],
      {encoding: 'utf8'},
    );
    expect(stdout).toBe(readFileSync(join(folder, 'dist/LICENCES.txt'), 'utf8'));
    const noticed = [...stdout.matchAll(/^=+\n(\S+) .*\n=+\n\n\S/gm)].map(([, name]) => name);
    expect(noticed).toEqual(expect.arrayContaining([...Object.keys(manifest.dependencies), 'yoga-layout']));
    expect(noticed.filter(name => name in manifest.devDependencies)).toEqual([]);
  });

  test('prints without loading React', () => {
    const hasReact = name => readFileSync(join(folder, 'dist', name), 'utf8').includes('Minified React error');
    expect(['main.js', 'print.js', 'worker.js'].filter(hasReact)).toEqual(['main.js']);
  });

  test('prints the same when its bytecode is rejected', () => {
    const {stdout} = trainview('fixtures/bert-base', '-e', 'runs');
    expect(stdout).toContain('bert-base');
    writeFileSync(join(folder, 'dist/print.cache'), 'made by another Node');
    expect(trainview('fixtures/bert-base', '-e', 'runs')).toMatchObject({status: 0, stdout, stderr: ''});
  });
});

describe("the executable's demo", () => {
  const demo = {edition: 'one', files: {'run/metrics.csv': btoa('step,loss\n1,2\n')}};
  const contentIn = folder => readFileSync(join(folder, 'run/metrics.csv'), 'utf8');

  test('is unpacked once an edition, under the cache folder', () => {
    const env = {XDG_CACHE_HOME: join(scratch, 'cache')};
    const folder = unpackDemo(demo, env);
    expect(unpackDemo({...demo, files: {}}, env)).toBe(folder);
    expect(contentIn(folder)).toBe('step,loss\n1,2\n');
    unpackDemo({...demo, edition: 'two'}, env);
    expect(readdirSync(join(scratch, 'cache/trainview'))).toEqual(['demo-one', 'demo-two']);
  });

  test('opens also when the cache cannot be written', () => {
    writeFileSync(join(scratch, 'file'), '');
    const folder = unpackDemo(demo, {XDG_CACHE_HOME: join(scratch, 'file')});
    expect(contentIn(folder)).toBe('step,loss\n1,2\n');
    rmSync(join(folder, '..'), {recursive: true});
  });
});

test('the lockfile names no registry', () => {
  expect(readFileSync('package-lock.json', 'utf8')).not.toContain('"resolved"');
});
