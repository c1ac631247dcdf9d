import { getPaddedWidth, type SparseVector } from "../../../ml/linear/sparse-vector.ts";

/** A word has one score vector for each position that it can have relative to a span. */
export const positionSlot = {
  first: 0,
  last: 1,
  only: 2,
  any: 3,
  before: 4,
  after: 5,
  twoBefore: 6,
  twoAfter: 7,
} as const;

/** The first four slots come from `SpanWeights.word`, and the others from `SpanWeights.context`. */
export const slotsPerWeightTable = 4;
export const positionSlotCount = 2 * slotsPerWeightTable;

/** A vector has a score for no entity, one for each group, and last the pruner's: the log-odds of any entity. */
export function getVectorWidth(groupCount: number): number {
  return getPaddedWidth(groupCount + 2);
}

/**
 * Lists the vectors whose sum scores the span `[from, to)`. `wordRows` gives the row of the word at each sentence
 * index.
 */
export function listVectors(wordRows: Int32Array, from: number, to: number, vectors: SparseVector): void {
  vectors.count = 0;
  vectors.add(wordRows[from - 2] * positionSlotCount + positionSlot.twoBefore, 1);
  vectors.add(wordRows[from - 1] * positionSlotCount + positionSlot.before, 1);
  vectors.add(wordRows[to] * positionSlotCount + positionSlot.after, 1);
  vectors.add(wordRows[to + 1] * positionSlotCount + positionSlot.twoAfter, 1);
  vectors.add(wordRows[from] * positionSlotCount + positionSlot.first, 1);
  for (let index = from; index < to; index++) vectors.add(wordRows[index] * positionSlotCount + positionSlot.any, 1);
  if (to - from === 1) vectors.add(wordRows[from] * positionSlotCount + positionSlot.only, 1);
  vectors.add(wordRows[to - 1] * positionSlotCount + positionSlot.last, 1);
}

/** Adds to a word's `first`, `last` and `only` vectors the vectors that always occur with them. */
export function mergeVectors(vectors: Float32Array, width: number): void {
  for (let column = 0; column < width; column++) {
    const anyScore = vectors[column + positionSlot.any * width];
    vectors[column + positionSlot.only * width] +=
      vectors[column + positionSlot.first * width] + vectors[column + positionSlot.last * width] + anyScore;
    vectors[column + positionSlot.first * width] += anyScore;
    vectors[column + positionSlot.last * width] += anyScore;
  }
}
