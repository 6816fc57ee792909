/** Past one of these, a file is refused with the reason and the other files go on. `docs/formats.md` states them. */
export const LIMITS = {
  /** Bytes of a file that has to be held in memory at once. */
  wholeFileBytes: 256e6,
  /** Bytes of one line or record. */
  lineBytes: 16e6,
  /** Zero bytes in a row that are passed over in search of the next record. */
  holeBytes: 64e6,
  /** Levels of objects within objects. */
  nesting: 32,
  metricsPerRun: 20_000,
  runsPerFile: 5000,
  /** Bytes of a config file. */
  configBytes: 2e6,
  /** Lines of one quoted cell in a table. */
  linesPerCell: 1000,
  /** Checkpoints that a save schedule implies. Past that, only the trainer state's own is listed. */
  impliedCheckpoints: 100_000,
  /** Problems listed one by one for a file; the rest are counted. */
  problemsPerFile: 100,
  /** Bytes of points in all runs together; at most a third of the memory that the machine or its cgroup allows. */
  pointBytes: 8e9,
} as const;

/** Thrown to give up on the rest of a file. The message is shown to the user, and what was read before it stays. */
export class Refusal extends Error {}
