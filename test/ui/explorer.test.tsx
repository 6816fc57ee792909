import {readFileSync} from 'node:fs';
import {join} from 'node:path';
import fc from 'fast-check';
import {beforeAll, describe, expect, test} from 'vitest';
import {widthOf} from '../../src/render/text.ts';
import {KEYMAP} from '../../src/ui/keymap.ts';
import {scratch} from '../cli/run.ts';
import {makeRun} from '../make-run.ts';
import {catalogOf, curve} from '../notebook-of.ts';
import {cellsOn, demo, footer, header, KEYS, open} from './screen.tsx';

let catalog;
beforeAll(async () => {
  catalog = await demo();
});

describe('the default notebook', () => {
  test('tells how the first run is doing, unasked', async () => {
    const {first} = await open(catalog, {columns: 80, rows: 24});
    expect(first).toMatch(/▸ bert-base +[▁-▇]{5}/);
    expect(first).toContain('spike at 940');
    expect(first).toContain('best on disk is checkpoint-1200');
    expect(cellsOn(first)).toEqual(['summary', 'plot loss, eval_loss', 'at']);
  });

  test('says why a job died and where to restart, and y copies that', async () => {
    const {type, calls} = await open(catalog);
    const screen = await type(KEYS.down);
    expect(screen).toContain('out of GPU memory on rank 5');
    expect(screen).toContain('restart from iter_0001000');
    expect(await type('y')).toContain('gpt-1b/');
    expect(calls).toEqual([['copy', expect.stringMatching(/^\/.*gpt-1b.*iter_0001000$/)]]);
    expect(await type('o')).toMatch(/▸ *\d+ .*OutOfMemoryError/);
  });

  test('copies a checkpoint from before a divergence', async () => {
    const {type, calls} = await open(catalog);
    await type('jjjy');
    expect(calls[0][1]).toMatch(/step_600\.pt$/);
  });

  test('shows a timeline for a run with only checkpoints', async () => {
    const {type} = await open(catalog);
    expect(cellsOn(await type(':focus ranker\r'))).toContain('timeline');
  });
});

describe('runs', () => {
  test('each key of a batch sees what the one before did', async () => {
    const {type} = await open(catalog);
    expect(header(await type('jjjk'))).toContain('gpt-baseline');
    expect(header(await type('G'))).toContain('whisper');
  });

  test('marked runs are overlaid', async () => {
    const {type} = await open(catalog);
    const screen = await type('jjjj j');
    expect(screen).toMatch(/─ lr1e-3-seed2 [\d.]+ +━ lr1e-3-seed1/);
    expect(header(screen)).toContain('1 marked');
  });

  test('a chart says when it leaves marked runs out, and an export has them all', async () => {
    const {type} = await open(catalogOf(curve(70, index => makeRun({loss: [index, 1]}, {name: `run${index}`}))));
    expect(await type('A')).toContain('the first 64 of 70 runs');
    const file = join(scratch(), 'all.csv');
    await type(`:export ${file}\r`);
    expect(readFileSync(file, 'utf8')).toContain('run70,loss,1,70');
  });

  test('the list is filtered and sorted, and going to a hidden run lifts the filter', async () => {
    const {type} = await open(catalog);
    await type('Fsweep\r');
    const screen = await type('OOg');
    expect(screen).toContain('6 of 16');
    expect(header(screen)).toContain('lr3e-4-seed1');
    expect(await type('/whisper\r')).toMatch(/▸ whisper/);
  });

  test('the table of runs follows the filter of the list', async () => {
    const {type} = await open(catalog);
    const screen = await type('Fsweep where config.seed == 1\rr');
    expect(screen.match(/^.lr\S+/gm)).toHaveLength(3);
  });

  test('the list of checkpoints starts at the one to restart from', async () => {
    const {type} = await open(catalog);
    expect(await type('jc')).toMatch(/▸iter_0001000/);
  });

  test('the leaderboard leads to a run', async () => {
    const {type} = await open(catalog);
    expect(await type('r')).toMatch(/gpt-1b +✕ failed/);
    expect(header(await type('jj\r'))).toContain('gpt-baseline');
  });

  test('the focused run is compared with the marked baseline', async () => {
    const {type} = await open(catalog);
    expect(await type('jj kC')).toContain('gpt-1b matches gpt-baseline up to step 100');
  });

  test('new data leaves the focus, the cursor and a half-typed command alone', async () => {
    const run = (name, count) => makeRun({loss: curve(count, step => 1 / step)}, {name});
    const live = catalogOf([run('b', 100), run('c', 100)]);
    const {type} = await open(live);
    await type('j:goto 50\r:plot lo');
    live.publish({runs: [run('a', 10), run('b', 100), run('c', 200)]});
    const screen = await type();
    expect(header(screen)).toMatch(/3 runs.* c {2}step 50/);
    expect(screen).toContain('step 200');
    expect(footer(screen)).toContain(':plot lo');
  });

  test('problems are counted in the header and listed by !', async () => {
    const problems = [{file: '/runs/x.csv', line: 7, message: 'a row is cut off'}];
    const {first, type} = await open(catalogOf([makeRun({loss: [1]})], {problems}));
    expect(header(first)).toContain('1 problem');
    expect(await type('!')).toMatch(/x\.csv +7 +a row is cut off/);
  });
});

