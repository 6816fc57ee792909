import {HEAD_BYTES} from '../../src/formats/format.ts';
import {formatOf} from '../../src/formats/index.ts';

/** What `read` gave, as `{metric: {step: value}}`. For data without two values at one step. */
export const curves = ({series}) =>
  Object.fromEntries(
    Object.entries(series).map(([name, {step, value}]) => [
      name,
      Object.fromEntries(step.map((at, index) => [at, value[index]])),
    ]),
  );

/** The name of the format that claims the content. */
export const claimant = (content, path = '/runs/a/file') =>
  formatOf(Buffer.from(content).subarray(0, HEAD_BYTES), path)?.name;

export const everyByte = content => [...Buffer.from(content).keys()];
