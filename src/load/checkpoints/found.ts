import {basename, dirname} from 'node:path';
import type {Checkpoint, Layout} from '../../model/run.ts';

/** One name of a folder's listing, with links already followed. */
export type Entry = {readonly name: string; readonly kind: 'file' | 'folder'};

/** A checkpoint on disk, before its run's logs have had their say. Plain data: it crosses threads. */
export type Found = Checkpoint & {
  /** The folder of the training that saved it, such as the parent of `checkpoints/`. */
  readonly home: string;
  /** The names of the files beside `path` that it consists of. Undefined for one that is a folder. */
  readonly files?: readonly string[] | undefined;
};

/** A folder that a training keeps for its checkpoints alone. */
export const STORE = /^(?:(?:.*[-_])?(?:checkpoints?|ckpts?|chkpts?)|(?:saved?_)?(?:weights|models)|snapshots|saves)$/i;

/** The folder of the training whose checkpoints lie in `folder`. */
export function homeOf(folder: string): string {
  return STORE.test(basename(folder)) ? dirname(folder) : folder;
}

/** What is known of a checkpoint from a listing. */
export type Spotted = {readonly name: string; readonly layout: Layout; readonly files?: readonly string[]};
