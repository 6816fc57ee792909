/** What the made-up runs are built from. */

/** Contents by path. */
export type Files = Record<string, string | Buffer>;

/** Seeded draws from the standard normal distribution. */
export function normals(seed: number): () => number {
  let state = (seed * 2654435761) % 2147483647 || 1;
  const uniform = () => {
    state = (state * 48271) % 2147483647;
    return state / 2147483647;
  };
  return () => Math.sqrt(-2 * Math.log(uniform())) * Math.cos(2 * Math.PI * uniform());
}

/** `every`, twice `every` and so on, up to `last`. */
export function stepsTo(last: number, every: number): number[] {
  return Array.from({length: Math.floor(last / every)}, (_, index) => (index + 1) * every);
}

/** From `first` towards `last`, half of the way by step `half`, and ever more slowly. */
export function falling(step: number, first: number, last: number, half: number): number {
  return last + (first - last) / (1 + step / half);
}

export function linearSchedule(step: number, peak: number, warmUp: number, total: number): number {
  return peak * Math.min(step / warmUp, (total - step) / (total - warmUp));
}

export function cosineSchedule(step: number, peak: number, warmUp: number, total: number): number {
  if (step < warmUp) return (peak * step) / warmUp;
  return peak * (0.55 + 0.45 * Math.cos((Math.PI * (step - warmUp)) / (total - warmUp)));
}

export function rounded(value: number, digits = 5): number {
  return Number(value.toPrecision(digits));
}

/** Unix seconds of a time in January 2026, UTC. */
export function january(day: number, hour: number, minute = 0): number {
  return Date.UTC(2026, 0, day, hour, minute) / 1000;
}

/** As "2026-01-12 09:30:00". */
export function stamp(seconds: number): string {
  return new Date(seconds * 1000).toISOString().slice(0, 19).replace('T', ' ');
}

export function lines(rows: string[], ending = '\n'): string {
  return rows.map(row => row + ending).join('');
}

/** Stands in for what `torch.save` writes: an empty zip archive. */
export const TORCH_FILE = Buffer.concat([Buffer.from('PK\x05\x06'), Buffer.alloc(18)]);

/** A whole safetensors file with one small tensor of zeros. */
export function safetensors(): Buffer {
  const header = JSON.stringify({'classifier.bias': {dtype: 'F32', shape: [64], data_offsets: [0, 256]}});
  const length = Buffer.alloc(8);
  length.writeUInt32LE(header.length);
  return Buffer.concat([length, Buffer.from(header), Buffer.alloc(256)]);
}
