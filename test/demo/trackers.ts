/** The runs that are logged through TensorBoard, W&B and MLflow. */
import * as tfevents from '../writers/tfevents.ts';
import * as wandb from '../writers/wandb.ts';
import {type Files, falling, january, linearSchedule, lines, normals, rounded, stepsTo} from './shapes.ts';

/** For each learning rate: where its loss is heading, and the step by which it is half of the way there. */
const RATES = {'1e-4': [2.25, 260], '3e-4': [2.1, 130], '1e-3': [2.55, 70]};

export function sweep(): Files {
  const trials = Object.keys(RATES).flatMap(rate => [1, 2].map(seed => ({rate, seed})));
  return Object.fromEntries(
    trials.map(({rate, seed}, index) => {
      const noise = normals(70 + index);
      const start = january(15, 9, 20 * index);
      const [floor, half] = RATES[rate];
      const records = stepsTo(2000, 10).map(step => {
        const level = falling(step, 6.5, floor + 0.05 * seed, half);
        const held = step % 100 === 0 && {'val/loss': level + 0.08 + 0.008 * noise()};
        return tfevents.scalars(step, start + 0.5 * step, {'train/loss': level * (1 + 0.015 * noise()), ...held});
      });
      const file = Buffer.concat([
        tfevents.header(start),
        tfevents.event(0, start, tfevents.hparams({lr: Number(rate), seed, batch_size: 64, max_steps: 2000})),
        ...records,
        tfevents.event(0, start + 1001, tfevents.hparamsEnd('success')),
      ]);
      return [`lr${rate}-seed${seed}/events.out.tfevents.${start}.node0${index + 1}`, file];
    }),
  );
}

export function whisper(): Files {
  const noise = normals(81);
  const start = january(21, 14);
  const total = 3000;
  const rows = stepsTo(total, 25).map((step, index) => {
    const loss = falling(step, 1.9, 0.16, 180);
    return wandb.history({
      'train/global_step': step,
      'train/loss': rounded(loss * (1 + 0.05 * noise())),
      'train/learning_rate': rounded(linearSchedule(step, 1e-5, 300, total)),
      ...(step % 250 === 0 && {
        'eval/loss': rounded(loss + 0.07),
        'eval/wer': rounded(9 + 21 * loss + 0.15 * noise(), 4),
      }),
      _step: index,
      _timestamp: start + 1.9 * step,
    });
  });
  const config = {learning_rate: 1e-5, max_steps: total, per_device_train_batch_size: 16, warmup_steps: 300};
  const run = wandb.run({id: 'k3v9x2ab', name: 'whisper', project: 'speech', config, startedAt: start});
  return {
    'wandb/offline-run-20260121_140000-k3v9x2ab/run-k3v9x2ab.wandb': wandb.wandbFile([run, ...rows, wandb.exit()]),
  };
}

export function unet(): Files {
  const noise = normals(91);
  const id = '5d1c7e0a9b3f4c26a8e4f7b2c90d6e13';
  const start = january(23, 11) * 1000;
  const metric = (every: number, valueAt: (step: number) => number) =>
    lines(stepsTo(1500, every).map(step => `${start + 1200 * step} ${rounded(valueAt(step))} ${step}`));
  const files = {
    'meta.yaml': lines([
      `end_time: ${start + 1200 * 1501}`,
      "experiment_id: '1'",
      'lifecycle_stage: active',
      `run_id: ${id}`,
      'run_name: unet',
      `start_time: ${start}`,
      'status: 3',
    ]),
    'metrics/train_loss': metric(10, step => falling(step, 0.95, 0.11, 120) * (1 + 0.05 * noise())),
    'metrics/val_loss': metric(100, step => falling(step, 0.95, 0.15, 120) + 0.002 * noise()),
    'metrics/val_dice': metric(100, step => falling(step, 0.2, 0.91, 110) + 0.003 * noise()),
    'params/batch_size': '8',
    'params/lr': '0.0005',
  };
  return Object.fromEntries(Object.entries(files).map(([path, content]) => [`mlruns/1/${id}/${path}`, content]));
}
