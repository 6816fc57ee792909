import {pairs} from 'd3-array';
import type {Lens} from '../../analysis/lens.ts';
import {placed} from '../../analysis/nearby.ts';
import {paceOf} from '../../analysis/pace.ts';
import {counted, duration} from '../../model/figures.ts';
import {type Chart, type Curve, dim} from '../../model/result.ts';
import {type Checkpoint, placeOf, type Run} from '../../model/run.ts';
import type {CellCommand} from '../command.ts';
import {coverage} from '../coverage.ts';
import {checkpoints} from './checkpoints.ts';

/** A run's checkpoints that have a step and a time, and the neighbours between which both go forward. */
type Saves = {readonly run: Run; readonly saves: Checkpoint[]; readonly legs: [Checkpoint, Checkpoint][]};

const PACE = 'seconds a step';

export const timeline: CellCommand = {
  name: 'timeline',
  subject: 'nothing',
  clauses: ['in', 'where', 'log'],
  what: '',
  summary: 'the checkpoints along the steps, with the pace from each save to the next',
  details: '`plot` shows this for a run that has only checkpoints. Its rows are those of `checkpoints`.',
  examples: ['timeline in bert'],
  show(statement, context) {
    const lenses = coverage(statement, context);
    const listing = checkpoints.show(statement, context);
    const timed = lenses.map(savesOf).filter(({legs}) => legs.length > 1);
    if (timed.length === 0) return listing;
    const curves = timed.map(
      ({run, legs}): Curve => ({
        x: Float64Array.from(legs, ([, to]) => stepAt(to)),
        value: Float64Array.from(legs, ([from, to]) => (timeOf(to) - timeOf(from)) / (stepAt(to) - stepAt(from))),
        owner: run.name,
        metric: PACE,
        colour: context.colourOf(run),
        superseded: [],
        spikes: [],
      }),
    );
    const [{run, saves}] = timed;
    const chart: Chart = {
      kind: 'chart',
      panels: [{title: PACE, curves}],
      x: {name: 'step', isSeconds: false, ofStep: step => step},
      byOwner: lenses.length > 1,
      log: statement.clauses.has('log'),
      full: true,
      style: undefined,
      checkpoints: saves,
      events: context.eventsOf(run) ?? [],
    };
    const pace = paceOf(run);
    const caption = `${counted(saves.length, 'checkpoint')}${pace ? `, ${duration(pace)} a step` : ''}`;
    return {table: listing.table, picture: chart, caption: dim(caption)};
  },
};

function savesOf(lens: Lens): Saves {
  const {run} = lens;
  const saves = placed(run.checkpoints).checkpoints.filter(
    each => each.savedAt !== undefined && lens.keeps(stepAt(each)),
  );
  return {run, saves, legs: pairs(saves).filter(([a, b]) => stepAt(b) > stepAt(a) && timeOf(b) > timeOf(a))};
}

function stepAt(checkpoint: Checkpoint): number {
  return placeOf(checkpoint) as number;
}

function timeOf(checkpoint: Checkpoint): number {
  return checkpoint.savedAt as number;
}
