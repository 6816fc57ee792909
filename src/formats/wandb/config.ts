import {flattenConfig} from '../flatten.ts';
import {parseJson} from '../json/parse.ts';
import type {Field} from '../protobuf.ts';
import type {Sink} from '../sink.ts';
import {takeSetting} from '../trainer-notes.ts';
import {ITEM, isInternal, isUnder, nameOf} from './messages.ts';

const RUN = {id: 1, config: 4, displayName: 8, tags: 10, startTime: 17, git: 21} as const;
const RUN_FACTS = {project: 3, group: 6, job_type: 7, notes: 9, host: 13} as const;
const GIT_COMMIT = 2;
const TIMESTAMP = {seconds: 1, nanos: 2} as const;
const CONFIG = {update: 1, remove: 2} as const;

/** A run record comes first, and again whenever the run is renamed or tagged. */
export function readRun(run: Field, sink: Sink): void {
  const start = run.get(RUN.startTime);
  const startedAt = start.get(TIMESTAMP.seconds).integer + start.get(TIMESTAMP.nanos).integer / 1e9;
  sink.note({
    id: run.get(RUN.id).text || sink.notes.id,
    title: run.get(RUN.displayName).text || sink.notes.title,
    startedAt: sink.notes.startedAt ?? (startedAt || undefined),
  });
  const tags = run.all(RUN.tags).map(tag => tag.text);
  const facts = [
    ...Object.entries(RUN_FACTS).map(([key, field]) => [key, run.get(field).text]),
    ['tags', tags.join(', ')],
    ['commit', run.get(RUN.git).get(GIT_COMMIT).text],
  ];
  for (const [key, text] of facts) if (text) sink.fact(key, text);
  readConfig(run.get(RUN.config), sink);
}

/** Applies a change to the config. A new value replaces all that was nested under its key. */
export function readConfig(change: Field, sink: Sink): void {
  const updates = change.all(CONFIG.update).filter(item => !isInternal(nameOf(item)));
  removeUnder(updates.map(nameOf), sink);
  for (const item of updates) {
    const json = item.get(ITEM.json).text;
    const value = parseJson(json);
    flattenConfig(value === undefined ? json : value, (key, leaf) => takeSetting(sink, key, leaf), nameOf(item));
  }
  removeUnder(change.all(CONFIG.remove).map(nameOf), sink);
}

function removeUnder(names: readonly string[], sink: Sink): void {
  if (names.length === 0) return;
  const removed = new Set(names);
  for (const key of sink.notes.config.keys()) {
    if (removed.has(key) || isUnder(key, removed)) sink.config(key, undefined);
  }
}
