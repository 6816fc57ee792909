import {Frame} from './frame.ts';
import {Pace} from './pace.ts';

const [HOLD_DRAWING, RESUME_DRAWING] = ['\x1b[?2026h', '\x1b[?2026l'];
const CLEAR = '\x1b[m\x1b[2J';

/** Milliseconds of silence after which an answer counts as lost, and after which a first one is no longer expected. */
const PATIENCE = {later: 5000, first: 700};

type Output = {write(text: string, done: () => void): unknown};

/** Sends frames no faster than the terminal takes them, always working towards the newest. */
export class Link {
  readonly #output: Output;
  readonly #pace = new Pace();
  #frame = new Frame();
  #newest = {text: '', width: 0};
  #prefix = '';
  #writes = 0;
  #isPaused = true;
  /** Runs while an answer is expected. */
  #timer: NodeJS.Timeout | undefined;
  #onQuiet: (() => void) | undefined;

  constructor(output: Output) {
    this.#output = output;
  }

  show(text: string, width: number): void {
    this.#newest = {text, width};
    this.#pump();
  }

  resume(): void {
    this.#isPaused = false;
    // A shell may have read the answers that were due. The new request goes first, to take only the round trip.
    this.#pace.forget();
    this.#write(this.#request());
    this.repaint();
  }

  /** Draws all again, on a cleared screen. */
  repaint(): void {
    this.#frame = new Frame();
    this.#prefix = CLEAR;
    this.#pump();
  }

  /** Sends control codes, which are never skipped. */
  send(codes: string): void {
    this.#pace.count(codes.length);
    this.#write(codes);
  }

  /** The terminal has answered a status request. */
  answered(): void {
    this.#pace.answered();
    clearTimeout(this.#timer);
    this.#timer = undefined;
    if (this.#pace.owesAnswer) this.#expectAnswer();
    this.#pump();
  }

  /** Sends no more frames. Resolves when all is written and no answer is due that would be left for the shell to read. */
  pause(): Promise<void> {
    this.#isPaused = true;
    return new Promise(resolve => {
      this.#onQuiet = resolve;
      this.#pump();
    });
  }

  #pump(): void {
    if (this.#writes > 0) return;
    if (this.#isPaused) {
      if (!this.#timer) this.#onQuiet?.();
      return;
    }
    const drawing = this.#pace.room > 0 ? this.#drawing(this.#pace.room) : '';
    this.#pace.count(Buffer.byteLength(drawing));
    this.#write(drawing + this.#request());
  }

  #drawing(room: number): string {
    const changes = this.#prefix + this.#frame.changesTo(this.#newest.text, this.#newest.width, room);
    this.#prefix = '';
    return changes && HOLD_DRAWING + changes + RESUME_DRAWING;
  }

  #request(): string {
    const request = this.#pace.request();
    if (request) this.#expectAnswer();
    return request;
  }

  #expectAnswer(): void {
    this.#timer ??= setTimeout(
      () => {
        this.#timer = undefined;
        if (this.#pace.hasAnswered) this.#pace.forget();
        this.#pump();
      },
      PATIENCE[this.#pace.hasAnswered ? 'later' : 'first'],
    );
  }

  #write(text: string): void {
    if (!text) return;
    this.#writes++;
    this.#output.write(text, () => {
      this.#writes--;
      this.#pump();
    });
  }
}
