import { ensureCapacity, sampleEvenly } from "../../core/collections.ts";
import { findTopK } from "../../ml/top-k.ts";
import type { BoostedTrees } from "../../ml/trees/boosted-trees.ts";
import { predictProbabilities } from "../../ml/trees/tree-scorer.ts";
import type { CandidateSet, ConjunctCandidate } from "../candidates/candidates.ts";
import { isA, type RoleNumber } from "../ontology-index/hierarchy.ts";
import type { DefinitionParse } from "../parsing/definition-parser.ts";
import { compatibilityFeatures } from "./compatibility-features.ts";
import { competitionFeatures, scoreFeatures } from "./competition-features.ts";
import { RerankContext } from "./context.ts";
import { baseFeatures } from "./features.ts";
import { profileFeatures } from "./profile-features.ts";
import { residualFeatures } from "./residual-features.ts";

const contextFeatures = [
  ...scoreFeatures,
  ...profileFeatures,
  ...competitionFeatures,
  ...compatibilityFeatures,
  ...residualFeatures,
];
const baseFeatureFunctions = baseFeatures.map(({ compute }) => compute);
const contextFeatureFunctions = contextFeatures.map(({ compute }) => compute);

/** The stored name of each column of the feature matrix. */
export const featureNames: readonly string[] = [...baseFeatures, ...contextFeatures].map(
  ({ storedName }) => storedName,
);
export const baseFeatureCount: number = baseFeatureFunctions.length;

/** A role with fewer uses has too little data for the ranker to override a text that names it. */
export const minRoleUseCount = 10;

/** The shortlist has up to this many parents, and as many restrictions. */
const shortlistLength = 20;
/** Candidates with a lower first-stage probability are not reranked. */
const minRerankProbability = 0.004;
/** The minimum score of a fallback parent. A general parent adds no recall, so it must rarely be wrong. */
export const fallbackParentScore = 0.85;
/** The fraction of similar terms that must be under a class for it to be a fallback parent despite its score. */
const minAncestorVote = 0.7;

/**
 * Each tree ensemble outputs two probabilities: that a curator states the conjunct, and that the curated axioms entail
 * it.
 */
export interface DefinerModel {
  /** The features that it was trained with, in any order. The trees refer to columns of `featureNames`. */
  readonly features: readonly string[];
  /** Scores each candidate independently. */
  readonly firstStage: BoostedTrees;
  /** Rescores the shortlist, with features that compare the candidates. */
  readonly reranker: BoostedTrees;
  /** The training precision of the conjuncts that the parse stated explicitly, indexed by `getLiteralKind`. */
  readonly literalPrecisions: readonly number[];
}

/**
 * Returns an index from 0 to 3 that distinguishes a genus from a restriction, and a complete parse from a partial one.
 */
export function getLiteralKind(role: RoleNumber, { isComplete }: DefinitionParse): number {
  return 2 * Number(role === isA) + Number(isComplete);
}

/** The features of one term's candidates, in row-major order. The next term overwrites them. */
let featureMatrix = new Float32Array(0);

/** Returns a view of the candidate's features, of which only those computed so far are valid. */
export function getFeatureRow({ rowOffset }: ConjunctCandidate): Float32Array {
  return featureMatrix.subarray(rowOffset, rowOffset + featureNames.length);
}

/** Computes the base features of the candidates that have no row yet, and returns those candidates. */
export function computeBaseFeatures(candidates: CandidateSet): ConjunctCandidate[] {
  const { all, query } = candidates;
  featureMatrix = ensureCapacity(featureMatrix, all.length * featureNames.length);
  const pending = all.filter(({ rowOffset }) => rowOffset < 0);
  for (const [index, candidate] of pending.entries())
    candidate.rowOffset = (all.length - pending.length + index) * featureNames.length;
  const matrix = featureMatrix;
  for (const [column, feature] of baseFeatureFunctions.entries()) {
    for (let index = 0; index < pending.length; index++)
      matrix[pending[index].rowOffset + column] = feature(pending[index], query, candidates);
  }
  return pending;
}

/** Returns the candidates to rerank, with all of their features computed. */
export function buildShortlist(candidates: CandidateSet, firstStage: BoostedTrees): ConjunctCandidate[] {
  scoreCandidates(computeBaseFeatures(candidates), firstStage);
  const suggested = expandCandidates(candidates);
  scoreCandidates(computeBaseFeatures(candidates), firstStage);
  const selectTopK = (isParent: boolean): ConjunctCandidate[] =>
    findTopK(candidates.all, shortlistLength, ({ role, statedProbability }) =>
      (role === isA) === isParent && statedProbability > minRerankProbability ? statedProbability : 0,
    );
  const literalCandidates = candidates.all.filter((candidate) => candidate.literalLevel > 0);
  const shortlist = [...new Set([...selectTopK(true), ...selectTopK(false), ...suggested, ...literalCandidates])];
  const context = new RerankContext(candidates, shortlist);
  for (const candidate of shortlist) {
    const related = context.getRelatedCandidates(candidate);
    const start = candidate.rowOffset + baseFeatureFunctions.length;
    for (let index = 0; index < contextFeatureFunctions.length; index++)
      featureMatrix[start + index] = contextFeatureFunctions[index](candidate, related, context);
  }
  return shortlist;
}

