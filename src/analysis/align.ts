import {gather, interpolate, pick, type Series, sameColumn} from '../model/series.ts';

/** The indexes at which two ascending columns agree. The nth value at a repeated step is paired with the other's nth. */
function sharedIndexes(a: Float64Array, b: Float64Array): [Uint32Array, Uint32Array] {
  const inA = new Uint32Array(Math.min(a.length, b.length));
  const inB = new Uint32Array(inA.length);
  let count = 0;
  for (let i = 0, j = 0; i < a.length && j < b.length; ) {
    if (a[i] < b[j]) i++;
    else if (a[i] > b[j]) j++;
    else {
      inA[count] = i++;
      inB[count++] = j++;
    }
  }
  return [inA.subarray(0, count), inB.subarray(0, count)];
}

/** Both series on the steps that they share. */
export function align(a: Series, b: Series): [Series, Series] {
  if (sameColumn(a.step, b.step)) return [a, b];
  const [inA, inB] = sharedIndexes(a.step, b.step);
  const left = pick(a, inA);
  return [left, {step: left.step, value: gather(b.value, inB)}];
}

/** Every step of the ascending columns, each as often as the column that repeats it most. */
export function unionOf(columns: readonly Float64Array[]): Float64Array {
  return [...new Set(columns)].reduce((a, b) => {
    if (a.length === 0 || sameColumn(a, b)) return b;
    const all = new Float64Array(a.length + b.length);
    let count = 0;
    for (let i = 0, j = 0; i < a.length || j < b.length; ) {
      const next = j === b.length || a[i] < b[j] ? a[i] : b[j];
      if (a[i] === next) i++;
      if (b[j] === next) j++;
      all[count++] = next;
    }
    return all.subarray(0, count);
  }, new Float64Array());
}

/** `interpolate` at each entry of an ascending column. */
export function resample(xs: Float64Array, values: Float64Array, at: Float64Array): Float64Array {
  if (sameColumn(xs, at)) return values;
  let after = 0;
  return at.map(x => {
    while (after < xs.length && xs[after] < x) after++;
    return interpolate(xs, values, x, after);
  });
}
