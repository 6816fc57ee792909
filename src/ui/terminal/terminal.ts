import {EventEmitter} from 'node:events';
import {PassThrough} from 'node:stream';
import {setTimeout as delay} from 'node:timers/promises';
import type {ReadStream, WriteStream} from 'node:tty';
import type {Size} from '../state/explorer.ts';
import {Link} from './link.ts';
import {STATUS_REPLY} from './pace.ts';

/** The alternate screen, no cursor, no wrapping, and bracketed paste. The mouse is left alone, so text can be selected. */
const TAKE = '\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h';
/** Where there is no alternate screen, as in GNU screen, the prompt comes on an emptied last line. */
const GIVE_BACK = '\x1b[m\x1b[999H\x1b[K\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l';

/** The start of an escape sequence, which may turn out to be a status reply. A lone Escape is a key, and cannot wait. */
const UNFINISHED_REPLY = /\x1b\[0?$/;

type Handle = {_handle?: {setBlocking?(blocking: boolean): void}};

/** Owns the terminal's modes, and stands in for Ink's stdout: Ink writes whole frames here, and only changes go out. */
export class Terminal extends EventEmitter {
  readonly link: Link;
  /** What the user types. It is paused while the terminal is not ours, and what is typed then is no key of ours. */
  readonly keys = new PassThrough();
  readonly #input: ReadStream;
  readonly #output: WriteStream;
  #isTaken = false;
  #quiet: Promise<void> = Promise.resolve();
  #unfinished = '';

  constructor(input: ReadStream, output: WriteStream) {
    super();
    this.#input = input;
    this.#output = output;
    this.link = new Link(output);
    input.setEncoding('utf8').on('data', (text: string) => this.#hear(text));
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
    this.#isTaken = true;
    // A shell may have changed the mode behind Node's back, which sets it only when it seems to change.
    this.#input.setRawMode(false).setRawMode(true).resume();
    this.keys.resume();
    // Node writes to a terminal with blocking calls, which would hold up the keys on a slow link.
    this.#setBlocking(false);
    this.link.send(TAKE);
    this.link.resume();
  }

  /** Waits for the terminal to take all that was sent, but no longer than `patience` milliseconds if that is given. */
  async giveBack(patience?: number): Promise<void> {
    if (this.#isTaken) {
      this.#isTaken = false;
      this.keys.pause();
      this.link.send(GIVE_BACK);
      this.#quiet = this.link.pause();
    }
    await (patience === undefined ? this.#quiet : Promise.race([this.#quiet, delay(patience)]));
    if (this.#isTaken) return;
    this.#input.setRawMode(false).pause();
    this.#setBlocking(true);
  }

  #hear(text: string): void {
    const input = this.#unfinished + text;
    this.#unfinished = UNFINISHED_REPLY.exec(input)?.[0] ?? '';
    const typed = input.slice(0, input.length - this.#unfinished.length).split(STATUS_REPLY);
    if (this.#isTaken) this.keys.write(typed.join(''));
    for (let replies = typed.length - 1; replies > 0; replies--) this.link.answered();
  }

  #setBlocking(blocking: boolean): void {
    (this.#output as Handle)._handle?.setBlocking?.(blocking);
  }
}
