import {appendFileSync} from 'node:fs';
import {join} from 'node:path';
import {setTimeout as sleep} from 'node:timers/promises';
import {median} from 'd3-array';
import {KEYS} from '../terminal/pty.ts';
import {curves} from '../writers/tfevents.ts';
import {namesOf, upTo, valueAt} from './contents.ts';
import {EVENTS, eventRuns, runName, sweep, writeTree} from './inputs.ts';
import {type Explorer, exploring, inScratch} from './measure.ts';
import {type Section, whole} from './section.ts';

const {up, down, left, right} = KEYS;

const percent = (share: number): string => `${(share * 100).toFixed(1)}% of a core`;
const course = (samples: readonly number[]): string[] => [`${samples.map(whole).join(', ')} MB`];

/** Goes back and forth with two keys. */
function repaints(keys: readonly string[]): Promise<string[]> {
  return exploring(sweep(20, 50_000, 10), async explorer => {
    const replies = await explorer.pressEach(upTo(20).flatMap(() => keys));
    const times = replies.map(reply => reply.time).sort((a, b) => a - b);
    const [usual, high] = [0.5, 0.95].map(rank => times[Math.ceil(times.length * rank) - 1].toFixed(1));
    return [`${whole(median(replies, reply => reply.bytes))} bytes; ${usual} ms, p95 ${high} ms`];
  });
}

/** Explores runs whose jobs go on. `log(count, every)` has each job log that many steps, so many milliseconds apart. */
function following(
  runs: number,
  steps: number,
  work: (explorer: Explorer, log: (count: number, every: number) => Promise<void>) => Promise<string[]>,
): Promise<string[]> {
  const tags = namesOf({});
  return inScratch(folder => {
    writeTree(folder, eventRuns(runs, {steps}));
    const log = async (count: number, every: number): Promise<void> => {
      for (const _ of upTo(count)) {
        const row = curves({tags, from: ++steps, to: steps, valueAt, timeAt: () => Date.now() / 1000});
        for (const run of upTo(runs)) appendFileSync(join(folder, runName(run), EVENTS), row);
        await sleep(every);
      }
    };
    return exploring(folder, explorer => work(explorer, log));
  });
}

/** The memory in use after each fifth of some work. */
async function memoryOver(explorer: Explorer, fifth: () => Promise<void>): Promise<string[]> {
  const samples = [];
  for (const _ of upTo(5)) {
    await fifth();
    samples.push(explorer.memory);
  }
  return course(samples);
}

/** Four keys to a frame, as they arrive over a slow link. */
const BURSTS = [down + left + left + left, `+${left}${left}${down}`, ` ${up}${right}${right}`, `-${up} ${right}`];

export const live: Section = {
  title: 'Left open',
  columns: ['Case', 'Cost'],
  rows: {
    'a change of run, 10M points': () => repaints([down, up]),
    'a cursor step, 10M points': () => repaints([left, right]),
    'idle on 500 finished runs': () =>
      exploring(sweep(500, 500), async explorer => {
        await sleep(2000);
        const {share, bytes} = await explorer.during(sleep(10_000));
        return [`${percent(share)}, ${whole(bytes)} bytes`];
      }),
    'following 20 live runs of 20,000 steps, each with a step a second': () =>
      following(20, 20_000, async (explorer, log) => {
        await log(5, 1000);
        const {share, bytes} = await explorer.during(log(10, 1000));
        return [`${percent(share)}, ${whole(bytes / 10)} bytes/s`];
      }),
    'memory after each 4,000 of 20,000 keys': () =>
      exploring(sweep(5, 2000), explorer =>
        memoryOver(explorer, async () => {
          for (const index of upTo(1000)) await explorer.tap(BURSTS[index % BURSTS.length]);
        }),
      ),
    'memory after each 2,000 of 10,000 live updates, in 200 runs': () =>
      following(200, 500, (explorer, log) => memoryOver(explorer, () => log(10, 600))),
  },
};
