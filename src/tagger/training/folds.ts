import type { SegmentedText } from "../doc.ts";
import type { GoldDocument } from "./gold.ts";

/** Consecutive sentences of a document, given by `segmented.bounds`. */
export interface CorpusSegment {
  readonly document: GoldDocument;
  readonly segmented: SegmentedText;
  readonly fold: number;
}

/**
 * Folds are runs of adjacent documents, since adjacent documents are often parts of one text. Only a document that
 * would fill a fold is split, so that a corpus of one or two documents still has `foldCount` folds.
 */
export function splitIntoFolds(documents: readonly GoldDocument[], foldCount: number): CorpusSegment[] {
  const foldLength = documents.reduce((sum, { segmented }) => sum + segmented.tokens.count, 1) / foldCount;
  let tokenOffset = 0;
  return documents.flatMap((document) => {
    const { bounds, tokens } = document.segmented;
    const runs = tokens.count < foldLength ? [bounds] : splitIntoRuns(bounds, foldCount);
    return runs.map((runBounds) => {
      const length = runBounds[runBounds.length - 1] - runBounds[0];
      tokenOffset += length;
      return {
        document,
        segmented: { ...document.segmented, bounds: runBounds },
        fold: Math.floor((tokenOffset - length / 2) / foldLength),
      };
    });
  });
}

function splitIntoRuns(bounds: readonly number[], foldCount: number): number[][] {
  const runLength = Math.ceil(bounds.length / (4 * foldCount));
  const runCount = Math.ceil((bounds.length - 1) / runLength);
  return Array.from({ length: runCount }, (_, run) => bounds.slice(run * runLength, (run + 1) * runLength + 1));
}
