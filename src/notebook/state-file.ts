import {createHash} from 'node:crypto';
import {readFileSync, statSync} from 'node:fs';
import {mkdir, readFile, rename, stat} from 'node:fs/promises';
import {homedir} from 'node:os';
import {dirname, isAbsolute, join, resolve} from 'node:path';
import writeFileAtomic from 'write-file-atomic';
import {type Fault, readState, type State, writeState} from './state-format.ts';

/** The file that holds the saved state of a set of paths, under the XDG state folder. */
export class StateFile {
  readonly path: string;

  constructor(paths: readonly string[], {XDG_STATE_HOME = ''}: NodeJS.ProcessEnv) {
    const home = isAbsolute(XDG_STATE_HOME) ? XDG_STATE_HOME : join(homedir(), '.local', 'state');
    const key = [...new Set(paths.map(path => resolve(path)))].sort().join('\0');
    this.path = join(home, 'trainview', `${createHash('sha256').update(key).digest('hex').slice(0, 16)}.json`);
  }

  /** For the start, which nothing may hinder: undefined if there is no state to be had, for whatever reason. */
  peek(): State | Fault | undefined {
    try {
      return statSync(this.path).isFile() ? readState(readFileSync(this.path, 'utf8')) : 'damaged';
    } catch {
      return undefined;
    }
  }

  /** Undefined if there is none. Throws if there may be one that cannot be read, so that it is not written over. */
  async read(): Promise<State | Fault | undefined> {
    try {
      return (await stat(this.path)).isFile() ? readState(await readFile(this.path, 'utf8')) : 'damaged';
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
      throw error;
    }
  }

  setAside(suffix: 'damaged' | 'before'): Promise<void> {
    return rename(this.path, `${this.path}.${suffix}`);
  }

  /** Whole or not at all, and for the user's eyes only. */
  async write(state: State): Promise<void> {
    await mkdir(dirname(this.path), {recursive: true, mode: 0o700});
    await writeFileAtomic(this.path, writeState(state), {mode: 0o600});
  }
}
