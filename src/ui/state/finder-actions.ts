import {find, type Hit} from '../../commands/finder.ts';
import {spell} from '../../language/expression.ts';
import {clamp} from '../../model/clamp.ts';
import {lastCall} from '../../model/memo.ts';
import type {Key} from '../keys.ts';
import {runCommand} from './bar-actions.ts';
import {goTo} from './cursor-actions.ts';
import {Editor} from './editor.ts';
import type {Explorer, Finder} from './explorer.ts';

export function openFinder(explorer: Explorer): void {
  explorer.set({finder: {editor: new Editor(''), index: 0}});
}

export function typeInFinder(explorer: Explorer, key: Key): void {
  const {editor} = explorer.state.finder as Finder;
  const leaves = key.name === 'backspace' && editor.text === '';
  editor.press(key);
  explorer.set({finder: leaves ? undefined : {editor, index: 0}});
}

const search = lastCall(find);

/** Worked out when drawn or chosen, so a batch of typed letters costs one search. */
export function hitsOf(explorer: Explorer): Hit[] {
  const {runs, focused} = explorer.notebook.context;
  return search(explorer.state.finder?.editor.text ?? '', runs, focused);
}

export function moveInFinder(explorer: Explorer, by: number): void {
  const finder = explorer.state.finder as Finder;
  explorer.set({finder: {...finder, index: clamp(finder.index + by, 0, hitsOf(explorer).length - 1)}});
}

export function chooseHit(explorer: Explorer): void {
  const hit = hitsOf(explorer)[(explorer.state.finder as Finder).index];
  if (!hit) return;
  if (hit.place) {
    goTo(explorer, hit.place);
    return;
  }
  const {scope, runs} = explorer.notebook.context;
  const owner = [...scope, ...runs].find(run => run.metrics.has(hit.name));
  if (owner && !scope.includes(owner)) explorer.notebook.changeView({focus: owner.id});
  explorer.set({finder: undefined});
  runCommand(explorer, `plot ${spell(hit.name)}`);
}
