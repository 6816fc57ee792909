import {judgedBy} from '../analysis/best.ts';
import {headlineOf, isBookkeeping, metricsByInterest} from '../analysis/names.ts';
import {spell} from '../language/expression.ts';
import {memo} from '../model/memo.ts';
import {findRole, type Role} from '../model/roles.ts';
import type {Run} from '../model/run.ts';

/** The default notebook: what each of its cells is for a given run, or nothing when it would be empty. */
const SUGGESTIONS = {
  summary: () => 'summary',
  curve: run => (run.metrics.size > 0 ? plotOf(mainCurves(run)) : run.checkpoints.length > 0 && 'timeline'),
  at: run => run.metrics.size + run.checkpoints.length > 0 && 'at',
  more: run => plotOf(furtherCurves(run)),
  events: () => 'events',
  stats: run => run.metrics.size > 0 && 'stats',
  checkpoints: run => run.checkpoints.length > 0 && 'checkpoints',
  memory: run => run.memory.length > 0 && 'memory',
  log: run => run.files.some(file => file.hasOutput) && 'log',
} as const satisfies Record<string, (run: Run) => string | false>;

export type Slot = keyof typeof SUGGESTIONS;
export const SLOTS = Object.keys(SUGGESTIONS) as Slot[];

/** A cell of the default notebook suits the focused run until it is edited; from then on it has its own text. */
export type Content = {readonly slot: Slot} | {readonly text: string};
export type Cell = Content & {readonly id: number};

let lastId = 0;

export function cellOf(content: Content): Cell {
  return {...content, id: ++lastId};
}

export function defaultCells(): Cell[] {
  return SLOTS.map(slot => cellOf({slot}));
}

const suggestedFor = memo(
  (run: Run): Map<Slot, string | false> => new Map(SLOTS.map(slot => [slot, SUGGESTIONS[slot](run)])),
);

/** Undefined for a cell that has nothing to show for this run. */
export function textOf(cell: Cell, run: Run | undefined): string | undefined {
  return 'text' in cell ? cell.text : (run && suggestedFor(run).get(cell.slot)) || undefined;
}

/** The default notebook for printed output, which covers all runs at once. */
export function overviewOf(runs: readonly Run[]): string[] {
  const cells =
    runs.length === 1
      ? SLOTS.filter(slot => slot !== 'at' && slot !== 'log').map(slot => SUGGESTIONS[slot](runs[0]))
      : ['runs', 'plot', 'events'];
  return cells.filter(text => typeof text === 'string');
}

function plotOf(names: readonly string[]): string | false {
  return names.length > 0 && `plot ${names.map(spell).join(', ')}`;
}

/** Roles where the run has them, so that marked runs of other trainers are overlaid too. */
function mainCurves(run: Run): string[] {
  const losses = (['loss', 'eval_loss'] as const).filter(role => findRole(run.metrics, role));
  return losses.length > 0 ? losses : [headlineOf(run) as string];
}

/** The two curves most worth a look after the main ones. Roles stand for metrics here too. */
function furtherCurves(run: Run): string[] {
  const headline = headlineOf(run);
  const roles = ['loss', 'eval_loss', 'grad_norm', 'lr', 'step_time'] as const;
  const taken = [headline, ...roles.map(role => findRole(run.metrics, role))];
  const [telling, ...lessTelling] = [judgedBy(run), ...metricsByInterest(run)].filter(
    name => name && !taken.includes(name) && !isBookkeeping(name),
  );
  const offered = (role: Role): Role | undefined => {
    const name = findRole(run.metrics, role);
    return name && name !== headline ? role : undefined;
  };
  const wanted = [offered('grad_norm'), telling, offered('lr'), offered('step_time'), ...lessTelling];
  return [...new Set(wanted.filter(name => name !== undefined))].slice(0, 2);
}
