/** A small made-up file or two of every format, with the number of points that it holds. */
import * as tb from '../writers/tfevents.ts';
import * as wb from '../writers/wandb.ts';

const START = 1_700_000_000;
const rowsUpTo = count =>
  Array.from({length: count}, (_, index) => ({step: (index + 1) * 10, loss: 3 / (index + 1.5), lr: (index + 1) / 1e4}));
const ROWS = rowsUpTo(12);
const lines = (line, end = '\n') => ROWS.map(row => line(row) + end).join('');
const column = name => ROWS.map(row => row[name]);
const MLFLOW_RUN = `/mlruns/1/${'0f'.repeat(16)}`;

export const SAMPLES = [
  {format: 'utf-16', path: '/runs/a/log.csv', content: Buffer.from('\ufeffstep,loss\n1,2.5\n', 'utf16le'), points: 0},
  {
    format: 'tfevents',
    path: '/runs/a/events.out.tfevents.1700000000.node1',
    content: Buffer.concat([
      tb.header(START),
      tb.event(0, START, tb.hparams({lr: 0.1})),
      ...ROWS.flatMap(({step, loss, lr}) => [
        tb.scalars(step, START + step, {loss}),
        tb.event(step, START + step, tb.tensor('lr', lr)),
        ...(step === 50 ? [tb.event(step, START, tb.image('sample', 2100))] : []),
      ]),
    ]),
    points: 24,
    checksummed: true,
  },
  {
    format: 'wandb',
    path: '/runs/wandb/run-20231114_000000-a1/run-a1.wandb',
    content: wb.wandbFile([
      wb.run({id: 'a1', config: {lr: 0.1}}),
      ...rowsUpTo(300).flatMap(({step, ...row}, index) => [
        wb.history({...row, global_step: step, _step: index, _timestamp: START + step}),
        wb.output(`step ${step}\n`),
      ]),
      wb.exit(),
    ]),
    points: 600,
    checksummed: true,
  },
  {
    format: 'lfs-pointer',
    path: '/runs/a/trainer_state.json',
    content: `version https://git-lfs.github.com/spec/v1\noid sha256:${'0'.repeat(64)}\nsize 52000\n`,
    points: 0,
  },
  {
    format: 'mlflow-database',
    path: '/runs/tracking.db',
    content: 'SQLite format 3\0CREATE TABLE runs (run_uuid VARCHAR(32), experiment_id INTEGER)',
    points: 0,
  },
  {
    format: 'mlflow',
    path: `${MLFLOW_RUN}/metrics/loss`,
    content: lines(({step, loss}) => `${(START + step) * 1000} ${loss} ${step}`),
    points: 12,
  },
  {
    format: 'mlflow',
    path: `${MLFLOW_RUN}/meta.yaml`,
    content: `experiment_id: '1'\nrun_id: ${'0f'.repeat(16)}\nrun_name: größe\nstart_time: ${START}000\nstatus: 3\n`,
    points: 0,
  },
  {format: 'mlflow', path: `${MLFLOW_RUN}/params/max_steps`, content: '1200', points: 0},
  {
    format: 'trainer-state',
    path: '/runs/a/trainer_state.json',
    content: JSON.stringify(
      {global_step: 120, log_history: ROWS, max_steps: 200, save_steps: 60},
      undefined,
      2,
    ).replace('"loss": 2,', '"loss": NaN,'),
    points: 24,
  },
  {
    format: 'checkpoint-state',
    path: '/runs/a/checkpoint',
    content: `model_checkpoint_path: "ckpt-120"\n${lines(({step}) => `all_model_checkpoint_paths: "ckpt-${step}"`)}`,
    points: 0,
  },
  {
    format: 'config',
    path: '/runs/a/hparams.yaml',
    content: 'lr: 0.001\nmodel:\n  layers: 12\n  name: größe\nbetas: [0.9, 0.95]\n',
    points: 0,
  },
  {
    format: 'metric-arrays',
    path: '/runs/a/history.json',
    content: JSON.stringify({loss: column('loss'), lr: column('lr')}),
    points: 24,
  },
  {format: 'json-lines', path: '/runs/a/metrics.jsonl', content: lines(JSON.stringify), points: 24},
  {
    format: 'table',
    path: '/runs/a/metrics.csv',
    content: `\ufeffstep,loss,größe\r\n${lines(row => Object.values(row).join(), '\r\n')}`,
    points: 24,
  },
  {
    format: 'table',
    path: '/runs/a/results.md',
    content: `| step | loss | lr |\n| --- | --- | --- |\n${lines(row => `| ${Object.values(row).join(' | ')} |`)}`,
    points: 24,
  },
  {
    format: 'job-log',
    path: '/runs/a/slurm-7.out',
    content: `${lines(({step, loss, lr}) => ` iteration ${step}/ 200 | learning rate: ${lr} | lm loss: ${loss} |`)}slurmstepd: error: *** JOB 7 ON node1 CANCELLED AT 2023-11-14T23:00:00 DUE TO TIME LIMIT ***\n`,
    points: 24,
  },
  {
    format: 'job-log',
    path: '/runs/a/train.log',
    content: lines(
      ({step, loss}) =>
        `\r ${step / 2}%|██ | ${step}/200 [00:01<00:09, 9.9it/s]\r{'loss': ${loss}, 'learning_rate': 0.1, 'epoch': ${step / 100}}`,
    ),
    points: 36,
  },
];
