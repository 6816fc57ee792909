import {basename} from 'node:path';
import {LIMITS} from '../model/limits.ts';
import type {Stop} from '../model/run.ts';
import {refusingReader, tooLong} from './complaints.ts';
import type {Format, Reader} from './format.ts';
import {textOf} from './lines.ts';
import {MetricReader} from './mlflow-metric.ts';
import type {Sink} from './sink.ts';
import {settingFromText, takeSetting} from './trainer-notes.ts';

/** A file of the store: the folder of its run, which of that run's parts it is in, and the key that it holds. */
type Place = {readonly folder?: string; readonly part: string; readonly key: string};

const RUN_ID = /\/([\da-f]{32})$/;
/** Where a run's folder still has its id for a name, or still lies in its store. A key may hold slashes. */
const IN_STORE = /^(.*?\/(?:[\da-f]{32}|mlruns\/(?:\.trash\/)?\d+\/[^/]+))\/(metrics|params|tags)\/(.+)$/;
const IN_ANY_FOLDER = /^(.*)(?<!\/metrics)\/(metrics|params|tags)\/(.+)$/;
/** A logged model has copies of its run's metrics and parameters. */
const IN_LOGGED_MODEL = /\/models\/m-[\da-f]{32}\/(?:metrics|params|tags)\//;
const METRIC_LINE = /^\d{10,13} (?:[-+.\de]{1,32}|nan|-?inf)(?: -?\d{1,19}(?: \S+ \S+)?)?\r?(?:\n|$)/i;
const FULL_METRIC_LINES = /^(?:1\d{12} (?:[-+.\de]{1,32}|nan|-?inf) \d{1,12}\r?(?:\n|$)){2}/;
const SHORT_VALUE = /^[^\0-\x1f]{1,500}$/;
const FILE_NAME = /\.(?:json|jsonl|ya?ml|[ct]sv|txt|log|out|md)$|^[._]/;

/** The schema may lie beyond the first pages, but then the default experiment or a run's tags are in them. */
const DATABASE_WORDS = /run_uuid|mlflow[.-](?:user|source|artifacts)|\/0active/;

const TAG_FACTS = new Map([
  ['mlflow.user', 'user'],
  ['mlflow.source.name', 'source'],
  ['mlflow.source.git.commit', 'commit'],
  ['mlflow.note.content', 'notes'],
  ['mlflow.parentRunId', 'parent run'],
]);
const STOPS = new Map<string, Stop>([
  ['3', {status: 'finished'}],
  ['4', {status: 'failed'}],
  ['5', {status: 'stopped', cause: 'killed'}],
]);

/** MLflow's file store, which has a small file for each metric, parameter and tag of a run. */
export const mlflow: Format = {
  name: 'mlflow',
  claims(head: Buffer, path: string): boolean {
    const {folder, part, key} = placeOf(path);
    const hasFileName = FILE_NAME.test(basename(path));
    if (IN_LOGGED_MODEL.test(path) || (IN_STORE.test(path) && !hasFileName)) return true;
    if (part === 'meta') return /^(?:run_uuid|run_id): /m.test(textOf(head)) && head.includes('experiment_id: ');
    const start = head.toString('utf8', 0, 512);
    if (part === 'metrics') return (folder === undefined ? FULL_METRIC_LINES : METRIC_LINE).test(start);
    return part === 'tags'
      ? key.startsWith('mlflow.')
      : SHORT_VALUE.test(start) && (!hasFileName || IN_STORE.test(path));
  },
  open(sink: Sink, path: string): Reader {
    if (IN_LOGGED_MODEL.test(path)) return {read: (bytes: Buffer): number => bytes.length, end(): void {}};
    const {folder, part, key} = placeOf(path);
    // Only `meta.yaml` holds the id of a renamed run, so all its files go by the folder.
    const clues = folder === undefined ? {} : {id: RUN_ID.exec(folder)?.[1] ?? folder, outputFolder: folder};
    sink.note({...clues, deleted: folder?.includes('/.trash/') || undefined});
    if (part === 'metrics') return new MetricReader(sink, key);
    return smallFile(text => {
      if (part === 'meta') readMeta(text, sink);
      else if (part === 'tags') readTag(key, text, sink);
      else takeSetting(sink, key, settingFromText(text));
      sink.note(clues);
    });
  },
};

/** MLflow's SQLite store, told from other databases by its words or, failing that, its name. */
export const mlflowDatabase: Format = {
  name: 'mlflow-database',
  claims(head: Buffer, path: string): boolean {
    if (head.toString('latin1', 0, 16) !== 'SQLite format 3\0') return false;
    return DATABASE_WORDS.test(head.toString('latin1')) || /^ml(?:flow|runs)\./.test(basename(path));
  },
  open: () => refusingReader("MLflow's SQLite store is not read; only its file store (mlruns/) is"),
};

/** A file that lies in none of a run's parts can only be a metric that was copied out. */
function placeOf(path: string): Place {
  const match = IN_STORE.exec(path);
  if (!match && path.endsWith('/meta.yaml'))
    return {folder: path.slice(0, -'/meta.yaml'.length), part: 'meta', key: ''};
  const [, folder, part = 'metrics', key = basename(path)] = match ?? IN_ANY_FOLDER.exec(path) ?? [];
  return {folder, part, key};
}

/** Reads a file that is written whole and has no mark of its end. Its bytes stay unused, to be offered again with more. */
function smallFile(take: (text: string) => void): Reader {
  return {
    read(bytes: Buffer): number {
      if (bytes.length > LIMITS.lineBytes) throw tooLong('value');
      take(textOf(bytes).trimEnd());
      return 0;
    },
    looksWhole: (): boolean => true,
    end(): void {},
  };
}

function readMeta(text: string, sink: Sink): void {
  const entries = [...text.matchAll(/^(\w+): (.*)$/gm)];
  const meta = new Map(entries.map(([, key, value]) => [key, value.replace(/^(['"])(.*)\1$/, '$2')]));
  sink.note({
    isTraining: true,
    title: meta.get('run_name') || meta.get('name') || undefined,
    startedAt: Number(meta.get('start_time')) / 1000 || undefined,
    stop: STOPS.get(meta.get('status') ?? ''),
    deleted: meta.get('lifecycle_stage') === 'deleted' || sink.notes.deleted,
  });
}

function readTag(key: string, text: string, sink: Sink): void {
  if (key === 'mlflow.runName') sink.note({title: text});
  const name = key.startsWith('mlflow.') ? TAG_FACTS.get(key) : key;
  if (name) sink.fact(name, text);
}
