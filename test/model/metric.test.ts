import {describe, expect, test} from 'vitest';
import {makeRun} from '../make-run.ts';

const from = (first, last) => Array.from({length: last - first + 1}, (_, index) => first + index);
const lossAt = (step, value = step.map((_, index) => 100 - index)) =>
  makeRun({loss: {step, value}}).metrics.get('loss');

test('after a fall, the newer attempt holds and what it replaced is kept aside', () => {
  const loss = lossAt([1, 2, 3, 4, 3, 4, 5], [9, 8, 7, 6, 70, 60, 50]);
  expect([...loss.step]).toEqual([1, 2, 3, 4, 5]);
  expect([...loss.value]).toEqual([9, 8, 70, 60, 50]);
  expect([...loss.superseded]).toEqual([0, 0, 1, 1, 0, 0, 0]);
  expect(loss.resumes.map(({from, to, replaced}) => [from, to, [...replaced.value]])).toEqual([[4, 3, [7, 6]]]);
});

test('steps that the newer attempt has not reached again are superseded too', () => {
  expect([...lossAt([...from(1, 10), 5, 6]).step]).toEqual(from(1, 6));
});

test('values at an equal step are all kept', () => {
  const loss = lossAt([1, 2, 2, 2, 3]);
  expect([loss.step.length, loss.resumes.length]).toEqual([5, 0]);
});

test('a crash loop from one checkpoint is a series of resumes', () => {
  const loss = lossAt([...from(1, 30), ...Array.from({length: 8}, () => from(21, 30)).flat()]);
  expect([loss.step.length, loss.resumes.length]).toEqual([30, 8]);
});

test('many preemptions are resumes', () => {
  const loss = lossAt(from(0, 59).flatMap(launch => from(launch * 100 + 1, launch * 100 + 130)));
  expect([loss.step.length, loss.resumes.length]).toEqual([6030, 59]);
});

test.each([
  ['point by point', from(4, 200).flatMap(step => [step, step - 3])],
  [
    'in blocks',
    from(0, 9).flatMap(block => [...from(block * 50 + 1, block * 50 + 50), ...from(block * 50 + 1, block * 50 + 50)]),
  ],
])('two writers that take turns %s lose nothing', (_, step) => {
  const loss = lossAt(step);
  expect(loss.resumes).toEqual([]);
  expect([...loss.step]).toEqual(step.toSorted((a, b) => a - b));
});

test('a counter that restarts each epoch is counted on, and stays as logged in the history', () => {
  const step = [...from(1, 4), ...from(1, 4), 1, 2];
  const {metrics} = makeRun({
    loss: {step, value: from(1, 10)},
    epoch: {step, value: [0, 0, 0, 0, 1, 1, 1, 1, 2, 2]},
    val_loss: {step: [4, 4], value: [2, 1]},
  });
  expect([...metrics.get('loss').step]).toEqual(from(1, 10));
  expect([...metrics.get('loss').logged.step]).toEqual(step);
  expect([...metrics.get('val_loss').step]).toEqual([4, 8]);
});

test('without an epoch, passes that carry on are epochs and passes that start over are not', () => {
  const step = [...from(0, 39), ...from(0, 39), ...from(0, 39)];
  expect([...lossAt(step).step]).toEqual(from(0, 119));
  expect(
    lossAt(
      step,
      step.map(each => 50 - each),
    ).resumes,
  ).toHaveLength(2);
});

describe("a resume supersedes the older attempt's evaluations", () => {
  const evaluations = (lossSteps, eval_loss, lossTime) => [
    ...makeRun({loss: {step: lossSteps, value: lossSteps, time: lossTime}, eval_loss}).metrics.get('eval_loss').value,
  ];

  test('when they are done again', () => {
    expect(
      evaluations([...from(1, 35), ...from(21, 50)], {step: [10, 20, 30, 30, 40], value: [1, 2, 3, 33, 44]}),
    ).toEqual([1, 2, 33, 44]);
  });

  test('when the newer attempt has not got that far', () => {
    expect(evaluations([...from(1, 55), ...from(41, 45)], {step: [40, 50], value: [4, 5]})).toEqual([4]);
  });

  test('when their time shows it', () => {
    const steps = [...from(1, 35), ...from(21, 50)];
    expect(evaluations(steps, {step: [20, 30, 32], value: [2, 3, 33], time: [20, 30, 47]}, from(1, 65))).toEqual([
      2, 33,
    ]);
  });

  test('but not what was logged at the very steps of the loss, in a column of its own', () => {
    const steps = [...from(1, 35), 21, ...from(21, 50)];
    const {metrics} = makeRun({loss: {step: steps, value: steps}, lr: {step: steps, value: steps}});
    expect(metrics.get('lr').step).toEqual(metrics.get('loss').step);
    expect(metrics.get('lr').resumes).toHaveLength(1);
  });

  test('but not values that always come several to a step', () => {
    expect(evaluations([...from(1, 35), ...from(21, 50)], {step: [10, 10, 30, 30], value: [1, 2, 3, 4]})).toHaveLength(
      4,
    );
  });
});
