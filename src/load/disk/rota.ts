/** Things up to `age` seconds quiet are visited every `period` seconds, or less often to stay within `rate` a second. */
export type Tier = {readonly age: number; readonly period: number; readonly rate: number};

/** How often rounds are made, in seconds. */
export const ROUND = 0.25;

/** Decides what to poll in each round: the lively often, the quiet seldom, and never more than a fixed number. */
export class Rota<Item extends {readonly activeAt: number}> {
  readonly #lanes: {tier: Tier; queue: Set<Item>; credit: number}[];

  /** The last tier takes all that the others do not. */
  constructor(tiers: readonly Tier[]) {
    this.#lanes = tiers.map(tier => ({tier, queue: new Set(), credit: 0}));
  }

  /** Queues an item behind the others of its age. `now` and `activeAt` are Unix seconds. */
  add(item: Item, now: number): void {
    const lane = this.#lanes.find(({tier}) => now - item.activeAt <= tier.age) ?? this.#lanes[this.#lanes.length - 1];
    lane.queue.add(item);
  }

  /** Takes out the items whose turn it is; those that are to stay must be added again. */
  round(): Item[] {
    const due: Item[] = [];
    for (const lane of this.#lanes) {
      const {queue, tier} = lane;
      lane.credit = Math.min(lane.credit + ROUND * Math.min(queue.size / tier.period, tier.rate), queue.size);
      for (const item of queue) {
        if (lane.credit < 0.999) break;
        lane.credit--;
        queue.delete(item);
        due.push(item);
      }
    }
    return due;
  }
}
