import {closeSync, fstatSync, openSync} from 'node:fs';
import {join} from 'node:path';
import {HEAD_BYTES} from '../../src/formats/format.ts';
import {FORMATS, formatOf} from '../../src/formats/index.ts';
import {Allowance} from '../../src/load/disk/allowance.ts';
import {readAt} from '../../src/load/disk/files.ts';
import {Reading} from '../../src/load/disk/reading.ts';
import * as make from './contents.ts';
import {cached, EVENTS} from './inputs.ts';
import {type Section, whole} from './section.ts';

/** What is special about a file, its name, and its content. */
type Sample = readonly [string, string, () => make.Pieces];

/** By format. The formats that are only recognised, and reported as not read, have nothing to time. */
const SAMPLES: Record<string, readonly Sample[]> = {
  tfevents: [
    ['', EVENTS, () => make.eventFile({steps: 200_000})],
    ['tensors', EVENTS, () => make.eventFile({steps: 150_000}, {encoding: 'tensor'})],
    ['2,000 tags', EVENTS, () => make.eventFile({steps: 600, metrics: 2000})],
    ['images', EVENTS, () => make.imageEventFile({steps: 500})],
  ],
  wandb: [['', 'run-a1.wandb', () => make.wandbLog({steps: 100_000})]],
  'lfs-pointer': [],
  'mlflow-database': [],
  'utf-16': [],
  mlflow: [['', `mlruns/1/${'0f'.repeat(16)}/metrics/loss`, () => make.mlflowMetric({steps: 1_000_000})]],
  'trainer-state': [['', 'trainer_state.json', () => make.trainerState({steps: 200_000})]],
  'checkpoint-state': [['', 'checkpoint', () => make.checkpointState({steps: 100_000})]],
  config: [['', 'hparams.yaml', () => make.yamlConfig({steps: 500})]],
  'metric-arrays': [['', 'history.json', () => make.metricArrays({steps: 200_000})]],
  'json-lines': [['', 'metrics.jsonl', () => make.jsonLines({steps: 150_000})]],
  table: [['', 'metrics.csv', () => make.csv({steps: 200_000})]],
  'job-log': [
    ['Megatron', 'slurm-7.out', () => make.megatronLog({steps: 100_000})],
    ['Hugging Face', 'train.log', () => make.printedDicts({steps: 150_000})],
    ['home-made', 'train.log', () => make.homeMadeLog({steps: 500_000})],
    ['mostly noise', 'slurm-7.out', () => make.noisyLog({steps: 5000})],
  ],
};

/** Reads a file as the loader does. The time is CPU seconds, the collector's and the compiler's threads included. */
function read(path: string, formatName: string): {time: number; bytes: number; points: number} {
  const file = openSync(path, 'r');
  const {size: bytes} = fstatSync(file);
  const start = process.cpuUsage();
  const format = formatOf(readAt(file, 0, HEAD_BYTES), path);
  if (format?.name !== formatName) throw new Error(`${path} is taken for ${format?.name}`);
  const reading = new Reading(format, path, new Allowance(new SharedArrayBuffer(8), undefined));
  for (const _ of reading.advance(file, bytes, () => true));
  const batches = reading.flush();
  const {user, system} = process.cpuUsage(start);
  closeSync(file);
  const [problem] = batches.flatMap(batch => batch.problems);
  if (problem) throw new Error(`${path}: ${problem.message}`);
  const points = batches.flatMap(batch => [...batch.series.values()]).reduce((sum, {step}) => sum + step.length, 0);
  return {time: (user + system) / 1e6, bytes, points};
}

function rowsOf(format: string): [string, Section['rows'][string]][] {
  if (!SAMPLES[format]) return [[format, () => Promise.reject(new Error(`the benchmark has no sample of ${format}`))]];
  return SAMPLES[format].map(([variant, name, content]) => [
    [format, variant].filter(Boolean).join(', '),
    () => {
      const folder = cached(`reader ${format} ${variant}`, () => [[name, content()]]);
      const laps = make.upTo(3).map(() => read(join(folder, name), format));
      const [{time, bytes, points}] = laps.sort((a, b) => a.time - b.time);
      return [(bytes / 1e6).toPrecision(3), whole(bytes / 1e6 / time), points ? (points / 1e6 / time).toFixed(1) : ''];
    },
  ]);
}

export const readers: Section = {
  title: 'Readers, on one core',
  columns: ['Format', 'File, MB', 'MB/s', 'Million points/s'],
  rows: Object.fromEntries(FORMATS.flatMap(({name}) => rowsOf(name))),
};
