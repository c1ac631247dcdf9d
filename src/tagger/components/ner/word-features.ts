import { combineHashes, hashText } from "../../../core/hash.ts";
import type { SparseVector } from "../../../ml/linear/sparse-vector.ts";
import type { WordTable } from "../../../text/words.ts";

/** The capacity of a vector for the features of one word. */
export const maxWordFeatureCount = 192;

/** The number of leading features that are not subword features, in each extractor's output. The first is the bias. */
export const wordLevelFeatureCount = { spelling: 3, stem: 2 } as const;

/**
 * Fills `features` with the hashes of `word` and its suffixes. They ignore case and accents, which notes often lack.
 */
export function extractSpellingFeatures(table: WordTable, word: number, features: SparseVector): SparseVector {
  const text = table.foldedForms[word];
  const { length } = text;
  features.count = 0;
  features.add(0, 1);
  features.add(combineHashes(1, table.foldedHashes[word]), 1);
  features.add(combineHashes(2, table.singularHashes[word]), 1);
  for (let affixLength = 1; affixLength <= 5 && affixLength < length; affixLength++)
    features.add(combineHashes(4, hashText(text, length - affixLength, length)), 1);
  return features;
}

/** Fills `features` with the hashes of the stem of `word` and its character n-grams, which French and English share. */
export function extractStemFeatures(table: WordTable, word: number, features: SparseVector): SparseVector {
  const text = table.stemForms[word];
  const { length } = text;
  features.count = 0;
  features.add(0, 1);
  features.add(combineHashes(3, table.stemHashes[word]), 1);
  for (let affixLength = 2; affixLength <= 6 && affixLength < length; affixLength++) {
    features.add(combineHashes(5, hashText(text, length - affixLength, length)), 1);
    if (affixLength > 2) features.add(combineHashes(6, hashText(text, 0, affixLength)), 1);
  }
  for (let start = 0; start + 5 <= Math.min(length, 30); start++)
    features.add(combineHashes(7, hashText(text, start, start + 5)), 1);
  return features;
}

/** Returns one hash for "Aspirin" and "Paris", and another for "CD34" and "IL2". */
export function hashWordShape(surface: string): number {
  const lowerCase = surface.toLowerCase();
  let shape = 0;
  let previousClass = 0;
  for (let offset = 0; offset < Math.min(surface.length, 30); offset++) {
    const codeUnit = surface.charCodeAt(offset);
    let characterClass = codeUnit >= 48 && codeUnit <= 57 ? 1 : 2;
    if (codeUnit !== lowerCase.charCodeAt(offset)) characterClass = previousClass >= 3 ? 4 : 3;
    if (characterClass !== previousClass) shape = combineHashes(shape, characterClass);
    previousClass = characterClass;
  }
  return shape;
}
