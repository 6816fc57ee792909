import {readdirSync, readFileSync} from 'node:fs';
import {join, relative} from 'node:path';
import {expect, test} from 'vitest';
import {statusOf} from '../../src/analysis/status.ts';
import {Catalog} from '../../src/load/catalog.ts';
import {eventsOf} from '../analysis/events/curves.ts';
import {demoFiles} from './files.ts';

const FIXTURES = join(import.meta.dirname, '../../fixtures');

test('fixtures/ is what test/demo/make.js writes', () => {
  const files = demoFiles();
  const onDisk = readdirSync(FIXTURES, {recursive: true, withFileTypes: true})
    .filter(entry => entry.isFile() && entry.parentPath !== FIXTURES)
    .map(entry => relative(FIXTURES, join(entry.parentPath, entry.name)));
  expect(onDisk.sort()).toEqual([...files.keys()].sort());
  expect(onDisk.filter(path => !readFileSync(join(FIXTURES, path)).equals(files.get(path)))).toEqual([]);
});

test('the demo opens without a problem and shows what was planted in it', async () => {
  const catalog = new Catalog([FIXTURES], {follow: false});
  await catalog.loaded();
  const {runs, problems} = catalog.snapshot;
  await catalog.close();
  expect(problems).toEqual([]);
  expect(runs).toHaveLength(16);
  expect(runs[0].name).toBe('bert-base');
  expect(runs.filter(run => statusOf(run, Date.now() / 1000) === 'running')).toEqual([]);
  const told = runs.flatMap(run =>
    eventsOf(run).map(({kind, step, checkpoint}) => `${run.name} ${kind} ${step} ${checkpoint?.name ?? '-'}`),
  );
  expect(told).toEqual([
    'bert-base non-finite 10 -',
    'bert-base spike 940 checkpoint-800',
    'bert-base overfit 1300 checkpoint-1200',
    'gpt-1b resume 505 iter_0000500',
    'gpt-1b crash 640 iter_0000500',
    'gpt-1b crash 1180 iter_0001000',
    'llama-lora divergence 620 step_600.pt',
    'llama-lora non-finite 700 step_600.pt',
    'ranker stall 14000 model.ckpt-14000',
  ]);
});
