const POWERS: Readonly<Record<string, number>> = {k: 3, m: 6, b: 9, g: 9, t: 12};
const TAIL = String.raw`(?:e[+-]?\d+|[kmbgt])?(?![\p{L}\p{N}_])`;

export const NUMBER = new RegExp(String.raw`(?:\d+(?:\.\d+)?|\.\d+)${TAIL}`, 'iuy');
/** A number where a step is expected, so that a comma groups digits instead of ending an item. */
export const STEP = new RegExp(String.raw`(?:\d{1,3}(?:[,_]\d{3})+|\d+)(?:\.\d+)?${TAIL}`, 'iuy');

/** The value of text that `NUMBER` or `STEP` matched. A suffix shifts the decimal point, so 1.1k is exactly 1100. */
export function numberOf(text: string): number {
  return Number(text.replace(/[,_]/g, '').replace(/[kmbgt]$/i, suffix => `e${POWERS[suffix.toLowerCase()]}`));
}

/** The step that a whole word spells, if it does. */
export function stepOf(word: string): number | undefined {
  STEP.lastIndex = 0;
  return STEP.exec(word)?.[0] === word ? numberOf(word) : undefined;
}
