import { findMaxValue, sumBy } from "../../core/collections.ts";
import type { ConjunctCandidate } from "../candidates/candidates.ts";
import { wordLocation } from "../candidates/query.ts";
import type { ContextFeature, RerankContext } from "./context.ts";
import { defineFeature, type NamedFeature } from "./features.ts";

/** The reranker's features that weigh the term's words which a candidate's name has and the other names lack. */
export const residualFeatures: readonly NamedFeature<ContextFeature>[] = [
  defineFeature("unexplainedLabel", (candidate, { others }, context) =>
    computeUnexplainedWeight(candidate, others, context, wordLocation.label),
  ),
  defineFeature("unexplainedText", (candidate, { others }, context) =>
    computeUnexplainedWeight(candidate, others, context, wordLocation.definingSentence | wordLocation.laterSentence),
  ),
  defineFeature("unexplainedByRole", (candidate, { others }, context) =>
    computeUnexplainedWeight(
      candidate,
      others.filter((other) => other.role === candidate.role),
      context,
      wordLocation.label | wordLocation.definingSentence | wordLocation.laterSentence,
    ),
  ),
];

/**
 * Returns the weight of the term's words at `locations` that are in the name of `candidate` and not in the names of
 * `others`.
 */
function computeUnexplainedWeight(
  candidate: ConjunctCandidate,
  others: readonly ConjunctCandidate[],
  context: RerankContext,
  locations: number,
): number {
  const { buffers, ontologyIndex } = context.candidates.query;
  return sumBy(candidate.target.best.words, (word) => {
    if ((buffers.locations[word] & locations) === 0) return 0;
    const explained = findMaxValue(others, (other) =>
      other.target.best.words.includes(word) ? other.statedProbability : 0,
    );
    return ontologyIndex.names.weights[word] * (1 - explained);
  });
}
