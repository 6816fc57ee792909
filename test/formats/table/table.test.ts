import fc from 'fast-check';
import {describe, expect, test} from 'vitest';
import {Sink} from '../../../src/formats/sink.ts';
import {table} from '../../../src/formats/table/index.ts';
import {LIMITS} from '../../../src/model/limits.ts';
import {read} from '../../read.ts';
import {claimant, curves, everyByte} from '../curves.ts';

const CLEAN = 'step,loss,tokens\n10,2.5,4096\n20,1.25,8192\n30,0.5,12288\n';
const CURVES = {loss: {10: 2.5, 20: 1.25, 30: 0.5}, tokens: {10: 4096, 20: 8192, 30: 12288}};
const eachLine = replacement => CLEAN.replace(/^.+$/gm, replacement);

function readTable(text, path = '/runs/a/file') {
  const result = read(table, text, {path});
  expect(claimant(text, path)).toBe('table');
  expect(read(table, text, {path, cuts: everyByte(text)})).toEqual(result);
  return result;
}

test.each([
  ['commas', CLEAN],
  ['tabs', CLEAN.replaceAll(',', '\t')],
  ['CRLF and a byte order mark', `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`],
  ['CR', CLEAN.replaceAll('\n', '\r')],
  ['no last newline', CLEAN.trimEnd()],
  ['padding', CLEAN.replaceAll(',', '  ,   ')],
  ['quotes', CLEAN.replace(/[^,\n]+/g, '"$&"')],
  ['blank rows', `\n${eachLine('$&\n,,\n  ')}`],
  ['unnamed last columns', eachLine('$&,,')],
  ['an unnamed index', ',step,loss,tokens\n0,10,2.5,4096\n1,20,1.25,8192\n2,30,0.5,12288\n'],
  ['a title and comments', `Loss by step, trial 1\n# seed: 4\n\n${CLEAN}# done, 3, 4\n`],
  ['its title and header again', `Trial 1\n${CLEAN.replace('30,', 'Trial 2\nstep,loss,tokens\n30,')}`],
  ['a numbered title and header again', `Trial,1,\n${CLEAN.replace('30,', 'Trial,2,\nstep,loss,tokens\n30,')}`],
  ["R's row names", 'step,loss,tokens\n"1",10,2.5,4096\n"2",20,1.25,8192\n"3",30,0.5,12288\n'],
  ['another header later', CLEAN.replace('30,0.5,12288', 'tokens,step,loss\n12288,30,0.5')],
  ['a row of units', CLEAN.replace('\n', '\n,nats,count\n')],
  ['a header as a comment', `# ${CLEAN.replaceAll(',', ' ')}`],
  ['semicolons and decimal commas', 'step;loss;tokens\n10;2,5;4.096\n20;1,250;8.192\n30;0,5;12 288\n'],
  ['a decimal comma that a later row proves', 'step\tloss\ttokens\n10\t2,500\t4096\n20\t1,25\t8192\n30\t0,5\t12288\n'],
  ['thousands commas', 'step,loss,tokens\n10,2.5,"4,096"\n20,1.25,"8,192"\n30,0.5,"12,288"\n'],
  ["Python's wrappers", CLEAN.replace('2.5', `"tensor(2.5, device='cuda:0')"`).replace('1.25', 'np.float32(1.25)')],
  ['steps out of a total', CLEAN.replace(/^\d+/gm, '$&/30')],
  [
    'Markdown',
    `# Run\n\n${eachLine('| $& |').replaceAll(',', ' | ').replace('\n', '\n|--:|---|---|\n')}\nIt went well.\n`,
  ],
  ['lines wrapped in bars', `${eachLine('| $& | |')}|\n|\n`],
  ['aligned columns', CLEAN.replaceAll(',', '    ')],
  ["pandas' print", '   step  loss  tokens\n0    10  2.50    4096\n1    20  1.25    8192\n2    30  0.50   12288\n'],
  ['line breaks in a cell', 'step,note,loss,tokens\n10,"a,\n""b""",2.5,4096\n20,c,1.25,8192\n30,,0.5,12288\n'],
])('reads a table with %s like a clean one', (_, text) => {
  const result = readTable(text);
  expect(curves(result)).toEqual(CURVES);
  expect(result.problems).toEqual([]);
});

