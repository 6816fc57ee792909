/** TensorBoard's debiased moving average, over every point. Non-finite values pass through and leave it untouched. */
export function smooth(values: Float64Array, weight: number): Float64Array {
  const smoothed = new Float64Array(values.length);
  let average = 0;
  let bias = 1;
  for (let index = 0; index < values.length; index++) {
    const value = values[index];
    if (Number.isFinite(value)) {
      average = weight * average + (1 - weight) * value;
      // Stopping at zero keeps the bias out of the subnormal numbers, which are many times slower.
      bias = bias < 1e-20 ? 0 : bias * weight;
      smoothed[index] = average / (1 - bias);
    } else {
      smoothed[index] = value;
    }
  }
  return smoothed;
}
