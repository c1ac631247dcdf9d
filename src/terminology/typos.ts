import { hashSplicedText } from "../core/hash.ts";

/** In a shorter stem, a missing or extra letter too often gives another word. */
const minLengthForIndel = 7;
const minLengthForTransposition = 6;
/** The first letters distinguish prefixes, such as "hypo" and "hyper", and the last ones "-ome" and "-isme". */
const protectedPrefixLength = 3;
const protectedSuffixLength = 2;
const letters = [..."abcdefgilmnoprstuvx"];
const vowels = [..."aeiou"];

/** Returns the `hashText` of each string that differs from `stem` by two swapped letters, other than the first. */
export function hashTranspositions(stem: string): number[] {
  const hashes: number[] = [];
  for (let offset = 1; stem.length >= minLengthForTransposition && offset + 1 < stem.length; offset++)
    hashes.push(hashSplicedText(stem, offset, offset + 2, stem[offset + 1] + stem[offset]));
  return hashes;
}

/**
 * Returns the `hashText` of each stem of which `stem` is a likely misspelling: by swapped letters or, inside a long word,
 * by one missing letter, extra letter or wrong vowel.
 */
export function hashTypoCorrections(stem: string): number[] {
  const hashes = hashTranspositions(stem);
  if (stem.length < minLengthForIndel) return hashes;
  for (let offset = protectedPrefixLength; offset < stem.length - protectedSuffixLength; offset++) {
    hashes.push(hashSplicedText(stem, offset, offset + 1, ""));
    for (const letter of letters) hashes.push(hashSplicedText(stem, offset, offset, letter));
    if (!vowels.includes(stem[offset])) continue;
    for (const vowel of vowels) hashes.push(hashSplicedText(stem, offset, offset + 1, vowel));
  }
  return hashes;
}
