import {isDeepStrictEqual} from 'node:util';
import type {Content} from './cells.ts';
import type {State} from './state-format.ts';

const MOST_HISTORY = 500;

/** What an explorer knows of its own past. */
export type Past = {
  /** Its state at its last save. */
  readonly saved: State;
  /** What it was given at the start and has had ever since, as opposed to what was made in it. */
  readonly inherited: State;
};

type Item = Content | string;
type List = 'cells' | 'marked' | 'joins';
type Setting = 'steps' | 'where' | 'list' | 'focus' | 'cursor';

/**
 * What to write, given that another explorer may have written `theirs` since our last save. What either has added
 * stays, what either has deleted goes unless the other made it, and a setting has the value that was set last.
 */
export function merge(ours: State, theirs: State, {saved, inherited}: Past): State {
  const list = <Key extends List>(key: Key): State[Key] =>
    mergeList<Item>(ours[key], theirs[key], saved[key], inherited[key]) as State[Key];
  const setting = <Key extends Setting>(key: Key): State[Key] => (ours[key] === saved[key] ? theirs : ours)[key];
  return {
    cells: list('cells'),
    history: [...new Set([...ours.history, ...theirs.history])].slice(0, MOST_HISTORY),
    marked: list('marked'),
    joins: list('joins'),
    steps: setting('steps'),
    where: setting('where'),
    list: setting('list'),
    focus: setting('focus'),
    cursor: setting('cursor'),
    files: {...theirs.files, ...ours.files},
  };
}

export function pastAfterSaving(saved: State, {inherited}: Past): Past {
  const kept = <Key extends List>(key: Key): State[Key] =>
    (inherited[key] as readonly Item[]).filter(isIn(saved[key])) as State[Key];
  return {saved, inherited: {...inherited, cells: kept('cells'), marked: kept('marked'), joins: kept('joins')}};
}

function keyOf(item: Item): string {
  return typeof item === 'string' ? item : JSON.stringify(item);
}

function isIn(items: readonly Item[]): (item: Item) => boolean {
  const keys = new Set(items.map(keyOf));
  return item => keys.has(keyOf(item));
}

/** In our order, unless we have changed nothing. An item that only they have comes after the one it follows there. */
function mergeList<T extends Item>(
  ours: readonly T[],
  theirs: readonly T[],
  saved: readonly T[],
  inherited: readonly T[],
): readonly T[] {
  if (isDeepStrictEqual(ours, saved) && isDeepStrictEqual(ours, inherited)) return theirs;
  const [isOurs, isTheirs, wasOurs, isInherited] = [ours, theirs, saved, inherited].map(isIn);
  const merged = ours.filter(item => isTheirs(item) || !isInherited(item));
  if (theirs.every(item => isOurs(item) || wasOurs(item))) return merged;
  const keys = merged.map(keyOf);
  let place = 0;
  for (const item of theirs) {
    if (isOurs(item)) place = keys.indexOf(keyOf(item)) + 1;
    else if (!wasOurs(item)) {
      merged.splice(place, 0, item);
      keys.splice(place++, 0, keyOf(item));
    }
  }
  return merged;
}
