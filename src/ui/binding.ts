import type {Direction} from '../notebook/cursor.ts';
import type {Explorer, Mode} from './state/explorer.ts';

export type Binding = {
  readonly keys: readonly string[];
  /** For an action with two ways to go: the opposite of each of `keys`. */
  readonly back?: readonly string[];
  readonly modes: readonly Mode[];
  readonly help: string;
  /** What the footer calls it, if it is shown there. */
  readonly hint?: string | undefined;
  act(explorer: Explorer, direction: Direction): void;
};

export type Section = {readonly title: string; readonly bindings: readonly Binding[]};

const NAMES: Readonly<Record<string, string>> = {
  up: '↑',
  down: '↓',
  left: '←',
  right: '→',
  pageup: 'PgUp',
  pagedown: 'PgDn',
  escape: 'Esc',
  delete: 'Del',
};

/** A key as it is written for people: "shift+left" is "Shift-←". */
function keyLabel(name: string): string {
  if (name.length === 1) return name;
  const word = (part: string): string => NAMES[part] ?? part[0].toUpperCase() + part.slice(1);
  return name.split('+').map(word).join('-');
}

/** Each key of a binding, or each pair of keys, as it is written for people: "↑↓", "k j". */
export function labelsOf({keys, back = []}: Binding): string[] {
  return keys.map((key, index) => {
    if (!back[index] || back[index] === `shift+${key}`) return keyLabel(key);
    const [first, second] = [keyLabel(back[index]), keyLabel(key)];
    return /[↑←]$/.test(first) ? first + second.at(-1) : `${first} ${second}`;
  });
}
