import type {Format} from '../src/formats/format.ts';
import {Sink} from '../src/formats/sink.ts';
import {Refusal} from '../src/model/limits.ts';
import {NOTHING_KNOWN} from '../src/model/run.ts';
import {SeriesStore} from '../src/model/store.ts';

/** Reads content with a format, delivered in pieces that end at `cuts`, and returns all that it gave as plain data. */
export function read(format: Format, content: string | Uint8Array, {path = '/runs/a/file', cuts = []} = {}) {
  const bytes = Buffer.from(content);
  const sink = new Sink();
  const reader = format.open(sink, path);
  const parts = new Map();
  const collect = () => {
    for (const batch of sink.flush()) {
      const part = parts.get(batch.part) ?? emptyPart();
      parts.set(batch.part, part);
      part.store.append(batch.series);
      part.mentions = part.mentions.concat(batch.mentions);
      part.problems = part.problems.concat(batch.problems);
      part.notes = batch.notes ?? part.notes;
    }
  };
  let used = 0;
  try {
    for (const end of [...cuts.toSorted((a, b) => a - b), bytes.length]) {
      if (end > used) used += reader.read(Buffer.from(bytes.subarray(used, end)));
      collect();
    }
    if (used < bytes.length || format.rewritten) reader.end(bytes.subarray(used));
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    sink.problem(error.message);
  }
  collect();
  return {
    ...plain(parts.get('') ?? emptyPart()),
    parts: Object.fromEntries([...parts].filter(([name]) => name).map(([name, part]) => [name, plain(part)])),
  };
}

function emptyPart() {
  return {store: new SeriesStore(), mentions: [], problems: [], notes: NOTHING_KNOWN};
}

function plain({store, ...rest}) {
  const series = [...store.series].map(([name, {step, value, time}]) => [
    name,
    {step: [...step], value: [...value], time: time && [...time]},
  ]);
  return {series: Object.fromEntries(series), ...rest};
}
