/** The entry point of a worker thread. Its first message sets up a station, and the rest are orders for that. */
import {parentPort} from 'node:worker_threads';
import {buffersOf} from './disk/reading.ts';
import {Station} from './disk/station.ts';
import type {Order, Report, Setup} from './messages.ts';

function send(reports: Report[]): void {
  const buffers = reports.flatMap(report => (report.kind === 'update' ? buffersOf(report.update.batches) : []));
  parentPort?.postMessage(reports, buffers);
}

parentPort?.once('message', (setup: Setup) => {
  const station = new Station(setup, send);
  parentPort?.on('message', (order: Order) => station.obey(order));
});
