import { sampleEvenly, sumBy } from "../../core/collections.ts";
import { findTopK } from "../../ml/top-k.ts";
import type { Id } from "../../owl/model/syntax.ts";
import type { CandidateSet, ConjunctCandidate } from "../candidates/candidates.ts";
import type { Query } from "../candidates/query.ts";
import { type Conjunct, isA } from "../ontology-index/hierarchy.ts";
import type { ConjunctProfile } from "../ontology-index/term-retriever.ts";

/** Candidates with a lower first-stage probability are too uninformative to compare the others with. */
const minLikelyProbability = 0.03;
const maxLikelyCount = 16;

/** The other candidates of a shortlist, grouped by their relation to one candidate. */
interface RelatedCandidates {
  /** The likely candidates that entail it. */
  readonly narrower: readonly ConjunctCandidate[];
  /** The likely candidates that it entails. */
  readonly wider: readonly ConjunctCandidate[];
  /** The likely candidates, excluding this one. */
  readonly others: readonly ConjunctCandidate[];
  /** The likely parents that neither entail it nor are entailed by it. */
  readonly otherParents: readonly ConjunctCandidate[];
  readonly profile: ConjunctProfile;
}

/** A shortlist with its first-stage scores, from which the reranker's features are computed. */
export class RerankContext {
  readonly candidates: CandidateSet;
  readonly shortlist: readonly ConjunctCandidate[];
  private readonly likelyCandidates: readonly ConjunctCandidate[];
  /** For each conjunct that a likely candidate entails, those candidates. */
  private readonly premisesByConjunct = new Map<Conjunct, readonly ConjunctCandidate[]>();
  /** For each candidate, the affinity of the term's words with its asserting classes and their descendants. */
  readonly affinities = new Map<ConjunctCandidate, number>();
  private readonly nearestAsserting = new Map<ConjunctCandidate, readonly Id[]>();
  private readonly roleFractions = new Map<ConjunctCandidate, Float32Array>();

  constructor(candidates: CandidateSet, shortlist: readonly ConjunctCandidate[]) {
    this.candidates = candidates;
    this.shortlist = shortlist;
    this.likelyCandidates = findTopK(shortlist, maxLikelyCount, ({ statedProbability }) =>
      statedProbability >= minLikelyProbability ? statedProbability : 0,
    );
    const { ontologyIndex, buffers, searchWords } = candidates.query;
    for (const candidate of shortlist) {
      const descendantDocuments = ontologyIndex.retriever.sampleDescendantDocuments(candidate.conjunct);
      this.affinities.set(
        candidate,
        ontologyIndex.retriever.texts.computeLogLikelihoodRatio(
          descendantDocuments,
          buffers.hasWord,
          searchWords.text.length,
        ),
      );
    }
  }

  getRelatedCandidates(candidate: ConjunctCandidate): RelatedCandidates {
    const { hierarchy, retriever } = this.candidates.query.ontologyIndex;
    const others = this.likelyCandidates.filter((other) => other !== candidate);
    const narrower = this.getPremises(candidate.conjunct).filter((other) => other !== candidate);
    const wider = others.filter((other) => hierarchy.entails(candidate.conjunct, other.conjunct));
    const otherParents = others.filter(
      (other) => other.role === isA && !narrower.includes(other) && !wider.includes(other),
    );
    return { narrower, wider, others, otherParents, profile: retriever.getProfile(candidate.conjunct) };
  }

  /** Estimates the probability that the term has `conjunct`, which need not be a candidate. */
  estimateProbability(conjunct: Conjunct, excluded: ConjunctCandidate): number {
    const pooled = sumBy(this.getPremises(conjunct), (premise) =>
      premise === excluded ? 0 : premise.statedProbability,
    );
    return Math.max(this.candidates.find(conjunct)?.entailedProbability ?? 0, Math.min(1, pooled));
  }

  /** Returns, for each role, the fraction of the candidate's asserting classes that have it in another conjunct. */
  getRoleFractions(candidate: ConjunctCandidate): Float32Array {
    const { hierarchy } = this.candidates.query.ontologyIndex;
    return this.roleFractions.getOrInsertComputed(candidate, () => {
      const fractions = new Float32Array(hierarchy.roles.length);
      const sampledClasses = sampleEvenly(candidate.assertingClasses, 30);
      for (const classId of sampledClasses) {
        const others = hierarchy.getConjuncts(classId).filter((conjunct) => conjunct !== candidate.conjunct);
        for (const role of new Set(others.map((other) => hierarchy.getRole(other))))
          fractions[role] += 1 / (sampledClasses.length + 0.5);
      }
      return fractions;
    });
  }

  /** Returns the mean of `getValue` over the asserting classes of `candidate` that are most similar to the term, or -1. */
  averageOverNearestAsserting(candidate: ConjunctCandidate, getValue: (id: Id, query: Query) => number): number {
    const { query } = this.candidates;
    const nearest = this.nearestAsserting.getOrInsertComputed(candidate, () =>
      findTopK(sampleEvenly(candidate.assertingClasses, 60), 3, (id) => query.scorer.getSimilarity(id) + 1e-6),
    );
    return nearest.length === 0 ? -1 : sumBy(nearest, (id) => getValue(id, query)) / nearest.length;
  }

  /** Returns the likely candidates that entail `conjunct`. */
  private getPremises(conjunct: Conjunct): readonly ConjunctCandidate[] {
    const { hierarchy } = this.candidates.query.ontologyIndex;
    return this.premisesByConjunct.getOrInsertComputed(conjunct, () =>
      this.likelyCandidates.filter((premise) => hierarchy.entails(premise.conjunct, conjunct)),
    );
  }
}

export type ContextFeature = (
  candidate: ConjunctCandidate,
  related: RelatedCandidates,
  context: RerankContext,
) => number;

export function getStatedProbability(candidate: ConjunctCandidate): number {
  return candidate.statedProbability;
}

/** Whether both are parents, or both are restrictions. */
export function isSameKind(candidate: ConjunctCandidate, other: ConjunctCandidate): boolean {
  return (candidate.role === isA) === (other.role === isA);
}
