import patternPairs from "../../../data/languages/opposites.json" with { type: "json" };

/**
 * Pairs of French and English antonyms, as patterns for the start of their folded words or stems. Antonyms have similar
 * contexts and often similar spellings, so neither an encoder nor an edit distance distinguishes them.
 */
const antonymPatterns = patternPairs.map((pair) => pair.map((source) => new RegExp(source)));
/** Rejects most words with one test. */
const anyAntonymPattern = new RegExp(patternPairs.flat().join("|"));

/** Returns the 1-based index of the pair that matches `word`, negated for its second member, or 0 if none matches. */
export function getAntonymId(word: string): number {
  if (!anyAntonymPattern.test(word)) return 0;
  for (let pairIndex = 0; pairIndex < antonymPatterns.length; pairIndex++) {
    if (antonymPatterns[pairIndex][0].test(word)) return pairIndex + 1;
    if (antonymPatterns[pairIndex][1].test(word)) return -pairIndex - 1;
  }
  return 0;
}
