import {nearestCheckpoint} from '../../analysis/nearby.ts';
import {resumeHint} from '../../analysis/resume.ts';
import {figure, grouped} from '../../model/figures.ts';
import {dim, type Line} from '../../model/result.ts';
import {type Checkpoint, placeOf, type Run} from '../../model/run.ts';
import {type Field, figureField, runField, stepField, tableOf} from '../columns.ts';
import type {CellCommand} from '../command.ts';
import {coverage, nothingLeft} from '../coverage.ts';
import {describeBestPoint, stepless, type Verdict, verdictsOf} from '../verdict.ts';
import {checkpointLine, proseOf} from '../wording.ts';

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

function describe(verdict: Verdict): Line[] {
  const {metric, goal, guessed, saved} = verdict;
  const guess = dim(` (going by its trend; best ${goal === 'min' ? 'max' : 'min'}(${metric}) turns that round)`);
  const lines = [[...describeBestPoint(verdict), ...(guessed ? [guess] : [])], describeSaved(verdict)];
  return saved ? [...lines, howToUse(saved.checkpoint)] : lines;
}

function howToUse(checkpoint: Checkpoint): Line {
  const hint = resumeHint(checkpoint);
  if (!hint) return [{text: checkpoint.path}];
  const lead = checkpoint.state === 'weights-only' ? 'load the weights, with a fresh optimizer: ' : 'resume: ';
  return [dim(lead), {text: hint}];
}

function describeSaved({run, metric, point, saved}: Verdict): Line {
  const unknown = stepless(run);
  if (!saved) {
    if (unknown) return [dim(`it may be in ${unknown.name}, whose step no file gives`)];
    if (run.checkpoints.length === 0) return [dim('no checkpoint was found')];
    return [dim(`${whyNotSaved(run, point.step)}, and no other checkpoint can be used`)];
  }
  const {checkpoint, step, value} = saved;
  if (placeOf(checkpoint) === point.step) return [{text: 'saved as '}, ...checkpointLine(checkpoint)];
  const logged = step === placeOf(checkpoint) ? '' : ` at step ${grouped(step)}`;
  const lead = unknown
    ? `${unknown.name} has no known step; the best that has one is`
    : `${whyNotSaved(run, point.step)}; the best on disk is`;
  return [{text: `${lead} `}, ...checkpointLine(checkpoint), {text: `, with ${metric} ${figure(value)}${logged}`}];
}

function whyNotSaved(run: Run, step: number): string {
  const there = nearestCheckpoint(run, step);
  if (!there || placeOf(there) !== step) return 'that step was not saved';
  return `${there.name} is ${there.state === 'scheduled' ? 'not on disk' : there.state}`;
}
