/** What two sources with points show about belonging to one training. */
import {memo} from '../../model/memo.ts';
import {isHeldOut} from '../../model/roles.ts';
import {NO_POINTS, nearest, type Series} from '../../model/series.ts';
import {agreeThroughout, compare, type Likeness} from './curves.ts';
import {type Profile, profileOf} from './profile.ts';
import type {Source} from './source.ts';

/** Seconds by which the clocks and starts of one training's writers may differ. */
const SLACK = 30;
const METRICS_COMPARED = 8;
/** Settings that a resume leaves alone. */
const DEFINING =
  /(?:^|[._/])(?:lr|learning_rate|seed|model|model_name|arch|hidden_size|num_layers|dataset|weight_decay)$/;

function memoPair<Value>(compute: (a: Source, b: Source) => Value): (a: Source, b: Source) => Value {
  const withFirst = memo((a: Source) => memo((b: Source) => compute(a, b)));
  return (a, b) => withFirst(a)(b);
}

/** The pairs of names under which two sources log the same thing. */
function sharedNames(a: Profile, b: Profile): [string, string][] {
  const pairs = new Map<string, string>();
  for (const [key, name] of a.telling) {
    const other = b.telling.get(key);
    if (other !== undefined && pairs.size < METRICS_COMPARED) pairs.set(name, other);
  }
  return [...pairs];
}

/** Whether one may hold a stretch that a resume has replaced in the other. A baseline is no attempt, so it never does. */
function mayDifferInPart(a: Source, b: Source): boolean {
  if (a.format === 'metric-arrays' || b.format === 'metric-arrays' || (a.job.named && b.job.named)) return false;
  const hasResumed = (source: Source): boolean =>
    source.format === 'trainer-state' || [...profileOf(source).metrics.values()].some(it => it.resumes.length > 0);
  return profileOf(a).last !== profileOf(b).last || hasResumed(a) || hasResumed(b);
}

/**
 * Files by one writer must agree in the lead metric and in their evaluations. Of two writers, one may print averages,
 * so any metric will do.
 */
const likenessOf = memoPair((a, b): Likeness => {
  const [one, two] = [profileOf(a), profileOf(b)];
  const strict = a.format === b.format;
  const lenient = !strict && mayDifferInPart(a, b);
  const likeness = (first: Series = NO_POINTS, second: Series = NO_POINTS): Likeness => {
    const sampled = compare(first, second, strict);
    const holds = sampled.verdict !== 'same' || lenient || agreeThroughout(first, second, strict);
    return holds ? sampled : {...sampled, verdict: 'different'};
  };
  const likenesses = sharedNames(one, two)
    .filter(([name], index) => !strict || index === 0 || isHeldOut(name))
    .map(([name, other]) => likeness(one.metrics.get(name), two.metrics.get(other)));
  const [lead = likeness(one.lead, two.lead)] = likenesses;
  if (strict) return likenesses.find(it => it.verdict === 'different') ?? lead;
  return isAlike(lead) ? lead : (likenesses.find(it => isAlike(it) && it.compared >= 3) ?? lead);
});

function isAlike({verdict}: Likeness): boolean {
  return verdict === 'same' || verdict === 'in-order';
}

/** The side called `train` holds what a file without a side does. */
function onOneSide(a: Source, b: Source): boolean {
  const sideOf = ({side = '', isSeries}: Source): string => (!isSeries && /^train(?:ing)?$/i.test(side) ? '' : side);
  return a.side === b.side || sideOf(a) === sideOf(b);
}

function differIn(a: Source, b: Source, clue: 'id' | 'title'): boolean {
  const [one, two] = [a.notes[clue], b.notes[clue]];
  return a.format === b.format && one !== undefined && two !== undefined && one !== two;
}

/** Whether one had logged its last point before the other began; false without wall times. */
function areSuccessive(a: Profile, b: Profile, slack: number): boolean {
  return a.end + slack < b.start || b.end + slack < a.start;
}

