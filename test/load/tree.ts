import {appendFileSync, mkdirSync, mkdtempSync, realpathSync, rmSync, utimesSync, writeFileSync} from 'node:fs';
import {tmpdir} from 'node:os';
import {dirname, join} from 'node:path';
import {onTestFinished} from 'vitest';
import {Catalog} from '../../src/load/catalog.ts';
import {header, scalars} from '../writers/tfevents.ts';

export const T0 = 1_700_000_000;

/** A folder called `top` with the given files, removed after the test. A name that ends in `/` is a folder. */
export function tree(files = {}) {
  const parent = realpathSync(mkdtempSync(join(tmpdir(), 'trainview-')));
  onTestFinished(() => rmSync(parent, {recursive: true, force: true}));
  const root = join(parent, 'top');
  const path = name => join(root, name);
  const write = (name, content) => {
    mkdirSync(name.endsWith('/') ? path(name) : dirname(path(name)), {recursive: true});
    if (!name.endsWith('/')) writeFileSync(path(name), content);
  };
  mkdirSync(root);
  for (const [name, content] of Object.entries(files)) write(name, content);
  return {
    root,
    path,
    write,
    append: (name, content) => appendFileSync(path(name), content),
    remove: name => rmSync(path(name), {recursive: true}),
    date: (name, seconds) => utimesSync(path(name), seconds, seconds),
  };
}

export async function open(paths, options = {}) {
  const catalog = new Catalog([paths].flat(), {follow: false, ...options});
  onTestFinished(() => catalog.close());
  await catalog.loaded();
  return catalog;
}

export async function load(paths, options = {}) {
  return (await open(paths, options)).snapshot;
}

export const runsIn = async files => (await load(tree(files).root)).runs;
export const namesOf = runs => runs.map(run => run.name);
export const stepsOf = (run, metric = 'loss') => [...(run?.metrics.get(metric)?.step ?? [])];
export const valuesOf = (run, metric = 'loss') => [...(run?.metrics.get(metric)?.value ?? [])];

export function range(from, to, by = 1) {
  return Array.from({length: Math.floor((to - from) / by) + 1}, (_, index) => from + index * by);
}

/** A falling, noisy loss that differs from seed to seed. */
export function lossAt(step, seed = 0) {
  return 1 + seed + 3 * Math.exp(-step / 40) + 0.05 * Math.sin(step * 12.9898 + seed * 78.233);
}

export function jsonl(steps, {seed = 0, name = 'loss'} = {}) {
  return steps.map(step => `${JSON.stringify({step, [name]: lossAt(step, seed)})}\n`).join('');
}

export function csv(steps, {seed = 0, name = 'loss'} = {}) {
  return `step,${name}\n${steps.map(step => `${step},${lossAt(step, seed)}\n`).join('')}`;
}

export function printed(steps, {seed = 0} = {}) {
  return steps.map(step => `step ${step} loss ${lossAt(step, seed).toFixed(4)}\n`).join('');
}

/** An event file whose writer opens at `start` and logs a step a second. */
export function events(steps, {seed = 0, name = 'loss', start = T0} = {}) {
  const rows = steps.map(step => scalars(step, start + 1 + step - steps[0], {[name]: lossAt(step, seed)}));
  return Buffer.concat([header(start), ...rows]);
}

export const eventFile = (start = T0) => `events.out.tfevents.${start}.node`;

export function trainerState(steps, {seed = 0} = {}) {
  const history = steps.map(step => ({epoch: step / 1000, loss: lossAt(step, seed), step}));
  return JSON.stringify({global_step: steps.at(-1), log_history: history, max_steps: 1000}, null, 2);
}
