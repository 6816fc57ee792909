/** The first step of most npm scripts, which npm also runs by itself before it packs or installs from git. */
import {existsSync, mkdirSync, realpathSync, unlinkSync} from 'node:fs';
import {join} from 'node:path';
import {root} from './checkout.js';
import {makeReady} from './ready.js';

/**
 * npm prepares a git URL by running `npm install` in a temporary clone, and passes --global on to that, which puts a
 * link to the clone in place of the folder that the package is about to be unpacked into. npm would unpack through the
 * link, delete the clone and report success. So the folder is put back.
 */
function undoLinkToClone({_PACOTE_NO_PREPARE_: preparing, npm_config_global_prefix: prefix, npm_package_name: name}) {
  if (preparing === undefined || prefix === undefined) return;
  const place = join(prefix, 'lib/node_modules', name);
  if (!existsSync(place) || realpathSync(place) !== realpathSync(root)) return;
  unlinkSync(place);
  mkdirSync(place);
}

undoLinkToClone(process.env);
makeReady();
