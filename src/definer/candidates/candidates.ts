import { findTopK, findTopKIndices } from "../../ml/top-k.ts";
import type { Id } from "../../owl/model/syntax.ts";
import { type Conjunct, isA, type RoleNumber } from "../ontology-index/hierarchy.ts";
import type { ClassPhrase } from "../parsing/definition-parser.ts";
import type { Word } from "../parsing/word-interner.ts";
import { findAnalogies } from "./analogy.ts";
import type { Query } from "./query.ts";
import type { SimilarityStats } from "./similarity.ts";
import { TargetClass } from "./target.ts";

/**
 * Co-occurrence statistics of a conjunct with the words of one field: the maximum rate, the maximum overlap of a word's
 * terms with the asserting classes, and the sum of squared rates.
 */
export interface WordPrediction {
  rate: number;
  overlap: number;
  sum: number;
}

/** A conjunct that the term may have, with the evidence from each candidate source. */
export class ConjunctCandidate {
  readonly conjunct: Conjunct;
  readonly role: RoleNumber;
  readonly target: TargetClass;
  readonly assertingClasses: readonly Id[];
  readonly assertingClassSimilarity: SimilarityStats;
  /** The fraction of the neighbours that assert it, weighted by their similarity to the power of 5 and of 2. */
  closeVote = 0;
  wideVote = 0;
  /** Its weight in the linear combination of neighbours that best approximates the term's text, and its label. */
  textBlend = 0;
  labelBlend = 0;
  /** The number of mentioned classes that assert it, weighted by the location of the mention. */
  mentionVote = 0;
  /** The rank of the first neighbour that asserts it. */
  firstVoterRank = 99;
  maxAnalogyStrength = 0;
  totalAnalogyStrength = 0;
  /** The maximum coverage of the term's label by the text of a class that asserts it. */
  describingCoverage = 0;
  /** 1 if the parse states it through an observed link phrase, 2 if through the role's name or as the genus, else 0. */
  literalLevel = 0;
  /** The curator specified it, or the term already has it. */
  isKnown = false;
  /** The probability that a curator would state it, and that the curated axioms entail it. */
  statedProbability = 0;
  entailedProbability = 0;
  /** The offset of its row in the ranker's feature matrix, or -1 before its features are computed. */
  rowOffset = -1;

  constructor(conjunct: Conjunct, target: TargetClass, query: Query) {
    const { hierarchy } = query.ontologyIndex;
    this.conjunct = conjunct;
    this.role = hierarchy.getRole(conjunct);
    this.target = target;
    this.assertingClasses = hierarchy.getAssertingClasses(conjunct);
    this.assertingClassSimilarity = query.scorer.computeStats(this.assertingClasses);
  }
}

function computeRoleNameCoverage({ ontologyIndex: { hierarchy, links, names }, buffers }: Query): Float32Array {
  const computeCoverage = (words: readonly Word[]): number => {
    const sumWeights = (subset: readonly Word[]): number =>
      subset.reduce((sum, word) => sum + names.getWeight(word), 0);
    const presentWords = words.filter((word) => buffers.locations[word] !== 0);
    // Of two fully covered names, the longer is less likely to match by chance.
    return presentWords.length === 0 ? 0 : sumWeights(presentWords) / sumWeights(words) + presentWords.length / 100;
  };
  return Float32Array.from(links.roleWords, (roleNames, role) =>
    hierarchy.roleUseCounts[role] > 0 ? Math.max(0, ...roleNames.map(computeCoverage)) : 0,
  );
}

/** The candidates for one term. */
export class CandidateSet {
  readonly query: Query;
  readonly all: ConjunctCandidate[] = [];
  /** For each role, the fraction of the neighbours that use it. */
  readonly roleVotes: Float32Array;
  /** For each role, the fraction of its name that the term contains. */
  readonly roleNameCoverage: Float32Array;
  /** For each class, the fraction of the neighbours that are its descendants. */
  readonly ancestorVotes = new Map<Id, number>();
  /** For each class, the weighted number of mentioned classes that are its descendants, or have a restriction to it. */
  readonly mentionedDescendantVotes = new Map<Id, number>();
  readonly mentionedReferrerVotes = new Map<Id, number>();
  readonly predictions = { label: new Map<Conjunct, WordPrediction>(), text: new Map<Conjunct, WordPrediction>() };
  private readonly byConjunct = new Map<Conjunct, ConjunctCandidate>();
  private readonly targets = new Map<Id, TargetClass>();

  constructor(query: Query) {
    this.query = query;
    this.roleVotes = new Float32Array(query.ontologyIndex.hierarchy.roles.length);
    this.roleNameCoverage = computeRoleNameCoverage(query);
    this.addFromNeighbours();
    this.addFromParse();
    this.addFromNames();
    this.addPredictions("label", 20);
    this.addPredictions("text", 20);
    this.addFromDescribingTerms();
    this.addBlend("text");
    this.addBlend("label");
    this.addFromMentionedTerms();
    for (const { conjunct, strength } of findAnalogies(query)) {
      const candidate = this.add(conjunct);
      if (candidate === undefined) continue;
      candidate.maxAnalogyStrength = Math.max(candidate.maxAnalogyStrength, strength);
      candidate.totalAnalogyStrength += strength;
    }
  }

