import {expect, test} from 'vitest';
import {bar, readLog, traceback} from './logs.ts';

const slurm = ending => `slurmstepd: error: *** JOB 42 ON n7 CANCELLED AT 2026-03-01T10:00:00${ending} ***`;
const NCCL = '[rank0]:[E301 Group.cpp:607] [Rank 0] Watchdog caught collective operation timeout: WorkNCCL(SeqNum=9)';
const TORCHRUN = [
  'E0301 api.py:869] failed (exitcode: 1) local_rank: 2 (pid: 77) of binary: python',
  ...traceback('torch.distributed.elastic.multiprocessing.errors.ChildFailedError: '),
  '  rank      : 10 (local_rank: 2)',
];

test.each([
  ['timed-out', 'time limit', [slurm(' DUE TO TIME LIMIT'), ...traceback('RuntimeError: worker is gone')]],
  ['preempted', 'preemption', [slurm(''), slurm(' DUE TO PREEMPTION')]],
  ['preempted', 'requeue', [slurm(' DUE TO JOB REQUEUE')]],
  ['failed', 'node failure', [NCCL, slurm(' DUE TO NODE FAILURE, SEE SLURMCTLD LOG FOR DETAILS')]],
  ['stopped', 'cancelled', [slurm(' DUE to SIGNAL Terminated')]],
  ['failed', 'non-zero exit code', ['srun: error: n7: task 3: Exited with exit code 1', slurm('')]],
  [
    'failed',
    'out of host memory',
    ['job.sh: line 9: 123 Killed  python', 'error: Detected 1 oom_kill event in StepId=4'],
  ],
  ['failed', 'out of GPU memory', traceback('torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2 GiB')],
  ['failed', 'NCCL timeout', [NCCL, ...TORCHRUN, slurm(' DUE TO TIME LIMIT')]],
  ['failed', 'disk full', traceback('OSError: [Errno 28] No space left on device')],
  ['failed', 'NaN', traceback('RuntimeError: Rank 3, iteration 6: Unexpected result nan')],
  ['stopped', 'Ctrl-C', traceback('KeyboardInterrupt')],
  ['finished', undefined, ['INFO - Training completed', 'Exception ignored in: <f>', ...traceback('OSError: closed')]],
])('%s: %s', (status, cause, lines) => {
  const {stop} = readLog('step 5 loss 2', ...lines).notes;
  expect([stop.status, stop.cause, stop.step]).toEqual([status, cause, 5]);
});

test('reports the first real error with its rank and line, not what it set off', () => {
  const {stop} = readLog(
    ...traceback('RuntimeError: Connection closed by peer', '0: [rank0]: '),
    ...traceback('ValueError: Caught ValueError in DataLoader worker process 1.', '1: [rank9]: '),
    ...traceback('\x1b[31mValueError: empty batch\x1b[0m', '1: [rank9]: '),
    ...traceback('KeyError: 3', '1: [rank8]: '),
    NCCL,
    ...TORCHRUN,
  ).notes;
  expect(stop).toEqual({status: 'failed', cause: 'traceback', message: 'ValueError: empty batch', rank: 9, line: 12});
});

test("takes a rank that the error lacks from torchrun's report", () => {
  expect(readLog(...traceback('KeyError: 3'), ...TORCHRUN).notes.stop).toMatchObject({
    message: 'KeyError: 3',
    rank: 10,
  });
});

test('a traceback after which training goes on is no stop', () => {
  const {notes} = readLog('step 5 loss 2', ...traceback('OSError: retry'), 'step 6 loss 2');
  expect([notes.stop, notes.earlierStops]).toEqual([undefined, []]);
});

test('a stop holds through the last words of a dying job', () => {
  expect(readLog('step 5 loss 2', slurm(' DUE TO TIME LIMIT'), 'step 6 loss 2').notes.stop.status).toBe('timed-out');
  const redrawn = readLog(bar(3, 9, ', loss=2') + traceback('KeyError: 3').join('\n'), bar(4, 9, ', loss=2'));
  expect(redrawn.notes.stop.message).toBe('KeyError: 3');
});

test('a new launch makes an earlier stop of it', () => {
  const {notes} = readLog(
    ...['step 5 loss 2', ...traceback('KeyError: 3')],
    ...['step 3 loss 2', slurm(' DUE TO PREEMPTION')],
    ...['Training starts at step 4', 'step 4 loss 2'],
  );
  expect(notes.earlierStops.map(({cause, step}) => [cause, step])).toEqual([
    ['traceback', 5],
    ['preemption', 3],
  ]);
  expect(notes.stop).toBeUndefined();
});

test('a stop alone does not make a training', () => {
  expect(readLog(slurm(' DUE TO TIME LIMIT')).notes.isTraining).toBeUndefined();
});

test('a traceback below a warning about an error was caught, but not one below any other warning', () => {
  const stopAfter = warning => readLog('step 1 loss 2', warning, ...traceback('ValueError: no')).notes.stop?.status;
  expect(['WARNING upload failed', 'WARNING slow disk'].map(stopAfter)).toEqual([undefined, 'failed']);
});
