import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {Worker} from 'node:worker_threads';
import {launch} from '../../cli/launch.ts';

launch({
  read: name => readFileSync(join(__dirname, name)),
  startWorker: () => new Worker(__filename),
  demoFolder: () => join(__dirname, '..', 'fixtures'),
});
