/** Made-up logs of any length in every format, as pieces to write one after another. The same on every call. */
import * as tb from '../writers/tfevents.ts';
import * as wb from '../writers/wandb.ts';

export type Pieces = Iterable<string | Uint8Array>;

/** Steps count from 1. */
export type Training = {readonly steps: number; readonly metrics?: number; readonly seed?: number};

export const START = 1_700_000_000;
const NAMES = ['loss', 'grad_norm', 'learning_rate', 'accuracy', 'tokens_per_second', 'aux_loss', 'param_norm', 'mfu'];

export const timeAt = (step: number): number => START + step * 1.5;
export const upTo = (count: number): number[] => Array.from({length: count}, (_, index) => index);

export function namesOf({metrics = NAMES.length}: Pick<Training, 'metrics'>): string[] {
  return upTo(metrics).map(index => NAMES[index] ?? `layer_${index >> 2}/${['mean', 'std', 'min', 'max'][index & 3]}`);
}

/** In [0, 1). */
function chance(a: number, b: number): number {
  const mixed = Math.imul(a ^ Math.imul(b + 1, 0x9e3779b1), 0x85ebca6b);
  return (Math.imul(mixed ^ (mixed >>> 15), 0xc2b2ae35) >>> 0) / 2 ** 32;
}

/** Noisy falling curves. The loss has a spike every 20,000 steps. */
export function valueAt(step: number, metric: number, seed = 0): number {
  const spike = metric === 0 && step % 20_000 === 1234 ? 3 : 1;
  return Math.fround(spike * (1.5 + seed / 500 + 8 / (step + 9) ** 0.4 + chance(step, metric + seed * 31) / 10));
}

function rowAt(step: number, names: readonly string[], seed = 0): Record<string, number> {
  return Object.fromEntries(names.map((name, index) => [name, valueAt(step, index, seed)]));
}

function* eachStep(steps: number, piece: (step: number) => string): Pieces {
  for (let first = 1; first <= steps; first += 1000) {
    yield upTo(Math.min(1000, steps - first + 1))
      .map(index => piece(first + index))
      .join('');
  }
}

export function configOf(seed = 0): Record<string, number | string> {
  return {lr: [1e-4, 3e-4, 1e-3][seed % 3], batch_size: 64 << (seed % 2), optimizer: 'adamw', seed};
}

type EventOptions = {encoding?: 'simple' | 'tensor'; ownTimes?: boolean};

export function* eventFile(training: Training, {encoding, ownTimes}: EventOptions = {}): Pieces {
  const {steps, seed} = training;
  const tags = namesOf(training);
  yield tb.header(START);
  yield tb.event(0, START, tb.hparams(configOf(seed)));
  const stride = Math.ceil(500_000 / tags.length);
  for (let from = 1; from <= steps; from += stride) {
    yield tb.curves({
      ...{tags, from, to: Math.min(steps, from + stride - 1), encoding},
      valueAt: (step, tag) => valueAt(step, tag, seed),
      timeAt: (step, tag) => timeAt(step) + (ownTimes ? (tag + chance(step, tag)) / 1e4 : 0),
    });
  }
}

/** An image of 200 KB after every step. */
export function* imageEventFile({steps}: Training): Pieces {
  yield tb.header(START);
  const picture = tb.image('samples', 200_000);
  for (let step = 1; step <= steps; step++) {
    yield tb.scalars(step, timeAt(step), rowAt(step, NAMES));
    yield tb.event(step, timeAt(step), picture);
  }
}

export function wandbLog(training: Training): Pieces {
  const {steps, seed = 0} = training;
  function* records(): Generator<Buffer> {
    yield wb.run({id: `run${seed}`, config: configOf(seed), startedAt: START});
    yield* wb.rows({names: namesOf(training), from: 1, to: steps, valueAt: (s, n) => valueAt(s, n, seed), timeAt});
    yield wb.exit();
  }
  return [wb.wandbFile(records())];
}

export function jsonLines({steps}: Training): Pieces {
  return eachStep(steps, step => `${JSON.stringify({step, timestamp: timeAt(step), ...rowAt(step, NAMES)})}\n`);
}

export function* csv({steps}: Training): Pieces {
  yield `step,timestamp,${NAMES}\n`;
  yield* eachStep(steps, step => `${step},${timeAt(step)},${Object.values(rowAt(step, NAMES))}\n`);
}

