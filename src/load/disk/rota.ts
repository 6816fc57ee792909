/** Things up to `age` seconds quiet are visited every `period` seconds, or less often to stay within `rate` a second. */
export type Tier = {readonly age: number; readonly period: number; readonly rate: number};

/** How often rounds are made, in seconds. */
export const ROUND = 0.25;

/** Decides what to poll in each round: the lively often, the quiet seldom, and never more than a fixed number. */
export class Rota<Item> {
  /** Each queue holds its items with the time at which they are due, which ascends. */
  readonly #lanes: readonly {readonly tier: Tier; readonly queue: Map<Item, number>}[];
  /** Seconds' worth of rounds so far. */
  #time = 0;

  /** The last tier takes all that the others do not. */
  constructor(tiers: readonly Tier[]) {
    this.#lanes = tiers.map(tier => ({tier, queue: new Map()}));
  }

  /** Queues an item behind the others that have been quiet for about as many seconds. */
  add(item: Item, age: number): void {
    const {tier, queue} = this.#lanes.find(lane => age <= lane.tier.age) ?? this.#lanes[this.#lanes.length - 1];
    queue.set(item, this.#time + tier.period);
  }

  /** Takes out the items whose turn it is; those that are to stay must be added again. */
  round(): Item[] {
    this.#time += ROUND;
    const due: Item[] = [];
    for (const {tier, queue} of this.#lanes) {
      const most = due.length + tier.rate * ROUND;
      for (const [item, dueAt] of queue) {
        if (dueAt > this.#time || due.length >= most) break;
        queue.delete(item);
        due.push(item);
      }
    }
    return due;
  }
}
