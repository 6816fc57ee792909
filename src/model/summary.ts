import {memo} from './memo.ts';

/** Of the finite values in a stretch of a column. With none, `min` is Infinity, `max` -Infinity and the indexes -1. */
export type Summary = {finite: number; sum: number; min: number; minAt: number; max: number; maxAt: number};

const BLOCK = 128;
/** Per block: its finite count plus one (so that 0 means "not yet known"), sum, min, minAt, max and maxAt. */
const FIELDS = 6;

/**
 * Block summaries belong to the buffer, not to a view of it, so slices and later, longer views of a growing column all
 * reuse them. A block is only ever summed from inside a view, and what a view covers never changes.
 */
const blocksOf = memo(
  (buffer: ArrayBufferLike): Float64Array => new Float64Array(Math.ceil(buffer.byteLength / 8 / BLOCK) * FIELDS),
);

/** Summarises `[start, end)`. After the first time, this costs a step for each block instead of each value. */
export function summarize(values: Float64Array, start = 0, end = values.length): Summary {
  const summary = nothing();
  if (end - start < 4 * BLOCK) return scan(values, start, end, summary);
  const blocks = blocksOf(values.buffer);
  const base = values.byteOffset / 8;
  const firstBlock = Math.ceil((base + start) / BLOCK);
  const endBlock = Math.floor((base + end) / BLOCK);
  scan(values, start, firstBlock * BLOCK - base, summary);
  for (let block = firstBlock; block < endBlock; block++) {
    const at = block * FIELDS;
    if (blocks[at] === 0) {
      const part = scan(values, block * BLOCK - base, (block + 1) * BLOCK - base, nothing());
      blocks[at] = part.finite + 1;
      blocks[at + 1] = part.sum;
      blocks[at + 2] = part.min;
      blocks[at + 3] = part.minAt + base;
      blocks[at + 4] = part.max;
      blocks[at + 5] = part.maxAt + base;
    }
    summary.finite += blocks[at] - 1;
    summary.sum += blocks[at + 1];
    if (blocks[at + 2] < summary.min) {
      summary.min = blocks[at + 2];
      summary.minAt = blocks[at + 3] - base;
    }
    if (blocks[at + 4] > summary.max) {
      summary.max = blocks[at + 4];
      summary.maxAt = blocks[at + 5] - base;
    }
  }
  return scan(values, endBlock * BLOCK - base, end, summary);
}

function nothing(): Summary {
  return {finite: 0, sum: 0, min: Infinity, minAt: -1, max: -Infinity, maxAt: -1};
}

function scan(values: Float64Array, start: number, end: number, into: Summary): Summary {
  let {finite, sum, min, minAt, max, maxAt} = into;
  for (let index = start; index < end; index++) {
    const value = values[index];
    if (!Number.isFinite(value)) continue;
    finite++;
    sum += value;
    if (value < min) {
      min = value;
      minAt = index;
    }
    if (value > max) {
      max = value;
      maxAt = index;
    }
  }
  into.finite = finite;
  into.sum = sum;
  into.min = min;
  into.minAt = minAt;
  into.max = max;
  into.maxAt = maxAt;
  return into;
}
