import {constants} from 'node:os';
import {setTimeout as delay} from 'node:timers/promises';
import {render} from 'ink';
import type {Keeper} from '../notebook/keeper.ts';
import type {Notebook} from '../notebook/notebook.ts';
import type {Look} from '../render/paint.ts';
import {App} from './components/App.tsx';
import {Explorer, type Host} from './state/explorer.ts';
import {copyToClipboard} from './terminal/clipboard.ts';
import {Terminal} from './terminal/terminal.ts';

export type Session = {
  readonly explorer: Explorer;
  /** Settles once the terminal is given back: with an exit status, or with the error that nothing caught. */
  readonly ended: Promise<number>;
};

/** Milliseconds that a terminal which takes nothing gets, when a signal says to go. */
const LAST_CHANCE = 1000;

/** Takes over the terminal and shows the explorer, until the user, a signal or an error ends it. */
export function startExplorer(notebook: Notebook, keeper: Keeper, title: string, look: Look): Session {
  const {stdin, stdout} = process;
  const terminal = new Terminal(stdin, stdout);
  let settle: {resolve(status: number): void; reject(error: unknown): void};
  const ended = new Promise<number>((resolve, reject) => {
    settle = {resolve, reject};
  });
  const leave = (patient: boolean): Promise<unknown> =>
    Promise.race([terminal.giveBack().catch(() => {}), ...(patient ? [] : [delay(LAST_CHANCE)])]);
  const fail = (error: unknown): void => void leave(false).then(() => settle.reject(error));
  const hangUp = (): void => settle.resolve(128 + constants.signals.SIGHUP);
  // The whole process group stops, as it would if the terminal had sent the signal, so that `npm start` stops too.
  const suspend = (): void =>
    void leave(false).then(() => {
      process.off('SIGTSTP', suspend).kill(0, 'SIGTSTP');
      process.on('SIGTSTP', suspend);
      resume();
    });
  const resume = (): void => {
    terminal.take();
    process.kill(process.pid, 'SIGWINCH');
  };
  const host: Host = {
    copy: text => copyToClipboard(text, codes => terminal.link.send(codes), process.env),
    redraw: () => terminal.link.repaint(),
    suspend,
    quit: () => void leave(true).then(() => settle.resolve(0)),
  };
  const explorer = new Explorer(notebook, {host, commands: keeper, title, size: terminal.size});
  if (keeper.notice) explorer.say(keeper.notice, 'dim');
  keeper.onFault = message => explorer.say(message, 'warning');

  for (const signal of ['SIGINT', 'SIGTERM', 'SIGQUIT'] as const) {
    process.on(signal, () => void leave(false).then(() => settle.resolve(128 + constants.signals[signal])));
  }
  process
    .on('SIGHUP', () => void leave(false).then(hangUp))
    .on('SIGTSTP', suspend)
    .on('uncaughtException', fail);
  stdin.on('end', hangUp).on('error', hangUp);
  stdout.on('error', hangUp).on('resize', () => {
    explorer.set({size: terminal.size});
    queueMicrotask(() => setImmediate(() => terminal.link.repaint()));
  });

  terminal.take();
  // `debug` makes Ink hand over each whole frame at once, and draw under CI too.
  const ink = render(<App explorer={explorer} look={look} />, {
    stdout: terminal as unknown as NodeJS.WriteStream,
    stdin,
    debug: true,
    exitOnCtrlC: false,
    patchConsole: false,
  });
  ink.waitUntilExit().catch(fail);
  return {explorer, ended};
}
