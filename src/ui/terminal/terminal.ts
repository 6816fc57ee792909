import {EventEmitter} from 'node:events';
import type {ReadStream, WriteStream} from 'node:tty';
import type {Size} from '../state/explorer.ts';
import {Link} from './link.ts';

/** The alternate screen, no cursor, no wrapping, and bracketed paste. The mouse is left alone, so text can be selected. */
const TAKE = '\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h';
const GIVE_BACK = '\x1b[m\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l';

type Handle = {_handle?: {setBlocking?(blocking: boolean): void}};

/** Owns the terminal's modes, and stands in for Ink's stdout: Ink writes whole frames here, and only changes go out. */
export class Terminal extends EventEmitter {
  readonly link: Link;
  readonly #input: ReadStream;
  readonly #output: WriteStream;
  #taken = false;

  constructor(input: ReadStream, output: WriteStream) {
    super();
    this.#input = input;
    this.#output = output;
    this.link = new Link(output);
    input.on('data', (bytes: Buffer) => this.link.heard(bytes.toString('latin1')));
  }

  get columns(): number {
    return this.#output.columns || 80;
  }

  get rows(): number {
    return this.#output.rows || 24;
  }

  get size(): Size {
    return {columns: this.columns, rows: this.rows};
  }

  write(frame: string, done?: () => void): boolean {
    if (frame) this.link.show(frame, this.columns);
    done?.();
    return true;
  }

  take(): void {
    this.#taken = true;
    // A shell may have changed the mode behind Node's back, which sets it only when it seems to change.
    this.#input.setRawMode(false).setRawMode(true).resume();
    // Node writes to a terminal with blocking calls, which would hold up the keys on a slow link.
    this.#setBlocking(false);
    this.link.send(TAKE);
    this.link.repaint();
  }

  async giveBack(): Promise<void> {
    if (!this.#taken) return;
    this.#taken = false;
    this.link.send(GIVE_BACK);
    await this.link.pause();
    this.#input.setRawMode(false).pause();
    this.#setBlocking(true);
  }

  #setBlocking(blocking: boolean): void {
    (this.#output as Handle)._handle?.setBlocking?.(blocking);
  }
}
