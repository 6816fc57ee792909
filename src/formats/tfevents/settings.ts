import {LIMITS} from '../../model/limits.ts';
import {flattenConfig, isObject} from '../flatten.ts';
import {parseJson} from '../json/parse.ts';
import type {Field} from '../protobuf.ts';
import type {Sink} from '../sink.ts';
import {settingFromText, takeSetting} from '../trainer-notes.ts';

const HPARAMS = {start: 3, end: 4} as const;
const END_STATUS = 1;
const STATUS = {success: 1, failure: 2} as const;
/** `google.protobuf.Value`. Structs, lists and the start of a session all hold their entries in field 1. */
const KIND = {number: 2, string: 3, boolean: 4, struct: 5, list: 6} as const;
const ENTRIES = 1;
const ENTRY = {key: 1, value: 2} as const;

const TEXT_SUFFIX = /\/text_summary$/;
/** Texts that hold all settings at once, and the prefix that their keys get. */
const DOCUMENTS = new Map([
  ['args', ''],
  ['config', ''],
  ['hparams', ''],
  ['hyperparameters', ''],
  ['model_config', 'model_config'],
]);
const TABLE_ROW = /^\| ?([\w.]+) ?\|(.*)\|$/gm;
const ONE_SETTING = /^.{0,500}$/;

/** Whether a value of this tag is worth reading however long it is. */
export function mayHoldSettings(tag: string): boolean {
  return tag.startsWith('_hparams_/') || DOCUMENTS.has(tag.replace(TEXT_SUFFIX, ''));
}

/** Takes a run's config from the hparams plugin and from texts. `hasCurves` says if training has logged anything yet. */
export class Settings {
  readonly #sink: Sink;
  #startedBeforeCurves = false;

  constructor(sink: Sink) {
    this.#sink = sink;
  }

  readHparams(content: Field, hasCurves: boolean): void {
    if (content.has(HPARAMS.start)) {
      this.#take(structOf(content.get(HPARAMS.start), 0), '');
      this.#startedBeforeCurves = !hasCurves;
    }
    const status = content.get(HPARAMS.end).get(END_STATUS).integer;
    if (status === STATUS.failure) this.#sink.note({stop: {status: 'failed'}});
    // PyTorch reports success in the same breath as the start, whenever that is, so it tells nothing.
    if (status === STATUS.success && hasCurves && this.#startedBeforeCurves) {
      this.#sink.note({stop: {status: 'finished'}});
    }
  }

  readText(tag: string, text: string, hasCurves: boolean): void {
    const name = tag.replace(TEXT_SUFFIX, '');
    const prefix = DOCUMENTS.get(name);
    if (prefix !== undefined) this.#take(documentOf(text), prefix);
    // Megatron writes a text for each of its arguments before it starts.
    else if (!hasCurves && /^\w+$/.test(name) && ONE_SETTING.test(text)) this.#take(settingFromText(text), name);
  }

  #take(settings: unknown, prefix: string): void {
    flattenConfig(settings, (key, value) => takeSetting(this.#sink, key, value), prefix);
  }
}

/** Settings written as a JSON object, or as a Markdown table of names and values. */
function documentOf(text: string): Record<string, unknown> {
  const parsed = parseJson(text);
  if (isObject(parsed)) return parsed;
  const rows = [...text.matchAll(TABLE_ROW)].slice(1);
  return Object.fromEntries(rows.map(([, key, value]) => [key, settingFromText(value.trim())]));
}

function structOf(struct: Field, depth: number): Record<string, unknown> {
  const entries = struct.all(ENTRIES);
  return Object.fromEntries(entries.map(entry => [entry.get(ENTRY.key).text, plain(entry.get(ENTRY.value), depth)]));
}

function plain(value: Field, depth: number): unknown {
  const held = value.fields.at(-1);
  if (!held || depth > LIMITS.nesting) return null;
  if (held.id === KIND.number) return held.double;
  if (held.id === KIND.string) return held.text;
  if (held.id === KIND.boolean) return held.integer !== 0;
  if (held.id === KIND.struct) return structOf(held, depth + 1);
  return held.id === KIND.list ? held.all(ENTRIES).map(item => plain(item, depth + 1)) : null;
}
