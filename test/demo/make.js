// Writes the demo runs into fixtures/ anew: node test/demo/make.js
import {mkdirSync, readdirSync, rmSync, writeFileSync} from 'node:fs';
import {dirname, join} from 'node:path';
import {build} from 'esbuild';

const fixtures = join(import.meta.dirname, '../../fixtures');
const entryPoints = [join(import.meta.dirname, 'files.ts')];
const {outputFiles} = await build({entryPoints, bundle: true, platform: 'node', format: 'esm', write: false});
const {demoFiles} = await import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);

const files = demoFiles();
for (const entry of readdirSync(fixtures, {withFileTypes: true})) {
  if (entry.isDirectory()) rmSync(join(fixtures, entry.name), {recursive: true});
}
for (const [path, content] of files) {
  mkdirSync(dirname(join(fixtures, path)), {recursive: true});
  writeFileSync(join(fixtures, path), content);
}
