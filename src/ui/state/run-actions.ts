import {goalOf, judgedBy} from '../../analysis/best.ts';
import {checkpointAt, restartPoint} from '../../analysis/nearby.ts';
import {going} from '../../commands/actions.ts';
import {stateSpan} from '../../commands/columns.ts';
import type {Context} from '../../commands/command.ts';
import {parse} from '../../commands/index.ts';
import {spell} from '../../language/expression.ts';
import {withClause} from '../../language/statement.ts';
import {dim, type Place, SEVERITY_TONES} from '../../model/result.ts';
import {findRole} from '../../model/roles.ts';
import type {Checkpoint} from '../../model/run.ts';
import type {Move} from '../../notebook/cursor.ts';
import {applyView} from '../../notebook/effects.ts';
import {runCommand} from './bar-actions.ts';
import type {Explorer} from './explorer.ts';

export function focusRun(explorer: Explorer, by: number): void {
  const {listed, focused} = explorer.notebook.context;
  const at = focused ? listed.indexOf(focused) : 0;
  const next = listed[Math.max(0, Math.min(listed.length - 1, at + by))];
  if (next) move(explorer, () => ({focus: next.id, picked: undefined}));
}

export function toggleMark({notebook}: Explorer): void {
  const {view, focused} = notebook.context;
  if (!focused) return;
  const others = view.marked.filter(id => id !== focused.id);
  notebook.changeView({
    focus: focused.id,
    marked: others.length < view.marked.length ? others : [...others, focused.id],
  });
}

export function toggleAllMarks({notebook}: Explorer): void {
  const {view, listed} = notebook.context;
  notebook.changeView({marked: view.marked.length > 0 ? [] : listed.map(run => run.id)});
}

/** Goes from the order of names to the best first, to the most recently written first, and back. */
export function cycleOrder(explorer: Explorer): void {
  const {view, focused} = explorer.notebook.context;
  const metric = (focused && judgedBy(focused)) ?? 'loss';
  const role = (['eval_loss', 'loss'] as const).find(each => focused && findRole(focused.metrics, each) === metric);
  const best =
    focused && goalOf(focused, metric) === 'max'
      ? `sort max(${spell(metric)}) desc`
      : `sort min(${role ?? spell(metric)})`;
  const list = view.list ?? parse('list').statement;
  runCommand(
    explorer,
    withClause(list, 'sort', !list.sort ? best : list.sort.key.text === 'updated' ? '' : 'sort updated desc'),
  );
}

/** Applies what a cursor key worked out. The focus stays on its run from then on, even while runs are still loading. */
export function move(explorer: Explorer, compute: (context: Context) => Move): void {
  const {notebook} = explorer;
  const moved = compute(notebook.context);
  if (typeof moved === 'string') explorer.say(moved);
  else {
    notebook.changeView({focus: notebook.context.focused?.id, ...moved});
    const {enlarged} = explorer.state;
    explorer.set({paged: undefined, enlarged: enlarged && {cell: enlarged.cell}});
  }
}

/** After a jump between events, says what happened there, since the events cell may be out of sight. */
export function tellEvents(explorer: Explorer): void {
  const {focused, cursor, eventsOf} = explorer.notebook.context;
  const here = (focused && eventsOf(focused))?.filter(event => event.step === cursor) ?? [];
  if (here.length === 0 || explorer.state.message) return;
  explorer.set({
    message: here.flatMap(({severity, detail}) => [
      {text: '! ', tone: SEVERITY_TONES[severity], bold: true},
      {text: `${detail} `},
    ]),
  });
}

export function goTo(explorer: Explorer, place: Place): void {
  applyView({kind: 'view', change: going(place)}, explorer.notebook);
  explorer.set({paged: undefined, enlarged: undefined, finder: undefined});
}

/** After a jump to a checkpoint, names it, since the cell that would may be out of sight. */
export function tellCheckpoint(explorer: Explorer): void {
  const {focused, cursor, picked} = explorer.notebook.context;
  const checkpoint = focused && picked !== undefined && checkpointAt(focused, cursor, picked);
  if (!checkpoint || explorer.state.message) return;
  explorer.set({
    message: [
      {text: '◆ ', tone: 'accent'},
      {text: `${checkpoint.name} `, bold: true},
      stateSpan(checkpoint.state),
      dim('  y copies its path'),
    ],
  });
}

/** With the cursor at the end, the checkpoint to copy is the one to restart from, which lies before any divergence. */
export function copyPath(explorer: Explorer, chosen?: Checkpoint): void {
  const {focused, cursor, picked, eventsOf} = explorer.notebook.context;
  const safe =
    focused && cursor === undefined && picked === undefined
      ? restartPoint(focused, eventsOf(focused) ?? [])
      : undefined;
  const checkpoint = chosen ?? safe ?? (focused && checkpointAt(focused, cursor, picked));
  if (!checkpoint) {
    explorer.say('this run has no checkpoints');
    return;
  }
  explorer.host.copy(checkpoint.path);
  explorer.set({message: [dim('copied ('), stateSpan(checkpoint.state), dim(') '), {text: checkpoint.path}]});
}
