import { sumBy } from "../../core/collections.ts";
import { findTopK } from "../../ml/top-k.ts";
import type { BoostedTrees } from "../../ml/trees/boosted-trees.ts";
import { predictProbabilities } from "../../ml/trees/tree-scorer.ts";
import type { PatternCandidate, PatternCandidateSet } from "./candidates.ts";
import { PatternContext, patternFeatures } from "./features.ts";

const shortlistLength = 5;
const minRerankProbability = 0.01;

/** Each ensemble outputs the probability that a candidate equals the curated logical definition. */
export interface PatternModel {
  /** Scores each candidate independently. */
  readonly firstStage: BoostedTrees;
  /** Rescores the best candidate of each of the top definitions, with features that compare them. */
  readonly reranker: BoostedTrees;
}

/** The features that the reranker adds, in the order in which `buildPatternShortlist` computes them. */
const contextFeatureNames = ["firstStage", "bestOther", "otherSum", "sameFillersSum", "samePatternSum"];

export const patternFeatureNames: readonly string[] = [
  ...patternFeatures.map(({ storedName }) => storedName),
  ...contextFeatureNames,
];

/** One term's candidates, reduced to what the rankers use. */
export interface PatternRows {
  /** A row of `patternFeatures` for each candidate. */
  readonly features: Float32Array;
  /** For each candidate, the index of the first that has the same definition, the same fillers and the same pattern. */
  readonly groups: readonly { readonly definition: number; readonly fillers: number; readonly pattern: number }[];
}

export interface RankedPatternCandidate extends PatternCandidate {
  readonly probability: number;
}

/** The conjunct ranker must have scored `candidates.conjuncts`. */
export function computePatternRows(candidates: PatternCandidateSet): PatternRows {
  const context = new PatternContext(candidates);
  const features = new Float32Array(candidates.all.length * patternFeatures.length);
  let cell = 0;
  for (const candidate of candidates.all)
    for (const { compute } of patternFeatures) features[cell++] = compute(candidate, context);
  const firstIndices = new Map<unknown, number>();
  const groups = candidates.all.map(({ key, fillers, pattern }, index) => ({
    definition: firstIndices.getOrInsert(key, index),
    fillers: firstIndices.getOrInsert(`fillers ${fillers.map(({ target }) => target.id)}`, index),
    pattern: firstIndices.getOrInsert(pattern, index),
  }));
  return { features, groups };
}

/** Returns the candidates to rerank, by index, each with a row of `patternFeatureNames`. */
export function buildPatternShortlist(
  { features, groups }: PatternRows,
  firstStage: BoostedTrees,
): { index: number; row: Float32Array }[] {
  const width = patternFeatures.length;
  const probabilities = predictProbabilities(
    firstStage,
    features,
    groups.map((_, index) => index * width),
  );
  const bestByDefinition = new Map<number, number>();
  for (const [index, { definition }] of groups.entries())
    if (probabilities[index] > probabilities[bestByDefinition.getOrInsert(definition, index)])
      bestByDefinition.set(definition, index);
  const shortlist = findTopK(
    bestByDefinition.values(),
    shortlistLength,
    (index) => probabilities[index] - minRerankProbability,
  );
  return shortlist.map((index) => {
    const others = shortlist.filter((other) => other !== index);
    const sumOthers = (group?: "fillers" | "pattern"): number =>
      sumBy(others, (other) =>
        group === undefined || groups[other][group] === groups[index][group] ? probabilities[other] : 0,
      );
    const row = new Float32Array(patternFeatureNames.length);
    row.set(features.subarray(index * width, (index + 1) * width));
    row.set(
      [probabilities[index], probabilities[others[0]] ?? 0, sumOthers(), sumOthers("fillers"), sumOthers("pattern")],
      width,
    );
    return { index, row };
  });
}

/** Returns the index and probability of the best distinct definitions, most probable first. They sum to at most 1. */
export function rankPatternRows(rows: PatternRows, model: PatternModel): { index: number; probability: number }[] {
  const shortlist = buildPatternShortlist(rows, model.firstStage);
  const cells = Float32Array.from(shortlist.flatMap(({ row }) => [...row]));
  const probabilities = [
    ...predictProbabilities(
      model.reranker,
      cells,
      shortlist.map((_, rank) => rank * patternFeatureNames.length),
    ),
  ];
  const total = Math.max(
    1,
    sumBy(probabilities, (probability) => probability),
  );
  return shortlist
    .map(({ index }, rank) => ({ index, probability: probabilities[rank] / total }))
    .sort((a, b) => b.probability - a.probability);
}

export function rankPatternCandidates(candidates: PatternCandidateSet, model: PatternModel): RankedPatternCandidate[] {
  return rankPatternRows(computePatternRows(candidates), model).map(({ index, probability }) => ({
    ...candidates.all[index],
    probability,
  }));
}
