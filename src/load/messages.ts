/** What passes between the catalog and the stations that do its disk work. All of it is plain data. */
import type {Batch} from '../model/batch.ts';
import type {OutputLine, OutputPlace} from '../model/run.ts';
import type {Found} from './checkpoints/index.ts';
import type {Cited} from './checkpoints/mentions.ts';

/** A file that its name does not rule out. */
export type Job = {
  readonly path: string;
  readonly bytes: number;
  /** Set when the user gave this very path, and so is owed a reason if it is no log. */
  readonly named?: boolean;
  /** For a trainer state in a checkpoint: the same training's copies in earlier checkpoints, newest first. */
  readonly olderCopies?: readonly string[];
  /** For a file inside a checkpoint: the folder of the training that saved that. */
  readonly savedBy?: string | undefined;
  /** For an event file: the nearest folder above its own that holds event files too. */
  readonly eventsAbove?: string | undefined;
};

/** Jobs that all stations see. Whichever sets a job's entry of `taken`, which is shared memory, reads it for good. */
export type JobList = {readonly jobs: readonly Job[]; readonly taken: Uint8Array};

/** What a file gave since its last update. */
export type Update = {
  readonly job: Job;
  /** Undefined when no format claims the file. */
  readonly format: string | undefined;
  readonly bytes: number;
  /** Unix seconds. */
  readonly modifiedAt: number;
  /** The file's size over what has been read of it; 1 at its end. */
  readonly expansion: number;
  /** Set when the batches replace all that the file gave before. */
  readonly anew: boolean;
  readonly batches: readonly Batch[];
};

export type Setup = {
  readonly follow: boolean;
  /** The paths to scan; undefined for all stations but one. */
  readonly roots: readonly string[] | undefined;
  /** Files that brought a worker down. */
  readonly shunned: readonly string[];
  /** The shared memory of the station's `Beacon`, and of everyone's `Allowance`. */
  readonly beacon: SharedArrayBuffer;
  readonly allowance: SharedArrayBuffer;
  /** How many times as fast as the real one the clock runs that times the polling. */
  readonly haste: number;
  readonly pointBytes: number | undefined;
};

export type Order =
  | {readonly kind: 'jobs'; readonly list: JobList}
  | {readonly kind: 'prefer'; readonly folder: string}
  /** Asks for the checkpoints that logs name, wherever those are. */
  | {readonly kind: 'look-up'; readonly mentions: readonly Cited[]}
  /** Asks for `inspected`, once all checkpoints found by then are. */
  | {readonly kind: 'inspect'}
  | {readonly kind: 'drop'; readonly path: string}
  | {readonly kind: 'output'; readonly ticket: number; path: string; place: OutputPlace; reach: number};

/** A checkpoint as last seen. */
export type Sighting = {
  readonly found: Found;
  readonly seen: 'by-name' | 'inspected' | 'gone';
  /** Set when the scan did not find it, but a log names it. Such a one makes no run. */
  readonly onlyMentioned: boolean;
};

export type Report =
  | {readonly kind: 'jobs'; readonly list: JobList}
  | {readonly kind: 'update'; readonly update: Update}
  /** A job has been read to its end for the first time. */
  | {readonly kind: 'done'}
  | {readonly kind: 'gone'; readonly path: string}
  /** Why a path cannot be read; without a message, that it can be again. */
  | {readonly kind: 'trouble'; readonly path: string; readonly message?: string | undefined}
  | {readonly kind: 'checkpoint'; readonly sighting: Sighting}
  | {readonly kind: 'scanned'}
  | {readonly kind: 'inspected'}
  | {readonly kind: 'output'; readonly ticket: number; readonly lines: OutputLine[]};

export type Tell = (report: Report) => void;
