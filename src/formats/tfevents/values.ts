import {stripVTControlCharacters} from 'node:util';
import {DELIMITED, FIXED_32, Field, varintAt, varintEnd} from '../protobuf.ts';
import type {Sink, Track} from '../sink.ts';
import {Stencils} from '../stencils.ts';
import {Settings} from './settings.ts';
import {Tags} from './tags.ts';
import {type Scalar, scalarOf, stringOf} from './tensor.ts';

export const VALUE = {tag: 1, simple: 2, nodeName: 7, tensor: 8, metadata: 9} as const;
const METADATA_PLUGIN = 1;
const PLUGIN = {name: 1, content: 2} as const;
/** The first byte of each value in a summary. */
const VALUE_KEY = 0x0a;

/** Where in a value its float lies, and the curve that takes it, if any does. */
type Slot = {readonly track: Track | undefined; readonly offset: number; readonly isDouble: boolean};

/** Reads the values of summaries. Each tag is decoded once, and after that recognised by its bytes. */
export class Values {
  readonly #stencils = new Stencils<Slot>();
  /** Writers may name a tag's plugin only with its first value. */
  readonly #plugins = new Map<string, string>();
  readonly #tags: Tags;
  readonly #settings: Settings;

  constructor(sink: Sink) {
    this.#tags = new Tags(sink);
    this.#settings = new Settings(sink);
  }

  /** Reads the summary in `[at, end)`. */
  read(bytes: Buffer, view: DataView, at: number, end: number, step: number, time: number): void {
    while (at < end && bytes[at] === VALUE_KEY) {
      const from = varintEnd(bytes, at + 1);
      at = from + varintAt(bytes, at + 1);
      if (!(at <= end)) return;
      const stencil = this.#stencils.find(bytes, view, from, at);
      if (stencil === undefined || stencil.length !== at - from) {
        this.#decode(new Field(bytes, from, at), step, time);
        continue;
      }
      const {track, offset, isDouble} = stencil.meaning;
      track?.add(step, isDouble ? view.getFloat64(from + offset, true) : view.getFloat32(from + offset, true), time);
    }
  }

  #decode(value: Field, step: number, time: number): void {
    const simple = value.get(VALUE.simple);
    const plugin = value.get(VALUE.metadata).get(METADATA_PLUGIN);
    const tensor = value.get(VALUE.tensor);
    if (simple.wire === DELIMITED && tensor.length + plugin.length === 0) return;
    const tag = stripVTControlCharacters(value.get(VALUE.tag).text || value.get(VALUE.nodeName).text);
    if (plugin.has(PLUGIN.name)) this.#plugins.set(tag, plugin.get(PLUGIN.name).text);
    const kind = this.#plugins.get(tag) || 'scalars';
    if (simple.wire === FIXED_32) {
      this.#add(tag, {value: value.bytes.readFloatLE(simple.from), float: simple}, value, step, time);
    } else if (kind === 'scalars') this.#add(tag, scalarOf(tensor), value, step, time);
    else if (kind === 'hparams') this.#settings.readHparams(plugin.get(PLUGIN.content), this.#tags.hasCurves);
    else if (kind === 'text') this.#settings.readText(tag, stringOf(tensor) ?? '', this.#tags.hasCurves);
  }

  #add(tag: string, scalar: Scalar | undefined, value: Field, step: number, time: number): void {
    if (!scalar || !tag || this.#tags.takeFact(tag, scalar.value, step, time)) return;
    const track = this.#tags.trackOf(tag, step);
    track?.add(step, scalar.value, time);
    const {float} = scalar;
    if (!float) return;
    const slot = {track, offset: float.from - value.from, isDouble: float.length === 8};
    this.#stencils.learn(slot, value.bytes, value.from, value.to, float.from, float.to);
  }
}
