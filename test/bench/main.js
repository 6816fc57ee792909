// The benchmark: npm run bench [-- SECTION[:ROW]...]. docs/performance.md has the method.
import {createRequire} from 'node:module';
import {join} from 'node:path';
import {buildSync} from 'esbuild';

const {outputFiles} = buildSync({
  entryPoints: [join(import.meta.dirname, 'sections.ts')],
  bundle: true,
  platform: 'node',
  format: 'cjs',
  external: ['@lydell/node-pty', '@xterm/headless'],
  define: {'import.meta.url': JSON.stringify(import.meta.url)},
  write: false,
});
const module = {};
new Function('require', 'module', outputFiles[0].text)(createRequire(import.meta.url), module);
process.exitCode = await module.exports.runSections(process.argv.slice(2));
