import {dirname} from 'node:path';
import {max, sum} from 'd3-array';
import {causeOf, isAbsence} from '../disk/files.ts';
import {TRAINER_STATE} from '../layout.ts';
import {flawIn} from './flaws.ts';
import type {Found} from './found.ts';
import {countsIn} from './names.ts';
import {headOf, type Part, partAt, partsBelow} from './parts.ts';
import {JUDGES, partial, type Verdict} from './verdicts.ts';

/** The names under which trainers build a checkpoint, to rename it when it is whole. */
const STAGING = /^tmp-checkpoint-|^step\d+(?:-unsharded)?-tmp$|\.orbax-checkpoint-tmp(?:-\d+)?$/;
const UNFINISHED = /^checkpoint-is-incomplete\.txt$|\.orbax-checkpoint-tmp(?:-\d+)?\//;

/**
 * Its state, size and time, from listings and small headers; nothing is unpickled. Blocks on the file system.
 * Undefined if it is gone, or no checkpoint after all.
 */
export function inspectCheckpoint(found: Found): Found | undefined {
  try {
    const folder = dirname(found.path);
    const parts = found.files?.flatMap(name => partAt(folder, name) ?? []) ?? partsBelow(found.path);
    const verdict = found.files && parts.length === 0 ? undefined : judge(parts, found);
    if (!verdict) return undefined;
    const {name, layout, path, home, files} = found;
    return {
      name,
      layout,
      path,
      home,
      files,
      state: verdict.state,
      detail: verdict.detail,
      step: statedStep(parts, found),
      bytes: sum(parts, part => part.bytes),
      savedAt: verdict.savedAt ?? max(parts, part => part.modifiedAt),
    };
  } catch (error) {
    return isAbsence(error) ? undefined : {...found, state: 'present', detail: causeOf(error)};
  }
}

function judge(parts: readonly Part[], found: Found): Verdict | undefined {
  if (STAGING.test(found.name) || parts.some(({name}) => UNFINISHED.test(name))) return partial('save not finished');
  if (parts.length === 0) return found.layout === 'orbax' ? undefined : partial('empty folder');
  const flaw = flawIn(parts);
  return flaw ? partial(flaw) : JUDGES[found.layout](parts, found);
}

/** A folder such as `last-checkpoint` has its step only in the trainer's state, whose sorted keys put it early. */
function statedStep(parts: readonly Part[], {name}: Found): number | undefined {
  const {step, number} = countsIn(name);
  if ((step ?? number) !== undefined && /checkpoint-|step/.test(name)) return undefined;
  const state = parts.find(part => part.name === TRAINER_STATE);
  const digits = /"global_step": ?(\d+)\D/.exec(headOf(state, 4096))?.[1];
  return digits ? Number(digits) : undefined;
}
