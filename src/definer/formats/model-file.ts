import type { StoredFormat } from "../../io/container.ts";
import type { BoostedTrees } from "../../ml/trees/boosted-trees.ts";
import { createUnknownFeatureError } from "../errors.ts";
import { type DefinerModel, featureNames } from "../ranking/ranker.ts";

export const definerModelFormat: StoredFormat<DefinerModel, StoredDefinerModel> = {
  kind: "definer model",
  version: 1,
  serialize: serializeModel,
  deserialize: deserializeModel,
};

// The `Stored` types are the file format. A change to one needs a new version and a migration.

interface StoredDefinerModel {
  readonly features: readonly string[];
  readonly screen: StoredTrees;
  readonly judge: StoredTrees;
  readonly literalPrecisions: readonly number[];
}

interface StoredTrees {
  readonly biases: Float32Array;
  readonly roots: Int32Array;
  /** For each node, an index into the model's `features`. */
  readonly features: Uint16Array;
  readonly thresholds: Float32Array;
  readonly branches: Int32Array;
  readonly leaves: Float32Array;
}

function serializeModel(model: DefinerModel): StoredDefinerModel {
  const indices = featureNames.map((name) => model.features.indexOf(name));
  return {
    features: model.features,
    screen: serializeTrees(model.firstStage, indices),
    judge: serializeTrees(model.reranker, indices),
    literalPrecisions: model.literalPrecisions,
  };
}

function deserializeModel(stored: StoredDefinerModel, file: string): DefinerModel {
  const columns = stored.features.map((name) => featureNames.indexOf(name));
  if (columns.includes(-1)) throw createUnknownFeatureError(file, stored.features[columns.indexOf(-1)]);
  return {
    features: stored.features,
    firstStage: deserializeTrees(stored.screen, columns),
    reranker: deserializeTrees(stored.judge, columns),
    literalPrecisions: stored.literalPrecisions,
  };
}

function serializeTrees(trees: BoostedTrees, indices: readonly number[]): StoredTrees {
  return {
    biases: trees.biases,
    roots: trees.roots,
    features: remapFeatures(trees.features, indices),
    thresholds: trees.thresholds,
    branches: trees.branches,
    leaves: trees.leaves,
  };
}

function deserializeTrees(stored: StoredTrees, columns: readonly number[]): BoostedTrees {
  return {
    biases: stored.biases,
    roots: stored.roots,
    features: remapFeatures(stored.features, columns),
    thresholds: stored.thresholds,
    branches: stored.branches,
    leaves: stored.leaves,
  };
}

/** Replaces each element of `features` by `mapping[element]`. Returns `features` itself if `mapping` is the identity. */
function remapFeatures(features: Uint16Array, mapping: readonly number[]): Uint16Array {
  return mapping.every((target, index) => target === index) ? features : features.map((feature) => mapping[feature]);
}
