/** The runs that are logged as plain text and tables. */
import {
  cosineSchedule,
  type Files,
  falling,
  january,
  linearSchedule,
  lines,
  normals,
  rounded,
  stamp,
  stepsTo,
  TORCH_FILE,
} from './shapes.ts';

/** A home-made log of a run whose learning rate is too high. */
export function llamaLora(): Files {
  const noise = normals(21);
  const files: Files = {};
  const printed = (value: number) => (Number.isNaN(value) ? 'nan' : value.toFixed(4));
  const log = stepsTo(900, 5).flatMap(step => {
    const climb = step < 620 ? 1 : step < 700 ? 1.3 * Math.exp((step - 620) / 38) : NaN;
    const loss = falling(step, 2.3, 0.95, 70) * (1 + 0.025 * noise()) * climb;
    const norm = 0.6 * Math.exp(0.15 * noise()) * climb ** 3;
    const rate = linearSchedule(step, 2e-3, 700, 2000).toExponential(2);
    const at = stamp(january(14, 16) + 2.6 * step);
    const row = `${at} INFO step ${step}/2000 loss ${printed(loss)} grad_norm ${printed(norm)} lr ${rate}`;
    if (step % 200 !== 0) return [row];
    files[`checkpoints/step_${step}.pt`] = TORCH_FILE;
    return [row, `${at} INFO saved checkpoint to checkpoints/step_${step}.pt`];
  });
  return {...files, 'train.log': lines(log)};
}

/** Only TensorFlow's list of checkpoints, with their times. */
export function ranker(): Files {
  const noise = normals(31);
  const steps = stepsTo(24_000, 1000);
  const timeAt = (step: number) => january(8, 7) + 0.85 * step + (step > 14_000 ? 1500 : 0) + noise();
  const state = [
    `model_checkpoint_path: "model.ckpt-${steps.at(-1)}"`,
    ...steps.map(step => `all_model_checkpoint_paths: "model.ckpt-${step}"`),
    ...steps.map(step => `all_model_checkpoint_timestamps: ${timeAt(step).toFixed(3)}`),
  ];
  const files: Files = {checkpoint: lines(state)};
  for (const step of steps.slice(-12)) {
    files[`model.ckpt-${step}.index`] = Buffer.concat([Buffer.alloc(40), Buffer.from('57fb808b247547db', 'hex')]);
    files[`model.ckpt-${step}.data-00000-of-00001`] = Buffer.alloc(64);
  }
  return files;
}

/** Lightning's CSV logger: sparse rows, steps from 0, and the learning rate cut after epochs 8 and 11. */
export function resnet(): Files {
  const noise = normals(41);
  const perEpoch = 500;
  const rows = stepsTo(12 * perEpoch, 50).flatMap(done => {
    const epoch = Math.ceil(done / perEpoch) - 1;
    const level = falling(done, 4.6, 0.9, 600) * (epoch >= 11 ? 0.68 : epoch >= 8 ? 0.75 : 1);
    const train = `${epoch},${done - 1},${rounded(level * (1 + 0.04 * noise()))},,`;
    if (done % perEpoch !== 0) return [train];
    return [train, `${epoch},${done - 1},,${rounded(0.98 - 0.2 * level, 4)},${rounded(level + 0.2 + 0.01 * noise())}`];
  });
  return {
    'version_0/metrics.csv': lines(['epoch,step,train_loss,val_acc,val_loss', ...rows], '\r\n'),
    'version_0/hparams.yaml': lines(['batch_size: 256', 'lr: 0.1', 'max_steps: 6000', 'weight_decay: 0.0001']),
    'version_0/checkpoints/epoch=7-step=4000.ckpt': TORCH_FILE,
    'version_0/checkpoints/epoch=11-step=6000.ckpt': TORCH_FILE,
  };
}

export function t5Small(): Files {
  const noise = normals(51);
  const rows = stepsTo(10_000, 250).map(step => {
    const loss = falling(step, 5.1, 1.7, 700);
    const losses = [loss * (1 + 0.012 * noise()), loss + 0.09 + 0.006 * noise()].map(value => value.toFixed(4));
    return `| ${[step, stamp(january(6, 10) + 0.4 * step), step * 65_536, ...losses].join(' | ')} |`;
  });
  const header = ['| step | timestamp | tokens | train_loss | val_loss |', '| ---: | --- | ---: | ---: | ---: |'];
  return {'results.md': lines([...header, ...rows])};
}

export function vit(): Files {
  const noise = normals(61);
  const total = 5000;
  const rows = stepsTo(total, 25).map(step => {
    const loss = falling(step, 6.9, 1.9, 650);
    return JSON.stringify({
      step,
      timestamp: january(19, 8) + Math.round(0.62 * step),
      loss: rounded(loss * (1 + 0.025 * noise())),
      lr: rounded(cosineSchedule(step, 1e-3, 500, total), 4),
      ...(step % 250 === 0 && {
        val_loss: rounded(loss - 0.15 + 0.01 * noise()),
        val_acc: rounded(1.12 - 0.16 * loss, 3),
      }),
    });
  });
  const config = {batch_size: 512, lr: 1e-3, max_steps: total, patch_size: 16, weight_decay: 0.05};
  return {'metrics.jsonl': lines(rows), 'config.json': `${JSON.stringify(config, null, 2)}\n`};
}
