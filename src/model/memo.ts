/** Remembers `compute` for as long as its argument lives. Runs and columns never change, so identity is their version. */
export function memo<Key extends object, Value>(compute: (key: Key) => Value): (key: Key) => Value {
  const known = new WeakMap<Key, Value>();
  return key => {
    if (!known.has(key)) known.set(key, compute(key));
    return known.get(key) as Value;
  };
}
