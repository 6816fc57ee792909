import {version} from '../../package.json';
import {complain} from './complaints.ts';
import type {Parts} from './launch.ts';
import {main} from './main.ts';

/** `launch` passes this to the function that the bundle is wrapped in. */
declare const parts: Parts;

main(process.argv.slice(2), {
  version,
  startWorker: parts.startWorker,
  demoFolder: parts.demoFolder,
  licences: () => parts.read('LICENCES.txt').toString(),
}).then(
  // A pipe takes only so much at once, and exiting would drop the rest.
  status => (process.stdout.isTTY ? process.exit(status) : process.stdout.write('', () => process.exit(status))),
  (error: Error) => {
    complain(
      `stopped by a fault of its own: ${error?.message ?? error}`,
      ...(process.env.TRAINVIEW_TRACE ? (error.stack?.split('\n') ?? []) : ['  TRAINVIEW_TRACE=1 shows where.']),
    );
    process.exit(70);
  },
);
