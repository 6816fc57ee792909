import {basename} from 'node:path';
import {greatest} from 'd3-array';
import {isNamedLikeLog} from '../../formats/job-log/claims.ts';
import {isNamedByTrainer} from '../layout.ts';
import type {Group, Source} from './source.ts';

/** Among more trainings than this, lying beside them says nothing of which one a file is about. */
const MOST_NEAR = 64;

/** Gives each bundle of sources without points to the training that it is about, or makes it one, or leaves it out. */
export function* attach(logs: readonly Group[], loose: readonly Group[]): Generator<void, Group[]> {
  if (loose.length === 0) return [...logs];
  const groups: Source[][] = [];
  const byTie = new Map<string, Set<Source[]>>();
  const add = (bundle: Group, group: Source[] = []): void => {
    if (group.length === 0) groups.push(group);
    for (const source of bundle) {
      group.push(source);
      for (const tie of tiesOf(source)) byTie.set(tie, (byTie.get(tie) ?? new Set<Source[]>()).add(group));
    }
  };
  const tiedBy = (tie: string): Source[][] => [...(byTie.get(tie) ?? [])];
  for (const log of logs) add(log);
  for (const bundle of [...loose.filter(standsAlone), ...loose.filter(isAside)]) {
    const owners = ownersOf(bundle, tiedBy, groups);
    for (const owner of owners) add(bundle, owner);
    if (owners.length === 0 && standsAlone(bundle)) add(bundle);
    yield;
  }
  return groups;
}

/** Any text may pass for a job's output, so it counts only by its name or by what was found in it. */
function isAside(bundle: Group): boolean {
  const tells = ({format, path, notes, mentions}: Source): boolean =>
    format === 'job-log'
      ? isNamedLikeLog(path) || notes.stop !== undefined || notes.config.size + mentions.length > 0
      : !['lfs-pointer', 'mlflow-database', 'utf-16'].includes(format);
  return !standsAlone(bundle) && bundle.some(tells);
}

function standsAlone(bundle: Group): boolean {
  return bundle.some(
    ({notes, format, mentions}) => notes.isTraining || (format === 'checkpoint-state' && mentions.length > 0),
  );
}

/** What a source shares with its kin, the surest first: an id, a name but for the ending, a job's number, a folder. */
function tiesOf({notes, path, launch, part}: Source): string[] {
  const job = /\d{4,}(?:_\d+)?/.exec(basename(path))?.[0];
  return [
    ...(notes.id === undefined ? [] : [`id ${notes.id}`]),
    `name ${path.replace(/[._-](?:config|args|hparams|params)(?=\.\w+$)/, '').replace(/(?:[._-](?:std)?(?:out|err))?\.\w+$/, '')}`,
    ...(job && !path.includes('tfevents') && part === '' ? [`job ${job}`] : []),
    `launch ${launch}`,
  ];
}

function ownersOf(bundle: Group, tiedBy: (tie: string) => Source[][], groups: readonly Source[][]): Source[][] {
  const source = bundle.find(({notes}) => notes.isTraining) ?? bundle[0];
  for (const tie of tiesOf(source).slice(0, -1)) {
    const kin = source.format === 'tfevents' ? [] : tiedBy(tie);
    if (kin.length > 0) return source.format === 'config' ? kin : kin.slice(-1);
  }
  if (source.isTracked) return [];
  const inLaunch = source.launch === source.home ? groups : tiedBy(`launch ${source.launch}`);
  // Hugging Face starts an event folder at each launch, whether or not that gets to log anything.
  const isRelaunch = inLaunch.length === 0 && source.format === 'tfevents';
  const near = isRelaunch ? groups.filter(group => group.some(it => it.format === 'trainer-state')) : inLaunch;
  if (near.length > MOST_NEAR) return [];
  const owner = near.length === 1 ? near[0] : currentOf(near);
  return owner && mayOwn(owner, source) ? [owner] : [];
}

/** Of several trainings in one folder, the one that wrote last, if they are reruns rather than unrelated logs. */
export function currentOf<Sources extends Group>(groups: readonly Sources[]): Sources | undefined {
  const reruns = groups.filter(group => group.some(source => isNamedByTrainer(basename(source.path))));
  return greatest(reruns, group => group.reduce((latest, source) => Math.max(latest, source.modifiedAt), 0));
}

function mayOwn(owner: Group, source: Source): boolean {
  if (source.format === 'checkpoint-state') return basename(source.path) === 'checkpoint';
  if (source.format !== 'job-log') return true;
  // Another job's output, if the training has its own under another number.
  const jobOf = (log: Source): string | undefined => tiesOf(log).find(tie => tie.startsWith('job '));
  const ownJobs = owner.filter(other => other.format === 'job-log' && other.series.size > 0).map(jobOf);
  return jobOf(source) === undefined || ownJobs.every(job => job === undefined);
}