describe('the cursor', () => {
  test('moves by points, stops at the start, and follows the end again past the last one', async () => {
    const {type} = await open(catalog);
    expect(header(await type(',,'))).toContain('step 2,380');
    expect(header(await type(`^${KEYS.left}`))).toContain('step 10');
    expect(header(await type(`$,${KEYS.right}`))).not.toContain('step');
  });

  test('walks checkpoints and events, and says what is there', async () => {
    const {type} = await open(catalog);
    expect(footer(await type(']]'))).toContain('checkpoint-800 resumable');
    const screen = await type('n');
    expect(header(screen)).toContain('step 940');
    expect(screen).toContain('! loss jumped');
    expect(footer(await type('NN'))).toContain('no earlier event');
  });

  test('zooms around itself', async () => {
    const {type} = await open(catalog);
    const axis = screen => screen.match(/step {2,}\d.*/)[0];
    expect(axis(await type(':goto 940\r++++'))).toMatch(/^step +880 .*940.* 1,000$/);
    expect(axis(await type('0'))).toContain('2k');
  });

  test('zooming onto a spike shows its peak, and a shorter run is not zoomed out of sight', async () => {
    const {type} = await open(catalog);
    expect(await type(':goto 940\r+++')).toMatch(/1\.[2-4]┤/);
    expect(await type('jj')).toMatch(/step {2,}.*\b40\b/);
  });

  test('the finder jumps to a checkpoint of another run', async () => {
    const {type} = await open(catalog);
    expect(await type('/itre 75')).toMatch(/▸iter_0000750/);
    expect(header(await type('\r'))).toMatch(/gpt-1b {2}step 750/);
  });

  test('a metric from the finder is plotted', async () => {
    const {type} = await open(catalog);
    expect(cellsOn(await type('/learning_rat\r'))).toContain('plot learning_rate');
  });

  test('a table scrolls over any number of rows, and Enter goes to the row', async () => {
    const {type} = await open(catalogOf([makeRun({loss: curve(1_000_000, step => step * 2)})]));
    expect(await type(':table loss\r\rGk')).toMatch(/▸ *999,999 +1,999,998/);
    expect(header(await type('\r'))).toContain('step 999,999');
  });
});

