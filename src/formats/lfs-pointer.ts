import {basename} from 'node:path';
import {size} from '../model/figures.ts';
import type {Format, Reader} from './format.ts';
import type {Sink} from './sink.ts';

const POINTER = /^version https:\/\/(?:git-lfs|hawser)\.github\.com\/spec\/v1\r?\n/;
/** A pointer tells nothing of what it stands for, so here the name decides. */
const LOG_NAMES = [
  /tfevents|\.(?:wandb|log|out)$|^trainer_state\.json$|^mlflow\.db$/,
  /(?:^|[^a-z])(?:metrics|history|progress|logs?|loss(?:es)?|scalars)(?:[^a-z].{0,100})?\.(?:[ct]sv|jsonl?|txt)$/,
];

/** What a clone without Git LFS has in place of a log. */
export const lfsPointer: Format = {
  name: 'lfs-pointer',
  rewritten: true,
  claims(head: Buffer, path: string): boolean {
    if (head.length > 1024 || !POINTER.test(head.toString('latin1'))) return false;
    return LOG_NAMES.some(pattern => pattern.test(basename(path).toLowerCase()));
  },
  open: (sink: Sink): Reader => ({
    read: (): number => 0,
    end(rest: Buffer): void {
      const bytes = /^size (\d+)/m.exec(rest.toString('latin1'))?.[1];
      const log = bytes ? `a log of ${size(Number(bytes))}` : 'the log';
      sink.problem(`a Git LFS pointer in place of ${log}; fetch it with "git lfs pull"`);
    },
  }),
};
