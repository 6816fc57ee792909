import type {Stop} from '../../model/run.ts';
import type {Sink} from '../sink.ts';
import {plainText, unlabelled} from './prefix.ts';
import {
  EXCEPTION,
  FINISH,
  HARMLESS,
  LAUNCH,
  REPORTED_RANK,
  SIGNS,
  type Sign,
  STOP_WORDS,
  TRACEBACK,
  TROUBLE_WORDS,
} from './stop-signs.ts';

/** Characters of a line that are searched, and of a message that are kept. */
const SEARCHED = 2000;
const KEPT = 400;
/** Lines after which a traceback that never named its exception is given up. Ranks print theirs into each other. */
const TRACEBACK_LINES = 2000;
/** Steps that a job may still log between the scheduler's signal and its death. */
const GRACE_STEPS = 5;
const PROGRESS_BAR = /^.{0,200}(?:it\/s|s\/it)[^\]]{0,200}\]/;
const STOP_WORD = new RegExp(STOP_WORDS.join('|').replaceAll('(', '\\('));
const TROUBLE_WORD = new RegExp(TROUBLE_WORDS.join('|'), 'i');

const TELLING = [TRACEBACK, LAUNCH, REPORTED_RANK, FINISH.pattern, ...SIGNS.map(sign => sign.pattern)];

/** Whether lines of a shape may tell how an attempt began or ended. */
export function mayTellOfStop(shape: string): boolean {
  if (!STOP_WORD.test(shape)) return false;
  const fillings = shape.includes('#') ? ['1', 'nan'] : [''];
  return fillings.some(number => {
    const {text} = bodyOf(shape.slice(0, SEARCHED).replaceAll('#', number));
    return TELLING.some(pattern => pattern.test(text));
  });
}

/** Whether a line, or a shape, says that a traceback right below it was caught. */
export function isWarning(text: string): boolean {
  return HARMLESS.test(text) && TROUBLE_WORD.test(text);
}

function bodyOf(line: string): ReturnType<typeof unlabelled> {
  return unlabelled(plainText(line, SEARCHED).replace(PROGRESS_BAR, ''));
}

/** Finds how each attempt ended, from a job's output and the steps that it logs. Keeps `stop` and `earlierStops`. */
export class StopFinder {
  readonly #sink: Sink;
  readonly #earlier: Stop[] = [];
  #found: {stop: Stop; sign: Sign; namesRank: boolean} | undefined;
  /** Set once someone other than the process itself has said that the attempt is over. */
  #endedBy: 'launcher' | 'scheduler' | undefined;
  #step: number | undefined;
  #stepsSince = 0;
  #traceback: {line: number; harmless: boolean} | undefined;
  #harmlessLine = -Infinity;

  constructor(sink: Sink) {
    this.#sink = sink;
  }

  /** While set, lines without a cue matter too. */
  get inTraceback(): boolean {
    return this.#traceback !== undefined;
  }

  line(text: string, lineNumber: number): void {
    if (text.includes('\r')) {
      for (const drawn of text.split('\r')) this.line(drawn, lineNumber);
      return;
    }
    if (this.#traceback && lineNumber - this.#traceback.line > TRACEBACK_LINES) this.#traceback = undefined;
    if (isWarning(text)) this.warn(lineNumber);
    if (!this.#traceback && !STOP_WORD.test(text)) return;
    const {text: body, rank} = bodyOf(text);
    const sign = this.#signOf(body, lineNumber);
    if (sign) this.#weigh(sign, {message: body.trim().slice(0, KEPT), rank, line: lineNumber});
    else this.#blame(REPORTED_RANK.exec(body)?.[1]);
  }

  /** Stands in for `line` where all that matters of one is that it is a warning. */
  warn(lineNumber: number): void {
    this.#harmlessLine = lineNumber;
  }

  /** Says that training has logged a step. */
  progress(step: number): void {
    if (this.#found && step !== this.#step) {
      const fell = step < (this.#step ?? -Infinity);
      const isDying = this.#endedBy === 'scheduler' && !fell && ++this.#stepsSince <= GRACE_STEPS;
      if (!isDying) this.#startAttempt(fell || (this.#endedBy !== undefined && this.#found.sign !== FINISH));
    }
    this.#step = step;
  }

  /** Says that the trainer has reached its end. */
  finish(lineNumber: number): void {
    this.#weigh(FINISH, {line: lineNumber});
  }

  #signOf(text: string, line: number): Sign | undefined {
    const isHarmless = HARMLESS.test(text);
    if (TRACEBACK.test(text)) {
      this.#traceback = {line, harmless: isHarmless || line - this.#harmlessLine <= 1};
      return undefined;
    }
    if (LAUNCH.test(text)) {
      if (this.#found) this.#startAttempt(this.#step !== undefined || this.#endedBy !== undefined);
      return undefined;
    }
    const traceback = this.#traceback;
    const known = SIGNS.find(sign => sign.pattern.test(text));
    if (known && known.from !== 'process') return known;
    if (traceback && EXCEPTION.pattern.test(text)) {
      this.#traceback = undefined;
      return traceback.harmless ? undefined : (known ?? EXCEPTION);
    }
    // A traceback quotes source code, which may hold any message.
    if (isHarmless || (traceback && /^\s/.test(text))) return undefined;
    return known ?? (FINISH.pattern.test(text) ? FINISH : undefined);
  }

  #weigh(sign: Sign, where: Pick<Stop, 'message' | 'rank' | 'line'>): void {
    if (this.#outweighs(sign)) {
      const told = sign === FINISH ? {line: where.line} : {cause: sign.cause, ...where};
      const namesRank = where.rank !== undefined && sign.from === 'process';
      this.#found = {sign, namesRank, stop: {status: sign.status, ...told, step: this.#step}};
      this.#sink.note({stop: this.#found.stop});
    }
    if (sign.from !== 'process' && this.#endedBy !== 'scheduler') this.#endedBy = sign.from;
  }

  /** A traceback does not always say which rank it comes from. */
  #blame(rank: string | undefined): void {
    if (rank === undefined || this.#found?.stop.status !== 'failed' || this.#found.namesRank) return;
    this.#found.stop = {...this.#found.stop, rank: Number(rank)};
    this.#sink.note({stop: this.#found.stop});
  }

  #outweighs(sign: Sign): boolean {
    if (!this.#found) return true;
    if (sign === FINISH) return this.#endedBy === undefined && this.#found.stop.status === 'failed';
    if (this.#endedBy === 'scheduler' && sign.from !== 'scheduler') return false;
    const held = this.#found.sign;
    if (held === FINISH) return sign.from === 'process' && sign.weight === EXCEPTION.weight;
    return (
      sign.weight > held.weight || (held.cause === 'killed' && sign.from === 'scheduler' && sign.weight === held.weight)
    );
  }

  /** Training goes on: either in a new launch, or in the same one, which shows that nothing had stopped it. */
  #startAttempt(isNewLaunch: boolean): void {
    if (isNewLaunch && this.#found) this.#earlier.push(this.#found.stop);
    this.#found = this.#endedBy = this.#traceback = undefined;
    this.#stepsSince = 0;
    this.#sink.note({stop: undefined, earlierStops: this.#earlier});
  }
}
