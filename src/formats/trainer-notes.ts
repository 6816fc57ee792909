/** What trainers tell every tracker alike: TensorBoard, W&B and MLflow get the same settings and closing figures. */
import type {ConfigValue} from '../model/run.ts';
import {LAST_STEP_KEYS} from '../model/targets.ts';
import type {Sink} from './sink.ts';

/** Sets a config key, and notes what it says about the training. */
export function takeSetting(sink: Sink, key: string, value: ConfigValue): void {
  sink.config(key, value);
  if (LAST_STEP_KEYS.includes(key) && typeof value === 'number' && value > 0) sink.note({target: value});
  if (key === 'output_dir' && typeof value === 'string' && value) sink.note({outputFolder: value});
}

const SPELLED: Readonly<Record<string, ConfigValue>> = {True: true, False: false, None: null};

/** A setting that Python's `str` made text of. Digits that a number would not keep, as in an id, stay text. */
export function settingFromText(text: string): ConfigValue {
  if (Object.hasOwn(SPELLED, text)) return SPELLED[text];
  return /^-?(?:0|[1-9]\d{0,14})(?:\.\d{1,20})?(?:e[-+]?\d{1,2})?$/.test(text) ? Number(text) : text;
}

const CLOSING = /^(?:train\/)?(?:total_flos|train_(?:runtime|samples_per_second|steps_per_second))$/;
/** A script may train twice. A figure that comes more often than this is somebody's curve. */
const MOST_SUMMARIES = 2;

type Point = [step: number, value: number, time: number];

/** Keeps the figures of Hugging Face's closing summary, which it logs like any other row, out of the curves. */
export class ClosingSummary {
  readonly #sink: Sink;
  readonly #held = new Map<string, Point[]>();
  #step: number | undefined;

  constructor(sink: Sink) {
    this.#sink = sink;
  }

  /**
   * Notes a figure of the summary as a fact, and says whether it was one. Ask only about names that are not curves yet.
   * `train/train_loss`, a common name for a curve, counts only after another figure of the summary.
   */
  take(name: string, value: number, step: number, time: number): boolean {
    const key = name.replace('train/', '');
    const held = this.#held.get(name) ?? [];
    const isFigure = CLOSING.test(name) || (name === 'train/train_loss' && step === this.#step);
    if (!isFigure || held.length === MOST_SUMMARIES) {
      if (held.length > 0) this.#sink.fact(key, undefined);
      for (const point of held) this.#sink.track(name).add(...point);
      return false;
    }
    this.#sink.fact(key, value);
    // A trainer that counts tokens logs its runtime with every row.
    if (name.endsWith('runtime')) return true;
    this.#held.set(name, [...held, [step, value, time]]);
    this.#step = step;
    return true;
  }
}
