/** `value` held to `[low, high]`. Where that is empty, as the indexes of an empty list are, it gives `low`. */
export function clamp(value: number, low: number, high: number): number {
  return Math.max(low, Math.min(high, value));
}
