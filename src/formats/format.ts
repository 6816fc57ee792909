import type {OutputLine, OutputPlace} from '../model/run.ts';
import type {Sink} from './sink.ts';

/** How many of a file's first bytes a format may look at to claim it. */
export const HEAD_BYTES = 64 * 1024;

export type Format = {
  readonly name: string;
  /**
   * Whether the file is of this format, from its first `HEAD_BYTES` (fewer if it is shorter). Content decides; the path
   * may settle only what content cannot. The first format in the list that claims a file reads it. A claim is not a
   * verdict: a file that then gives no points, checkpoints or clues is not a run.
   */
  claims(head: Buffer, path: string): boolean;
  open(sink: Sink, path: string): Reader;
  /** Set when the writer replaces the file whole, so that any change means reading it anew. Others only append. */
  readonly rewritten?: boolean;
};

/** Decodes one file into a sink. It never touches the disk, and gives the same however the bytes are split. */
export type Reader = {
  /**
   * Takes the bytes that follow those used so far, and returns how many more it has used. The rest, such as half a
   * record, is offered again with what comes after it. Returning more than was offered skips ahead. All that the used
   * bytes hold must be in the sink on return, unless at least one byte is left unused, which makes sure that `end` is
   * called for what is held back. `bytes` is overwritten afterwards. Throws `Refusal` to give the file up.
   */
  read(bytes: Buffer): number;
  /**
   * Says that the unused `rest` is all there will be: a last line without its newline, a record cut off, or a whole
   * document. Called when bytes are left over, and always for a `rewritten` format. Nothing is read after it.
   */
  end(rest: Buffer): void;
  /** Whether a `rest` that may still be being written already has the shape of a whole row. */
  looksWhole?(rest: Buffer): boolean;
  /** Up to `reach` lines of the job's own output on each side of a place. */
  output?(place: OutputPlace, reach: number, readAt: ReadAt): OutputLine[];
};

/** The bytes of the file from `offset` on; fewer than `length` at its end. */
export type ReadAt = (offset: number, length: number) => Buffer;
