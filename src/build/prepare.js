/** The first step of most npm scripts, which npm also runs by itself before it packs or installs from git. */
import {makeReady} from './ready.js';

const {env} = process;

// npm prepares a git URL by running `npm install` in a clone, and passes --global on to that. Without --install-links,
// this links the clone into the global folder; npm then deletes the clone and reports success.
const isInNpmsClone = env._PACOTE_NO_PREPARE_ !== undefined;
const isGlobal = env.npm_config_global === 'true' || env.npm_config_location === 'global';
if (isInNpmsClone && isGlobal && env.npm_config_install_links !== 'true') {
  const url = env._PACOTE_NO_PREPARE_.split('\n').at(-1);
  console.error(`trainview: npm would leave a dead link. Install it with:\n  npm install -g --install-links ${url}`);
  process.exit(1);
}

makeReady();
