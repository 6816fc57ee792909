/** The entry point of a worker thread. Its first message sets up a station, and the rest are orders for that. */
import {setFlagsFromString} from 'node:v8';
import {parentPort} from 'node:worker_threads';
import {buffersOf} from './disk/reading.ts';
import {Station} from './disk/station.ts';
import type {Order, Report, Setup} from './messages.ts';

function send(reports: Report[]): void {
  const buffers = reports.flatMap(report => (report.kind === 'update' ? buffersOf(report.update.batches) : []));
  parentPort?.postMessage(reports, buffers);
}

/**
 * Node 20 optimises code so readily that compiling takes more of a load than decoding does. This has all threads wait
 * fifteen times as long, which hot loops do not notice. It comes late, since V8 rejects cached bytecode from then on.
 */
function optimiseOnlyHotCode(): void {
  if (process.versions.node.startsWith('20.')) setFlagsFromString('--interrupt-budget=1000000');
}

parentPort?.once('message', (setup: Setup) => {
  optimiseOnlyHotCode();
  const station = new Station(setup, send);
  parentPort?.on('message', (order: Order) => station.obey(order));
});
