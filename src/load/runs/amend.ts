/** What only a run's curves together show about one of them. */
import {type Metric, settleMetrics} from '../../model/metric.ts';
import type {About} from '../../model/run.ts';
import {lastUpTo, type Series} from '../../model/series.ts';

type Curves = ReadonlyMap<string, Series>;

/** MLflow keeps a file for each metric, so Hugging Face's whole-run mean is told only by the closing figures beside it. */
export function withoutClosingLoss(about: About, curves: Curves): {about: About; curves: Curves} {
  const closing = curves.get('train_loss')?.value;
  if (closing?.length !== 1 || !about.facts.has('total_flos')) return {about, curves};
  return {
    about: {...about, facts: new Map(about.facts).set('train_loss', closing[0])},
    curves: new Map([...curves].filter(([name]) => name !== 'train_loss')),
  };
}

/**
 * mmengine logs its training by iteration and its validation by epoch. Such a curve moves to the last iteration logged
 * in each epoch, where that epoch's checkpoint is too; `logged` keeps the epochs.
 */
export function withEpochsPlaced(metrics: Map<string, Metric>): Map<string, Metric> {
  const epochs = metrics.get('epoch');
  if (!epochs || !metrics.has('data_time')) return metrics;
  const lastEpoch = epochs.value[epochs.value.length - 1];
  if (epochs.value[0] < 1 || epochs.step[epochs.step.length - 1] < 2 * lastEpoch) return metrics;
  const endOf = (epoch: number): number => epochs.step[lastUpTo(epochs.value, epoch)] ?? 0;
  const isLateEpoch = (step: number): boolean => step <= lastEpoch && step * 2 > lastEpoch;
  const byEpoch = [...metrics].filter(([, {step}]) => isLateEpoch(step[step.length - 1]));
  const moved = new Map(byEpoch.map(([name, {logged}]) => [name, {...logged, step: logged.step.map(endOf)}]));
  const placed = settleMetrics(moved);
  return new Map(
    [...metrics].map(([name, metric]) => [name, {...(placed.get(name) ?? metric), logged: metric.logged}]),
  );
}
