import * as z from 'zod/mini';
import {size} from '../model/figures.ts';
import {LIMITS, Refusal} from '../model/limits.ts';
import {flattenConfig, isObject} from './flatten.ts';
import type {Format, Reader} from './format.ts';
import {parseBeginning, salvage} from './json/parse.ts';
import {RowList} from './json/row-list.ts';
import {lineFeeds} from './lines.ts';
import {addObject} from './rows/objects.ts';
import {Recorder, type Row} from './rows/recorder.ts';
import type {Sink} from './sink.ts';

const HISTORY_OPENS = /"log_history"\s*:\s*\[/;
const SETTINGS = ['max_steps', 'num_train_epochs', 'train_batch_size', 'logging_steps', 'eval_steps', 'save_steps'];
const FACTS = ['best_metric', 'best_global_step', 'best_model_checkpoint', 'total_flos', 'num_input_tokens_seen'];

/** Every field is optional, and one of the wrong type counts as absent. */
function parseState(value: unknown) {
  const count = z.catch(z.optional(z.number().check(z.positive())), undefined);
  const text = z.catch(z.optional(z.string()), undefined);
  const control = z.object({TrainerControl: z.object({args: z.object({should_training_stop: z.boolean()})})});
  return z
    .looseObject({
      global_step: count,
      max_steps: count,
      save_steps: count,
      best_model_checkpoint: text,
      trial_name: text,
      stateful_callbacks: z.catch(z.optional(control), undefined),
    })
    .parse(isObject(value) ? value : {});
}

type State = ReturnType<typeof parseState>;
type LogRow = Record<string, unknown>;

/** Hugging Face's `trainer_state.json`. */
export const trainerState: Format = {
  name: 'trainer-state',
  rewritten: true,
  claims(head: Buffer): boolean {
    if (!head.includes('"log_history"') && !head.includes('"best_model_checkpoint"')) return false;
    const start = historyStart(head);
    const state = parseBeginning(start < 0 ? head : Buffer.concat([head.subarray(0, start), Buffer.from(']')]));
    return isObject(state) && ('log_history' in state || ('global_step' in state && 'best_model_checkpoint' in state));
  },
  open: sink => new StateReader(sink),
};

/** The index after the bracket that opens the history, or -1. */
function historyStart(bytes: Buffer): number {
  const key = bytes.indexOf('"log_history"');
  const match = key < 0 ? null : HISTORY_OPENS.exec(bytes.toString('latin1', key, key + 200));
  return match ? key + match.index + match[0].length : -1;
}

class StateReader implements Reader {
  readonly #sink: Sink;
  readonly #history: History;
  /** The document up to its first row. With what follows the last row, it makes the state. */
  #opening = Buffer.alloc(0);
  #rows: RowList | undefined;

  constructor(sink: Sink) {
    this.#sink = sink;
    this.#history = new History(sink);
  }

  read(bytes: Buffer): number {
    if (this.#rows) return this.#rows.read(bytes);
    const start = historyStart(bytes);
    if (start < 0) {
      if (bytes.length <= LIMITS.lineBytes) return 0;
      throw new Refusal(`no log_history in the first ${size(LIMITS.lineBytes)}, which is the limit`);
    }
    this.#opening = Buffer.from(bytes.subarray(0, start));
    this.#rows = new RowList(this.#sink, this.#history.recorder, 1 + lineFeeds(this.#opening), (row, line) =>
      isObject(row) ? this.#history.add(row, line) : undefined,
    );
    return start + this.#rows.read(bytes.subarray(start));
  }

  end(rest: Buffer): void {
    const inHistory = this.#rows && !this.#rows.closed;
    const {value, fault} = salvage(Buffer.concat([this.#opening, inHistory ? Buffer.from(']') : rest]));
    if (fault) {
      const line = (this.#rows?.line ?? 1) + lineFeeds(rest);
      this.#sink.problem(`the file is ${fault.cause}; every whole row of it was read`, line);
    }
    this.#history.end();
    const state = parseState(value);
    describe(state, this.#history, this.#sink);
    mentionCheckpoints(state, this.#sink);
  }
}

/** The rows of `log_history`, and what the state needs to know of them. */
class History {
  readonly #sink: Sink;
  readonly recorder: Recorder;
  /** A row with `train_loss` but no `total_flos` is the summary if it is the only one; several are a curve. */
  #doubtful: LogRow | 'curve' | undefined;
  readonly ranges = new Map<string, {min: number; max: number}>();
  summaryStep: unknown;

  constructor(sink: Sink) {
    this.#sink = sink;
    this.recorder = new Recorder(sink, false);
  }

  /** Returns what it recorded of a training row, which tells the state nothing. */
  add(row: LogRow, line: number): Row | undefined {
    if (row.loss !== undefined) return addObject(this.recorder, row, line);
    this.#widenRanges(row);
    if ('total_flos' in row) this.summaryStep = row.step;
    else if ('train_loss' in row && this.#holdsBack(row)) return undefined;
    addObject(this.recorder, row, line);
    return undefined;
  }

  end(): void {
    if (!isObject(this.#doubtful)) return;
    const {step, epoch, ...summary} = this.#doubtful;
    flattenConfig(summary, (key, value) => this.#sink.fact(key, value));
    this.summaryStep ??= step;
  }

  #holdsBack(row: LogRow): boolean {
    const earlier = this.#doubtful;
    const onlyMeans = Object.keys(row).every(key => /^(?:train_|step$|epoch$|num_input_tokens_seen$)/.test(key));
    this.#doubtful = earlier === undefined && onlyMeans ? row : 'curve';
    if (isObject(earlier)) {
      // Later rows have logged these since, and a lower step would look like a resume.
      const {epoch, num_input_tokens_seen, ...means} = earlier;
      addObject(this.recorder, means);
    }
    return this.#doubtful === row;
  }

  #widenRanges(row: LogRow): void {
    for (const [name, value] of Object.entries(row)) {
      if (typeof value !== 'number' || !name.startsWith('eval_')) continue;
      const {min, max} = this.ranges.get(name) ?? {min: value, max: value};
      this.ranges.set(name, {min: Math.min(min, value), max: Math.max(max, value)});
    }
  }
}

function describe(state: State, history: History, sink: Sink): void {
  const {global_step: reached, max_steps: target} = state;
  for (const key of SETTINGS) if (state[key] != null) flattenConfig(state[key], sink.config.bind(sink), key);
  if (isObject(state.trial_params)) flattenConfig(state.trial_params, sink.config.bind(sink));
  for (const key of FACTS) if (state[key]) flattenConfig(state[key], sink.fact.bind(sink), key);
  for (const [name, {min, max}] of history.ranges) {
    if (name.endsWith('_runtime')) sink.unit(name, 's');
    // The state has the best value, but not which metric it is of. The highest loss is best only by accident.
    if (min < max && state.best_metric === min) sink.goal(name, 'min');
    if (min < max && state.best_metric === max && !name.endsWith('loss')) sink.goal(name, 'max');
  }
  const finished =
    reached !== undefined &&
    (reached >= (target ?? Infinity) ||
      reached === history.summaryStep ||
      state.stateful_callbacks?.TrainerControl.args.should_training_stop);
  sink.note({
    isTraining: true,
    reached,
    target,
    stop: finished ? {status: 'finished', step: reached} : undefined,
    title: state.trial_name,
    outputFolder: state.best_model_checkpoint?.match(/^(.+)[/\\]checkpoint-\d+[/\\]?$/)?.[1],
  });
}

function mentionCheckpoints(state: State, sink: Sink): void {
  const best = state.best_model_checkpoint;
  const bestStep = best?.match(/checkpoint-(\d+)[/\\]?$/)?.[1];
  if (best)
    sink.mention({path: best, layout: 'hugging-face', step: bestStep ? Number(bestStep) : undefined, how: 'saved'});
  for (const step of impliedSteps(state)) {
    sink.mention({path: `checkpoint-${step}`, layout: 'hugging-face', step, how: 'implied'});
  }
}

/** `save_steps` is in the state even when saves go by epoch, so it counts only if the state's own step fits it. */
function impliedSteps({global_step: own, save_steps: every = 0, max_steps: target = 0}: State): number[] {
  if (own === undefined) return [];
  const interval = every < 1 ? Math.ceil(every * target) : every;
  const count = own / interval;
  if (!Number.isInteger(count) || count > LIMITS.impliedCheckpoints) return [own];
  return Array.from({length: count}, (_, index) => (index + 1) * interval);
}