test('reads any numbers exactly, with any separator and in any pieces', () => {
  const rows = fc.array(fc.tuple(fc.double(), fc.option(fc.double())), {minLength: 1, maxLength: 300, size: 'max'});
  const property = fc.property(
    rows,
    fc.constantFrom(',', '\t', ' , '),
    fc.array(fc.nat(9999)),
    (values, separator, cuts) => {
      const text = ['step,loss,other', ...values.map((row, at) => [at, ...row].join())]
        .join('\n')
        .replaceAll(',', separator);
      const {series} = read(table, text, {cuts: cuts.filter(cut => cut < text.length)});
      expect(series.loss.value).toEqual(values.map(([loss]) => loss + 0));
      expect(series.other?.value ?? []).toEqual(values.flatMap(([, other]) => (other === null ? [] : [other + 0])));
    },
  );
  fc.assert(property, {seed: 1, numRuns: 30});
});

describe('cells', () => {
  test('that are blank hold no value, and those that are NaN do', () => {
    const result = readTable('Epoch#,Loss,Val Loss\n0,nan,NA\n1,-inf,\n2,1,No log\n3,,4\n');
    expect(curves(result)).toEqual({Loss: {0: NaN, 1: -Infinity, 2: 1}, 'Val Loss': {3: 4}});
    expect([result.notes.stepsAreEpochs, result.problems]).toEqual([true, []]);
  });

  test('keep the number of a percentage', () => {
    const result = readTable('epoch,acc\n1,50.5%\n2,75 %\n');
    expect([curves(result).acc, result.notes.units.get('acc')]).toEqual([{1: 50.5, 2: 75}, '%']);
  });

  test('of text are problems among numbers, and facts in a column of text', () => {
    const result = readTable('step,loss,note\n1,#DIV/0!,a\n2,2,b\n3,0x10,c\n4,1,12\nx,1,d\nbest,1,e\n');
    expect(curves(result)).toEqual({loss: {2: 2, 4: 1}});
    expect(result.problems.map(({line}) => line)).toEqual([2, 4, 6]);
    expect(Object.fromEntries(result.notes.facts)).toEqual({note: 'c', 'best loss': 1, 'best note': 'e'});
  });

  test('have their decimal mark settled by the first row that has one', () => {
    expect(curves(readTable('epoch;loss\n0;3\n1;1,386\n2;1,102\n')).loss).toEqual({0: 3, 1: 1.386, 2: 1.102});
  });

  test('of text in the first row, or in a whole row, cost nothing else', () => {
    const result = readTable('loss,lr,note\n#REF!,5,\n2,,\n,,loss fell\n1,,\n');
    expect(curves(result)).toEqual({loss: {2: 2, 4: 1}, lr: {1: 5}});
  });

  test('with a comma that nothing explains get a message', () => {
    expect(readTable('step,loss\n1,"1,386"\n2,"1,102"\n').problems[0].message).toContain('"1,386"');
  });
});

describe('a row of the wrong width', () => {
  test.each(['40,0.2', '40,0.2\n', '40,0,2,9000\n', '40,"0.2,9000\n'])('is a problem, never a value: %j', row => {
    const result = readTable(CLEAN + row);
    expect(curves(result)).toEqual(CURVES);
    expect(result.problems.map(({line}) => line)).toEqual([5]);
  });

  test.each(['15,2', '15,"2,3'])('spoils no row after it: %j', row => {
    const result = readTable(CLEAN.replace('20,', `${row}\n20,`));
    expect(curves(result)).toEqual(CURVES);
    expect(result.problems.map(({line}) => line)).toEqual([3]);
  });

  test('is whole if the writer always leaves out last blanks', () => {
    const result = readTable('step,loss,val_loss\n1,4,5\n2,3\n3,2\n4,1,2\n5,0\n');
    expect(curves(result)).toEqual({loss: {1: 4, 2: 3, 3: 2, 4: 1, 5: 0}, val_loss: {1: 5, 4: 2}});
  });
});