/** Whether both hold the same values: two writers of one training, or two copies of one file. */
export function areMirrors(a: Source, b: Source, leastCompared = 1): boolean {
  const [one, two] = [profileOf(a), profileOf(b)];
  if (!onOneSide(a, b) || (a.path === b.path && a.part !== b.part)) return false;
  if (a.format === b.format) {
    // Two files that were asked for by name are there to be compared, even if they are equal.
    if (a.job.named && b.job.named) return false;
    const isOther =
      a.launch !== b.launch || areSuccessive(one, two, 0) || differIn(a, b, 'id') || differIn(a, b, 'title');
    // A seeded training that is started again while the first still runs has the same values, but later.
    if (a.format === 'tfevents' && Math.abs(one.start - two.start) > 10 * SLACK) return false;
    if (isOther || one.first !== two.first || Math.abs(one.lead.value[0] / two.lead.value[0] - 1) > 1e-6) return false;
  }
  const likeness = likenessOf(a, b);
  return isAlike(likeness) && likeness.compared >= (overlap(a, b) ? leastCompared : 3);
}

/** Whether a source starts too late to be a training's beginning, going by how often it or `like` logs. */
export function startsLate(source: Source, like: Source = source): boolean {
  const {first, stride} = profileOf(source);
  return first > Math.max(1, 1.5 * (stride || profileOf(like).stride || 0));
}

/** Whether both are the beginning of a training, and not of the same one. */
export const conflict = memoPair((a, b): boolean => {
  if (a.format !== b.format || !onOneSide(a, b)) return false;
  if (a.path === b.path) return a.part !== b.part && !startsLate(a, b) && !startsLate(b, a);
  if (!overlap(a, b) || startsLate(a, b) || startsLate(b, a)) return false;
  return !isAlike(likenessOf(a, b));
});

/** Whether one writer began the same curves twice, be it with the same values. */
export function isRepeat(a: Source, b: Source): boolean {
  return a.format === b.format && overlap(a, b) && !startsLate(a, b) && !startsLate(b, a) && !areMirrors(a, b);
}

/** Whether `later` may be a resume of `earlier`: it starts after it, from a step inside it or just past its end. */
export function mayContinue(earlier: Source, later: Source): boolean {
  const [one, two] = [profileOf(earlier), profileOf(later)];
  const gap = Math.max(2 * (one.stride || two.stride || 1), 2 * (two.stride || 0), 0.1 * (one.last - one.first));
  const reach = Math.max(one.last, earlier.notes.reached ?? 0) + Math.max(gap, gapInFolder(earlier, later));
  if (!(two.first >= one.first && two.first <= reach && startsLate(later, earlier))) return false;
  // Two that start at one step are attempts from one checkpoint, if anything; they are joined through what they resume.
  if (two.first === one.first || !onOneSide(earlier, later)) return false;
  if (two.start < one.start || two.start + SLACK < one.end) return false;
  if (!overlap(earlier, later)) return false;
  // A log that merely leaves out its first few steps is no resume.
  const isWellInside = two.first - one.first >= 0.02 * (one.last - one.first);
  return (
    shareEventFolder(earlier, later) ||
    (isWellInside && !settingsDiffer(earlier, later) && !namesDiffer(earlier, later))
  );
}

/** The steps that may lie between event files of one folder: points are lost unflushed, and each evaluation may open a file. */
function gapInFolder(earlier: Source, later: Source): number {
  if (!shareEventFolder(earlier, later)) return 0;
  return isHeldOut(later.side ?? '') ? Infinity : profileOf(earlier).last;
}

/** A resume logs what was logged before. Either may have been too short to log all of it, and output is too untidy to tell. */
function namesDiffer(a: Source, b: Source): boolean {
  if (a.format !== b.format || a.format === 'job-log') return false;
  const shared = [...a.series.keys()].filter(name => b.series.has(name)).length;
  return shared < 0.75 * Math.min(a.series.size, b.series.size);
}

function settingsDiffer(a: Source, b: Source): boolean {
  for (const [key, value] of a.notes.config) {
    const other = b.notes.config.get(key);
    if (other !== undefined && other !== value && DEFINING.test(key)) return true;
  }
  return false;
}

