/** Makes a checkout ready to run. This runs before anything is installed, so it may import only Node's own modules. */
import {spawnSync} from 'node:child_process';
import {createHash} from 'node:crypto';
import {existsSync, readFileSync, statSync, writeFileSync} from 'node:fs';
import {join} from 'node:path';
import {filesIn, root} from './checkout.js';

/** npm hands its settings down to scripts, so those that would change what is installed, or where, are set anew. */
const INSTALL = ['install', '--no-save', '--include=dev', '--global=false', '--location=project', '--dry-run=false'];
const QUIETLY = ['--ignore-scripts', '--no-audit', '--no-fund', '--loglevel=error'];

/** Installs and builds whatever is missing or stale. Nothing goes to stdout, which belongs to the program. */
export function makeReady() {
  if (!isInstalled()) run('npm', [...INSTALL, ...QUIETLY, '--prefix', root]);
  const stampFile = join(root, 'dist', '.stamp');
  const stamp = stampOfSources();
  if (existsSync(stampFile) && readFileSync(stampFile, 'utf8') === stamp + stampOfBuild()) return;
  run(process.execPath, [join(root, 'src/build/bundle.js')]);
  writeFileSync(stampFile, stamp + stampOfBuild());
}

function isInstalled() {
  const {packages} = readJson('package-lock.json');
  return Object.entries(packages).every(([folder, {optional, version}]) => {
    const manifest = join(folder, 'package.json');
    return folder === '' || optional || (existsSync(join(root, manifest)) && readJson(manifest).version === version);
  });
}

function readJson(path) {
  return JSON.parse(readFileSync(join(root, path), 'utf8'));
}

/** The version of Node counts as a source, since the build holds its bytecode. */
function stampOfSources() {
  return process.version + stampOf(['package.json', 'package-lock.json', 'tsconfig.json', ...filesIn('src')]);
}

function stampOfBuild() {
  return stampOf(filesIn('dist').filter(path => /\.(c?js|cache|txt)$/.test(path)));
}

function stampOf(paths) {
  const hash = createHash('sha256');
  for (const path of paths) {
    const {size, mtimeMs} = statSync(join(root, path));
    hash.update(`${path} ${size} ${mtimeMs}\n`);
  }
  return hash.digest('hex');
}

function run(program, args) {
  const {status, error} = spawnSync(program, args, {cwd: root, stdio: ['ignore', process.stderr, process.stderr]});
  if (status === 0) return;
  console.error(`trainview: could not be built: ${error?.message ?? `${program} ${args[0]} failed`}`);
  process.exit(1);
}
