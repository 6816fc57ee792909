/** Remembers `compute` for as long as its argument lives. Runs and columns never change, so identity is their version. */
export function memo<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return key => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as Value;
  };
}

export function haveSameItems<Item>(a: readonly Item[], b: readonly Item[]): boolean {
  return a.length === b.length && a.every((item, index) => item === b[index]);
}

/** Remembers the last call, for as long as the same arguments come again. */
export function lastCall<Args extends readonly unknown[], Value>(
  compute: (...args: Args) => Value,
): (...args: Args) => Value {
  let last: {args: Args; value: Value} | undefined;
  return (...args) => {
    if (!last || !haveSameItems(args, last.args)) last = {args, value: compute(...args)};
    return last.value;
  };
}
