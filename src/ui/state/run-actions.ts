import {goalOf, judgedBy} from '../../analysis/best.ts';
import {parse} from '../../commands/index.ts';
import {spell} from '../../language/expression.ts';
import {withClause} from '../../language/statement.ts';
import {clamp} from '../../model/clamp.ts';
import {findRole} from '../../model/roles.ts';
import {openBar, runCommand} from './bar-actions.ts';
import {peek} from './cell-actions.ts';
import {move} from './cursor-actions.ts';
import type {Explorer} from './explorer.ts';

export function focusRun(explorer: Explorer, by: number): void {
  const {listed, focused} = explorer.notebook.context;
  const at = focused ? listed.indexOf(focused) : 0;
  const next = listed[clamp(at + by, 0, listed.length - 1)];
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

/** Goes from the order of names to the most recently written first, to the best first, and back. */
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
    withClause(list, 'sort', !list.sort ? 'sort updated desc' : list.sort.key.text === 'updated' ? best : ''),
  );
}

/** `runs` covers all runs, so it is given the list's own filter and order. */
export function showTable(explorer: Explorer): void {
  const {list} = explorer.notebook.view;
  peek(explorer, list?.text.trim().replace(/^list/i, list.words.length > 0 ? 'runs in' : 'runs') ?? 'runs');
}

export function editListFilter(explorer: Explorer): void {
  openBar(explorer, `${explorer.notebook.view.list?.text ?? 'list'} `);
}
