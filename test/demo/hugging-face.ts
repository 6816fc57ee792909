import {type Files, linearSchedule, normals, rounded, safetensors, stepsTo, TORCH_FILE} from './shapes.ts';

const STEPS = 2400;
const EPOCHS = 4;
const OVERFLOWS = [10, 20, 40];
/** What the spike adds to the loss and to the gradient norm. */
const SPIKE = {940: [0.92, 21], 950: [0.31, 4.2], 960: [0.07, 0.6]};

function history(): object[] {
  const noise = normals(11);
  const start = (step: number) => 1.75 * Math.exp(-step / 45);
  return stepsTo(STEPS, 10).flatMap(step => {
    const epoch = Number(((EPOCHS * step) / STEPS).toFixed(3));
    const [jump, kick] = SPIKE[step] ?? [0, 0];
    const loss = (start(step) + 0.16 + 0.95 * Math.exp(-step / 900)) * (1 + 0.035 * noise()) + jump;
    const norm = (1.6 + 3 * start(step)) * Math.exp(0.14 * noise()) + kick;
    const row = {
      epoch,
      grad_norm: OVERFLOWS.includes(step) ? NaN : rounded(norm),
      learning_rate: rounded(linearSchedule(step, 5e-5, 120, STEPS)),
      loss: Number(loss.toFixed(4)),
      step,
    };
    if (step % 100 !== 0) return [row];
    const evalLoss = start(step) + 0.47 + 0.72 * Math.exp(-step / 520) + 0.00021 * Math.max(0, step - 1300);
    const accuracy = 0.893 - 0.3 * Math.exp(-step / 380) - 0.000012 * Math.max(0, step - 1500) + 0.0015 * noise();
    return [row, {epoch, eval_accuracy: rounded(accuracy, 4), eval_loss: rounded(evalLoss + 0.002 * noise(), 4), step}];
  });
}

function trainerState(step: number, rows: object[]): string {
  const state = {
    best_metric: null,
    best_model_checkpoint: null,
    epoch: (EPOCHS * step) / STEPS,
    eval_steps: 100,
    global_step: step,
    log_history: rows.filter(row => row.step <= step),
    logging_steps: 10,
    max_steps: STEPS,
    num_train_epochs: EPOCHS,
    save_steps: 400,
    train_batch_size: 32,
  };
  return `${JSON.stringify(state, null, 2).replaceAll('"grad_norm": null', '"grad_norm": NaN')}\n`;
}

export function bertBase(): Files {
  const rows = history();
  const summary = {
    epoch: EPOCHS,
    step: STEPS,
    train_loss: 0.5241,
    train_runtime: 1874.2,
    train_steps_per_second: 1.281,
  };
  const files: Files = {'trainer_state.json': trainerState(STEPS, [...rows, summary])};
  for (const step of [400, 800, 1200, 1600, 2400]) {
    files[`checkpoint-${step}/model.safetensors`] = safetensors();
    files[`checkpoint-${step}/trainer_state.json`] = trainerState(step, rows);
    if (step === 400) continue;
    files[`checkpoint-${step}/optimizer.pt`] = files[`checkpoint-${step}/scheduler.pt`] = TORCH_FILE;
  }
  files['checkpoint-2000/model.safetensors'] = safetensors().subarray(0, -100);
  return files;
}
