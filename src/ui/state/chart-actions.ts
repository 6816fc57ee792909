import {CLOCKS} from '../../analysis/clocks.ts';
import {parse} from '../../commands/index.ts';
import {withClause} from '../../language/statement.ts';
import {type Clause, Mistake, type Statement} from '../../language/syntax.ts';
import {rewriteCell} from './cell-actions.ts';
import type {Explorer} from './explorer.ts';

/** Changes a clause of the chart that the user is looking at, by editing its cell's text. */
function editChart(explorer: Explorer, edit: (statement: Statement) => string): void {
  const candidates = explorer.enlarged
    ? [explorer.enlarged]
    : [explorer.selected ?? [], explorer.notebook.showing].flat();
  const chart = candidates.find(({text}) => /^plot\b/i.test(text));
  try {
    if (chart) rewriteCell(explorer, chart.cell, edit(parse(chart.text).statement));
    else explorer.say('there is no plot here to change');
  } catch (error) {
    if (!(error instanceof Mistake)) throw error;
    explorer.say(error.message, 'bad');
  }
}

export function toggleFlag(explorer: Explorer, flag: Clause): void {
  editChart(explorer, statement => withClause(statement, flag, statement.clauses.has(flag) ? '' : flag));
}

const SMOOTHINGS = [0.6, 0.9, 0.99];

export function cycleSmoothing(explorer: Explorer): void {
  editChart(explorer, statement => {
    const next = SMOOTHINGS.find(weight => weight > (statement.smooth ?? 0));
    return withClause(statement, 'smooth', next ? `smooth ${next}` : '');
  });
}

export function cycleAxis(explorer: Explorer): void {
  const {focused} = explorer.notebook.context;
  const axes = Object.keys(CLOCKS).filter(name => focused && CLOCKS[name](focused));
  editChart(explorer, statement => {
    const next = axes[axes.indexOf(statement.vs?.text ?? '') + 1];
    return withClause(statement, 'vs', next ? `vs ${next}` : '');
  });
}

export function cycleStyle(explorer: Explorer): void {
  editChart(explorer, statement => {
    if (statement.clauses.has('dots')) return withClause(statement, 'dots', 'line');
    return statement.clauses.has('line') ? withClause(statement, 'line') : withClause(statement, 'dots', 'dots');
  });
}
