/** Times the built program from outside. All times are in milliseconds, and memory is in MB. */
import {spawn, spawnSync} from 'node:child_process';
import {once} from 'node:events';
import {mkdtempSync, readdirSync, readFileSync, rmSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {join} from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {PROGRAM, type Pty, startTrainview} from '../terminal/pty.ts';

const CURVE_GLYPHS = /[\u2581-\u2587\u2801-\u28ff]/g;
const PATIENCE = 120_000;
/** The program is at rest when it has used under this share of a core for a while. */
const RESTING = 0.15;

/** Nothing if the process or thread has ended. */
function fromProc(path: string): string {
  try {
    return readFileSync(`/proc/${path}`, 'latin1');
  } catch {
    return '';
  }
}

function memoryOf(pid: number, field: 'VmHWM' | 'VmRSS'): number {
  return Number(new RegExp(`${field}:\\s+(\\d+)`).exec(fromProc(`${pid}/status`))?.[1] ?? 0) / 1024;
}

export async function inScratch<Value>(work: (folder: string) => Promise<Value>): Promise<Value> {
  const folder = mkdtempSync(join(tmpdir(), 'trainview-scratch-'));
  try {
    return await work(folder);
  } finally {
    rmSync(folder, {recursive: true, force: true});
  }
}

/** Has the program read a folder, so that what it needs of it is in the page cache. */
export function warmed(folder: string): string {
  spawnSync(PROGRAM[0], [...PROGRAM.slice(1), folder, '-e', 'problems'], {stdio: 'ignore', timeout: PATIENCE});
  return folder;
}

export type Printed = {readonly time: number; readonly peak: number; readonly bytes: number};

/** One call with its output going to a pipe. Fails if the program refuses it. */
export async function printed(args: readonly string[], cwd?: string): Promise<Printed> {
  const start = performance.now();
  const child = spawn(PROGRAM[0], [...PROGRAM.slice(1), ...args], {cwd, timeout: PATIENCE, env: {LANG: 'C.UTF-8'}});
  let [peak, bytes, complaint] = [0, 0, ''];
  const watch = setInterval(() => (peak = Math.max(peak, memoryOf(child.pid, 'VmHWM'))), 10);
  child.stdout.on('data', data => (bytes += data.length));
  child.stderr.on('data', data => (complaint += data));
  const [status] = await once(child, 'close');
  clearInterval(watch);
  if (status !== 0) throw new Error(`${args.join(' ')} ended with ${status}: ${complaint}`);
  return {time: performance.now() - start, peak, bytes};
}

/** What followed a key or a start: the time until the last paint, and the bytes painted. */
export type Reply = {readonly time: number; readonly bytes: number};

/** The explorer in a terminal of 160x45. */
export class Explorer {
  readonly pty: Pty;
  /** From the start to the first curve, and to the last paint of the load. */
  firstChart = NaN;
  loaded = NaN;
  bytes = 0;
  readonly #startedAt = performance.now();
  #paintedAt = 0;
  #glyphs = 0;
  #onPaint = (): void => {};

  constructor(folder: string, cwd?: string) {
    this.pty = startTrainview([folder], {columns: 160, rows: 45, cwd});
    this.pty.relay = bytes => {
      this.#paintedAt = performance.now();
      this.bytes += bytes.length;
      if (Number.isNaN(this.firstChart)) this.#lookForChart(bytes);
      this.pty.show(bytes);
      this.#onPaint();
    };
  }

  get peak(): number {
    return memoryOf(this.pty.pid, 'VmHWM');
  }

  get memory(): number {
    return memoryOf(this.pty.pid, 'VmRSS');
  }

  /** Time on a core, and time spent waiting for one, of all threads. */
  get #schedule(): {ran: number; waited: number} {
    const {pid} = this.pty;
    const threads = readdirSync(`/proc/${pid}/task`).map(id => fromProc(`${pid}/task/${id}/schedstat`).split(' '));
    const sum = (field: number): number => threads.reduce((all, thread) => all + Number(thread[field] ?? 0), 0) / 1e6;
    return {ran: sum(0), waited: sum(1)};
  }

  async load(): Promise<void> {
    do await this.#rest(250, this.#startedAt);
    while (this.bytes === 0 || /\bloading \d/.test(this.pty.lines[0]));
    this.loaded = this.#paintedAt - this.#startedAt;
  }

  /** Presses keys at once, and waits for all that they set going. */
  async press(keys: string): Promise<Reply> {
    const [start, before] = [performance.now(), this.bytes];
    this.pty.press(keys);
    await this.#rest(15, start);
    return {time: Math.max(0, this.#paintedAt - start), bytes: this.bytes - before};
  }

  async pressEach(keys: Iterable<string>): Promise<Reply[]> {
    const replies = [];
    for (const key of keys) replies.push(await this.press(key));
    return replies;
  }

  /** Presses keys at once, and gives the time until the screen next changes. */
  async tap(keys: string): Promise<number> {
    const start = performance.now();
    this.pty.press(keys);
    await new Promise<void>(painted => {
      const timer = setTimeout(painted, 2000);
      this.#onPaint = () => painted(clearTimeout(timer));
    });
    return performance.now() - start;
  }

  /** The share of a core that is used, and the bytes that are painted, while something goes on. */
  async during(something: Promise<unknown>): Promise<{share: number; bytes: number}> {
    const [start, {ran}, before] = [performance.now(), this.#schedule, this.bytes];
    await something;
    return {share: (this.#schedule.ran - ran) / (performance.now() - start), bytes: this.bytes - before};
  }

  #lookForChart(bytes: Buffer): void {
    this.#glyphs += bytes.toString().match(CURVE_GLYPHS)?.length ?? 0;
    if (this.#glyphs >= 20) this.firstChart = this.#paintedAt - this.#startedAt;
  }

  async #rest(span: number, since: number): Promise<void> {
    while (performance.now() - since < PATIENCE) {
      const [before, bytes] = [this.#schedule, this.bytes];
      await sleep(span);
      const {ran, waited} = this.#schedule;
      const isRunning = /\) R /.test(fromProc(`${this.pty.pid}/stat`));
      if (!isRunning && bytes === this.bytes && ran + waited - before.ran - before.waited < span * RESTING) return;
    }
    throw new Error(`the explorer never came to rest; the screen is:\n${this.pty.text}`);
  }
}

/** Opens a folder, waits until all is loaded, and closes the explorer again after the work. */
export async function exploring<Value>(
  folder: string,
  work: (explorer: Explorer) => Promise<Value>,
  cwd?: string,
): Promise<Value> {
  const explorer = new Explorer(folder, cwd);
  try {
    await explorer.load();
    return await work(explorer);
  } finally {
    await explorer.pty.close();
  }
}
