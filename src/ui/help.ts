import {sum} from 'd3-array';
import {COMMANDS} from '../commands/index.ts';
import {clamp} from '../model/clamp.ts';
import {dim, type Line} from '../model/result.ts';
import {fit, wrap} from '../render/text.ts';
import {type Binding, labelsOf, type Section} from './binding.ts';

type Entry = readonly [label: string, text: string];

export const SIGNS: readonly Entry[] = [
  ['▲ ▼', 'a spike, or values off the scale'],
  ['▴ ▾', 'a point far from the line'],
  ['✕', 'NaN or infinite'],
  ['! ↻', 'an event; a resume'],
  ['◆ ◇ ╌', 'a checkpoint: usable, not usable, only scheduled'],
  ['▶ ✓ ■ ·', 'running, finished, stopped, unknown'],
  ['✕ ◐ ◔', 'failed, preempted, timed out'],
  ['!3', 'events that call for a look'],
];

const COLUMN = 52;
const LABEL = 13;

/** The help screen: the keys, the signs and the commands, in as many columns as fit. */
export function helpLines(sections: readonly Section[], width: number): Line[] {
  const count = clamp(Math.floor(width / (width < 2 * COLUMN ? 39 : COLUMN)), 1, 4);
  const each = Math.floor(width / count);
  const keys = sections.map(({title, bindings}): [string, Entry[]] => [
    title,
    bindings
      .filter(({modes}) => modes.length > 1 || modes[0] !== 'help')
      .map(binding => [keysLabel(binding), binding.help]),
  ]);
  const commands = [...COMMANDS.values()].map(({name, summary}): Entry => [name, summary.split(';')[0]]);
  const blocks = [...keys, ['Signs', SIGNS] as const, ['Commands (:help plot tells more)', commands] as const].map(
    ([title, entries]) => block(title, entries, each),
  );
  // Each block goes under the shortest column, so the first screen holds the first topics.
  const columns: Line[][][] = Array.from({length: count}, () => []);
  const heightOf = (column: Line[][]): number => sum(column, lines => lines.length);
  for (const lines of blocks)
    columns.reduce((best, column) => (heightOf(column) < heightOf(best) ? column : best)).push(lines);
  const flat = columns.map(column => column.flat());
  return Array.from({length: Math.max(...flat.map(lines => lines.length)) - 1}, (_, row) =>
    flat.flatMap(lines => fit(lines[row] ?? [], each)),
  );
}

/** The first key, or pair of keys, and the second where it fits. */
function keysLabel(binding: Binding): string {
  const labels = labelsOf(binding);
  const both = labels.slice(0, 2).join(' ');
  return both.length < LABEL - 1 ? both : labels[0];
}

function block(title: string, entries: readonly Entry[], width: number): Line[] {
  const rows = entries.flatMap(([label, text]) =>
    wrap([{text}], width - LABEL - 1).map(
      (line, index): Line => [...fit([index === 0 ? {text: ` ${label}`, tone: 'accent'} : dim('')], LABEL), ...line],
    ),
  );
  return [[{text: ` ${title}`, bold: true}], ...rows, []];
}
