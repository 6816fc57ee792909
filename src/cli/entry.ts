import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import {Worker} from 'node:worker_threads';
import {version} from '../../package.json';
import {complain} from './complaints.ts';
import {main} from './main.ts';

main(process.argv.slice(2), {
  version,
  startWorker: () => new Worker(join(__dirname, 'trainview.cjs')),
  demoFolder: () => join(__dirname, '..', 'fixtures'),
  licences: () => readFileSync(join(__dirname, 'LICENCES.txt'), 'utf8'),
}).then(
  status => process.exit(status),
  (error: Error) => {
    complain(
      `stopped by a fault of its own: ${error?.message ?? error}`,
      ...(process.env.TRAINVIEW_TRACE ? (error.stack?.split('\n') ?? []) : ['  TRAINVIEW_TRACE=1 shows where.']),
    );
    process.exit(70);
  },
);
