import { findMaxValue, sumBy } from "../../core/collections.ts";
import type { ConjunctCandidate } from "../candidates/candidates.ts";
import { type Conjunct, isA } from "../ontology-index/hierarchy.ts";
import { type ContextFeature, getStatedProbability, type RerankContext } from "./context.ts";
import { defineFeature, type NamedFeature } from "./features.ts";

/**
 * The reranker's features that measure how well a candidate agrees with the other likely ones. In a stored name,
 * "company" is co-occurrence and "kinship" is taxonomic similarity.
 */
export const compatibilityFeatures: readonly NamedFeature<ContextFeature>[] = [
  defineFeature("leastOwnConjunct", (candidate, _, context) =>
    Math.min(2, ...estimateTargetProbabilities(candidate, context, "getConjuncts")),
  ),
  defineFeature("bestOwnConjunct", (candidate, _, context) =>
    Math.max(-1, ...estimateTargetProbabilities(candidate, context, "getConjuncts")),
  ),
  defineFeature("leastOfDefinition", (candidate, _, context) =>
    Math.min(2, ...estimateTargetProbabilities(candidate, context, "getDefinition")),
  ),
  defineFeature("companySum", (candidate, { others }, context) =>
    sumBy(others, (other) => other.statedProbability * getCooccurrenceRate(other, candidate, context)),
  ),
  defineFeature("companyBest", (candidate, { others }, context) =>
    findMaxValue(others, (other) => other.statedProbability * getCooccurrenceRate(other, candidate, context)),
  ),
  defineFeature("ownCompany", (candidate, { others }, context) =>
    sumBy(others, (other) => other.entailedProbability * getCooccurrenceRate(candidate, other, context)),
  ),
  defineFeature("companyMissed", (candidate, _, context) =>
    findMaxValue(
      context.candidates.query.ontologyIndex.retriever.getCooccurringConjuncts(candidate.conjunct).slice(0, 3),
      ({ item, rate }) => rate * (1 - context.estimateProbability(item, candidate)),
    ),
  ),
  defineFeature(
    "roleAmongSiblings",
    (candidate, { otherParents }, context) =>
      sumBy(otherParents, (parent) => parent.statedProbability * context.getRoleFractions(parent)[candidate.role]) /
      (sumBy(otherParents, getStatedProbability) + 0.05),
  ),
  defineFeature("parentHasRole", (candidate, { otherParents }, context) =>
    sumBy(otherParents, (parent) => parent.statedProbability * hasRole(parent, candidate, context, false)),
  ),
  defineFeature("refinesParent", (candidate, { otherParents }, context) =>
    sumBy(otherParents, (parent) => parent.statedProbability * hasRole(parent, candidate, context, true)),
  ),
  defineFeature("fillerLeadsToOther", (candidate, { others }, context) =>
    findMaxValue(others, (other) => other.statedProbability * hasRestrictionTo(candidate, other, context)),
  ),
  defineFeature("otherLeadsToFiller", (candidate, { others }, context) =>
    findMaxValue(others, (other) => other.statedProbability * hasRestrictionTo(other, candidate, context)),
  ),
  defineFeature("kinship", (candidate, { others }, context) =>
    findMaxValue(others, (other) =>
      other.role === candidate.role
        ? other.statedProbability * computeTaxonomicSimilarity(candidate, other, context)
        : 0,
    ),
  ),
];

/**
 * For a parent, returns the probabilities that the term has each of the parent's conjuncts. For a restriction, returns
 * those of the same role with each parent of the filler.
 */
function estimateTargetProbabilities(
  candidate: ConjunctCandidate,
  context: RerankContext,
  accessor: "getConjuncts" | "getDefinition",
): number[] {
  const { hierarchy } = context.candidates.query.ontologyIndex;
  const conjuncts =
    candidate.role === isA
      ? hierarchy[accessor](candidate.target.id).slice(0, 8)
      : hierarchy.getParents(candidate.target.id).map((parent) => hierarchy.createConjunct(candidate.role, parent));
  return conjuncts.map((conjunct) => context.estimateProbability(conjunct, candidate));
}

/** Returns the fraction of the classes asserting `condition` that also assert `other`. */
function getCooccurrenceRate(condition: ConjunctCandidate, other: ConjunctCandidate, context: RerankContext): number {
  const cooccurrences = context.candidates.query.ontologyIndex.retriever.getCooccurringConjuncts(condition.conjunct);
  return cooccurrences.find(({ item }) => item === other.conjunct)?.rate ?? 0;
}

/**
 * Returns 1 if `parent` has a restriction with the role of `candidate` and, if `mustRefine`, `candidate` refines it.
 */
function hasRole(
  parent: ConjunctCandidate,
  candidate: ConjunctCandidate,
  context: RerankContext,
  mustRefine: boolean,
): number {
  const { hierarchy } = context.candidates.query.ontologyIndex;
  if (candidate.role === isA) return 0;
  const isRefinedByCandidate = (wider: Conjunct): boolean =>
    hierarchy.entails(candidate.conjunct, wider) ||
    hierarchy.getInheritedRestrictions(candidate.target.id).includes(wider);
  return Number(
    hierarchy
      .getInheritedRestrictions(parent.target.id)
      .some(
        (restriction) =>
          hierarchy.getRole(restriction) === candidate.role && (!mustRefine || isRefinedByCandidate(restriction)),
      ),
  );
}

/** Returns 1 if the target of `candidate` has a restriction to the target of `other`, as a part has to its whole. */
function hasRestrictionTo(candidate: ConjunctCandidate, other: ConjunctCandidate, context: RerankContext): number {
  const { hierarchy } = context.candidates.query.ontologyIndex;
  return Number(
    hierarchy
      .getInheritedRestrictions(candidate.target.id)
      .some((restriction) => hierarchy.getTarget(restriction) === other.target.id),
  );
}

/** Near 1 if the targets have a specific common ancestor, and near 0 if only a root is common. */
function computeTaxonomicSimilarity(
  candidate: ConjunctCandidate,
  other: ConjunctCandidate,
  context: RerankContext,
): number {
  const { hierarchy } = context.candidates.query.ontologyIndex;
  const otherAncestors = hierarchy.getAncestors(other.target.id);
  const commonAncestor = hierarchy
    .getAncestors(candidate.target.id)
    .find((ancestor) => otherAncestors.includes(ancestor));
  return commonAncestor === undefined
    ? 0
    : 1 - Math.log(hierarchy.getDescendantCount(commonAncestor)) / Math.log(hierarchy.classes.length + 1);
}
