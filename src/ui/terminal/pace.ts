/** The terminal answers a status request once it has drawn all that came before. The answer arrives among the keys. */
export const STATUS_REQUEST = '\x1b[5n';
export const STATUS_REPLY = '\x1b[0n';

/** Bytes between two requests. Less than the least window, so that a full window always has an answer to wait for. */
const ASK_EVERY = 1000;
const WINDOW = {least: 2000, first: 16_000, most: 1e6};
/** Milliseconds that output may spend queued in the link, beyond the round trip. */
const QUEUE_TIME = 250;

/** `upTo` is how many bytes had been sent in all, and `pending` how many of them were unconfirmed. */
type Request = {readonly upTo: number; readonly pending: number; readonly at: number};

/**
 * Knows how many bytes the terminal can take now. A full pipe would show that only on this machine, while SSH buffers
 * megabytes; so the terminal is asked to confirm what has arrived, and the window is sized by how long that takes.
 */
export class Pace {
  #requests: Request[] = [];
  #sent = 0;
  #confirmed = 0;
  #askedUpTo = -Infinity;
  #window = WINDOW.first;
  #roundTrip = Infinity;

  /** A terminal that has not answered yet may be one that never does. It is asked once, and never held up. */
  get hasAnswered(): boolean {
    return this.#roundTrip < Infinity;
  }

  get owesAnswer(): boolean {
    return this.#requests.length > 0;
  }

  get room(): number {
    return this.hasAnswered ? this.#window - (this.#sent - this.#confirmed) : Infinity;
  }

  count(bytes: number): void {
    this.#sent += bytes;
  }

  /** A request to send now, if one is due. */
  request(): string {
    if (this.#sent - this.#askedUpTo < ASK_EVERY || (this.owesAnswer && !this.hasAnswered)) return '';
    this.#askedUpTo = this.#sent;
    this.#requests.push({upTo: this.#sent, pending: this.#sent - this.#confirmed, at: performance.now()});
    return STATUS_REQUEST;
  }

  answered(): void {
    const request = this.#requests.shift();
    if (!request) return;
    const lag = performance.now() - request.at;
    const isFirst = !this.hasAnswered;
    this.#confirmed = request.upTo;
    this.#roundTrip = Math.min(this.#roundTrip, lag);
    if (isFirst) return;
    // A quick answer to a few bytes says only that the link is at least that fast.
    const allowed = this.#roundTrip + QUEUE_TIME;
    const fitting = (request.pending * allowed) / lag;
    const window = lag < allowed ? Math.max(this.#window, fitting) : fitting;
    this.#window = Math.max(WINDOW.least, Math.min(WINDOW.most, 2 * this.#window, window));
  }

  /** Gives up on the answers that are due, which may be lost, and makes a new request due. */
  forget(): void {
    this.#requests = [];
    this.#askedUpTo = -Infinity;
  }
}
