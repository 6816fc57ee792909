import {mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {dirname, join} from 'node:path';
import {onTestFinished} from 'vitest';
import {
  holdsOnlyParts,
  inspectCheckpoint,
  settleCheckpoints,
  spotCheckpoints,
} from '../../../src/load/checkpoints/index.ts';
import {makeRun} from '../../make-run.ts';

export const ZIP = `PK\x03\x04${'.'.repeat(60)}PK\x05\x06${'\0'.repeat(18)}`;
const HEADER = '{"w":{"dtype":"U8","shape":[16],"data_offsets":[0,16]}}';
export const TENSORS = `${String.fromCharCode(HEADER.length)}${'\0'.repeat(7)}${HEADER}${'.'.repeat(16)}`;
const WHOLE = {safetensors: TENSORS, json: '{\n  "global_step": 70\n}\n', index: 'w\x57\xfb\x80\x8b\x24\x75\x47\xdb'};

/** Writes the files named in `names` whole, and `others` with the content given. Returns their folder. */
export function writeTree(names, others = {}) {
  const root = mkdtempSync(join(tmpdir(), 'trainview-'));
  onTestFinished(() => rmSync(root, {recursive: true}));
  const whole = names.split(' ').map(name => [name, WHOLE[name.split('.').at(-1)] ?? ZIP]);
  for (const [name, content] of [...whole, ...Object.entries(others)].filter(([name]) => name)) {
    mkdirSync(dirname(join(root, name)), {recursive: true});
    writeFileSync(join(root, name), content, 'latin1');
  }
  return root;
}

export function scan(folder) {
  const entries = readdirSync(folder, {withFileTypes: true}).map(entry => ({
    name: entry.name,
    kind: entry.isDirectory() ? 'folder' : 'file',
  }));
  const spotted = spotCheckpoints(folder, entries);
  const inner = holdsOnlyParts(folder, spotted) ? [] : entries.filter(({kind}) => kind === 'folder');
  return [
    ...spotted.flatMap(found => inspectCheckpoint(found) ?? []),
    ...inner.flatMap(({name}) => scan(join(folder, name))),
  ];
}

export function settle({found = [], mentions = [], metrics = {}, ...about}) {
  const run = makeRun(metrics, about);
  return settleCheckpoints({found, mentions, about: run, metrics: run.metrics});
}