  find(conjunct: Conjunct): ConjunctCandidate | undefined {
    return this.byConjunct.get(conjunct);
  }

  getTargetClass(id: Id): TargetClass {
    return this.targets.getOrInsertComputed(id, () => new TargetClass(this.query, id));
  }

  /** Returns undefined for a new term, for the term itself, and for a descendant of the term as a parent. */
  add(conjunct: Conjunct): ConjunctCandidate | undefined {
    const existing = this.byConjunct.get(conjunct);
    if (existing !== undefined) return existing;
    const { id, ontologyIndex } = this.query;
    const { hierarchy } = ontologyIndex;
    const [role, target] = [hierarchy.getRole(conjunct), hierarchy.getTarget(conjunct)];
    if (!hierarchy.has(target) || target === id) return undefined;
    if (role === isA && id !== undefined && hierarchy.getAncestors(target).includes(id)) return undefined;
    const candidate = new ConjunctCandidate(conjunct, this.getTargetClass(target), this.query);
    this.byConjunct.set(conjunct, candidate);
    this.all.push(candidate);
    return candidate;
  }

  addPair(role: RoleNumber, target: Id): ConjunctCandidate | undefined {
    return this.add(this.query.ontologyIndex.hierarchy.createConjunct(role, target));
  }

  private addFromNeighbours(): void {
    const { query, roleVotes, ancestorVotes } = this;
    const { hierarchy } = query.ontologyIndex;
    const computeVoteWeights = (power: number): number[] => {
      const weights = query.nearest.overall.map((id) => query.scorer.getSimilarity(id) ** power);
      const total = weights.reduce((sum, weight) => sum + weight, 0);
      return weights.map((weight) => weight / total);
    };
    const [closeWeights, wideWeights] = [computeVoteWeights(5), computeVoteWeights(2)];
    for (const [rank, id] of query.nearest.overall.entries()) {
      const conjuncts = hierarchy.getConjuncts(id);
      for (const role of new Set(conjuncts.map((conjunct) => hierarchy.getRole(conjunct))))
        roleVotes[role] += wideWeights[rank];
      for (const ancestor of hierarchy.getAncestors(id))
        ancestorVotes.set(ancestor, (ancestorVotes.get(ancestor) ?? 0) + wideWeights[rank]);
      for (const conjunct of conjuncts.slice(0, 30)) {
        const candidate = this.add(conjunct);
        if (candidate === undefined) continue;
        candidate.closeVote += closeWeights[rank];
        candidate.wideVote += wideWeights[rank];
        candidate.firstVoterRank = Math.min(candidate.firstVoterRank, rank);
      }
    }
    for (const id of query.nearest.overall.slice(0, 12)) this.addPair(isA, id);
    for (const id of query.nearest.overall.slice(0, 6)) this.addAsFiller(id, 1);
  }

  private addBlend(field: "label" | "text"): void {
    const { scorer, nearest, ontologyIndex } = this.query;
    const { retriever, hierarchy } = ontologyIndex;
    const terms = nearest[field];
    const weights = (field === "label" ? retriever.labels : retriever.texts).fitRidgeWeights(
      terms.map((id) => retriever.documents[id]),
      terms.map((id) => (field === "label" ? scorer.getLabelCosine(id) : scorer.getTextCosine(id))),
    );
    for (const [index, weight] of weights.entries()) {
      for (const conjunct of hierarchy.getConjuncts(terms[index]).slice(0, 30)) {
        const candidate = weight > 0.04 ? this.add(conjunct) : this.find(conjunct);
        if (candidate !== undefined) candidate[field === "label" ? "labelBlend" : "textBlend"] += weight;
      }
    }
  }

  /** A definition mentions the term's siblings, parts and neighbours, whose conjuncts often apply to the term too. */
  private addFromMentionedTerms(): void {
    const { mentions, text, label } = this.query;
    const seen = new Set<Id>();
    for (const { target, doc, from, isInner } of mentions.slice(0, 60)) {
      if (isInner || seen.has(target)) continue;
      seen.add(target);
      this.addFromMentionedTerm(target, doc === label ? 1.5 : from < text.definingEnd ? 1 : 0.4);
    }
  }

