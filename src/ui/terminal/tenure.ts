import type {Terminal} from './terminal.ts';

/**
 * Why the terminal was given up: with neither, the user quit. After a signal the process must die of one, since Node
 * aborts when it exits in the usual way on a terminal that has hung up.
 */
export type Ending = {readonly signal?: NodeJS.Signals; readonly error?: unknown};

/** Each with the signal to die of, which never dumps core. Login nodes send SIGXCPU to a process over its limit. */
const ENDING_SIGNALS = {
  SIGHUP: 'SIGHUP',
  SIGINT: 'SIGINT',
  SIGTERM: 'SIGTERM',
  SIGQUIT: 'SIGTERM',
  SIGXCPU: 'SIGTERM',
  SIGALRM: 'SIGALRM',
  SIGUSR2: 'SIGUSR2',
} as const;

/** Milliseconds that a terminal which takes nothing gets, when a signal or an error says to go. */
const LAST_CHANCE = 1000;
/** Milliseconds after a continue in which a signal that came with it, as from `kill %1`, is seen first. */
const WAKING = 20;

/** Holds a terminal from `begin` to the end, and gives it back however that comes, and while the job is stopped. */
export class Tenure {
  readonly #terminal: Terminal;
  #ending: Ending | undefined;
  #isSuspending = false;
  #isLost = false;
  #waking: NodeJS.Timeout | undefined;
  #onEnded = (): void => {};
  readonly ended = new Promise<void>(resolve => {
    this.#onEnded = resolve;
  });

  constructor(terminal: Terminal) {
    this.#terminal = terminal;
  }

  /** May still gain a signal after `ended` has resolved. */
  get ending(): Ending {
    return this.#ending ?? {};
  }

  begin(): void {
    for (const [heard, signal] of Object.entries(ENDING_SIGNALS))
      process.on(heard, () => this.#end({signal}, LAST_CHANCE));
    process.on('SIGTSTP', this.suspend).on('SIGCONT', this.#wake);
    process.on('uncaughtException', this.fail);
    // A write past `ulimit -f` is only to fail. Ink's exit hook would end the process on a signal that nobody else takes.
    process.on('SIGXFSZ', () => {});
    process.stdin.on('end', this.#lose).on('error', this.#lose);
    process.stdout.on('error', this.#lose);
    this.#terminal.take();
  }

  readonly quit = (): void => this.#end({});

  readonly fail = (error: unknown): void => this.#end({error: error ?? 'unknown'}, LAST_CHANCE);

  readonly suspend = (): void => {
    if (this.#isSuspending || this.#ending) return;
    this.#isSuspending = true;
    void this.#terminal.giveBack(LAST_CHANCE).then(() => {
      this.#isSuspending = false;
      if (this.#ending) return;
      // The whole process group stops, as it would if the terminal had sent the signal, so that `npm start` stops too.
      process.off('SIGTSTP', this.suspend).kill(0, 'SIGTSTP');
      process.on('SIGTSTP', this.suspend);
      // Without a shell that could continue the job, the system does not stop it, and no SIGCONT comes.
      this.#wake();
    });
  };

  readonly #wake = (): void => {
    clearTimeout(this.#waking);
    this.#waking = setTimeout(() => {
      if (this.#ending) return;
      this.#terminal.take();
      // A stopped job is not told that the window has changed.
      process.kill(process.pid, 'SIGWINCH');
    }, WAKING);
  };

  /** Only once, since giving back a terminal that is gone is itself an error on stdin. */
  readonly #lose = (): void => {
    if (this.#isLost) return;
    this.#isLost = true;
    this.#end({signal: 'SIGHUP'}, 0);
  };

  #end(ending: Ending, patience?: number): void {
    this.#ending = {...ending, ...this.#ending};
    void this.#terminal.giveBack(patience).then(this.#onEnded, this.#onEnded);
  }
}
