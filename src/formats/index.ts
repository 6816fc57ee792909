import {checkpointState} from './checkpoint-state.ts';
import {config} from './config.ts';
import type {Format} from './format.ts';
import {jobLog} from './job-log/index.ts';
import {jsonLines} from './json-lines.ts';
import {lfsPointer} from './lfs-pointer.ts';
import {metricArrays} from './metric-arrays.ts';
import {mlflow, mlflowDatabase} from './mlflow.ts';
import {table} from './table/index.ts';
import {tfevents} from './tfevents/index.ts';
import {trainerState} from './trainer-state.ts';
import {utf16} from './utf-16.ts';
import {wandb} from './wandb/index.ts';

/** Every format, the surest signatures first: the first that claims a file reads it. */
export const FORMATS: readonly Format[] = [
  tfevents,
  wandb,
  lfsPointer,
  mlflowDatabase,
  utf16,
  mlflow,
  trainerState,
  checkpointState,
  config,
  metricArrays,
  jsonLines,
  table,
  jobLog,
];

/** How saved notebooks and reports begin. They quote runs, and are often kept beside them. */
const OUR_OWN = /^(?:trainview notebook \d|<!-- trainview report|\[\n\{"cell":)/;

export function formatOf(head: Buffer, path: string): Format | undefined {
  if (OUR_OWN.test(head.toString('latin1', 0, 32))) return undefined;
  return FORMATS.find(format => format.claims(head, path));
}
