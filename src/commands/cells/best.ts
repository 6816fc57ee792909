import {least} from 'd3-array';
import {
  bestCheckpoint,
  bestPoint,
  type Goal,
  goalOf,
  judgedBy,
  type Point,
  type Scored,
  trendOf,
} from '../../analysis/best.ts';
import type {Lens} from '../../analysis/lens.ts';
import {nearestCheckpoint} from '../../analysis/nearby.ts';
import {resumeHint} from '../../analysis/resume.ts';
import {type Expression, Mistake, namesIn} from '../../language/syntax.ts';
import {divergedAt, type RunEvent} from '../../model/event.ts';
import {figure, grouped} from '../../model/figures.ts';
import {dim, type Line} from '../../model/result.ts';
import {type Checkpoint, isUsable, placeOf, type Run} from '../../model/run.ts';
import {firstFrom, slice} from '../../model/series.ts';
import {type Field, figureField, proseOf, runField, stateSpan, stepField, tableOf} from '../columns.ts';
import type {CellCommand, Context} from '../command.ts';
import {checkNames, coverage, demandAny, labelOf, nameExpression, nothingLeft} from '../coverage.ts';

export type Verdict = {
  readonly run: Run;
  readonly metric: string;
  readonly goal: Goal;
  /** Set when neither the trainer nor the name said which way is better. */
  readonly guessed: boolean;
  readonly point: Point;
  readonly saved: Scored | undefined;
};

export const best: CellCommand = {
  name: 'best',
  subject: 'expressions',
  clauses: ['in', 'where'],
  what: '[METRIC]',
  summary: 'the best logged step, the best usable checkpoint on disk, and how to resume from it',
  details:
    "Without a metric: the one that the trainer selects by, else `eval_loss`, else the loss. Which way is better comes from the trainer, else the metric's " +
    'name, else its trend; `max(x)` or `min(x)` overrides that. What follows a divergence does not count. Nothing is run.',
  examples: ['best in bert', 'best eval_loss in sweep', 'best max(lr) in bert'],
  show(statement, context) {
    const lenses = coverage(statement, context);
    const asked = statement.expressions.length > 0 ? statement.expressions : [undefined];
    const verdicts = asked.flatMap(expression => verdictsOf(expression, lenses, context));
    const fields: Field<Verdict>[] = [
      runField(context, lenses),
      {key: 'metric', kind: 'name', spare: 3, value: row => row.metric},
      figureField('value', row => row.point.value),
      stepField('step', row => row.point.step, {spare: 1}),
      {key: 'goal', spare: 5, value: row => row.goal},
      {key: 'checkpoint', kind: 'name', spare: 2, value: row => row.saved?.checkpoint.name},
      figureField('checkpointValue', row => row.saved?.value, {title: 'its value', spare: 4}),
      {key: 'checkpointStep', value: row => row.saved?.checkpoint.step, shown: null},
      {key: 'state', value: row => row.saved?.checkpoint.state, shown: null},
      {key: 'path', value: row => row.saved?.checkpoint.path, shown: null},
      {key: 'resume', value: ({saved}) => saved && resumeHint(saved.checkpoint), shown: null},
    ];
    const table = tableOf(verdicts, fields, {
      empty: nothingLeft(statement, context, 'sound values'),
      place: ({run, point, saved}) => ({
        runId: run.id,
        step: saved ? placeOf(saved.checkpoint) : point.step,
        checkpoint: saved?.checkpoint,
      }),
    });
    return {
      table,
      picture: lenses.length === 1 && verdicts.length > 0 ? proseOf(verdicts.flatMap(describe)) : undefined,
    };
  },
};

/** A verdict for each run that has the metric; best first when they are judged alike. */
function verdictsOf(asked: Expression | undefined, lenses: readonly Lens[], context: Context): Verdict[] {
  if (asked) {
    checkNames(
      asked,
      lenses.map(lens => lens.run),
      context,
    );
    demandAny([asked], lenses);
  }
  const verdicts = lenses.flatMap(lens => verdictOf(lens, context.eventsOf(lens.run) ?? [], asked) ?? []);
  const alike = verdicts.every(
    ({metric, goal}) => goal === verdicts[0].goal && (asked || metric === verdicts[0].metric),
  );
  return alike ? verdicts.sort(betterFirst) : verdicts;
}

function betterFirst(a: Verdict, b: Verdict): number {
  return (a.point.value - b.point.value) * (a.goal === 'min' ? 1 : -1);
}