  private addFromMentionedTerm(id: Id, weight: number): void {
    const { hierarchy } = this.query.ontologyIndex;
    const addVote = (votes: Map<Id, number>, classId: Id): void =>
      void votes.set(classId, (votes.get(classId) ?? 0) + weight);
    for (const ancestor of hierarchy.getAncestors(id).slice(1)) addVote(this.mentionedDescendantVotes, ancestor);
    for (const conjunct of hierarchy.getInheritedRestrictions(id))
      addVote(this.mentionedReferrerVotes, hierarchy.getTarget(conjunct));
    for (const conjunct of hierarchy.getConjuncts(id).slice(0, 8)) {
      const candidate =
        weight >= 1 && this.roleVotes[hierarchy.getRole(conjunct)] > 0.1 ? this.add(conjunct) : this.find(conjunct);
      if (candidate !== undefined) candidate.mentionVote += weight;
    }
  }

  private addFromParse(): void {
    const { genus, clauses, laterClauses } = this.query.parse;
    const addLiteral = (role: RoleNumber, phrase: ClassPhrase, literalLevel: number): void => {
      for (const { target } of phrase.mentions) {
        const candidate = this.addPair(role, target);
        if (candidate !== undefined) candidate.literalLevel = Math.max(candidate.literalLevel, literalLevel);
      }
    };
    if (genus !== undefined) addLiteral(isA, genus, 2);
    for (const { roles, filler } of [...clauses, ...laterClauses])
      for (const { role, isName } of roles) addLiteral(role, filler, isName ? 2 : 1);
  }

  private addFromNames(): void {
    const { mentions, buffers, ontologyIndex } = this.query;
    const mentioned = new Set(mentions.slice(0, 80).map(({ target }) => target));
    for (const id of new Set([
      ...mentioned,
      ...ontologyIndex.names.findNearestClasses(buffers.presentWords, buffers.presence, 50),
    ])) {
      if (!ontologyIndex.hierarchy.has(id)) continue;
      this.addPair(isA, id);
      this.addAsFiller(id, mentioned.has(id) ? 2 : 1);
    }
    const mentionedRoles = findTopKIndices(this.roleNameCoverage, 3).filter(
      (role) => this.roleNameCoverage[role] > 0.9,
    );
    for (const { target, isInner } of mentions.slice(0, 20)) {
      if (!isInner) for (const role of mentionedRoles) this.addPair(role, target);
    }
  }

  /**
   * Adds restrictions to `id` with the roles that it already fills, that the role classifier predicts, and that the
   * neighbours use most.
   */
  private addAsFiller(id: Id, frequentRoleCount: number): void {
    const { hierarchy, roleClassifier } = this.query.ontologyIndex;
    const scoreRestriction = (conjunct: Conjunct): number =>
      hierarchy.getAssertingClasses(conjunct).length * (0.02 + this.roleVotes[hierarchy.getRole(conjunct)]);
    for (const conjunct of findTopK(hierarchy.getRestrictionsByFiller(id), frequentRoleCount + 1, scoreRestriction))
      this.add(conjunct);
    for (const probabilities of this.getTargetClass(id).roleProbabilities) {
      for (const classIndex of findTopKIndices(probabilities, 3, roleClassifier.roles.length)) {
        if (probabilities[classIndex] > (frequentRoleCount > 1 ? 0.008 : 0.03))
          this.addPair(roleClassifier.roles[classIndex], id);
      }
    }
    for (const role of findTopKIndices(this.roleVotes, frequentRoleCount + 1)) {
      if (this.roleVotes[role] > 0.25) this.addPair(role, id);
    }
  }

  private addPredictions(field: "label" | "text", count: number): void {
    const { retriever, hierarchy } = this.query.ontologyIndex;
    const predictions = this.predictions[field];
    for (const word of this.query.searchWords[field]) {
      for (const { item, rate, count: jointCount } of retriever.getConjunctsForWord(word, field)) {
        const prediction = predictions.getOrInsertComputed(item, () => ({ rate: 0, overlap: 0, sum: 0 }));
        prediction.rate = Math.max(prediction.rate, rate);
        prediction.overlap = Math.max(
          prediction.overlap,
          (rate * jointCount) / (hierarchy.getAssertingClasses(item).length + 1),
        );
        prediction.sum += rate * rate;
      }
    }
    const best = findTopK(predictions, count, ([, { rate, overlap, sum }]) => rate + 2 * overlap + sum / 2);
    for (const [conjunct] of best) this.add(conjunct);
    const head = this.query.searchWords.heads[field === "label" ? 0 : 1];
    for (const { item } of retriever.getConjunctsForWord(head, field).slice(0, 4)) this.add(item);
  }

  /** A term whose definition mentions this term is often its parent, its whole or its sibling. */
  private addFromDescribingTerms(): void {
    const { scorer, nearest, ontologyIndex } = this.query;
    for (const id of nearest.describing) {
      const coverage = scorer.getLabelCoverage(id);
      if (coverage < 0.4) break;
      this.addPair(isA, id);
      this.addAsFiller(id, 1);
      for (const conjunct of ontologyIndex.hierarchy.getConjuncts(id).slice(0, 10)) {
        const candidate = this.add(conjunct);
        if (candidate !== undefined) candidate.describingCoverage = Math.max(candidate.describingCoverage, coverage);
      }
    }
  }
}