export function* trainerState({steps}: Training): Pieces {
  yield `{\n  "global_step": ${steps},\n  "log_history": [`;
  yield* eachStep(steps, step => {
    const fields = NAMES.slice(0, 3).map((name, index) => `      "${name}": ${valueAt(step, index)},\n`);
    return `${step > 1 ? ',' : ''}\n    {\n      "epoch": ${step / steps},\n${fields.join('')}      "step": ${step}\n    }`;
  });
  yield `\n  ],\n  "max_steps": ${steps}\n}\n`;
}

export function metricArrays({steps}: Training): Pieces {
  const columns = NAMES.map((name, index) => [name, upTo(steps).map(step => valueAt(step, index))]);
  return [JSON.stringify(Object.fromEntries(columns))];
}

export function mlflowMetric({steps}: Training): Pieces {
  return eachStep(steps, step => `${timeAt(step) * 1000} ${valueAt(step, 0)} ${step}\n`);
}

export function* checkpointState({steps}: Training): Pieces {
  yield `model_checkpoint_path: "model.ckpt-${steps}"\n`;
  yield* eachStep(steps, step => `all_model_checkpoint_paths: "model.ckpt-${step}"\n`);
  yield* eachStep(steps, step => `all_model_checkpoint_timestamps: ${timeAt(step)}\n`);
}

export function yamlConfig({steps: groups}: Training): Pieces {
  return eachStep(groups, group => `block_${group}:\n  width: ${group * 8}\n  dropout: 0.1\n  activation: gelu\n`);
}

const clockAt = (step: number): string => new Date(timeAt(step) * 1000).toISOString().slice(0, 19).replace('T', ' ');

function megatronLine(step: number, {steps, seed}: Training): string {
  const [loss, norm] = [0, 1].map(metric => valueAt(step, metric, seed));
  return ` [${clockAt(step)}] iteration ${String(step).padStart(8)}/${String(steps).padStart(8)} | consumed samples: ${step * 64} | elapsed time per iteration (ms): ${(1490 + 20 * chance(step, 9)).toFixed(1)} | learning rate: 3.000000E-04 | global batch size:    64 | lm loss: ${loss.toExponential(6)} | loss scale: 1.0 | grad norm: ${norm.toFixed(3)} | number of skipped iterations:   0 | number of nan iterations:   0 |\n`;
}

export function* megatronLog(training: Training): Pieces {
  for (const rank of upTo(8))
    yield `[Rank ${rank}] (after 1 iterations) memory (MB) | allocated: 9100.5 | max allocated: 31000.2 | reserved: 33000.0 | max reserved: 33500.0\n`;
  yield* eachStep(training.steps, step => megatronLine(step, training));
}

export function printedDicts({steps}: Training): Pieces {
  return eachStep(steps, step => {
    const bar = `\r${Math.floor((100 * step) / steps)}%|██▍       | ${step}/${steps} [10:02<31:40,  1.50s/it]`;
    return `${bar}\r{'loss': ${valueAt(step, 0).toFixed(4)}, 'grad_norm': ${valueAt(step, 1)}, 'learning_rate': 0.0003, 'epoch': ${(step / steps).toFixed(2)}}\n`;
  });
}

export function homeMadeLog({steps}: Training): Pieces {
  return eachStep(
    steps,
    step => `step ${step} loss ${valueAt(step, 0).toFixed(4)} acc ${valueAt(step, 3).toFixed(3)}\n`,
  );
}

const NOISE: readonly ((n: number) => string)[] = [
  n =>
    `node${n % 64}:${n % 9973}:${n % 7919} [${n % 8}] NCCL INFO Channel ${n % 32}/0 : ${n % 512}[1] -> ${n % 509}[2] via P2P/IPC`,
  n => `INFO:datasets.shards:opened /data/corpus/part-${n.toString(36)}.bin with ${n % 100_003} documents`,
  n => `/env/lib/torch/utils/checkpoint.py:${n % 900}: UserWarning: None of the inputs have requires_grad=True`,
  n =>
    `[rank${n % 512}]:[W ProcessGroupNCCL.cpp:${n % 2000}] Warning: using the default stream for communicator ${n.toString(16)}`,
  n => `DEBUG:urllib3.connectionpool:Resetting dropped connection ${n % 4096} to the object store`,
];

/** A hundred lines of other output to each step. */
export function* noisyLog(training: Training): Pieces {
  const noise = upTo(997).map(block =>
    upTo(100)
      .map(line => Math.floor(chance(block, line) * 1e9))
      .map(n => `${NOISE[n % NOISE.length](n >> 3)}\n`)
      .join(''),
  );
  yield* eachStep(training.steps, step => noise[step % noise.length] + megatronLine(step, training));
}
