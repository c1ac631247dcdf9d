import { computeTextDigest } from "./store/store.ts";

/** With fewer reviewed notes, a bootstrap over the held-out ones says nothing. */
export const minEvaluationNoteCount = 10;
const heldOutFraction = 1 / 3;

/**
 * Returns the indexes of the notes to evaluate on, or none if there are too few distinct texts. The choice depends on
 * hashes of the texts, so it is not biased by the order of review, and copies of one text are on the same side.
 */
export function selectHeldOutIndexes(texts: readonly string[]): number[] {
  const digests = texts.map(computeTextDigest);
  const distinctDigests = [...new Set(digests)].sort();
  if (distinctDigests.length < minEvaluationNoteCount) return [];
  const heldOut = new Set(distinctDigests.slice(0, Math.ceil(heldOutFraction * distinctDigests.length)));
  return digests.flatMap((digest, index) => (heldOut.has(digest) ? index : []));
}
