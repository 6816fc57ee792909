import picomatch from 'picomatch/posix';
import {memo} from '../model/memo.ts';
import {findRole, isHeldOut, isRole, plainName} from '../model/roles.ts';
import type {ConfigValue, Run} from '../model/run.ts';

/** The first of the names that are spelt alike but for case and punctuation, by that plain spelling. */
const byPlainName = memo((named: ReadonlyMap<string, unknown>): Map<string, string> => {
  return new Map([...named.keys()].reverse().map(name => [plainName(name), name]));
});

/** The logged name of the metric that a typed name means: exactly, in another spelling, or as a role. */
export function findMetric(run: Run, name: string): string | undefined {
  if (run.metrics.has(name)) return name;
  const role = isRole(name) ? findRole(run.metrics, name) : undefined;
  return role ?? byPlainName(run.metrics).get(plainName(name));
}

const CONFIG_SYNONYMS: Readonly<Record<string, string>> = {lr: 'learning_rate', learning_rate: 'lr'};

/** A setting by its key, another spelling of it, or the end of a dotted key when only one ends so. */
export function findSetting({config}: Run, key: string): ConfigValue | undefined {
  if (config.has(key)) return config.get(key);
  const spellings = byPlainName(config);
  const wanted = plainName(key);
  const endsSo = (end: string): string[] => [...config.keys()].filter(known => known.endsWith(`.${end}`));
  for (const spelling of [wanted, CONFIG_SYNONYMS[wanted] ?? wanted]) {
    const spelt = spellings.get(spelling);
    const found = spelt === undefined ? endsSo(spelling) : [spelt];
    if (found.length === 1) return config.get(found[0]);
  }
  return undefined;
}

export function isGlob(pattern: string): boolean {
  return /[*?]|\{.*,.*\}/.test(pattern);
}

/** Names are not paths here: `*` matches slashes too, and letter case is ignored. */
export function globMatcher(pattern: string): (name: string) => boolean {
  const flat = (text: string): string => text.replaceAll('/', '\u2215');
  const matches = picomatch(flat(pattern).replace(/[()|+]/g, '\\$&'), {nocase: true, dot: true, nonegate: true});
  return name => matches(flat(name));
}

/**
 * The runs that a pattern means: the one of that name, else those that match it as a glob or hold it as a part. A name
 * is only as long as it has to be, so when none matches, the run's files and the folders above it are tried.
 */
export function findRuns(runs: readonly Run[], pattern: string): Run[] {
  const part = pattern.toLowerCase().replace(/^\.\/|\/$/g, '');
  const glob = isGlob(pattern) ? globMatcher(`*/${pattern}`) : undefined;
  const paths = (run: Run): string[] => [
    run.folder,
    ...run.files.flatMap(({path}) => [path, path.replace(/\.\w+$/, '')]),
  ];
  const tests: ((run: Run) => boolean)[] = [
    run => run.name === pattern,
    run => (glob ? glob(`./${run.name}`) : run.name.toLowerCase().includes(part)),
    run => paths(run).some(path => (glob ? glob(path) : `/${path}/`.toLowerCase().includes(`/${part}/`))),
  ];
  const test = tests.find(each => runs.some(each));
  return test ? runs.filter(test) : [];
}

const BOOKKEEPING =
  /(?:^|_)(?:epoch|steps?|runtime|time|timing|per_s|per_sec(?:ond)?|tps|throughput|tflops|mfu|mem|memory|samples|tokens|ms|walltime|gputime|batch_size|iterations)(?:_|$)/;

/** Whether a metric tells of the machine's speed or the trainer's counting, and not of the model. */
export function isBookkeeping(name: string): boolean {
  const plain = plainName(name);
  return BOOKKEEPING.test(plain) && !/loss|acc|reward/.test(plain);
}

/** A run's metrics, those that a researcher looks at first coming first. */
export const metricsByInterest = memo((run: Run): string[] => {
  const lead = (['loss', 'eval_loss'] as const).flatMap(role => findRole(run.metrics, role) ?? []);
  const optimiser = (['grad_norm', 'lr'] as const).flatMap(role => findRole(run.metrics, role) ?? []);
  const groups: string[][] = [[], [], []];
  for (const name of run.metrics.keys()) groups[rankOf(name)].push(name);
  return [...new Set([...lead, ...groups[0], ...optimiser, ...groups[1], ...groups[2]])];
});

const ranks = new Map<string, number>();

/** Held-out metrics come first and bookkeeping last. Sweeps repeat the same few names. */
function rankOf(name: string): number {
  let rank = ranks.get(name);
  if (rank === undefined) {
    if (isBookkeeping(name)) rank = 2;
    else rank = isHeldOut(name) ? 0 : 1;
    ranks.set(name, rank);
  }
  return rank;
}

/** The one metric that stands for a run: its loss or, without one, the most telling that it has. */
export function headlineOf(run: Run): string | undefined {
  const loss = findRole(run.metrics, 'loss') ?? findRole(run.metrics, 'eval_loss');
  if (loss) return loss;
  const names = metricsByInterest(run);
  const optimiser = [findRole(run.metrics, 'grad_norm'), findRole(run.metrics, 'lr')];
  return (
    names.find(name => /reward.*mean|^reward$/i.test(name)) ?? names.find(name => !optimiser.includes(name)) ?? names[0]
  );
}