/** What was logged from a divergence on does not count: a trainer may hide a NaN loss as 0. */
export function verdictOf(lens: Lens, events: readonly RunEvent[], asked?: Expression): Verdict | undefined {
  const {run} = lens;
  const forced = asked?.kind === 'call' && (asked.name === 'min' || asked.name === 'max') ? asked : undefined;
  const expression = forced?.argument ?? asked ?? nameExpression(judgedBy(run) ?? '');
  const all = lens.series(expression);
  if (!all) return undefined;
  const until = divergedAt(events);
  const series = slice(all, 0, firstFrom(all.step, until));
  const metric = labelOf(expression, run);
  const named = expression.kind === 'call' && expression.name === 'exp' ? namesIn(expression)[0]?.name : undefined;
  const known =
    (forced?.name as Goal | undefined) ??
    (expression.kind === 'name' || named ? goalOf(run, named ?? metric) : undefined);
  const goal = known ?? trendOf(series);
  const point = bestPoint(series, goal);
  const candidates = run.checkpoints.filter(checkpoint => {
    const place = placeOf(checkpoint) ?? NaN;
    return lens.inRange(place) && place < until;
  });
  if (!point) return undefined;
  const saved = bestCheckpoint(candidates, series, goal);
  // What the trainer kept as its best has no step to judge it by, and is likely better than any other.
  const isOutdone = saved?.value !== point.value && /best/i.test(stepless(run)?.name ?? '');
  return {run, metric, goal, guessed: !known, point, saved: isOutdone ? undefined : saved};
}

/** A usable checkpoint whose step is not known; one that is called the best, if there is one. */
function stepless({checkpoints}: Run): Checkpoint | undefined {
  const all = checkpoints.filter(checkpoint => isUsable(checkpoint) && placeOf(checkpoint) === undefined);
  return all.find(({name}) => /best/i.test(name)) ?? all.at(0);
}

/** The best of the runs, by the metric that the first of them is judged by. */
export function winnerOf(asked: Expression | undefined, lenses: readonly Lens[], context: Context): Verdict {
  const verdicts = verdictsOf(asked, lenses, context);
  const rivals = verdicts.filter(
    ({metric, goal}) => goal === verdicts[0].goal && (asked || metric === verdicts[0].metric),
  );
  const winner = least(rivals, betterFirst);
  if (!winner) throw new Mistake('there are no finite values to choose from', asked?.at);
  return winner;
}

export function describeBestPoint({metric, goal, point}: Verdict): Line {
  return [
    {text: `${goal === 'min' ? 'lowest' : 'highest'} ${metric} `},
    {text: figure(point.value), bold: true},
    {text: ` at step ${grouped(point.step)}`},
  ];
}

function describe(verdict: Verdict): Line[] {
  const {metric, goal, guessed, saved} = verdict;
  const hint = saved && resumeHint(saved.checkpoint);
  const guess = dim(` (going by its trend; best ${goal === 'min' ? 'max' : 'min'}(${metric}) turns that round)`);
  return [
    [...describeBestPoint(verdict), ...(guessed ? [guess] : [])],
    describeSaved(verdict),
    ...(saved
      ? [
          hint
            ? [
                dim(
                  saved.checkpoint.state === 'weights-only' ? 'load the weights, with a fresh optimizer: ' : 'resume: ',
                ),
                {text: hint},
              ]
            : [{text: saved.checkpoint.path}],
        ]
      : []),
  ];
}

function describeSaved({run, metric, point, saved}: Verdict): Line {
  const there = nearestCheckpoint(run, point.step);
  const unknown = stepless(run);
  if (unknown && !saved) return [dim(`it may be in ${unknown.name}, whose step no file gives`)];
  const lost =
    there && placeOf(there) === point.step
      ? `${there.name} is ${there.state === 'scheduled' ? 'not on disk' : there.state}`
      : 'that step was not saved';
  if (!saved)
    return [
      dim(run.checkpoints.length > 0 ? `${lost}, and no other checkpoint can be used` : 'no checkpoint was found'),
    ];
  const {checkpoint, step, value} = saved;
  const name: Line = [{text: checkpoint.name, bold: true}, {text: ' ('}, stateSpan(checkpoint.state), {text: ')'}];
  if (placeOf(checkpoint) === point.step) return [{text: 'saved as '}, ...name];
  const logged = step === placeOf(checkpoint) ? '' : ` at step ${grouped(step)}`;
  const lead = unknown ? `${unknown.name} has no known step; the best that has one is` : `${lost}; the best on disk is`;
  return [{text: `${lead} `}, ...name, {text: `, with ${metric} ${figure(value)}${logged}`}];
}
