import {existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync} from 'node:fs';
import {homedir, tmpdir} from 'node:os';
import {dirname, isAbsolute, join} from 'node:path';

/** The demo's files by their relative paths, in base64, and a name that changes whenever they do. */
export type Demo = {readonly edition: string; readonly files: Readonly<Record<string, string>>};

/** The folder that holds the demo: in the user's cache or, where the home is full or read-only, a temporary one. */
export function unpackDemo(demo: Demo, env: NodeJS.ProcessEnv): string {
  const cache = env.XDG_CACHE_HOME && isAbsolute(env.XDG_CACHE_HOME) ? env.XDG_CACHE_HOME : join(homedir(), '.cache');
  try {
    return unpackInto(join(cache, 'trainview'), demo);
  } catch {
    const temporary = mkdtempSync(join(tmpdir(), 'trainview-'));
    process.on('exit', () => rmSync(temporary, {recursive: true, force: true}));
    return unpackInto(temporary, demo);
  }
}

/** The folder appears whole or not at all, also when two copies of the program start at once. */
function unpackInto(parent: string, {edition, files}: Demo): string {
  const folder = join(parent, `demo-${edition}`);
  if (existsSync(folder)) return folder;
  mkdirSync(parent, {recursive: true});
  const draft = mkdtempSync(`${folder}.`);
  try {
    for (const [path, content] of Object.entries(files)) {
      mkdirSync(dirname(join(draft, path)), {recursive: true});
      writeFileSync(join(draft, path), content, 'base64');
    }
    renameSync(draft, folder);
  } catch (error) {
    rmSync(draft, {recursive: true, force: true});
    if (!existsSync(folder)) throw error;
  }
  return folder;
}
