import type {Job, JobList} from '../messages.ts';
import {isWithin} from '../paths.ts';

/** One station's view of the jobs that all stations draw from. */
export class JobQueue {
  readonly #lists: JobList[] = [];
  /** The next job of the first list to try. */
  #next = 0;
  #preferred: string | undefined;
  #urgent: {list: JobList; index: number}[] = [];

  add(list: JobList): void {
    this.#lists.push(list);
    this.#hurry(list);
  }

  /** Puts the jobs in a folder first, those still to come as well. */
  prefer(folder: string): void {
    this.#preferred = folder;
    this.#urgent = [];
    for (const list of this.#lists) this.#hurry(list);
  }

  #hurry(list: JobList): void {
    const folder = this.#preferred;
    if (folder === undefined) return;
    list.jobs.forEach((job, index) => {
      if (isWithin(job.path, folder)) this.#urgent.push({list, index});
    });
  }

  /** A job that no other station has taken, if there is one. */
  take(): Job | undefined {
    for (let urgent = this.#urgent.shift(); urgent; urgent = this.#urgent.shift()) {
      if (claim(urgent.list, urgent.index)) return urgent.list.jobs[urgent.index];
    }
    for (; this.#lists.length > 0; this.#lists.shift(), this.#next = 0) {
      const [list] = this.#lists;
      while (this.#next < list.jobs.length) if (claim(list, this.#next++)) return list.jobs[this.#next - 1];
    }
    return undefined;
  }
}

function claim({taken}: JobList, index: number): boolean {
  return Atomics.exchange(taken, index, 1) === 0;
}
