import {ascending} from 'd3-array';
import type {Metric} from './metric.ts';
import type {Range} from './series.ts';

export type ConfigValue = string | number | boolean | null;
/** Flat: nested keys are joined with dots, and a list is its JSON text. */
export type Config = ReadonlyMap<string, ConfigValue>;

export type Problem = {
  readonly file: string;
  /** Counted from 1. Binary formats give the byte offset in the message instead. */
  readonly line?: number | undefined;
  readonly message: string;
};

export type CheckpointState = 'resumable' | 'weights-only' | 'partial' | 'present' | 'missing' | 'scheduled';

/** Which trainer's layout a checkpoint has; it decides how one resumes from it. */
export type Layout =
  | 'hugging-face'
  | 'megatron'
  | 'deepspeed'
  | 'dcp'
  | 'torchtitan'
  | 'lightning'
  | 'nemo'
  | 'orbax'
  | 'olmo'
  | 'olmo-core'
  | 'tensorflow'
  | 'ultralytics'
  | 'mmengine'
  | 'file';

export type Checkpoint = {
  readonly name: string;
  /** The trainer's own number for it. Undefined when unknown: a save counter is not a step. */
  readonly step?: number | undefined;
  /** The logged step whose metrics describe these weights, where that is not `step` (Lightning's is one less). */
  readonly loggedStep?: number | undefined;
  readonly state: CheckpointState;
  readonly layout: Layout;
  /** Absolute. Where it is or, for one that is missing or scheduled, where it would be. */
  readonly path: string;
  /** Unix seconds. */
  readonly savedAt?: number | undefined;
  readonly bytes?: number | undefined;
  /** Why it has that state, such as "no optimizer state". */
  readonly detail?: string | undefined;
};

export const STATUSES = ['running', 'finished', 'stopped', 'failed', 'preempted', 'timed-out', 'unknown'] as const;
export type Status = (typeof STATUSES)[number];

/** How one attempt ended, in the words of its own files. */
export type Stop = {
  readonly status: Exclude<Status, 'running' | 'unknown'>;
  /** A few plain words: "out of GPU memory", "time limit", "NCCL timeout", "traceback". */
  readonly cause?: string | undefined;
  /** The first real error, as printed. */
  readonly message?: string | undefined;
  readonly rank?: number | undefined;
  /** Where the message stands. A reader gives the line; the loader adds the file. */
  readonly file?: string | undefined;
  readonly line?: number | undefined;
  /** The last step logged before it. */
  readonly step?: number | undefined;
};

/** Memory of one rank, by the names that the trainer gave the amounts. */
export type RankMemory = {
  readonly rank: number;
  readonly unit: string;
  readonly amounts: Readonly<Record<string, number>>;
};

/** What a file says about its training, besides points and checkpoints. */
export type About = {
  readonly config: Config;
  /** Summary rows, placeholders and bookkeeping: for `info`, never curves. */
  readonly facts: Config;
  /** By metric, and only where the format states it: "ms", "s", "MiB", "%". */
  readonly units: ReadonlyMap<string, string>;
  /** By metric, where the trainer says which way is better. */
  readonly goals: ReadonlyMap<string, 'min' | 'max'>;
  readonly memory: readonly RankMemory[];
  /** The step that the training is meant to reach. */
  readonly target?: number | undefined;
  /** The step that the trainer says it has reached, which may be past its last point. */
  readonly reached?: number | undefined;
  /** Set when the step column counts epochs. */
  readonly stepsAreEpochs?: boolean | undefined;
  /** How the newest attempt ended; undefined while it may still be going. */
  readonly stop?: Stop | undefined;
  /** How earlier attempts ended, oldest first. */
  readonly earlierStops: readonly Stop[];
  /** Stretches of steps whose line was printed without its loss, which is how Megatron shows NaN. */
  readonly lostLoss: readonly Range[];
};

export type SourceFile = {
  /** Absolute. */
  readonly path: string;
  readonly format: string;
  readonly bytes: number;
  /** Unix seconds. */
  readonly modifiedAt: number;
  /** Whether it holds the job's own output, for `log`. */
  readonly hasOutput: boolean;
  /** The steps that it has points for. */
  readonly firstStep?: number | undefined;
  readonly lastStep?: number | undefined;
  /** The steps that it was lately seen to reach while being followed, with when it was written. */
  readonly growth?: readonly {readonly step: number; readonly time: number}[] | undefined;
};

/** One training. A run never changes: new data makes a new object with the same `id`. */
export type Run = About & {
  /** The same from one start of the program to the next, while the run's first file stays where it is. */
  readonly id: string;
  /** The shortest path that tells it apart from the other runs. */
  readonly name: string;
  /** Absolute. */
  readonly folder: string;
  /** By logged name, in the order first logged. One is empty only when a resume has superseded all its points. */
  readonly metrics: ReadonlyMap<string, Metric>;
  /** By step; those without one come last, by time. */
  readonly checkpoints: readonly Checkpoint[];
  /** Oldest attempt first. */
  readonly files: readonly SourceFile[];
};

/** A line of a job's own output, free of escape codes. */
export type OutputLine = {
  readonly line: number;
  readonly text: string;
  /** Set on the one line that a request was centred on. */
  readonly anchor?: boolean | undefined;
};

/** Where in a job's output to look: at the last line for a step at or before `step`, at a line, or at its end. */
export type OutputPlace = {readonly step: number} | {readonly line: number} | 'end';

export const NOTHING_KNOWN: About = {
  config: new Map(),
  facts: new Map(),
  units: new Map(),
  goals: new Map(),
  memory: [],
  earlierStops: [],
  lostLoss: [],
};

/** The step at which a checkpoint sits among its run's points. */
export function placeOf(checkpoint: Checkpoint): number | undefined {
  return checkpoint.loggedStep ?? checkpoint.step;
}

/** Whether the weights are on disk and, as far as anyone can tell, whole. */
export function isUsable({state}: Checkpoint): boolean {
  return state === 'resumable' || state === 'weights-only' || state === 'present';
}

/** The order of `Run.checkpoints`. */
export function byStep(a: Checkpoint, b: Checkpoint): number {
  return (
    (a.step ?? Number.MAX_VALUE) - (b.step ?? Number.MAX_VALUE) ||
    (a.savedAt ?? 0) - (b.savedAt ?? 0) ||
    ascending(a.name, b.name)
  );
}
