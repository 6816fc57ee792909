import {mkdtempSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {fileURLToPath} from 'node:url';
import {type IPty, spawn} from '@lydell/node-pty';
import xterm from '@xterm/headless';

/** The command that starts the built program. `TRAINVIEW` names another script to run. */
export const PROGRAM = [
  process.execPath,
  process.env.TRAINVIEW ?? fileURLToPath(new URL('../../bin/trainview.js', import.meta.url)),
];

export const KEYS = {up: '\x1b[A', down: '\x1b[B', right: '\x1b[C', left: '\x1b[D', escape: '\x1b', enter: '\r'};

export type Options = {
  columns?: number;
  rows?: number;
  cwd?: string;
  /** The HOME, with the saved state under it. Without one, a new one is made and removed again. */
  home?: string;
  /** Added to a bare environment; undefined takes a variable out. */
  env?: Record<string, string | undefined>;
};

/** `colour` is the number in the palette of 256, or undefined for the default. A wide glyph is followed by an empty one. */
export type Cell = {glyph: string; colour: number | undefined; bold: boolean; dim: boolean; inverse: boolean};
export type Exit = {status: number; signal: number};
type Condition = string | RegExp | ((pty: Pty) => unknown);

const PATIENCE = 20_000;

export function emulator(columns: number, rows: number): xterm.Terminal {
  return new xterm.Terminal({cols: columns, rows, allowProposedApi: true});
}

export function cellsOf({buffer: {active}, cols, rows}: xterm.Terminal): Cell[][] {
  return Array.from({length: rows}, (_, row) =>
    Array.from({length: cols}, (_, column) => {
      const cell = active.getLine(active.baseY + row)?.getCell(column) ?? active.getNullCell();
      return {
        glyph: cell.getWidth() === 0 ? '' : cell.getChars() || ' ',
        colour: cell.isFgDefault() ? undefined : cell.getFgColor(),
        bold: cell.isBold() !== 0,
        dim: cell.isDim() !== 0,
        inverse: cell.isInverse() !== 0,
      };
    }),
  );
}

/** A command in a pseudo-terminal and a session of its own, with xterm at the other end. */
export class Pty {
  readonly terminal: xterm.Terminal;
  readonly home: string;
  /** Settles when the command has ended and all that it wrote is on the screen. */
  readonly exited: Promise<Exit>;
  exit: Exit | undefined;
  /** Stands between the command and the screen. Replace it to delay or drop output. */
  relay = (bytes: Buffer): void => this.show(bytes);
  readonly #child: IPty;
  readonly #chunks: Buffer[] = [];
  readonly #waiting = new Set<() => void>();
  readonly #ownsHome: boolean;

  constructor([file, ...args]: readonly string[], {columns = 100, rows = 30, cwd, home, env}: Options = {}) {
    this.#ownsHome = home === undefined;
    this.home = home ?? mkdtempSync(join(tmpdir(), 'trainview-home-'));
    const variables = {PATH: process.env.PATH, HOME: this.home, LANG: 'C.UTF-8', TERM: 'xterm-256color', ...env};
    this.terminal = emulator(columns, rows);
    this.#child = spawn(file, args, {
      cols: columns,
      rows,
      cwd,
      encoding: null,
      env: Object.fromEntries(Object.entries(variables).filter(([, value]) => value !== undefined)),
    });
    this.terminal.onData(answer => this.press(answer));
    this.#child.onData(data => {
      this.#chunks.push(Buffer.from(data));
      this.relay(Buffer.from(data));
    });
    this.exited = new Promise(resolve =>
      this.#child.onExit(({exitCode: status, signal = 0}) =>
        this.terminal.write('', () => {
          this.exit = {status, signal};
          resolve(this.exit);
        }),
      ),
    );
  }

  get pid(): number {
    return this.#child.pid;
  }

  /** All that the command has written. */
  get bytes(): Buffer {
    return Buffer.concat(this.#chunks);
  }

  get lines(): string[] {
    const {active} = this.terminal.buffer;
    const line = (row: number): string => active.getLine(active.baseY + row)?.translateToString() ?? '';
    return Array.from({length: this.terminal.rows}, (_, row) => line(row).slice(0, this.terminal.cols).trimEnd());
  }

  get text(): string {
    return this.lines.join('\n');
  }

  get cells(): Cell[][] {
    return cellsOf(this.terminal);
  }

  show(bytes: Buffer): void {
    this.terminal.write(bytes, () => {
      for (const check of this.#waiting) check();
    });
  }

  press(keys: string): void {
    if (!this.exit) this.#child.write(keys);
  }

  /** Waits until a whole frame shows the text or the pattern, or the function holds. Fails with the screen. */
  async until(condition: Condition): Promise<void> {
    const holds = (): unknown => {
      if (this.terminal.modes.synchronizedOutputMode) return false;
      if (typeof condition === 'function') return condition(this);
      return typeof condition === 'string' ? this.text.includes(condition) : condition.test(this.text);
    };
    const deadline = Date.now() + PATIENCE;
    while (!holds()) {
      if (Date.now() > deadline) throw new Error(`waited in vain for ${condition}; the screen is:\n${this.text}`);
      let wake = (): void => {};
      const shown = new Promise<void>(resolve => {
        wake = resolve;
      });
      this.#waiting.add(wake);
      await Promise.race([shown, sleep(25)]);
      this.#waiting.delete(wake);
    }
  }

  resize(columns: number, rows: number): void {
    this.terminal.resize(columns, rows);
    this.#child.resize(columns, rows);
  }

  kill(signal: NodeJS.Signals): void {
    if (!this.exit) this.#child.kill(signal);
  }

  /** Closes this end of the terminal, as a dropped connection does. */
  hangUp(): void {
    (this.#child as IPty & {destroy(): void}).destroy();
  }

  async close(): Promise<void> {
    this.kill('SIGKILL');
    await this.exited;
    if (this.#ownsHome) rmSync(this.home, {recursive: true, force: true, maxRetries: 3});
  }
}

/** Starts trainview with these arguments. */
export function startTrainview(args: readonly string[], options?: Options): Pty {
  return new Pty([...PROGRAM, ...args], options);
}
