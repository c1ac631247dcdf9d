import { findMaxValue, sumBy } from "../../core/collections.ts";
import type { ConjunctCandidate } from "../candidates/candidates.ts";
import { type ContextFeature, getStatedProbability, isSameKind } from "./context.ts";
import { defineFeature, type NamedFeature } from "./features.ts";

/** The first stage's outputs, as features of the reranker. */
export const scoreFeatures: readonly NamedFeature<ContextFeature>[] = [
  defineFeature("stated", getStatedProbability),
  defineFeature("entailed", ({ entailedProbability }) => entailedProbability),
];

/**
 * The reranker's features that compare a candidate's first-stage score with those of its competitors. In a stored name,
 * "kind" is parent or restriction.
 */
export const competitionFeatures: readonly NamedFeature<ContextFeature>[] = [
  defineFeature("sameSpanRival", (candidate, { others }) =>
    findMaxValue(others, (other) =>
      other.target !== candidate.target && hasOverlappingAnchors(candidate, other) ? other.statedProbability : 0,
    ),
  ),
  defineFeature("rank", (candidate, _, { shortlist }) =>
    sumBy(shortlist, (other) =>
      Number(isSameKind(candidate, other) && other.statedProbability > candidate.statedProbability),
    ),
  ),
  defineFeature(
    "leadOverKind",
    (candidate, { others }) =>
      candidate.statedProbability -
      findMaxValue(others, (other) => (isSameKind(candidate, other) ? other.statedProbability : 0)),
  ),
  defineFeature("kindSum", (candidate, { others }) =>
    sumBy(others, (other) => (isSameKind(candidate, other) ? other.statedProbability : 0)),
  ),
  defineFeature("roleSum", (candidate, { others }) =>
    sumBy(others, (other) => (other.role === candidate.role ? other.statedProbability : 0)),
  ),
  defineFeature(
    "leadOverRole",
    (candidate, { others }) =>
      candidate.statedProbability -
      findMaxValue(others, (other) => (other.role === candidate.role ? other.statedProbability : 0)),
  ),
  defineFeature("sameTarget", (candidate, { others }) =>
    findMaxValue(others, (other) => (other.target === candidate.target ? other.statedProbability : 0)),
  ),
  defineFeature("narrowerSum", (_, { narrower }) => sumBy(narrower, getStatedProbability)),
  defineFeature("narrowerBest", (_, { narrower }) => findMaxValue(narrower, (other) => other.entailedProbability)),
  defineFeature("widerSum", (_, { wider }) => sumBy(wider, getStatedProbability)),
  defineFeature("widerBest", (_, { wider }) => findMaxValue(wider, getStatedProbability)),
  defineFeature("widerCount", (_, { wider }) => sumBy(wider, (other) => other.entailedProbability)),
  defineFeature("widerDoubt", (_, { wider }) => findMaxValue(wider, (other) => 1 - other.entailedProbability)),
  defineFeature("otherParentSum", (_, { otherParents }) => sumBy(otherParents, getStatedProbability)),
  defineFeature("otherParentBest", (_, { otherParents }) => findMaxValue(otherParents, getStatedProbability)),
];

function hasOverlappingAnchors({ target }: ConjunctCandidate, other: ConjunctCandidate): boolean {
  return target.anchors.some(({ doc, from, to }) =>
    other.target.anchors.some((anchor) => anchor.doc === doc && anchor.from < to && from < anchor.to),
  );
}
