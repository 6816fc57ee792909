import {
  cosineSchedule,
  type Files,
  falling,
  january,
  lines,
  normals,
  rounded,
  stamp,
  stepsTo,
  TORCH_FILE,
} from './shapes.ts';

const TARGET = 2000;
const EVERY = 5;
const BATCH = 256;
const SAVE_EVERY = 250;
const ARGUMENTS = {
  bf16: 'True',
  eval_interval: 100,
  global_batch_size: BATCH,
  hidden_size: 2048,
  log_interval: EVERY,
  lr: 0.0003,
  num_layers: 24,
  save: 'checkpoints',
  save_interval: SAVE_EVERY,
  seed: 1234,
  seq_length: 2048,
  train_iters: TARGET,
  world_size: 8,
};

/** The same data give the same curve, whichever attempt or build goes over them. */
function curveAt(step: number): {loss: number; norm: number} {
  const noise = normals(step * 7919);
  return {
    loss: falling(step, 11.2, 2.45, 90) * (1 + 0.008 * noise()),
    norm: falling(step, 9, 0.35, 25) * Math.exp(0.08 * noise()),
  };
}

function exponent(value: number): string {
  return value.toExponential(6).replace(/e([-+])(\d)$/, 'E$10$2');
}

function padded(value: number, width = 8): string {
  return String(value).padStart(width);
}

function iteration(step: number, time: number, milliseconds: number): string {
  const {loss, norm} = curveAt(step);
  const cells = [
    `iteration ${padded(step)}/${padded(TARGET)}`,
    `consumed samples: ${padded(step * BATCH, 12)}`,
    `elapsed time per iteration (ms): ${milliseconds.toFixed(1)}`,
    `learning rate: ${exponent(cosineSchedule(step, ARGUMENTS.lr, 100, TARGET))}`,
    `global batch size: ${padded(BATCH, 5)}`,
    `lm loss: ${exponent(loss)}`,
    `grad norm: ${norm.toFixed(3)}`,
    'number of skipped iterations:   0',
    'number of nan iterations:   0',
  ];
  return ` [${stamp(time)}] ${cells.join(' | ')} |`;
}

function validation(step: number): string[] {
  const loss = falling(step, 11.2, 2.52, 90);
  const line = ` validation loss at iteration ${step} | lm loss value: ${exponent(loss)} | lm loss PPL: ${exponent(Math.exp(loss))} |`;
  return ['-'.repeat(line.length), line, '-'.repeat(line.length)];
}

function memory(step: number): string[] {
  return [0, 1].map(rank => {
    const [held, most] = [21480.5 + 212 * rank, 68112.25 + 3140 * rank];
    return `[Rank ${rank}] (after ${step} iterations) memory (MB) | allocated: ${held} | max allocated: ${most} | reserved: ${most + 900} | max reserved: ${most + 900}`;
  });
}

function attempt(loaded: number, last: number, startedAt: number): {log: string[]; endedAt: number} {
  const noise = normals(loaded + 3);
  const log = [
    '------------------------ arguments ------------------------',
    ...Object.entries(ARGUMENTS).map(([name, value]) => `  ${`${name} `.padEnd(49, '.')} ${value}`),
    '-------------------- end of arguments ---------------------',
    loaded
      ? `  successfully loaded checkpoint from checkpoints at iteration ${loaded}`
      : '    will not load any checkpoints and will start from random',
  ];
  let time = startedAt;
  for (const step of stepsTo(last, EVERY).filter(step => step > loaded)) {
    const isFirst = step === loaded + EVERY;
    const milliseconds = (isFirst ? 7900 : 4210) + 18 * noise();
    time += (EVERY * milliseconds) / 1000;
    log.push(iteration(step, time, milliseconds), ...(isFirst ? memory(step) : []));
    if (step % ARGUMENTS.eval_interval === 0) {
      log.push(...validation(step));
      time += 75;
    }
    if (step % SAVE_EVERY === 0) {
      time += 20;
      log.push(
        `saving checkpoint at iteration ${padded(step, 7)} to checkpoints in torch format`,
        `  [${stamp(time)}] successfully saved checkpoint from iteration ${padded(step, 7)} to checkpoints`,
      );
    }
  }
  return {log, endedAt: time};
}

const OUT_OF_MEMORY = [
  '[rank5]: Traceback (most recent call last):',
  '[rank5]:   File "pretrain_gpt.py", line 212, in <module>',
  '[rank5]:     pretrain(datasets_provider, model_provider, forward_step)',
  '[rank5]:   File "training/schedules.py", line 148, in backward_step',
  '[rank5]:     torch.autograd.backward(output, grad_tensors=output_grad)',
  '[rank5]: torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 3.06 GiB',
  '[rank2]:[E] [Rank 2] Watchdog caught collective operation timeout: WorkNCCL(OpType=ALLREDUCE, Timeout(ms)=600000)',
  'srun: error: node07: task 5: Exited with exit code 1',
];

export function gptJob(): Files {
  const first = attempt(0, 640, january(12, 9));
  const second = attempt(500, 1180, january(12, 13, 20));
  const cancelledAt = stamp(first.endedAt + 9).replace(' ', 'T');
  const preempted = `slurmstepd: error: *** JOB 4242 ON node03 CANCELLED AT ${cancelledAt} DUE TO PREEMPTION ***`;
  const files: Files = {
    'slurm-4242.out': lines([...first.log, preempted, ...second.log, ...OUT_OF_MEMORY]),
    'checkpoints/latest_checkpointed_iteration.txt': '1000',
  };
  for (const step of [500, 750, 1000]) {
    for (const rank of ['00', '01']) {
      files[`checkpoints/iter_${String(step).padStart(7, '0')}/mp_rank_${rank}/model_optim_rng.pt`] = TORCH_FILE;
    }
  }
  return files;
}

export function gptBaseline(): Files {
  const noise = normals(5);
  const golden = (valueAt: (step: number) => number) => ({
    start_step: EVERY,
    end_step: 100,
    step_interval: EVERY,
    values: Object.fromEntries(
      stepsTo(100, EVERY).map(step => [step, rounded(valueAt(step) * (1 + 0.002 * noise()), 6)]),
    ),
  });
  const values = {'lm loss': golden(step => curveAt(step).loss), 'grad-norm': golden(step => curveAt(step).norm)};
  return {'golden_values.json': `${JSON.stringify(values, null, 2)}\n`};
}
