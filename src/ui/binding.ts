import type {Direction} from '../notebook/cursor.ts';
import type {Explorer, Mode} from './state/explorer.ts';

export type Binding = {
  /** With two ways to go, the keys alternate: back, forward, back, forward. */
  readonly keys: readonly string[];
  readonly modes: readonly Mode[];
  readonly help: string;
  /** What the footer calls it, and how early it is dropped from a narrow footer. */
  readonly hint?: readonly [text: string, spare: number];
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
export function keyLabel(name: string): string {
  if (name.length === 1) return name;
  const word = (part: string): string => NAMES[part] ?? part[0].toUpperCase() + part.slice(1);
  return name.split('+').map(word).join('-');
}

/** The one key, or the one pair, that the footer shows for a binding. */
export function shortLabel({keys, act}: Binding): string {
  if (keys[1] === 'tab' && keys[0] === 'shift+tab') return 'Tab';
  const pair = keys.slice(0, act.length > 1 ? 2 : 1).map(keyLabel);
  return pair.join(/[↑←]/.test(pair[0]) ? '' : ' ');
}