/** Whether two resumes are branches: they ran at one time, or went over the very same steps to other results. */
export function areBranches(a: Source, b: Source): boolean {
  if (a.format !== b.format || !overlap(a, b) || areMirrors(a, b)) return false;
  const [one, two] = [profileOf(a), profileOf(b)];
  const hasFailed = [a, b].some(({notes}) => notes.stop && notes.stop.status !== 'finished');
  return (
    ranTogether(a, b) || (one.first === two.first && one.last === two.last && !hasFailed && !shareEventFolder(a, b))
  );
}

/** Event files in one folder are one experiment's, by TensorBoard's own rule. */
export function shareEventFolder(a: Source, b: Source): boolean {
  return a.format === 'tfevents' && b.format === 'tfevents' && a.launch === b.launch;
}

/** Whether both were being written at one time for longer than a hand-over takes. */
function ranTogether(a: Source, b: Source): boolean {
  const [one, two] = [profileOf(a), profileOf(b)];
  return Math.min(one.end, two.end) - Math.max(one.start, two.start) > SLACK;
}

/** How far the lead of `later` starts from where that of `earlier` stood at that step. */
export function leapBetween(earlier: Source, later: Source): number {
  const [one, two] = [profileOf(earlier).lead, profileOf(later).lead];
  return Math.abs(one.value[nearest(one.step, two.step[0])] - two.value[0]);
}

/** Whether two sources log something in common that two halves of one training would not. */
export function overlap(a: Source, b: Source): boolean {
  const {telling} = profileOf(b);
  for (const key of onOneSide(a, b) ? profileOf(a).telling.keys() : []) if (telling.has(key)) return true;
  return false;
}

/** Whether two sources without a metric in common may be halves of one training, and if so whether clocks confirm it. */
export function complement(a: Source, b: Source): 'timed' | 'untimed' | undefined {
  const [one, two] = [profileOf(a), profileOf(b)];
  const isNested = a.launch === b.launch || a.launch === a.home || b.launch === b.home;
  if (!isNested || a.path === b.path || differIn(a, b, 'id') || differIn(a, b, 'title')) return undefined;
  const sides = [a, b].filter(source => source.side !== undefined && source.format === 'tfevents');
  if (sides.some(source => source.side === 'hparams') && a.launch === b.launch) return 'untimed';
  if (Number.isFinite(one.end + two.end)) {
    // An evaluation's writer may open only when the first evaluation is due, which can be after the last training point.
    const slack =
      sides.length > 0 ? Math.min(SLACK, 1 + 0.1 * Math.max(one.end - one.start, two.end - two.start)) : SLACK;
    if (!areSuccessive(one, two, slack)) return 'timed';
    // TensorFlow's Estimator may evaluate long after it has trained, into `eval/` below its own events.
    if (sides.length > 1 || sides.some(({side}) => !side?.startsWith('eval'))) return undefined;
  }
  return fitsWithin(a, b) || fitsWithin(b, a) ? 'untimed' : undefined;
}

/** Whether `part` covers the steps of `whole`. Evaluations may lag far behind. */
function fitsWithin(part: Source, whole: Source): boolean {
  const [one, two] = [profileOf(part), profileOf(whole)];
  const isEvaluation = [...one.telling.values()].some(isHeldOut) || isHeldOut(part.side ?? '');
  return one.last <= 1.1 * two.last + (two.stride || 1) && (isEvaluation || one.last >= 0.8 * two.last);
}

/** Whether a job's output and a tracker's file span the same steps at the same times, whatever their values. */
export function coincide(a: Source, b: Source): boolean {
  const [one, two] = [profileOf(a), profileOf(b)];
  if ((a.format === 'job-log') === (b.format === 'job-log')) return false;
  const isSameLength = Math.abs(one.last - two.last) <= 2 * Math.max(one.stride, two.stride);
  return isSameLength && Math.abs(one.end - two.end) < SLACK && ranTogether(a, b);
}
