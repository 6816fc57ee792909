/** `npm start`: runs the program from the folder in which that was typed, and on the demo unless a path is given. */
import {parseArgs} from 'node:util';
import {makeReady} from './ready.js';

const WITH_VALUES = {
  execute: {type: 'string', short: 'e'},
  notebook: {type: 'string', short: 'n'},
  format: {type: 'string'},
};

makeReady();
process.chdir(process.env.INIT_CWD ?? '.');
if (parseArgs({options: WITH_VALUES, strict: false}).positionals.length === 0) process.argv.splice(2, 0, '--demo');
await import('../../bin/trainview.js');
