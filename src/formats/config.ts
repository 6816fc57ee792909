import {basename} from 'node:path';
import {YAMLException} from 'js-yaml';
import {size} from '../model/figures.ts';
import {LIMITS, Refusal} from '../model/limits.ts';
import {OPEN_CURLY} from './ascii.ts';
import {flattenConfig, isObject} from './flatten.ts';
import type {Format} from './format.ts';
import {closingOf, openingOf, parseBeginning, salvage} from './json/parse.ts';
import {lineFeeds, textOf} from './lines.ts';
import type {Sink} from './sink.ts';
import {takeSetting} from './trainer-notes.ts';
import {parseYaml} from './yaml.ts';

const KINDS = 'config|configuration|cfg|args|arguments|opts?|options|h?params|hyper_?param(?:eter)?s|hyps?|flags';
const SETTINGS = new RegExp(
  `^(?:(?:train|training|trainer|run|exp|experiment|resolved|sft|dpo)[-_])?(?:${KINDS})\\.(?:ya?ml|json)$`,
  'i',
);
/** The closing figures that Hugging Face's example scripts save. */
const RESULTS = /^(?:all|train|eval|test|predict)_results\.json$/;
const MODEL_KEYS = ['architectures', 'model_type', 'transformers_version', '_diffusers_version', 'norm_eps'];
const TRAINING_KEY = /^(?:lr|learning_rate|optimizer|output_dir|max_steps|\w*epochs|\w*batch_size)$/;
const CURVE_KEY = /(?:loss(?:es)?|acc|accuracy|rewards?|history|metrics)$/i;

/** The settings that a trainer saves beside a run, flattened, and its closing figures as facts. */
export const config: Format = {
  name: 'config',
  rewritten: true,
  claims(head, path) {
    const name = basename(path);
    if (!SETTINGS.test(name) && !RESULTS.test(name)) return false;
    return isYaml(name) ? !head.includes(0) : isJsonOfSettings(head);
  },
  open: (sink, path) => ({
    read(bytes) {
      if (bytes.length > LIMITS.configBytes)
        throw new Refusal(`larger than ${size(LIMITS.configBytes)}, the limit for a config`);
      return 0;
    },
    end(bytes) {
      const value = isYaml(path) ? readYaml(bytes, sink) : readJson(bytes, sink);
      if (!isObject(value)) return;
      if (RESULTS.test(basename(path))) flattenConfig(value, (key, leaf) => sink.fact(key, leaf));
      else flattenConfig(unwrapped(value), (key, leaf) => takeSetting(sink, key, leaf));
    },
  }),
};

function isYaml(name: string): boolean {
  return /\.ya?ml$/i.test(name);
}

/** One object, which describes no mere model and holds no curves. */
function isJsonOfSettings(head: Buffer): boolean {
  const start = openingOf(head);
  if (head[start] !== OPEN_CURLY) return false;
  const end = closingOf(head, start);
  if (end > 0 && openingOf(head.subarray(end)) >= 0) return false;
  const value = parseBeginning(head);
  if (!isObject(value)) return true;
  const keys = Object.keys(value);
  const isModel = MODEL_KEYS.some(key => keys.includes(key)) && !keys.some(key => TRAINING_KEY.test(key));
  return !isModel && !holdsCurves(value, 2);
}

function holdsCurves(object: Record<string, unknown>, levels: number): boolean {
  const isPoint = (item: unknown): boolean =>
    typeof item === 'number' || (isObject(item) && ('step' in item || 'epoch' in item));
  return Object.entries(object).some(([key, value]) =>
    Array.isArray(value)
      ? CURVE_KEY.test(key) && value.length > 1 && isPoint(value[0])
      : levels > 1 && isObject(value) && holdsCurves(value, levels - 1),
  );
}

function readJson(bytes: Buffer, sink: Sink): unknown {
  const {value, fault} = salvage(bytes);
  if (fault) sink.problem(`the JSON is ${fault.cause}`, lineFeeds(bytes, 0, fault.at) + 1);
  return value;
}

/** A broken file gives the top-level keys before the one that is broken. */
function readYaml(bytes: Buffer, sink: Sink): unknown {
  const text = textOf(bytes);
  const whole = tryYaml(text);
  if (!(whole instanceof YAMLException)) return whole;
  sink.problem(`not valid YAML: ${whole.reason}`, whole.mark && whole.mark.line + 1);
  const lines = text.split('\n').slice(0, (whole.mark?.line ?? 0) + 1);
  const lastKey = lines.findLastIndex(line => /^\w/.test(line));
  const start = tryYaml(lines.slice(0, Math.max(0, lastKey)).join('\n'));
  return start instanceof YAMLException ? undefined : start;
}

function tryYaml(text: string): unknown {
  try {
    return parseYaml(text);
  } catch (error) {
    if (error instanceof YAMLException) return error;
    throw error;
  }
}

/** Without W&B's bookkeeping, and the `{value: …}` in which it wraps each setting. */
function unwrapped(settings: Record<string, unknown>): Record<string, unknown> {
  if (!('wandb_version' in settings || '_wandb' in settings)) return settings;
  const {wandb_version, _wandb, ...own} = settings;
  const inner = (item: unknown): unknown => (isObject(item) && 'value' in item ? item.value : item);
  return Object.fromEntries(Object.entries(own).map(([key, item]) => [key, inner(item)]));
}