describe('steps and times', () => {
  test.each(['loss,acc\n2,0\n1,1\n', ',loss,acc\n0,2,0\n1,1,1\n'])('count from 1 without a step column', text => {
    expect(curves(readTable(text))).toEqual({loss: {1: 2, 2: 1}, acc: {1: 0, 2: 1}});
  });

  test('are given as logged when the counter restarts', () => {
    const {series} = readTable('epoch,batch,loss\n0,0,4\n0,1,3\n1,0,2\n1,1,1\n');
    expect([series.loss.step, series.epoch.value]).toEqual([
      [0, 1, 0, 1],
      [0, 0, 1, 1],
    ]);
  });

  test.each([
    '2026-03-14 06:00:00',
    '2026-03-14_06-00-00',
    '14.03.2026 06:00',
    '3/14/2026 6:00 AM',
    '14 Mar 2026 06:00',
    '46095.25',
  ])('take %s as local time', date => {
    const {series} = readTable(`step,date,loss\n1,${date},2\n`);
    expect(series).toEqual({loss: {step: [1], value: [2], time: [new Date(2026, 2, 14, 6).getTime() / 1000]}});
  });

  test('do not guess between day and month', () => {
    const {series, problems} = readTable('step,date,loss\n1,01/03/2026,2\n2,01/03/2026,1\n');
    expect([series.loss.time, problems.length]).toEqual([undefined, 1]);
  });

  test('leave a relative clock as a curve', () => {
    expect(curves(readTable('step,walltime,loss\n1,0.5,2\n')).walltime).toEqual({1: 0.5});
  });
});

describe('exports and long tables', () => {
  const partsOf = ({parts}) => Object.fromEntries(Object.entries(parts).map(([name, part]) => [name, curves(part)]));

  test("TensorBoard's metric is named by the file", () => {
    const {series, notes} = readTable(
      'Wall time,Step,Value\n1.7e9,1,3\n1.8e9,2,2\n',
      '/a/run-wide-tag-val_acc (1).csv',
    );
    expect(series).toEqual({val_acc: {step: [1, 2], value: [3, 2], time: [1.7e9, 1.8e9]}});
    expect(notes.title).toBe('wide');
  });

  test("W&B's columns make a run each", () => {
    const header = ['a - 1 - loss', 'b - loss'].flatMap(name => [name, `${name}__MIN`, `${name}__MAX`]);
    const result = readTable(`Step,${header}\n0,3,3,3,4,4,4\n1,2,2,2,,,\n`);
    expect(partsOf(result)).toEqual({'a - 1': {loss: {0: 3, 1: 2}}, b: {loss: {0: 4}}});
  });

  test('a column of runs or seeds tells trainings apart', () => {
    const result = readTable('run,seed,step,loss\na,1,1,4\nb,1,1,5\na,1,2,3\na,2,1,6\n');
    expect(partsOf(result)).toEqual({
      'a seed=1': {loss: {1: 4, 2: 3}},
      'b seed=1': {loss: {1: 5}},
      'a seed=2': {loss: {1: 6}},
    });
    expect(result.parts['a seed=2'].notes.config.get('seed')).toBe(2);
  });

  test('a column that names the data set may name a split', () => {
    expect(curves(readTable('epoch,dataset,loss\n1,train,3\n1,test,4\n'))).toEqual({loss: {1: 3}, 'test/loss': {1: 4}});
  });

  test('a change of optimizer on the way does not', () => {
    expect(Object.values(partsOf(readTable('step,optimizer,loss\n1,adam,3\n2,lbfgs,2\n')))).toEqual([
      {loss: {1: 3, 2: 2}},
    ]);
  });

  test('a row for each point names its metric', () => {
    const result = readTable('step,metric,value\n5,loss,2\n5,acc,0.5\n9,loss,1\n');
    expect(curves(result)).toEqual({loss: {5: 2, 9: 1}, acc: {5: 0.5}});
  });

  test('columns of one name are told apart by the line above', () => {
    expect(Object.keys(readTable(',train,val\nstep,loss,loss\n1,2,3\n').series)).toEqual(['train/loss', 'val/loss']);
  });
});

