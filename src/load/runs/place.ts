import {basename, dirname, sep} from 'node:path';
import type {Notes} from '../../model/batch.ts';
import {isHeldOut} from '../../model/roles.ts';
import type {Series} from '../../model/series.ts';
import {COPY_FOLDER, MLFLOW_RUN, WANDB_RUN} from '../layout.ts';
import type {Job} from '../messages.ts';
import {foldersAbove} from '../paths.ts';

/** Where a file stands among the folders that trainers make. It says which files may belong together, not which do. */
export type Place = {
  /** The folder of the experiment. */
  readonly home: string;
  /** The folder that one launch made for itself, or else `home`. */
  readonly launch: string;
  /** Set when `launch` is a tracker's folder, all of which is one training's. */
  readonly isTracked?: boolean;
  /** Set when the file holds one side of a training, such as `validation`, under the same names as the other sides. */
  readonly side?: string;
  /** Set when the side is one of the series that `add_scalars` splits a tag into. */
  readonly isSeries?: boolean;
};

/** Folders that hold an experiment's logs and are no experiment themselves. */
export const LOG_FOLDER =
  /^(?:(?:(?:lightning|tb|tf|tensorboard|train|training|csv|slurm|wandb|job)[_-]?)?(?:logs?|logdir|logging)|tb|tboard|tensorboard|tensorboard_dir|tfevents|events|summary|summaries|wandb|vis_data|\.hydra|slurm)$/i;

const VERSION = /^version_\d+$/;
/** PyTorch's default, torchtitan's and mmengine's, and the one that Keras teaches. */
const STAMPED = /^(?:[A-Z][a-z]{2}\d\d_\d\d-\d\d-\d\d_.*|\d{8}[-_]\d{4}(?:\d\d)?)$/;
const SIDE = /^(?:train|training|val|valid|validation|eval|evaluation|dev|test)$/i;
const SIDE_FILE = /^(?:(?:log|metrics|history)[_-])?([a-z]+)(?:[_-](?:logs?|metrics|history|loss|stats))?\.\w+$/i;

export function isVersion(launch: string): boolean {
  return VERSION.test(basename(launch));
}

/** The place of whatever lies right in a folder. */
export function placeOfFolder(folder: string): Place {
  const tracked = trackedPlace(folder);
  if (tracked) return tracked;
  let home = folder;
  let launch: string | undefined;
  for (const above of foldersAbove(folder)) {
    const name = basename(home);
    const isLaunch = VERSION.test(name) || STAMPED.test(name);
    if (isLaunch) launch ??= home;
    else if (!(LOG_FOLDER.test(name) || COPY_FOLDER.test(name) || (launch && name === 'runs'))) break;
    home = above;
  }
  return {home, launch: launch ?? home};
}

function trackedPlace(folder: string): Place | undefined {
  const names = folder.split(sep);
  const at = names.findLastIndex(
    (name, index) =>
      WANDB_RUN.test(name) ||
      (MLFLOW_RUN.test(name) && /^(?:metrics|params|tags|artifacts)$/.test(names[index + 1] ?? '')),
  );
  if (at < 0) return undefined;
  const launch = names.slice(0, at + 1).join(sep);
  return {home: MLFLOW_RUN.test(names[at]) ? launch : placeOfFolder(dirname(launch)).home, launch, isTracked: true};
}

export function placeOfFile(job: Job, format: string, series: ReadonlyMap<string, Series>, notes: Notes): Place {
  const folder = job.savedBy ?? dirname(job.path);
  const {outputFolder: store, config} = notes;
  if (format === 'mlflow' && store) return {home: store, launch: store, isTracked: true};
  if (format === 'tfevents') {
    const isTrial = config.size > 0 && [...series.values()].every(({step}) => step.length === 1);
    return placeOfEvents(folder, job.eventsAbove, [...series.keys()], isTrial);
  }
  const place = placeOfFolder(folder);
  const side = SIDE_FILE.exec(basename(job.path))?.[1];
  return side && SIDE.test(side) && isHeldOut(side) && format !== 'job-log' ? {...place, side} : place;
}

/** `isTrial` says that the file has the shape that `add_hparams` gives: settings, and one value of each metric. */
function placeOfEvents(folder: string, above: string | undefined, tags: readonly string[], isTrial: boolean): Place {
  const name = basename(folder);
  if (above) {
    const inner = folder.slice(above.length + 1);
    // PyTorch writes the series `val` of the tag `a/b` to `a_b_val/`, and tensorboardX to `a/b/val/`.
    const start =
      tags.length === 1 && [`${tags[0].replaceAll('/', '_')}_`, `${tags[0]}/`].find(it => inner.startsWith(it));
    if (start) return {...placeOfFolder(above), side: inner.slice(start.length), isSeries: true};
    if (inner === name && (/^\d{10}\.\d+$/.test(name) || isTrial)) return {...placeOfFolder(above), side: 'hparams'};
  }
  if (SIDE.test(name) || /^eval_\w+$/.test(name)) return {...placeOfFolder(dirname(folder)), side: name};
  return placeOfFolder(/^rank_\d+$/.test(name) ? dirname(folder) : folder);
}
