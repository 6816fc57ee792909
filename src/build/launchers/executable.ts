import {getRawAsset} from 'node:sea';
import {Worker} from 'node:worker_threads';
import {launch} from '../../cli/launch.ts';
import {unpackDemo} from './demo.ts';

function read(name: string): Buffer {
  return Buffer.from(getRawAsset(name) as ArrayBuffer);
}

launch({
  read,
  startWorker: () => new Worker(read('trainview.cjs').toString(), {eval: true}),
  demoFolder: () => unpackDemo(JSON.parse(read('demo.json').toString()), process.env),
});
