import {conflict} from './evidence.ts';
import {type Group, hasPoints, type Source} from './source.ts';

/** A tracker's folder may hold thousands of files; the first few stand for them. */
const WITNESSES = 24;

export function witnessesOf(group: Group): Group {
  return group.filter(hasPoints).slice(0, WITNESSES);
}

export function anyPair(one: Group, two: Group, holds: (a: Source, b: Source) => boolean): boolean {
  const others = witnessesOf(two);
  return witnessesOf(one).some(a => others.some(b => holds(a, b)));
}

/** Groups of sources that grow by being joined, but never into one that holds two trainings. */
export class Unions {
  readonly #groupOf = new Map<Source, Group>();
  readonly #groups: Set<Group>;

  constructor(groups: readonly Group[]) {
    this.#groups = new Set(groups);
    for (const group of groups) for (const source of group) this.#groupOf.set(source, group);
  }

  get groups(): Group[] {
    return [...this.#groups];
  }

  of(source: Source): Group {
    return this.#groupOf.get(source) ?? [source];
  }

  /** Joins the groups of two sources, unless they conflict. */
  join(a: Source, b: Source): void {
    const [one, two] = [this.of(a), this.of(b)];
    if (one === two || anyPair(one, two, conflict)) return;
    const joined = [...one, ...two];
    this.#groups.delete(one);
    this.#groups.delete(two);
    this.#groups.add(joined);
    for (const source of joined) this.#groupOf.set(source, joined);
  }
}
