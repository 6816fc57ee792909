import {isNarrow} from '../../render/narrow.ts';

let measure: ((text: string) => number) | undefined;

/** string-width, which is loaded and asked only for text that may hold wide or joining characters. */
export default function stringWidth(text: string): number {
  if (isNarrow(text)) return text.length;
  measure ??= require('string-width').default as (text: string) => number;
  return measure(text);
}
