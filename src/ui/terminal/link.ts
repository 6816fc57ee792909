import {STATUS_REPLY} from '../keys.ts';
import {Frame} from './frame.ts';

const STATUS_REQUEST = '\x1b[5n';
const [HOLD_DRAWING, RESUME_DRAWING] = ['\x1b[?2026h', '\x1b[?2026l'];

/** Bytes that may be on their way to the terminal before we ask whether they have arrived: half a second at 64 kbit/s. */
const WINDOW = 4000;
/** Milliseconds to wait for an answer. Until a terminal has answered once, it may be one that never does. */
const PATIENCE = {proven: 5000, unproven: 400};

type Output = {write(text: string, done: () => void): unknown};

/**
 * Sends frames no faster than the terminal takes them, skipping to the newest. A full pipe shows that only on this
 * machine, while SSH buffers megabytes. So after each window of bytes the terminal is asked for its status, which it
 * answers once it has drawn all that came before.
 */
export class Link {
  readonly #output: Output;
  #frame = new Frame();
  #newest = {text: '', width: 0, sent: true};
  #prefix = '';
  #writes = 0;
  #unconfirmed = 0;
  #answers: 'proven' | 'unproven' | 'never' = 'unproven';
  #asked: NodeJS.Timeout | undefined;
  #paused = true;
  #onQuiet: (() => void) | undefined;

  constructor(output: Output) {
    this.#output = output;
  }

  show(text: string, width: number): void {
    this.#newest = {text, width, sent: false};
    this.#pump();
  }

  /** Starts, or starts again, from a cleared screen. */
  repaint(): void {
    this.#paused = false;
    this.#frame = new Frame();
    this.#prefix = '\x1b[m\x1b[2J';
    this.#newest.sent = false;
    this.#pump();
  }

  /** Sends control codes, which are never skipped. */
  send(text: string): void {
    this.#writes++;
    this.#output.write(text, () => {
      this.#writes--;
      this.#pump();
    });
  }

  /** Takes what the terminal sends, to see its answers. */
  heard(input: string): void {
    if (!input.includes(STATUS_REPLY)) return;
    this.#answers = 'proven';
    this.#answered();
  }

  /** Sends no more frames. Resolves when all is written and no answer is due that would be left for the shell to read. */
  pause(): Promise<void> {
    this.#paused = true;
    return new Promise(resolve => {
      this.#onQuiet = resolve;
      this.#pump();
    });
  }

  #answered(): void {
    clearTimeout(this.#asked);
    this.#asked = undefined;
    this.#pump();
  }

  #pump(): void {
    if (this.#writes > 0) return;
    if (this.#paused) {
      if (!this.#asked) this.#onQuiet?.();
      return;
    }
    // One more window may follow a request, so that a quick link is never held up by the round trip.
    if (this.#newest.sent || (this.#asked && this.#answers === 'proven' && this.#unconfirmed > WINDOW / 2)) return;
    this.#newest.sent = true;
    const changes = this.#prefix + this.#frame.changesTo(this.#newest.text, this.#newest.width);
    this.#prefix = '';
    if (!changes) return;
    this.#unconfirmed += Buffer.byteLength(changes);
    this.send(`${HOLD_DRAWING}${changes}${RESUME_DRAWING}${this.#request()}`);
  }

  #request(): string {
    if (this.#asked || this.#answers === 'never' || this.#unconfirmed < WINDOW / 2) return '';
    this.#unconfirmed = 0;
    this.#asked = setTimeout(() => {
      if (this.#answers === 'unproven') this.#answers = 'never';
      this.#answered();
    }, PATIENCE[this.#answers]);
    return STATUS_REQUEST;
  }
}
