import type {About, Layout, Problem} from './run.ts';
import type {Series} from './series.ts';

/** A checkpoint that a file names. Whether it is on disk is for the loader to find out. */
export type Mention = {
  /** As written: relative, absolute or from another machine. */
  readonly path: string;
  readonly layout: Layout;
  readonly step?: number | undefined;
  readonly savedAt?: number | undefined;
  /**
   * `saved`: a log says that it was written. `listed`: an index names it, and may have been copied without it.
   * `implied`: it only follows from a schedule. `loaded`: an attempt started from it.
   */
  readonly how: 'saved' | 'listed' | 'implied' | 'loaded';
};

/** What helps to tell which files belong to one training. */
export type Clues = {
  /** A tracker's id for the training; files with the same one belong together. */
  readonly id?: string | undefined;
  /** A name that the user gave the training, or that the file's name holds. */
  readonly title?: string | undefined;
  /** The folder that the trainer says it writes to, as written. */
  readonly outputFolder?: string | undefined;
  /** Unix seconds. */
  readonly startedAt?: number | undefined;
  /** Set when the file is surely a training's, so that it is a run even before its first point. */
  readonly isTraining?: boolean | undefined;
  /** Set when the tracker has marked the run as deleted. */
  readonly deleted?: boolean | undefined;
  /** Set when the reader can give the job's own output. */
  readonly hasOutput?: boolean | undefined;
};

export type Notes = About & Clues;

/** What a file gave about one training since the last batch. Plain data: it crosses threads, its buffer handed over. */
export type Batch = {
  /** Empty, but for a file that holds several trainings side by side: then the name of this one. */
  readonly part: string;
  /** New points in the order logged. All columns of a batch are views of one buffer. */
  readonly series: ReadonlyMap<string, Series>;
  readonly mentions: readonly Mention[];
  readonly problems: readonly Omit<Problem, 'file'>[];
  /** All notes so far; left out when they have not changed. */
  readonly notes?: Notes | undefined;
};
