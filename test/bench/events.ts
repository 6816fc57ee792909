import {findEvents} from '../../src/analysis/events/index.ts';
import {Catalog} from '../../src/load/catalog.ts';
import {sweep} from './inputs.ts';
import {type Section, whole} from './section.ts';

/** Finds all events once, as the program does: with code that has not run before, unless an earlier row ran it. */
async function measure(folder: string): Promise<string[]> {
  const catalog = new Catalog([folder], {follow: false});
  await catalog.loaded();
  const slices = [];
  let found = 0;
  for (const run of catalog.snapshot.runs) {
    const work = findEvents(run);
    for (let isDone = false; !isDone; ) {
      const start = performance.now();
      const {done, value} = work.next();
      slices.push(performance.now() - start);
      if (done) found += value.length;
      isDone = done;
    }
  }
  await catalog.close();
  return [found, slices.reduce((sum, slice) => sum + slice), Math.max(...slices)].map(whole);
}

export const events: Section = {
  title: '`events` over 10 million points',
  columns: ['Input', 'Events', 'Time, ms', 'Longest that a key waits, ms'],
  rows: {
    '20 runs of 50,000 steps and 10 metrics': () => measure(sweep(20, 50_000, 10)),
    'one run of 5M steps and 2 metrics': () => measure(sweep(1, 5_000_000, 2)),
  },
};
