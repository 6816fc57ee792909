import {createRequire} from 'node:module';
import {setImmediate} from 'node:timers/promises';
import * as ink from 'ink';
import {render} from 'ink-testing-library';
import {onTestFinished} from 'vitest';
import {Catalog} from '../../src/load/catalog.ts';
import {defaultCells} from '../../src/notebook/cells.ts';
import {Notebook} from '../../src/notebook/notebook.ts';
import {Explorer} from '../../src/ui/state/explorer.ts';

// ink-table requires Ink, which only `import` can load, so it is put where `require` looks first.
const require = createRequire(import.meta.url);
require.cache[require.resolve('ink')] = {loaded: true, exports: ink};
const {App} = await import('../../src/ui/components/App.tsx');

export const KEYS = {
  up: '\x1b[A',
  down: '\x1b[B',
  right: '\x1b[C',
  left: '\x1b[D',
  pageDown: '\x1b[6~',
  end: '\x1b[F',
  cancel: '\x07',
};

export async function demo() {
  const catalog = new Catalog(['fixtures'], {follow: false});
  await catalog.loaded();
  return catalog;
}

/** The explorer on a catalog. `type` sends its text as one batch of keys, and gives the screen once it is still. */
export async function open(catalog, {columns = 100, rows = 40} = {}) {
  const notebook = new Notebook(catalog, 'explorer');
  notebook.setCells(defaultCells());
  const calls = [];
  const host = {copy: text => calls.push(['copy', text]), quit: () => calls.push(['quit'])};
  const commands = {history: [], remember: text => commands.history.unshift(text)};
  const explorer = new Explorer(notebook, {host, commands, title: 'fixtures', size: {columns, rows}});
  const {stdin, lastFrame, unmount} = render(<App explorer={explorer} look={{colours: 'plain', unicode: true}} />);
  stdin.isPaused = () => false;
  onTestFinished(() => {
    unmount();
    notebook.close();
  });
  const type = async (keys = '') => {
    stdin.write(keys);
    await explorer.settled();
    do await setImmediate();
    while (notebook.busy);
    await setImmediate();
    return lastFrame();
  };
  return {first: await type(), type, calls, explorer};
}

export const header = screen => screen.split('\n')[0];
export const footer = screen => screen.split('\n').at(-1);
/** The texts of the cells in sight. */
export const cellsOn = screen => [...screen.matchAll(/\[\d+\] (.*?)(?: ─|$)/gm)].map(match => match[1]);