/** Returns the shortlist, with its final scores. */
export function rankCandidates(candidates: CandidateSet, model: DefinerModel): ConjunctCandidate[] {
  const shortlist = buildShortlist(candidates, model.firstStage);
  scoreCandidates(shortlist, model.reranker);
  return shortlist;
}

/**
 * Returns the most specific ancestor of the top parents that scores at least `fallbackParentScore`. If there is none
 * and `isRequired`, returns the result of `findRequiredParent`.
 */
export function findFallbackParent(
  candidates: CandidateSet,
  { firstStage }: DefinerModel,
  isRequired: boolean,
): ConjunctCandidate | undefined {
  const { hierarchy } = candidates.query.ontologyIndex;
  const topParents = findTopK(candidates.all, 3, ({ role, statedProbability }) =>
    role === isA ? statedProbability : 0,
  );
  const ancestors = topParents.flatMap(({ target }) => hierarchy.getAncestors(target.id));
  const ancestorCandidates = ancestors.flatMap((id) => candidates.addPair(isA, id) ?? []);
  scoreCandidates(computeBaseFeatures(candidates), firstStage);
  const [parent] = findTopK(
    ancestorCandidates,
    1,
    (candidate) =>
      Number(candidate.entailedProbability >= fallbackParentScore) / hierarchy.getDescendantCount(candidate.target.id),
  );
  if (parent === undefined) return isRequired ? findRequiredParent(candidates, ancestorCandidates) : undefined;
  // Corrects for selection bias: the first of many to pass the threshold tends to be overestimated.
  parent.entailedProbability = fallbackParentScore;
  return parent;
}

/** Returns the most probable of `ancestors` above 0.5, or else the most specific that most similar terms share. */
function findRequiredParent(
  { ancestorVotes, query }: CandidateSet,
  ancestors: readonly ConjunctCandidate[],
): ConjunctCandidate | undefined {
  const [probable] = findTopK(ancestors, 1, ({ entailedProbability }) => entailedProbability - 0.5);
  if (probable !== undefined) return probable;
  const [shared] = findTopK(
    ancestors,
    1,
    ({ target }) =>
      Number((ancestorVotes.get(target.id) ?? 0) >= minAncestorVote) /
      query.ontologyIndex.hierarchy.getDescendantCount(target.id),
  );
  if (shared !== undefined) shared.entailedProbability = 0.5;
  return shared;
}

function scoreCandidates(candidates: readonly ConjunctCandidate[], trees: BoostedTrees): void {
  const probabilities = predictProbabilities(
    trees,
    featureMatrix,
    candidates.map(({ rowOffset }) => rowOffset),
  );
  for (const [index, candidate] of candidates.entries()) {
    candidate.entailedProbability = candidate.isKnown ? 1 : probabilities[2 * index + 1];
    candidate.statedProbability = candidate.isKnown
      ? 1
      : Math.min(probabilities[2 * index], candidate.entailedProbability);
  }
}

/**
 * Adds candidates related to the top candidates, and returns those that are shortlisted regardless of their first-stage
 * score.
 */
function expandCandidates(candidates: CandidateSet): ConjunctCandidate[] {
  const { query } = candidates;
  const { hierarchy, retriever } = query.ontologyIndex;
  const topCandidates = findTopK(candidates.all, 6, ({ statedProbability, entailedProbability }) =>
    statedProbability > 0.08 ? statedProbability + entailedProbability / 4 : 0,
  );
  const suggested: (ConjunctCandidate | undefined)[] = [];
  const isEntailedByTop = (conjunct: number): boolean =>
    topCandidates.some((topCandidate) => hierarchy.entails(topCandidate.conjunct, conjunct));
  for (const { conjunct, role, target, assertingClasses, statedProbability } of topCandidates) {
    for (const { item, rate } of retriever.getCooccurringConjuncts(conjunct).slice(0, 8)) {
      const candidate = candidates.add(item);
      if (rate * statedProbability > 0.06) suggested.push(candidate);
    }
    for (const parent of hierarchy.getParents(target.id)) candidates.addPair(role, parent);
    const nonLeafClasses = sampleEvenly(assertingClasses, 200).filter((id) => hierarchy.getDescendantCount(id) > 1);
    for (const id of findTopK(nonLeafClasses, 5, (id) => query.scorer.getSimilarity(id) + 1e-3))
      candidates.addPair(isA, id);
    // A class that is the intersection of probable conjuncts may be the term's direct parent.
    const intersectionClasses = nonLeafClasses.filter((id) => {
      const conjuncts =
        hierarchy.getDefinition(id).length > 0 ? hierarchy.getDefinition(id) : hierarchy.getConjuncts(id);
      return conjuncts.length > 1 && conjuncts.every(isEntailedByTop);
    });
    for (const id of intersectionClasses.slice(0, 3)) suggested.push(candidates.addPair(isA, id));
  }
  return suggested.filter((candidate) => candidate !== undefined);
}
