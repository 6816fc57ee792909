import {KEYS} from '../terminal/pty.ts';
import {imageEventFile, noisyLog, trainerState, wandbLog} from './contents.ts';
import {cached, checkpoints, clutter, EVENTS, eventRuns, sweep} from './inputs.ts';
import {type Explorer, exploring, printed, warmed} from './measure.ts';
import {type Section, seconds, whole} from './section.ts';

const {up, down, left, right, enter} = KEYS;
/** Cancels at once, where Escape has to wait for what may follow it. */
const CANCEL = '\x07';
const PAGE_DOWN = '\x1b[6~';

/** Each leaves the explorer as it was, but for the cursor and the marks. */
const GESTURES: Record<string, readonly string[]> = {
  Run: [down, down, 'G', up, 'g'],
  Cursor: [left, left, right, ',', '[', 'N', 'B'],
  Zoom: ['+', '+', left, '-', '0'],
  Finder: ['/', ...'step_42', down, CANCEL, '/', ...'los', CANCEL],
  Bar: [':', ...'plot l', '\t', CANCEL],
  Tables: [':', 'table loss', enter, 'f', down, PAGE_DOWN, 'G', 'f', 'u', 'c', PAGE_DOWN, 'G', 'E', down, 'f'],
  Board: ['r', down, PAGE_DOWN, 'G', 'f'],
  Mark: [' ', down, ' ', down],
  'All marked': [':', 'select *', enter, left, down, '+'],
};

async function slowestKeys(explorer: Explorer): Promise<string[]> {
  const slowest = [];
  for (const keys of Object.values(GESTURES)) {
    slowest.push(Math.max(...(await explorer.pressEach(keys)).map(reply => reply.time)));
  }
  return slowest.map(whole);
}

function explored(folder: () => string, prepare = ''): () => Promise<string[]> {
  return () =>
    exploring(warmed(folder()), async explorer => {
      const {firstChart, loaded, peak} = explorer;
      await explorer.press(prepare);
      return [seconds(firstChart), seconds(loaded), whole(peak), ...(await slowestKeys(explorer))];
    });
}

function made(...args: Parameters<typeof cached>): () => Promise<string[]> {
  return explored(() => cached(...args));
}

function piped(format: string): () => Promise<string[]> {
  return async () => {
    const {time, peak} = await printed([warmed(sweep(20, 50_000, 10)), '-e', 'points', '--format', format]);
    return ['', seconds(time), whole(peak), ...Object.keys(GESTURES).map(() => '')];
  };
}

export const shapes: Section = {
  title: 'Shapes of data: the load, and the slowest key of each kind after it in ms',
  columns: ['Input', 'First chart, s', 'Loaded, s', 'Peak MB', ...Object.keys(GESTURES)],
  rows: {
    '5 runs of 2,000 steps': explored(() => sweep(5, 2000)),
    '20 runs of 50,000 steps, 10M points': explored(() => sweep(20, 50_000, 10)),
    'the same, every record with its own time': made('own times', () =>
      eventRuns(20, {steps: 50_000, metrics: 10}, {ownTimes: true}),
    ),
    'one run of 500,000 steps': explored(() => sweep(1, 500_000, 2)),
    'one run of 5M steps': explored(() => sweep(1, 5_000_000, 2)),
    '200 metrics': explored(() => sweep(1, 2000, 200)),
    '2,000 metrics': explored(() => sweep(1, 2000, 2000)),
    '500 runs': explored(() => sweep(500, 500)),
    '5,000 runs': explored(() => sweep(5000, 500)),
    '50 runs of 20,000 steps, overlaid': explored(() => sweep(50, 20_000), 'A'),
    '10,000 checkpoints': made('10k checkpoints', () => [...eventRuns(1, {steps: 10_000}), ...checkpoints(0, 1e4, 1)]),
    '100,000 checkpoints': made('100k checkpoints', () => [...eventRuns(1, {steps: 1e5}), ...checkpoints(0, 1e5, 1)]),
    '100 MB `.wandb` file': made('wandb', () => [['run/run-a1.wandb', wandbLog({steps: 270_000})]]),
    '300 MB `trainer_state.json`': made('trainer state', () => [
      ['run/trainer_state.json', trainerState({steps: 1_700_000})],
    ]),
    '1 GB job log, mostly noise': made('noise', () => [['run/slurm-7.out', noisyLog({steps: 112_000})]]),
    '500 MB event file, mostly images': made('images', () => [[`run/${EVENTS}`, imageEventFile({steps: 2500})]]),
    '5 runs beside 200,000 unrelated files': made('clutter', () => [...eventRuns(5, {steps: 2000}), ...clutter(2e5)]),
    '`points` to a pipe, 10M rows of CSV': piped('csv'),
    '`points` to a pipe, 10M rows of JSON': piped('json'),
  },
};
