/** Makes dist/trainview: the Node that runs this, with the built program and the demo inside it. */
import {execFileSync} from 'node:child_process';
import {createHash} from 'node:crypto';
import {
  copyFileSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import {dirname, join, relative} from 'node:path';
import {filesIn, root} from './checkout.js';
import {notice} from './licences.js';
import {bundleLauncher} from './scripts.js';

const dist = join(root, 'dist');

/** Where Node's own archives and its packagers put its licence, from the folder of the binary. */
const NODE_LICENCES = ['../LICENSE', '../share/doc/node/LICENSE', '../share/doc/nodejs/LICENSE'];

/** Node looks at this mark in its own binary to learn whether a program is inside. */
const FUSE = 'NODE_SEA_FUSE_fce680ab2cc467b6e072b8b5df1996b2';

function refuse(reason) {
  console.error(`trainview: cannot make the executable: ${reason}; use a Linux build of Node from nodejs.org`);
  process.exit(1);
}

function noticeOfNode() {
  const file = NODE_LICENCES.map(path => join(dirname(process.execPath), path)).find(existsSync);
  if (!file) refuse(`${process.execPath} comes without its licence`);
  return notice(`Node.js ${process.version}`, readFileSync(file, 'utf8'));
}

function packedDemo() {
  const entries = filesIn('fixtures').map(path => [
    relative('fixtures', path),
    readFileSync(join(root, path), 'base64'),
  ]);
  const edition = createHash('sha256').update(JSON.stringify(entries)).digest('hex').slice(0, 8);
  return JSON.stringify({edition, files: Object.fromEntries(entries)});
}

/** Writes `trainview` into the scratch folder. What the tools say is shown only if they fail. */
function assemble(assets, scratch) {
  const node = (...args) => execFileSync(process.execPath, args, {cwd: scratch, stdio: 'pipe'});
  for (const [name, content] of Object.entries(assets)) writeFileSync(join(scratch, name), content);
  const config = {
    main: 'trainview.cjs',
    output: 'blob',
    assets: Object.fromEntries(Object.keys(assets).map(name => [name, name])),
    disableExperimentalSEAWarning: true,
  };
  writeFileSync(join(scratch, 'config.json'), JSON.stringify(config));
  node('--experimental-sea-config', 'config.json');
  copyFileSync(process.execPath, join(scratch, 'trainview'));
  node(join(root, 'node_modules/.bin/postject'), 'trainview', 'NODE_SEA_BLOB', 'blob', '--sentinel-fuse', FUSE);
}

if (process.platform !== 'linux') refuse('this is not Linux');
if (Object.entries(process.config.variables).some(([name, value]) => name.startsWith('node_shared') && value === true))
  refuse(`${process.execPath} needs shared libraries that another machine may lack`);

const built = readdirSync(dist).filter(name => /\.(js|cache)$/.test(name));
const assets = {
  ...Object.fromEntries(built.map(name => [name, readFileSync(join(dist, name))])),
  'LICENCES.txt': readFileSync(join(dist, 'LICENCES.txt'), 'utf8') + noticeOfNode(),
  'demo.json': packedDemo(),
  'trainview.cjs': (await bundleLauncher('executable')).text,
};
const scratch = mkdtempSync(join(dist, '.executable-'));
try {
  assemble(assets, scratch);
  renameSync(join(scratch, 'trainview'), join(dist, 'trainview'));
} finally {
  rmSync(scratch, {recursive: true});
}