describe('cells', () => {
  test('are added, edited, moved, deleted and restored', async () => {
    const {type} = await open(catalog, {rows: 60});
    expect(cellsOn(await type(':best\r')).slice(1, 4)).toEqual(['plot loss, eval_loss', 'best', 'at']);
    expect(cellsOn(await type('e loss\r\tK')).slice(1, 3)).toEqual(['best loss', 'plot loss, eval_loss']);
    expect(cellsOn(await type('d'))).not.toContain('best loss');
    expect(cellsOn(await type('u'))).toContain('best loss');
  });

  test("a key that changes a chart edits the cell's text", async () => {
    const {type} = await open(catalog);
    expect(cellsOn(await type('Lssx'))).toContain('plot loss, eval_loss log smooth 0.9 vs epoch');
    expect(cellsOn(await type('Lssxx'))).toContain('plot loss, eval_loss');
  });

  test('a chart goes full-screen, and the runs still go by', async () => {
    const {type} = await open(catalog);
    const screen = await type('fj');
    expect([cellsOn(screen), screen.includes('RUNS'), header(screen).includes('gpt-1b')]).toEqual([
      ['plot loss, eval_loss'],
      false,
      true,
    ]);
    expect(await type('f')).toContain('RUNS');
  });

  test('one that cannot be computed says why, and the others go on', async () => {
    const {type} = await open(catalog);
    const screen = await type(':plot eval_accuracy\rj');
    expect(screen).toContain('gpt-1b has no eval_accuracy');
    expect(screen).toMatch(/lm loss 3\.107/);
  });

  test('follow the step filter', async () => {
    const {type} = await open(catalog);
    const screen = await type(':steps ..100\r');
    expect(header(screen)).toContain('steps ..100');
    expect(screen).toMatch(/◆ checkpoint-400[\s\S]*epoch 0\.167/);
  });

  test('are saved, opened and exported', async () => {
    const folder = scratch();
    const one = await open(catalog);
    await one.type(`jj :# why?\r:steps 10..\r:goto 50\rk:save ${folder}/a.tv\r`);
    await one.type(`:export ${folder}/a.md\r`);
    expect(readFileSync(join(folder, 'a.md'), 'utf8')).toMatch(
      /# gpt-1b, gpt-baseline · steps 10\.\.[\s\S]*┤[\s\S]*why\?/,
    );
    const screen = await (await open(catalog)).type(`:open ${folder}/a.tv\r`);
    expect(header(screen)).toMatch(/steps 10\.\. {2}1 marked +gpt-1b {2}step 50/);
  });
});

describe('the command bar', () => {
  test('keeps a wrong command, and points at the word', async () => {
    const {type} = await open(catalog);
    const lines = (await type(':plot loss, evl_loss\r')).split('\n').slice(-3);
    expect(lines[0]).toContain('did you mean eval_loss?');
    expect(lines[1].indexOf('▾')).toBe(lines[2].indexOf('evl_loss'));
  });

  test('completes verbs, metrics, clauses and runs', async () => {
    const {type} = await open(catalog);
    expect(footer(await type(':pl\tgrad\ti\twhi\t'))).toContain(':plot grad_norm in whisper');
    expect(footer(await type('\x15stats eval\t\t'))).toContain(':stats eval_accuracy');
  });

  test('has readline editing and history', async () => {
    const {type} = await open(catalog);
    expect(footer(await type(':loss lr\x17\x01plot \x05log'))).toContain(':plot loss log');
    expect(footer(await type(`\r:goto 5\r:${KEYS.up}${KEYS.up}`))).toContain(':plot loss log');
  });

  test('takes pasted text as text, never as keys', async () => {
    const {type, calls} = await open(catalog);
    expect(footer(await type('\x1b[200~q\nd\n\x1b[201~'))).toContain(':q d');
    expect(calls).toEqual([]);
  });
});

test('the help has every key, and q quits', async () => {
  const {type, calls} = await open(catalog, {rows: 120});
  const help = (await type('?')).split('\n');
  const text = [help.map(line => line.slice(13, 50)), help.map(line => line.slice(63))]
    .flat()
    .join(' ')
    .replace(/\s+/g, ' ');
  for (const binding of KEYMAP.flatMap(section => section.bindings))
    if (binding.modes.join() !== 'help') expect(text).toContain(binding.help);
  await type('q');
  expect(calls).toEqual([['quit']]);
});

test('no keys at any size overflow the screen or break it', async () => {
  const keys = fc.constantFrom(...'jjkhl[]nN+-0 \t\r/:?ricboEDC!LsxYSfeadJKuAOBgG1,', ...Object.values(KEYS));
  const size = fc.record({columns: fc.integer({min: 20, max: 100}), rows: fc.integer({min: 5, max: 40})});
  await fc.assert(
    fc.asyncProperty(size, fc.array(keys, {minLength: 8, maxLength: 16}), async ({columns, rows}, pressed) => {
      const {type} = await open(catalog, {columns, rows});
      for (const key of pressed) {
        const lines = (await type(key)).split('\n');
        expect(lines).toHaveLength(rows);
        expect(Math.max(...lines.map(widthOf))).toBeLessThanOrEqual(columns);
        expect(lines.join('\n')).not.toMatch(/ERROR|could not be (?:computed|drawn)|undefined/);
      }
    }),
    {seed: 8, numRuns: 30, endOnFailure: true},
  );
}, 120_000);
