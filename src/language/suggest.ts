import {distance} from 'fastest-levenshtein';

/** The candidate that a mistyped word most likely meant, if any is close. */
export function closest(word: string, candidates: Iterable<string>): string | undefined {
  const typed = word.toLowerCase();
  const letters = (text: string): string => [...text].sort().join('');
  let best: string | undefined;
  let least = Math.max(1, typed.length / 3) + 0.6;
  for (const candidate of candidates) {
    const known = candidate.toLowerCase();
    const swapped = known.length === typed.length && letters(known) === letters(typed);
    const cost = Math.min(
      distance(typed, known),
      swapped ? 1 : typed.length > 2 && known.includes(typed) ? 1.5 : Infinity,
    );
    if (cost < least) [best, least] = [candidate, cost];
  }
  return best;
}

/** The end of a message about an unknown word: a guess, or else `otherwise`. */
export function didYouMean(word: string, candidates: Iterable<string>, otherwise: string): string {
  const guess = closest(word, candidates);
  return guess === undefined ? otherwise : `did you mean ${guess}?`;
}
