import {sort} from 'd3-array';
import {callsForALook} from '../model/event.ts';
import {dim, type Line} from '../model/result.ts';
import {isUsable} from '../model/run.ts';
import {widthOf} from '../render/text.ts';
import {labelsOf} from './binding.ts';
import {bindingsIn} from './keymap.ts';
import type {Explorer} from './state/explorer.ts';

/** The hints by how long they stay in a footer that gets narrower. */
const ESSENTIAL = 'help back cancel go pane command find'.split(' ');
const FURTHER = 'run cell scroll step table quit mark full event checkpoint copy zoom log info smooth edit'.split(' ');
const GAP = 2;

/** The keys that matter just now: as many as fit, in the order of the key table. */
export function hintsFor(explorer: Explorer, width: number): Line {
  const order = [...ESSENTIAL, ...pressing(explorer), ...FURTHER];
  const hints = bindingsIn(explorer.mode).flatMap(binding =>
    binding.hint ? [{label: labelsOf(binding)[0], text: binding.hint}] : [],
  );
  let room = width + GAP;
  const kept = sort(hints, ({text}) => (order.includes(text) ? order.indexOf(text) : order.length)).filter(
    ({label, text}) => {
      room -= widthOf(`${label} ${text}`) + GAP;
      return room >= 0;
    },
  );
  return hints
    .filter(hint => kept.includes(hint))
    .flatMap(({label, text}, index) => [
      {text: `${' '.repeat(index > 0 ? GAP : 0)}${label}`, bold: true},
      dim(` ${text}`),
    ]);
}

/** The hints that come forward because of the pane or the focused run. */
function pressing({mode, notebook, enlarged}: Explorer): string[] {
  const {focused, eventsOf} = notebook.context;
  if (mode === 'cells') return ['cell', 'full', 'edit', 'delete'];
  if (/^(?:checkpoints|best)\b/.test(enlarged?.text ?? '')) return ['copy'];
  if (mode !== 'runs' || !focused) return [];
  if (focused.stop?.message !== undefined)
    return focused.checkpoints.some(isUsable) ? ['run', 'log', 'copy'] : ['run', 'log'];
  return eventsOf(focused)?.some(callsForALook) ? ['run', 'event'] : [];
}
