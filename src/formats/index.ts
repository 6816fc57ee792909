import type {Format} from './format.ts';

/** Every format, the surest signatures first: the first that claims a file reads it. */
export const FORMATS: readonly Format[] = [];

export function formatOf(head: Buffer, path: string): Format | undefined {
  return FORMATS.find(format => format.claims(head, path));
}
