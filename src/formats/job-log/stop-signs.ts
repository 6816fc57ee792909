import type {Stop} from '../../model/run.ts';

/**
 * How much a line explains. One failure sets off many messages, in no fixed order, so the first of the greatest weight
 * is the one reported.
 */
const WEIGHT = {
  /** Says only that something else went wrong. */
  echo: 0,
  /** Says that a process has gone, but not why. */
  exit: 1,
  /** Is the cause unless another rank or the scheduler knows better. */
  symptom: 2,
  cause: 3,
} as const;

export type Sign = {
  readonly pattern: RegExp;
  readonly status: Stop['status'];
  readonly cause?: string;
  readonly weight: number;
  /** Who says so. After a launcher or the scheduler has spoken the attempt is over; a process may yet recover. */
  readonly from: 'process' | 'launcher' | 'scheduler';
};

type Entry = readonly [cause: string, weight: number, pattern: RegExp, status?: Stop['status']];

const {echo, exit, symptom, cause} = WEIGHT;

const SCHEDULER: readonly Entry[] = [
  ['time limit', symptom, /DUE TO TIME LIMIT|job killed: walltime|TERM_RUNLIMIT/, 'timed-out'],
  ['preemption', symptom, /DUE TO PREEMPTION|TERM_PREEMPT/, 'preempted'],
  ['requeue', symptom, /DUE TO JOB REQUEUE/, 'preempted'],
  ['node failure', cause, /DUE TO NODE FAILURE|error: Node failure on|UNCORRECTABLE MEMORY ERROR/],
  ['out of host memory', cause, /Detected \d+ oom.kill event|\d: Out Of Memory|Exceeded job memory|TERM_MEMLIMIT/],
  ['task failure', exit, /DUE TO TASK FAILURE|FAILED \(non-zero exit code|STEPD TERMINATED ON/],
  ['cancelled', exit, /\*\*\* (?:JOB|STEP) \S+ (?:ON \S+ )?CANCELLED AT/, 'stopped'],
];

const LAUNCHER: readonly Entry[] = [
  ['killed', symptom, /^Killed$|: line \d+: +\d+ Killed|failed \(exitcode: -9\)|error: \S+ tasks? [\d,-]+: Killed/],
  ['segmentation fault', symptom, /(?:^|: |\d )Segmentation fault|failed \(exitcode: -11\)/],
  ['aborted', exit, /(?:Aborted|Bus error|Illegal instruction) +\(core dumped\)|failed \(exitcode: -[467]\)/],
  ['non-zero exit code', exit, /failed \(exitcode: \d+\)|: Exited with exit code \d|exits with return code = -?[1-9]/],
  ['non-zero exit code', echo, /ChildFailedError:|ProcessRaisedException:|ProcessExitedException:/],
  ['signal', echo, /SignalException: Process \d+ got signal|exiting program after receiving SIGTERM/, 'stopped'],
  ['time limit', symptom, /exiting program after [\d.]+ minutes/, 'timed-out'],
  ['planned exit', symptom, /exiting program at iteration/, 'stopped'],
];

const PROCESS: readonly Entry[] = [
  ['out of GPU memory', cause, /(?:CUDA|HIP|NPU|XPU|MPS backend)(?: error:)? out of memory|OutOfMemoryError:/],
  ['out of GPU memory', cause, /ResourceExhaustedError:|Error: RESOURCE_EXHAUSTED|CUBLAS_STATUS_ALLOC_FAILED/],
  ['out of host memory', cause, /^(?:[\w.]+Array)?MemoryError\b|Error: .{0,200}[Cc]an(?:no|')t allocate memory/],
  ['out of host memory', symptom, /DataLoader worker \(pid \d+\) is killed by signal: Killed/],
  ['disk full', cause, /No space left on device|Disk quota exceeded/],
  ['NaN', cause, /Unexpected result -?(?:nan|inf)|found (?:NaN|nan|Inf) in local|Error: .{0,80}\b(?:NaN|nan) loss/],
  [
    'NaN',
    cause,
    /Loss is -?(?:nan|inf), stopping|Invalid loss, terminating|Error: .{0,80}[Ll]oss (?:is|became) (?:nan|NaN|inf)/,
  ],
  ['GPU error', cause, /CUDA error: (?:device-side assert|an illegal|uncorrectable ECC|unspecified launch)/],
  ['NCCL timeout', symptom, /Watchdog caught collective operation timeout/],
  [
    'lost connection',
    exit,
    /Error: .{0,200}(?:Connection (?:reset|closed) by|Broken pipe|NCCL (?:error|communicator))/,
  ],
  ['traceback', symptom, /Error: Caught \w+ in (?:DataLoader|replica|pin memory)/],
  ['Ctrl-C', cause, /^KeyboardInterrupt\b|Detected KeyboardInterrupt/, 'stopped'],
];

function signsFrom(from: Sign['from'], entries: readonly Entry[]): Sign[] {
  return entries.map(([cause, weight, pattern, status = 'failed']) => ({cause, weight, pattern, status, from}));
}

/** The first that matches a line holds. */
export const SIGNS: readonly Sign[] = [
  ...signsFrom('scheduler', SCHEDULER),
  ...signsFrom('launcher', LAUNCHER),
  ...signsFrom('process', PROCESS),
];

/** The last line of a Python traceback: the name of a class, and perhaps a message. */
export const EXCEPTION: Sign = {
  pattern: /^(?:(?:\w+\.)+[A-Z]\w*|[A-Z][a-z]+[A-Z]\w*|[A-Z]\w*Error|Exception)(?:: |:?$)/,
  status: 'failed',
  cause: 'traceback',
  weight: cause,
  from: 'process',
};

export const TRACEBACK = /Traceback \(most recent call last\)/;

/** Says that the traceback on this line or the next was caught and only reported. */
export const HARMLESS = /Exception ignored|--- Logging error ---|Error in atexit|\bWARN(?:ING)?\b|^W\d{4} |Warning: /;

export const FINISH: Sign = {
  pattern:
    /\[after training is done\]|(?:^|[-:|>\]] )(?:Training (?:is )?(?:complete|finished|done)|Finished [Tt]raining|done training in)|`Trainer\.fit` stopped: `max_|Total training time:|^Epoch \d+: early stopping/,
  status: 'finished',
  weight: echo,
  from: 'launcher',
};

/** A failed rank in torchrun's report, which names the root cause last. */
export const REPORTED_RANK = /^ *rank +: (\d+) \(local_rank: /;

/** Printed once as a job or its trainer starts. */
export const LAUNCH =
  /-{4} arguments -{4}|Training starts at step|\*{5} Running training|Setting OMP_NUM_THREADS|wandb: Tracking run|Resuming (?:training )?from|successfully loaded checkpoint/;

/** Every line that a pattern above is meant for holds one of these, but for the last line of a traceback. */
export const STOP_WORDS = [
  ...['Error', 'Exception', 'Traceback', 'Interrupt', 'DUE TO', 'TERM_', 'CANCELLED', 'FAILED (', 'failed (', 'STEPD'],
  ...['Kill', 'killed: ', 'kill event', 'f memory', 'f Memory', 'MEMORY', 'ALLOC_', 'job memory', 'Node failure'],
  ...['Segmentation', 'dumped', 'Exited', 'exits with', 'exiting program', 'space left', 'quota', 'CUDA error'],
  ...['Unexpected result', ' in local', 'stopping', 'stopped: ', 'Invalid loss', 'Watchdog', 'local_rank: '],
  ...['Training is', 'Training complete', 'Training finished', 'Training done', 'Training starts', 'Finished'],
  ...['training is done', 'done training', 'training time', 'Running training', '- arguments -', 'OMP_NUM'],
  ...['Tracking run', 'Resuming', 'successfully loaded'],
];

/** A warning with one of these, in any letter case, is about the traceback that follows it. */
export const TROUBLE_WORDS = ['error', 'exception', 'failed'];
