import {TRAINER_STATE} from '../layout.ts';
import type {Job} from '../messages.ts';
import {child} from '../paths.ts';
import {peek, statOf} from './files.ts';

/** Enough for the keys that sort before `log_history`, and its first rows. */
const OPENING_BYTES = 4096;
const COMPARED_LENGTH = 1024;

/** A copy that is to be read, and what the other copies of its training are known by. */
type Training = {path: string; bytes: number; olderCopies: string[]; opening: string; target: string | undefined};

/**
 * Which of the trainer states in a folder's checkpoints to read. Each repeats the history so far, so the newest is
 * enough; but a copy whose history opens differently, or that aims at another step, may be left from another
 * training, whose newest is read as well.
 */
export function chooseCopies(folder: string, checkpoints: readonly string[]): Job[] {
  const trainings: Training[] = [];
  for (const name of checkpoints.toSorted((a, b) => numberOf(b) - numberOf(a))) {
    const path = child(child(folder, name), TRAINER_STATE);
    const stats = statOf(path);
    if (!stats?.isFile()) continue;
    const opening = openingOf(path);
    const target = targetOf(path, stats.size);
    const same = trainings
      .filter(other => !target || !other.target || other.target === target)
      .find(other => other.opening.startsWith(opening) || opening.startsWith(other.opening));
    if (same && opening.length > same.opening.length) same.opening = opening;
    // A checkpoint without a number may be the newest or not, so it is read besides.
    if (same && numberOf(name) >= 0) same.olderCopies.push(path);
    else trainings.push({opening, target, path, bytes: stats.size, olderCopies: []});
  }
  return trainings.map(({path, bytes, olderCopies}) => ({path, bytes, olderCopies}));
}

/** Whether a copy has been written to its end, as far as its last bytes show. */
export function endsWhole({path, bytes}: Job): boolean {
  return /[^ ]\}\s*$/.test(peek(path, Math.max(0, bytes - 8), 8).toString('latin1'));
}

function numberOf(name: string): number {
  return Number(/^checkpoint-(\d+)$/.exec(name)?.[1] ?? -1);
}

/** Seeded trainings of different lengths open alike for as long as they warm up. */
function targetOf(path: string, bytes: number): string | undefined {
  const tail = peek(path, Math.max(0, bytes - OPENING_BYTES), OPENING_BYTES).toString('latin1');
  return /"max_steps": ?(\d+),/.exec(tail)?.[1];
}

/** The first whole rows of the history, without white space. */
function openingOf(path: string): string {
  const head = peek(path, 0, OPENING_BYTES).toString('latin1').replace(/\s+/g, '');
  const start = head.indexOf('"log_history":[');
  if (start < 0) return '';
  const [rows] = head.slice(start, start + COMPARED_LENGTH).split(']');
  return rows.slice(0, rows.lastIndexOf('}') + 1);
}
