import type {Filter} from '../analysis/lens.ts';
import type {Grammar, Statement} from '../language/syntax.ts';
import type {RunEvent} from '../model/event.ts';
import type {Result} from '../model/result.ts';
import type {OutputLine, OutputPlace, Problem, Run, SourceFile} from '../model/run.ts';
import type {Range} from '../model/series.ts';

/** What the cells follow. Runs are held by id, since a run's object changes with its data. */
export type View = {
  readonly focus?: string | undefined;
  readonly marked: readonly string[];
  /** Undefined while the cursor is at the end, which it then follows. */
  readonly cursor?: number | undefined;
  /** The path of the checkpoint that the cursor was put on; a step alone may not tell which. */
  readonly picked?: string | undefined;
  readonly zoom?: Range | undefined;
  readonly steps?: Statement | undefined;
  readonly where?: Statement | undefined;
  readonly list?: Statement | undefined;
  readonly joins: readonly Statement[];
};

/** All that a command may look at. A cell is computed again only when a field that it read has changed. */
export type Context = {
  readonly runs: readonly Run[];
  /** The runs of the run list, filtered and in its order. */
  readonly listed: readonly Run[];
  readonly marked: readonly Run[];
  /** What a cell without `in` covers, the focused run first. */
  readonly scope: readonly Run[];
  /** Undefined in printed output, where cells cover all runs. */
  readonly focused: Run | undefined;
  /** How many runs a picture may show. More cannot be told apart on a screen, and would hold up the keys. */
  readonly mostPictured: number;
  readonly filter: Filter;
  readonly cursor: number | undefined;
  readonly picked: string | undefined;
  readonly problems: readonly Problem[];
  /** Unix seconds. */
  readonly now: number;
  readonly view: View;
  readonly colourOf: (run: Run) => number;
  /** Undefined while they are being worked out; the cell is then computed again. */
  readonly eventsOf: (run: Run) => readonly RunEvent[] | undefined;
  /** Undefined while it is being read; the cell is then computed again. */
  readonly outputAt: (file: SourceFile, place: OutputPlace) => readonly OutputLine[] | undefined;
};

/** Returned, not done, so that a live refresh can never repeat it. */
export type Effect =
  | {readonly kind: 'view'; readonly change: Partial<View>; readonly remark?: string | undefined}
  | {readonly kind: 'save' | 'open' | 'export'; readonly file: string; readonly replace: boolean};

export function viewEffect(change: Partial<View>, remark?: string): Effect {
  return {kind: 'view', change, remark};
}

/** One definition gives a command's parsing, completion, help and manual entry. */
type Definition = Grammar & {
  readonly name: string;
  /** How the subject is written in the manual. */
  readonly what: string;
  readonly summary: string;
  readonly details?: string;
  /** They run on the demo, as tests. */
  readonly examples: readonly string[];
};

/** Both kinds throw `Mistake` when they cannot do what was asked. */
export type CellCommand = Definition & {show(statement: Statement, context: Context): Result};
export type ActionCommand = Definition & {act(statement: Statement, context: Context): Effect};
export type Command = CellCommand | ActionCommand;
