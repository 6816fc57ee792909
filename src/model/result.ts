import type {RunEvent} from './event.ts';
import type {Checkpoint} from './run.ts';
import type {Series} from './series.ts';

/** A meaning, or the number of a run's colour. What it looks like is the renderer's business. */
export type Tone = 'dim' | 'accent' | 'good' | 'warning' | 'bad' | number;

export type Span = {
  readonly text: string;
  readonly tone?: Tone | undefined;
  readonly bold?: boolean | undefined;
  readonly inverse?: boolean | undefined;
};
export type Line = readonly Span[];

/** A table's content for other programs. */
export type Value = string | number | boolean | null;
/** The same for people. */
export type Shown = string | Span | {readonly spark: Series; readonly tone: Tone};

export function spanOf(shown: string | Span): Span {
  return typeof shown === 'string' ? {text: shown} : shown;
}

export function dim(text: string): Span {
  return {text, tone: 'dim'};
}

export const SEVERITY_TONES: Readonly<Record<RunEvent['severity'], Tone>> = {
  note: 'dim',
  warning: 'warning',
  fatal: 'bad',
};

/** Where a row, or a hit of the finder, leads. */
export type Place = {
  readonly runId: string;
  readonly step?: number | undefined;
  readonly checkpoint?: Checkpoint | undefined;
};

export type Column = {
  readonly key: string;
  readonly title: string;
  /** Figures are aligned right; a name is cut in its middle; a sentence wraps; a spark takes the room that is left. */
  readonly kind: 'figure' | 'word' | 'name' | 'sentence' | 'spark';
  /** On a narrow screen, the columns with the highest number go first. */
  readonly spare: number;
  /** Set when a blank says something, so that the column stays on screen while its visible rows are blank. */
  readonly steady?: boolean | undefined;
  /** Absent for a column that only people see. */
  readonly value?: ((row: number) => Value) | undefined;
  /** Absent for a column that only programs see. */
  readonly shown?: ((row: number) => Shown) | undefined;
};

/** Rows are computed when asked for, so a table of ten million costs no more than the part that is read. */
export type Table = {
  readonly columns: readonly Column[];
  readonly count: number;
  readonly place?: ((row: number) => Place) | undefined;
  /** The row that belongs to the focused run and the cursor; -1 if none does. */
  readonly rowAt?: ((place: Place) => number) | undefined;
  /** What to say when there are no rows. */
  readonly empty: string;
};

/** Points by ascending x. */
export type Points = {readonly x: Float64Array; readonly value: Float64Array};

export type Curve = Points & {
  /** The run or group, and the expression as that run names it. */
  readonly owner: string;
  readonly metric: string;
  readonly colour: number;
  /** The values before smoothing, which spikes and the scale are judged by. */
  readonly raw?: Float64Array | undefined;
  /** How many runs a group's curve is the mean of. */
  readonly members?: number | undefined;
  /** Half the height of a group's band around each value. */
  readonly spread?: Float64Array | undefined;
  /** Points that a resume replaced. */
  readonly superseded: readonly Points[];
  /** Where the run's events found spikes in this curve. */
  readonly spikes: readonly {readonly x: number; readonly step: number}[];
};

/** Curves that share a y axis. */
export type Panel = {readonly title: string; readonly curves: readonly Curve[]};

export type Chart = {
  readonly kind: 'chart';
  readonly panels: readonly Panel[];
  readonly x: {
    readonly name: string;
    readonly isSeconds: boolean;
    /** Where a step of the leading run lies on this axis; NaN if nowhere. */
    readonly ofStep: (step: number) => number;
  };
  /** Whether it covers several runs, so that curves go by their owners and not by their metrics. */
  readonly byOwner: boolean;
  readonly log: boolean;
  /** Whether the y range must hold every point, instead of the body of the curve. */
  readonly full: boolean;
  readonly style: 'line' | 'dots' | undefined;
  /** Of the leading run. */
  readonly checkpoints: readonly Checkpoint[];
  readonly events: readonly RunEvent[];
};

/** The view scrolls to the paragraph that is the anchor. */
export type Paragraph =
  /** Set with a dot between them. A line breaks between two phrases if it can, and otherwise between words. */
  | {readonly phrases: readonly Line[]; readonly anchor?: boolean | undefined}
  /** Cut at the edge, as a line of a log is. */
  | {readonly clipped: Line}
  /** Short items, set in as many columns as fit. */
  | {readonly items: readonly Line[]};

export type Prose = {readonly kind: 'prose'; readonly paragraphs: readonly Paragraph[]};

/** What a cell gives. It knows nothing of escape codes, terminal sizes or React. */
export type Result = {
  readonly table: Table;
  /** What people see in place of the table. */
  readonly picture?: Chart | Prose | undefined;
  /** A short remark beside the cell's text. */
  readonly caption?: Span | undefined;
  /** Set when a check did not hold; printed output then exits with 1. */
  readonly failed?: boolean | undefined;
};
