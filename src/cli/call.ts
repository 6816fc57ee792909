import type {Worker} from 'node:worker_threads';
import type {Options} from './options.ts';

/** What the user has asked for. */
export type Call = {
  readonly options: Options;
  readonly paths: readonly string[];
  /** The notebook that was named, with its commands. */
  readonly script: {readonly file: string; readonly lines: readonly string[]} | undefined;
  startWorker(): Worker;
};
