import {distance} from 'fastest-levenshtein';

/** The candidate that a mistyped word most likely meant, if any is close. */
export function closest(word: string, candidates: Iterable<string>): string | undefined {
  const typed = word.toLowerCase();
  let best: string | undefined;
  // About one slip in three letters is let through, and always a part of a name.
  let least = Math.max(1, typed.length / 3) + 0.6;
  for (const candidate of candidates) {
    const cost = costOf(typed, candidate.toLowerCase());
    if (cost < least) [best, least] = [candidate, cost];
  }
  return best;
}

/** The edit distance, but swapped letters count as one slip and a part of a name as one and a half. */
function costOf(typed: string, known: string): number {
  const edits = distance(typed, known);
  if (known.length === typed.length && sortedLetters(known) === sortedLetters(typed)) return Math.min(edits, 1);
  return typed.length > 2 && known.includes(typed) ? Math.min(edits, 1.5) : edits;
}

function sortedLetters(text: string): string {
  return [...text].sort().join('');
}

/** The end of a message about an unknown word: a guess, or else `otherwise`. */
export function didYouMean(word: string, candidates: Iterable<string>, otherwise: string): string {
  const guess = closest(word, candidates);
  return guess === undefined ? otherwise : `did you mean ${guess}?`;
}
