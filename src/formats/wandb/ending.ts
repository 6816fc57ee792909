import type {Stop} from '../../model/run.ts';
import {StopFinder} from '../job-log/stops.ts';
import type {Field} from '../protobuf.ts';
import type {Sink} from '../sink.ts';

const EXIT = {code: 1, notComplete: 3} as const;
const INTERRUPTED = 255;

/** Finds how a run ended: the exit record says whether it went well, and the console output says why not. */
export class Ending {
  readonly #sink: Sink;
  readonly #finder: StopFinder;
  #step: number | undefined;
  /** The script may say that it is being preempted well ahead, so this is the stop only until the next row. */
  #notice: Stop | undefined;
  #hasExited = false;

  constructor(sink: Sink) {
    this.#sink = sink;
    this.#finder = new StopFinder(sink);
  }

  printed(text: string, line: number): void {
    if (!this.#hasExited) this.#finder.line(text, line);
  }

  progress(step: number): void {
    if (this.#hasExited) return;
    if (this.#notice && this.#sink.notes.stop === this.#notice) this.#sink.note({stop: undefined});
    this.#step = step;
    this.#finder.progress(step);
  }

  preempting(): void {
    this.#notice = {status: 'preempted', cause: 'preemption', step: this.#step};
    if (!this.#hasExited) this.#sink.note({stop: this.#notice});
  }

  exit(exit: Field): void {
    // One of several processes that share a run leaves the verdict to another.
    if (exit.get(EXIT.notComplete).integer !== 0) return;
    this.#hasExited = true;
    this.#sink.note({stop: this.#stopFor(exit.get(EXIT.code).integer)});
  }

  #stopFor(code: number): Stop {
    const step = this.#step;
    const {stop, target = -Infinity} = this.#sink.notes;
    const told = stop?.status === 'finished' ? undefined : stop;
    if (code === 0) {
      // A script that catches its error still exits with 0.
      return told && (step ?? 0) < target ? told : {status: 'finished', step};
    }
    if (told && (code !== INTERRUPTED || told.status !== 'failed')) return told;
    if (this.#notice) return {...this.#notice, step};
    if (code === INTERRUPTED) return {status: 'stopped', cause: 'interrupted', step};
    return {status: 'failed', cause: `exit code ${code}`, step};
  }
}
