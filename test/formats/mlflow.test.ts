import {describe, expect, test} from 'vitest';
import {mlflow, mlflowDatabase} from '../../src/formats/mlflow.ts';
import {read} from '../read.ts';

const ID = 'ab'.repeat(16);
const RUN = `/data/metrics/mlruns/7/${ID}`;
const POINTS = '1700000000500 0.5 1\n1700000001000 0.25 2\n';
const meta = lines => `experiment_id: '7'\nrun_id: ${ID}\nstart_time: 1700000000500\n${lines}\n`;
const claims = (content, path) => mlflow.claims(Buffer.from(content), path);

function load(content, path) {
  expect(claims(content, path)).toBe(true);
  return read(mlflow, content, {path});
}

describe('a metric file', () => {
  test('gives a curve named by its path below metrics/', () => {
    const {series, notes} = load(POINTS, `${RUN}/metrics/metrics/mAP`);
    expect(series).toEqual({'metrics/mAP': {step: [1, 2], value: [0.5, 0.25], time: [1700000000.5, 1700000001]}});
    expect(notes).toMatchObject({id: ID, outputFolder: RUN});
  });

  test('may have non-finite values, seconds, no steps, data sets, CRLF and blank lines', () => {
    const text = '1000 nan\r\n\r\n2000 -inf 3 my data 1f2e\r\n3000 1e-05 -4';
    const {series, problems} = load(text, `${RUN}/metrics/loss`);
    expect(series.loss).toEqual({step: [0, 3, -4], value: [NaN, -Infinity, 1e-5], time: [1000, 2000, 3000]});
    expect(problems).toEqual([]);
  });

  test('reports a bad line and a cut one, and keeps the rest', () => {
    const {series, problems} = load(`1000 x 1\n${POINTS}1700000002000 0.1`, `${RUN}/metrics/loss`);
    expect(series.loss.step).toEqual([1, 2]);
    expect(problems.map(({line}) => line)).toEqual([1, 4]);
  });

  test("is a fact if it is of Hugging Face's closing summary", () => {
    const {series, notes} = load('1700000000000 61.5 9\n', `${RUN}/metrics/train_runtime`);
    expect([series, [...notes.facts]]).toEqual([{}, [['train_runtime', 61.5]]]);
  });

  test("gives nothing if it is a logged model's copy, or about the machine", () => {
    expect(load(POINTS, `${RUN}/metrics/system/gpu_0_power_usage_watts`).series).toEqual({});
    expect(load(POINTS, `/mlruns/7/models/m-${ID}/metrics/loss`).series).toEqual({});
  });
});

test.each([
  ['1e-05', 1e-5],
  ['True', true],
  ['None', null],
  ['007', '007'],
  ['12345678901234567890', '12345678901234567890'],
])('the parameter %s is the setting %j', (text, value) => {
  expect([...load(text, `${RUN}/params/opt/x`).notes.config]).toEqual([['opt/x', value]]);
});

test('tags give the title and facts', () => {
  expect(load('calm-owl', `${RUN}/tags/mlflow.runName`).notes.title).toBe('calm-owl');
  expect([...load('1f2e', `${RUN}/tags/mlflow.source.git.commit`).notes.facts]).toEqual([['commit', '1f2e']]);
  expect(load('[{}]', `${RUN}/tags/mlflow.log-model.history`).notes.facts.size).toBe(0);
});

test.each([
  ['status: 1', {isTraining: true, startedAt: 1700000000.5, stop: undefined}],
  ["status: 3\nrun_name: 'a: b'", {stop: {status: 'finished'}, title: 'a: b'}],
  ['status: 4\r', {stop: {status: 'failed'}}],
  ['status: 5\nlifecycle_stage: deleted', {stop: {status: 'stopped'}, deleted: true}],
])('meta.yaml with %j', (lines, notes) => {
  expect(load(meta(lines), `${RUN}/meta.yaml`).notes).toMatchObject(notes);
});

test('the files of a renamed run still agree on their run', () => {
  const files = {'meta.yaml': meta(''), 'metrics/eval/loss': POINTS, 'params/lr': '0.1', 'tags/mlflow.user': 'u'};
  const ids = Object.entries(files).map(([name, content]) => load(content, `/copies/best/${name}`).notes.id);
  expect(new Set(ids)).toEqual(new Set(['/copies/best']));
});

test.each([
  ["experiment_id: '7'\nname: Default\n", '/mlruns/7/meta.yaml'],
  ['step,loss\n1,0.5\n', '/runs/a/metrics/train.csv'],
  ['1 0.5 0.1\n2 0.4 0.1\n', '/runs/a/metrics/loss'],
  ['{"lr": 0.1}', '/runs/a/params/base.json'],
  ['step,loss\n1,0.5\n', `/sweeps/${ID}/metrics/train.csv`],
])('%j at %s is not of the store', (content, path) => {
  expect(claims(content, path)).toBe(false);
});

test("MLflow's database is told from others, and reported as not read", () => {
  const database = content => Buffer.from(`SQLite format 3\0${'\0'.repeat(200)}${content}`);
  const store = database('CREATE TABLE runs (run_uuid VARCHAR(32), experiment_id INTEGER)');
  expect(mlflowDatabase.claims(store, '/renamed')).toBe(true);
  expect(mlflowDatabase.claims(database('Default/srv/mlruns/0active'), '/renamed')).toBe(true);
  expect(mlflowDatabase.claims(database('CREATE TABLE trials (experiment_id INTEGER)'), '/study.db')).toBe(false);
  expect(read(mlflowDatabase, store).problems).toEqual([{message: expect.stringContaining('not read')}]);
});

test('reads non-finite values in any letter case', () => {
  const {series} = load('1700000000000 NaN 1\n1700000001000 -Infinity 2\n', `${RUN}/metrics/loss`);
  expect(series.loss.value).toEqual([NaN, -Infinity]);
});
