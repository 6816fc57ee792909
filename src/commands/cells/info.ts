import {greatest, median, min, sum} from 'd3-array';
import {align} from '../../analysis/align.ts';
import {CLOCKS} from '../../analysis/clocks.ts';
import {findMetric} from '../../analysis/names.ts';
import {paceOf} from '../../analysis/pace.ts';
import {progressOf} from '../../analysis/progress.ts';
import {etaOf, statusOf} from '../../analysis/status.ts';
import {clamp} from '../../model/clamp.ts';
import {compact, counted, dateTime, duration, figure, grouped, percent, roughly, size} from '../../model/figures.ts';
import type {Shown, Value} from '../../model/result.ts';
import type {RankMemory, Run} from '../../model/run.ts';
import {type Field, runField, tableOf} from '../columns.ts';
import type {CellCommand} from '../command.ts';
import {coveredRuns} from '../coverage.ts';
import {chosenRuns} from '../ranking.ts';
import {paceText, plainly, settingText, statusSpan} from '../wording.ts';

type Fact = {readonly key: string; readonly value: Value; readonly shown: Shown};

export const info: CellCommand = {
  name: 'info',
  subject: 'nothing',
  clauses: ['in', 'where'],
  what: '',
  summary: 'progress, speed, ETA, tokens, memory per rank, config and source files',
  details:
    'For other programs, times are Unix seconds and spans of time are seconds. A condition is about whole runs, as in `runs`.',
  examples: ['info in gpt-1b'],
  show(statement, context) {
    const runs = chosenRuns(statement, coveredRuns(statement, context), context);
    const rows = runs.flatMap(run =>
      [...progressFacts(run, context.now), ...workFacts(run), ...loggedFacts(run)].map(each => ({run, ...each})),
    );
    const fields: Field<Fact & {run: Run}>[] = [
      runField(context, runs),
      {key: 'key', kind: 'name', value: row => row.key},
      {key: 'value', kind: 'sentence', value: row => row.value, shown: row => row.shown},
    ];
    return {table: tableOf(rows, fields, {empty: 'no run matches'})};
  },
};

/** No fact at all when the value is unknown. */
function fact<Known extends Value>(
  key: string,
  value: Known | undefined,
  show: (value: Known) => Shown = plainly,
): Fact[] {
  return value === undefined || Number.isNaN(value) ? [] : [{key, value, shown: show(value)}];
}

function progressFacts(run: Run, now: number): Fact[] {
  const {step, target, share, lastPointAt} = progressOf(run);
  const clock = CLOCKS.time(run);
  return [
    fact('status', statusOf(run, now), statusSpan),
    fact('cause', run.stop?.cause),
    fact('error', run.stop?.message),
    fact('error rank', run.stop?.rank),
    fact('step', step, grouped),
    fact('target', target, grouped),
    fact('progress', share, percent),
    fact('epoch', run.stepsAreEpochs ? undefined : CLOCKS.epoch(run)?.value.at(-1)),
    fact('step time', paceOf(run), paceText),
    fact('eta', etaOf(run, now), roughly),
    fact('training time', clock?.isSeconds ? clock.value.at(-1) : undefined, duration),
    fact(
      'started',
      min(run.metrics.values(), metric => metric.time?.[0]),
      dateTime,
    ),
    fact('last written', lastPointAt, dateTime),
  ].flat();
}

function workFacts(run: Run): Fact[] {
  const tokens = CLOCKS.tokens(run);
  const perStep =
    tokens &&
    sampledMedian(
      tokens.step.length - 1,
      at => (tokens.value[at + 1] - tokens.value[at]) / (tokens.step[at + 1] - tokens.step[at]),
    );
  const [gpu, wall] = ['gputime', 'walltime'].map(name => run.metrics.get(findMetric(run, name) ?? ''));
  const [spent, passed] = gpu && wall ? align(gpu, wall) : [];
  const gpus = spent && passed && sampledMedian(spent.step.length, at => spent.value[at] / passed.value[at]);
  return [
    fact('tokens', tokens?.value.at(-1), compact),
    fact('tokens a step', perStep),
    fact('GPUs', gpus && Math.round(gpus), count => `${count} (gputime over walltime)`),
    ...run.memory.map(memory =>
      fact(`memory of rank ${memory.rank}`, amountsText(memory, String), () => amountsText(memory, figure)),
    ),
  ].flat();
}

function sampledMedian(count: number, valueAt: (index: number) => number): number | undefined {
  const length = clamp(count, 0, 500);
  return median(
    Array.from({length}, (_, index) => valueAt(Math.floor((index * count) / length))).filter(Number.isFinite),
  );
}

function amountsText({amounts, unit}: RankMemory, text: (amount: number) => string): string {
  return Object.entries(amounts)
    .map(([name, amount]) => `${name} ${text(amount)} ${unit}`)
    .join(', ');
}

function loggedFacts(run: Run): Fact[] {
  const points = sum(run.metrics.values(), metric => metric.logged.step.length);
  const newest = greatest(run.checkpoints, checkpoint => checkpoint.step);
  return [
    fact('metrics', run.metrics.size || undefined, count => `${grouped(count)}, with ${counted(points, 'point')}`),
    fact(
      'checkpoints',
      run.checkpoints.length || undefined,
      count => `${grouped(count)}${newest ? `, up to ${newest.name}` : ''}`,
    ),
    ...[...run.facts].map(([key, value]) => fact(key, value)),
    ...[...run.config].map(([key, value]) => fact(`config.${key}`, value, settingText)),
    fact('folder', run.folder),
    ...run.files.map(file => fact('file', file.path, path => `${path} (${file.format}, ${size(file.bytes)})`)),
  ].flat();
}
