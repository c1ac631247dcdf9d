import type { StoredFormat } from "../../io/container.ts";
import { getPackagePath } from "../../io/files.ts";
import { createUnknownFeatureError } from "../errors.ts";
import { type PatternModel, patternFeatureNames } from "../patterns/ranker.ts";

export const bundledPatternModelPath = getPackagePath("models", "patterns.model");

interface StoredPatternModel extends PatternModel {
  readonly features: readonly string[];
}

/** Only the bundled model has this format, so its features must be exactly those of this version. */
export const patternModelFormat: StoredFormat<PatternModel, StoredPatternModel> = {
  kind: "pattern model",
  version: 1,
  serialize: ({ firstStage, reranker }) => ({ features: patternFeatureNames, firstStage, reranker }),
  deserialize({ features, firstStage, reranker }, file): PatternModel {
    const mismatch = features.find((name, column) => name !== patternFeatureNames[column]);
    if (mismatch !== undefined) throw createUnknownFeatureError(file, mismatch);
    return { firstStage, reranker };
  },
};
