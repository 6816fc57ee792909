import {render} from 'ink';
import type {Keeper} from '../notebook/keeper.ts';
import type {Notebook} from '../notebook/notebook.ts';
import type {Look} from '../render/paint.ts';
import {App} from './components/App.tsx';
import {Explorer, type Host} from './state/explorer.ts';
import {copyToClipboard} from './terminal/clipboard.ts';
import {Tenure} from './terminal/tenure.ts';
import {Terminal} from './terminal/terminal.ts';

export type Session = {readonly explorer: Explorer; readonly tenure: Tenure};

/** Takes over the terminal and shows the explorer, until the user, a signal or an error ends it. */
export function startExplorer(notebook: Notebook, keeper: Keeper, title: string, look: Look): Session {
  const terminal = new Terminal(process.stdin, process.stdout);
  const tenure = new Tenure(terminal);
  const host: Host = {
    copy: text => copyToClipboard(text, codes => terminal.link.send(codes), process.env),
    redraw: () => terminal.link.repaint(),
    suspend: tenure.suspend,
    quit: tenure.quit,
  };
  const explorer = new Explorer(notebook, {host, commands: keeper, title, size: terminal.size});
  if (keeper.notice) explorer.say(keeper.notice, 'dim');
  keeper.onFault = message => explorer.say(message, 'warning');

  // Not stdout's `resize`, which keeps quiet about a window that has shrunk and grown back, and so lost what it showed.
  process.on('SIGWINCH', () => {
    explorer.set({size: terminal.size});
    setImmediate(host.redraw);
  });

  tenure.begin();
  try {
    // `debug` makes Ink hand over each whole frame at once, and draw under CI too.
    const ink = render(<App explorer={explorer} look={look} />, {
      stdout: terminal as unknown as NodeJS.WriteStream,
      stdin: terminal.keys as unknown as NodeJS.ReadStream,
      debug: true,
      exitOnCtrlC: false,
      patchConsole: false,
    });
    ink.waitUntilExit().catch(tenure.fail);
  } catch (error) {
    tenure.fail(error);
  }
  return {explorer, tenure};
}