test.each([
  ['5,0.7', false],
  ['5,0.731', true],
  ['5,1', false],
  ['5,', false],
  ['5', false],
  ['5,"0.7"', true],
])('after 4,0.812 the unfinished line %s looks whole: %s', (rest, expected) => {
  const reader = table.open(new Sink(), '');
  reader.read(Buffer.from('step,loss\n2,0.9\n3,0.8\n4,0.812\n'));
  expect(reader.looksWhole(Buffer.from(rest))).toBe(expected);
});

test.each([
  ['a time series', 'date,price\n2026-01-01,3\n2026-01-02,4\n'],
  ['labelled examples', 'id,age,loss\n1,30,200.5\n2,41,90.5\n'],
  ['sensor readings', 'time,acc_x,acc_y\n0.1,1,2\n0.2,2,1\n'],
  ['transactions', 'step,type,amount\n1,cash,5\n1,card,9\n'],
  ['a list of results', 'model,epoch,val_loss\na,30,1\nb,12,2\nc,30,3\n'],
  ['final figures', 'metric,value\nloss,0.5\naccuracy,0.9\n'],
  ['indented JSON', '{\n "metric": "loss",\n "count": 3,\n "last": 2\n}\n'],
])('leaves %s alone', (_, text) => {
  expect(claimant(text, '/a/data.csv')).toBeUndefined();
});

test('leaves a table alone in a README, and in the output of a job', () => {
  expect(claimant(CLEAN, '/a/README.md')).toBeUndefined();
  expect(claimant(`step loss\n1 2.5\n${'saving the model to disk\n'.repeat(9)}`)).not.toBe('table');
});

test('keeps rows that all have more cells than the header names', () => {
  const result = readTable('step,loss\n10,2.5,7\n20,1.5,8\n');
  expect(curves(result)).toEqual({loss: {10: 2.5, 20: 1.5}, 'column 3': {10: 7, 20: 8}});
  expect(curves(readTable('step,loss\n10,2,5\n20,1,5\n'))).toEqual({});
});

test('reads times within and across hours and zones', () => {
  const times = ['10:59:58.5Z', '10:59:59Z', '11:00:01Z', '11:00:02+01:00', '11:00:03Z'].map(
    time => `2026-03-01T${time}`,
  );
  const {series} = readTable(`step,loss,time\n${times.map((time, at) => `${at},1.5,${time}\n`).join('')}`);
  expect(series.loss.time).toEqual(times.map(time => Date.parse(time) / 1000));
});

test('claims neither indented JSON about losses nor a generated report', () => {
  const about = {series: [{metric: 'train/loss', firstStep: 1, steps: [1, 2]}], note: 'step, loss'};
  expect(table.claims(Buffer.from(JSON.stringify(about, null, 1)), '/a/about.json')).toBe(false);
  expect(claimant('| step | loss |\n|--|--|\n| 70 | 0.5 |\n', '/a/report.md')).not.toBe('table');
});

test.each(['2.5e+00\n1.5e+00\n', '1  , 2.5\n2  , 1.5\n', '1 2.5\n2 1.5\n', ',0\n0,2.5\n1,1.5\n'])(
  'names the bare numbers %j after their file, if that is named for a loss',
  text => {
    expect(curves(readTable(text, '/a/val_loss.csv'))).toEqual({val_loss: {1: 2.5, 2: 1.5}});
    expect(claimant(text, '/a/prices.csv')).not.toBe('table');
  },
);

test('reads a table with a stray NUL, but not one within an archive', () => {
  const text = 'step,loss,note\n10,2.5,warming up\n20,1.5,steady\0\n';
  expect(curves(readTable(text))).toEqual({loss: {10: 2.5, 20: 1.5}});
  expect(claimant(`${'folder/'.repeat(6)}${'\0'.repeat(470)}${CLEAN}`)).not.toBe('table');
});

test('refuses an export from W&B that has more runs than the limit', () => {
  const names = Array.from({length: LIMITS.runsPerFile + 1}, (_, run) => `run${run} - loss`);
  const text = `Step,${names.join()},run0 - loss__MIN\n1,${names.map(() => 2.5).join()},2.5\n`;
  expect(read(table, text).problems).toMatchObject([{message: expect.stringContaining('5,000 runs')}]);
});
