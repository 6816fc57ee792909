import {basename} from 'node:path';
import {group, sort} from 'd3-array';
import {firstWhere} from '../../model/series.ts';
import {sortedByName} from '../order.ts';
import {stemOf} from '../paths.ts';
import {attach} from './attach.ts';
import {
  areBranches,
  areMirrors,
  coincide,
  complement,
  isRepeat,
  leapBetween,
  mayContinue,
  overlap,
  shareEventFolder,
  startsLate,
} from './evidence.ts';
import {inOrder, probeOf, profileOf} from './profile.ts';
import {type Group, hasPoints, type Source} from './source.ts';
import {anyPair, Unions, witnessesOf} from './unions.ts';

/** Up to this many are each compared with all others; more, only with that many neighbours in a telling order. */
const FEW = 48;
const NEIGHBOURS = 6;
/** What a file resumes is looked for among this many written before it, and as many after. */
const RESUMABLE = 200;

/** Divides the sources of one home into trainings. The result does not depend on the order in which they came. */
export function* cluster(all: readonly Source[]): Generator<void, Group[]> {
  if (all.length === 1 && hasPoints(all[0])) return [all];
  const sources = sortedByName(all, source => `${source.path}\0${source.part}`);
  const bundles = [...group(sources, source => (source.isTracked ? source.launch : source)).values()];
  yield;
  const logs = bundles.filter(bundle => bundle.some(hasPoints));
  const unions = new Unions(logs);
  if (logs.length > 1) {
    const witnesses = logs.flatMap(witnessesOf);
    // Profiles are remembered, so making them one at a time keeps the slices below short.
    for (const source of witnesses) {
      profileOf(source);
      yield;
    }
    joinById(unions, witnesses);
    yield* joinMirrors(unions, witnesses);
    yield* joinResumes(unions, witnesses);
    yield* joinComplements(unions);
  }
  const loose = bundles.filter(bundle => !bundle.some(hasPoints));
  return yield* attach(unions.groups, loose);
}

export function joinById(unions: Unions, sources: readonly Source[]): void {
  const known = sources.filter(source => source.notes.id !== undefined);
  for (const [first, ...rest] of group(known, ({notes, part}) => `${notes.id}\0${part}`).values()) {
    for (const source of rest) unions.join(first, source);
  }
}

/** Each item with those before it that it is to be compared with. */
function* withEarlier<Item>(items: readonly Item[]): Generator<[Item, Item[]]> {
  const reach = items.length <= FEW ? FEW : NEIGHBOURS;
  for (const [index, item] of items.entries()) yield [item, items.slice(Math.max(0, index - reach), index)];
}

function* joinMirrors(unions: Unions, sources: readonly Source[]): Generator<void> {
  const pairs: [Source, Source][] = [];
  for (const [source, others] of withEarlier(sort(sources, probeOf))) {
    for (const other of others) if (areMirrors(other, source)) pairs.push([other, source]);
    yield;
  }
  // A repeat of a seeded training mirrors the first one's files too, so the nearest claim goes first and alone.
  for (const [a, b] of sort(pairs, ([a, b]) => distance(a, b))) {
    // Hugging Face launches that all begin at the start leave one trainer state between them.
    const isShared = a.format === 'trainer-state' || b.format === 'trainer-state';
    if (isShared || !anyPair(unions.of(a), unions.of(b), isRepeat)) unions.join(a, b);
    yield;
  }
}

function distance(a: Source, b: Source): number {
  return (a.launch === b.launch ? 0 : 1e12) + Math.abs(a.modifiedAt - b.modifiedAt);
}

function* joinResumes(unions: Unions, sources: readonly Source[]): Generator<void> {
  const earliest = sources.reduce((first, source) => Math.min(first, profileOf(source).first), Infinity);
  const byAge = sort(sources, source => source.modifiedAt);
  for (const later of inOrder(sources.filter(source => profileOf(source).first > Math.max(1, earliest)))) {
    if (profileOf(later).stride > 0 && !startsLate(later)) continue;
    const at = firstWhere(byAge.length, index => byAge[index].modifiedAt >= later.modifiedAt);
    const near = byAge.slice(Math.max(0, at - RESUMABLE), at + RESUMABLE);
    const candidates = near.filter(source => mayContinue(source, later));
    if (candidates.some(source => unions.of(source) === unions.of(later))) continue;
    const open = candidates.filter(source => !witnessesOf(unions.of(source)).some(other => areBranches(other, later)));
    const earlier = likeliestBefore(later, open, unions);
    if (earlier) unions.join(earlier, later);
    yield;
  }
}

/** The one of several trainings that `later` resumes; undefined if nothing singles one out. */
function likeliestBefore(later: Source, candidates: readonly Source[], unions: Unions): Source | undefined {
  const isSettled = (sources: readonly Source[]): boolean => new Set(sources.map(it => unions.of(it))).size <= 1;
  if (isSettled(candidates)) return candidates.at(0);
  // Writers into one folder overwrite each other's checkpoints, so the last before it is the one that it loaded.
  if (candidates.every(source => shareEventFolder(source, later))) return inOrder(candidates).at(-1);
  const namesakes = candidates.filter(source => isNamedAfter(later, source));
  if (namesakes.length > 0 && isSettled(namesakes)) return namesakes[0];
  const [best, ...rest] = sort(candidates, source => leapBetween(source, later));
  const rivals = rest.filter(source => leapBetween(source, later) <= 3 * leapBetween(best, later));
  return isSettled([best, ...rivals]) ? best : undefined;
}

function isNamedAfter(later: Source, earlier: Source): boolean {
  if (later.notes.title !== undefined && later.notes.title === earlier.notes.title) return true;
  const stem = stemOf(earlier.path);
  const name = basename(later.path);
  return name !== basename(earlier.path) && name.startsWith(stem) && /^[._-]/.test(name.slice(stem.length));
}

/** Joins groups that log different things about one training, where each has only one such partner. */
function* joinComplements(unions: Unions): Generator<void> {
  const startOf = (sources: Group): number => profileOf(witnessesOf(sources)[0]).start || 0;
  const offers: {a: Source; b: Source; gap: number; isTimed: boolean}[] = [];
  for (const [two, others] of withEarlier(sort(unions.groups, startOf))) {
    for (const one of others.filter(other => fit(other, two))) {
      const [[a], [b]] = [witnessesOf(one), witnessesOf(two)];
      const isTimed = anyPair(one, two, coincide) || anyPair(one, two, (x, y) => complement(x, y) === 'timed');
      if (!isTimed && !anyPair(one, two, (x, y) => complement(x, y) === 'untimed')) continue;
      offers.push({a, b, gap: Math.abs(startOf(one) - startOf(two)), isTimed});
    }
    yield;
  }
  const partners = group(
    offers.flatMap(({a, b}) => [
      [a, b],
      [b, a],
    ]),
    ([source]) => source,
  );
  const hasRival = (source: Source, partner: Source): boolean =>
    (partners.get(source) ?? []).some(
      ([, other]) => unions.of(other) !== unions.of(partner) && !fit(unions.of(other), unions.of(partner)),
    );
  for (const {a, b, isTimed} of sort(offers, offer => (offer.isTimed ? offer.gap : Infinity))) {
    const isClear = isTimed || !(hasRival(a, b) || hasRival(b, a));
    if (isClear && fit(unions.of(a), unions.of(b))) unions.join(a, b);
    yield;
  }
}

function fit(one: Group, two: Group): boolean {
  return !anyPair(one, two, (a, b) => overlap(a, b) && !coincide(a, b));
}
