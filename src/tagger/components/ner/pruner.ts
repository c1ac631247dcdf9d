import { positionSlot, positionSlotCount } from "./position-slots.ts";
import { entityPosition } from "./profiles.ts";
import { type NormalizedSentence, sentenceCapacity } from "./sentence-batch.ts";
import { scoreScale, type WordVectors } from "./word-vectors.ts";

const minQuantizedScore = Math.round(scoreScale * Math.log(0.07));
/** Lower than any sum of scores. */
const forbiddenScore = -(1 << 28);

/**
 * Rejects most spans at the cost of one addition each. It sums the pruner column of the vectors of `listVectors`,
 * regrouped into a start score and an end score. An offset is a token's position in its sentence.
 */
export class SpanPruner {
  private readonly vectors: WordVectors;
  private readonly startScores = new Int32Array(sentenceCapacity);
  private readonly endScores = new Int32Array(sentenceCapacity);
  private readonly singleWordScores = new Int32Array(sentenceCapacity);
  /** The maximum of `endScores` over the multi-word spans that start at this offset. */
  private readonly maxEndScores = new Int32Array(sentenceCapacity);

  constructor(vectors: WordVectors) {
    this.vectors = vectors;
  }

  /** Scans from right to left, with no branch that depends on a word. `words` are those of the sentence's batch. */
  scoreSentence(words: Int32Array, { from, to, indexOffset }: NormalizedSentence): void {
    const { startScores, endScores, singleWordScores, maxEndScores } = this;
    const { prunerScores: scores, profiles } = this.vectors;
    const { positions } = profiles;
    const { first, last, only, any, before, after, twoBefore, twoAfter } = positionSlot;

    const end = to + indexOffset;
    // The rows in `scores` of a sliding window of five words.
    let secondNextRow = words[end + 1] * positionSlotCount;
    let nextRow = words[end] * positionSlotCount;
    let row = words[end - 1] * positionSlotCount;
    let previousRow = words[end - 2] * positionSlotCount;
    let runningSum = 0;
    let maxEndScore = forbiddenScore;
    for (let index = end - 1, offset = to - from - 1; offset >= 0; index--, offset--) {
      const secondPreviousRow = words[index - 2] * positionSlotCount;
      const allowedPositions = positions[words[index]];
      const leftContextScore = scores[previousRow + before] + scores[secondPreviousRow + twoBefore];
      const rightContextScore = scores[nextRow + after] + scores[secondNextRow + twoAfter];
      const endPenalty = getPenaltyUnlessSet(allowedPositions & entityPosition.last);
      const endScore = (rightContextScore + scores[row + last] - runningSum + endPenalty) | 0;
      runningSum = (runningSum + scores[row + any]) | 0;
      const startPenalty = getPenaltyUnlessSet(allowedPositions & entityPosition.first);
      startScores[offset] = leftContextScore + scores[row + first] + runningSum + startPenalty;
      endScores[offset] = endScore;
      singleWordScores[offset] = scores[row + only];
      maxEndScores[offset] = maxEndScore;
      maxEndScore = getBranchlessMax(
        endScore,
        (maxEndScore + getPenaltyUnlessSet(allowedPositions & entityPosition.inner)) | 0,
      );
      secondNextRow = nextRow;
      nextRow = row;
      row = previousRow;
      previousRow = secondPreviousRow;
    }
  }

  /** Returns an upper bound on the length of an accepted span that starts at `offset`: 0, 1 or `maxLength`. */
  getMaxSpanLength(offset: number, maxLength: number): number {
    if (this.startScores[offset] + this.maxEndScores[offset] >= minQuantizedScore) return maxLength;
    return this.acceptSpan(offset, 1) ? 1 : 0;
  }

  /** Whether the span of `length` tokens at `offset` reaches the threshold. */
  acceptSpan(offset: number, length: number): boolean {
    const singleWordScore = length === 1 ? this.singleWordScores[offset] : 0;
    return this.startScores[offset] + this.endScores[offset + length - 1] + singleWordScore >= minQuantizedScore;
  }
}

function getPenaltyUnlessSet(bit: number): number {
  return ((bit - 1) >> 31) & forbiddenScore;
}

function getBranchlessMax(a: number, b: number): number {
  return (a - ((a - b) & ((a - b) >> 31))) | 0;
}
