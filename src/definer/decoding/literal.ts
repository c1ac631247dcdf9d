import { findTopKIndices } from "../../ml/top-k.ts";
import type { Id } from "../../owl/model/syntax.ts";
import { type CandidateSet, ConjunctCandidate } from "../candidates/candidates.ts";
import type { Query } from "../candidates/query.ts";
import { isA, type RoleNumber } from "../ontology-index/hierarchy.ts";
import type { LinkRole } from "../ontology-index/link-phrases.ts";
import { cue, isHeadFirst } from "../parsing/cues.ts";
import type { ClassPhrase, RelationClause } from "../parsing/definition-parser.ts";
import { type FieldRange, modality } from "../parsing/field-doc.ts";
import { type ClassMention, isExact } from "../parsing/mentions.ts";
import { type DefinerModel, getLiteralKind, minRoleUseCount } from "../ranking/ranker.ts";

/** An ontology with fewer parents, or fewer restrictions, has too little data for statistics about them. */
const minAxiomCount = 50;
/** The minimum score of each conjunct of an equivalence. */
const minDefiningScore = 0.5;

/** Combines the rule-based parse of the defining sentence with the ranker's scores. */
export class LiteralDefinition {
  /** The ranked candidates that the parse does not rule out, and those that only the parse generates. */
  readonly pool: ConjunctCandidate[];
  /** For each restriction, the restrictions on its filler. */
  readonly nested = new Map<ConjunctCandidate, ConjunctCandidate[]>();
  readonly candidateByClause = new Map<RelationClause, ConjunctCandidate>();
  /** The parent that the sentence starts with. */
  readonly genus: ConjunctCandidate | undefined;
  /** The conjuncts that express exactly the meaning of the sentence, if there are such. */
  readonly defining: readonly ConjunctCandidate[] | undefined;
  /** A clause of the sentence has a hedge, or says more than its role. */
  readonly hasQualifiedClause: boolean;
  private readonly candidates: CandidateSet;
  private readonly model: DefinerModel;

  constructor(candidates: CandidateSet, ranked: readonly ConjunctCandidate[], model: DefinerModel, minScore: number) {
    this.candidates = candidates;
    this.model = model;
    this.pool = [...ranked];
    const { parse, ontologyIndex } = candidates.query;
    const { roleUseCounts } = ontologyIndex.hierarchy;
    const hasFewRestrictions = roleUseCounts.reduce((sum, count) => sum + count) - roleUseCounts[isA] < minAxiomCount;
    const lacksTrainingData = ({ parentClause, roles }: RelationClause): boolean =>
      parentClause !== undefined ||
      roles.some(
        ({ role, isName }) =>
          isName && (hasFewRestrictions || (parse.isComplete && roleUseCounts[role] < minRoleUseCount)),
      );
    for (const clause of [...parse.clauses, ...parse.laterClauses]) {
      const roles = clause.roles.map(({ role }) => role);
      const candidate = this.resolvePhrase(roles, clause.filler, lacksTrainingData(clause));
      if (candidate !== undefined) this.candidateByClause.set(clause, candidate);
      if (lacksTrainingData(clause)) this.removeMentionsInLink(clause.link);
    }
    const isGenusTrusted = roleUseCounts[isA] < minAxiomCount || parse.clauses.some(lacksTrainingData);
    this.genus = parse.genus && this.resolvePhrase([isA], parse.genus, isGenusTrusted);
    if (isGenusTrusted && candidates.query.text.tokenCount === 0) this.addLabelHeadAsParent();
    this.addNewFillers();
    const conjuncts = [
      this.genus,
      ...parse.modifiers.map((phrase) => this.findBestRestriction(phrase)),
      ...parse.clauses.map((clause) => this.candidateByClause.get(clause)),
    ];
    const isConfident = (conjunct: ConjunctCandidate | undefined): boolean =>
      conjunct !== undefined && conjunct.entailedProbability >= Math.max(minScore, minDefiningScore);
    this.hasQualifiedClause = !parse.clauses.every((clause) => this.isFullyExpressed(clause));
    const isEquivalence =
      parse.isComplete && conjuncts.length > 1 && conjuncts.every(isConfident) && !this.hasQualifiedClause;
    const nestedCandidates = this.nestRestrictions(isEquivalence);
    this.defining = isEquivalence
      ? [...new Set(conjuncts as ConjunctCandidate[])].filter((conjunct) => !nestedCandidates.has(conjunct))
      : undefined;
  }

  /** The restrictions that the text states of the term itself, as opposed to a filler. */
  get restrictions(): ConjunctCandidate[] {
    return [...this.candidateByClause.values()].filter((candidate) => this.pool.includes(candidate));
  }

  /** Adds a new term of the batch as a candidate parent, with at least `probability`. */
  addNewParent(id: Id, probability: number): void {
    const candidate = this.getOrCreateCandidate(isA, id) as ConjunctCandidate;
    candidate.statedProbability = Math.max(candidate.statedProbability, probability);
    candidate.entailedProbability = Math.max(candidate.entailedProbability, probability);
    this.removeCandidates(
      (other) =>
        other.target === candidate.target &&
        other.role !== isA &&
        other.literalLevel === 0 &&
        other.entailedProbability < probability,
    );
  }

  /**
   * Returns the most probable candidate for a phrase. The ranker has no data on a new term of the batch, so for such a
   * term, or if `isTrusted`, an unambiguous phrase scores at least the training precision of literal conjuncts.
   */
  private resolvePhrase(
    roles: readonly RoleNumber[],
    { mentions }: ClassPhrase,
    isTrusted: boolean,
  ): ConjunctCandidate | undefined {
    const { query } = this.candidates;
    const { hierarchy } = query.ontologyIndex;
    const interpretations = roles.flatMap((role) =>
      mentions.flatMap(({ target }) => this.getOrCreateCandidate(role, target) ?? []),
    );
    const best = interpretations.toSorted((a, b) => b.statedProbability - a.statedProbability).at(0);
    if (best === undefined || mentions.length > 1 || (!isTrusted && hierarchy.has(best.target.id))) return best;
    const score = this.model.literalPrecisions[getLiteralKind(best.role, query.parse)];
    best.statedProbability = Math.max(best.statedProbability, score);
    best.entailedProbability = Math.max(best.entailedProbability, score);
    this.removeCandidates((other) => other.target === best.target && other !== best && !other.isKnown);
    // The reasoner may lack a new term's axioms, and then cannot tell that the "virus" of "zonular virus" is redundant.
    const isPartOfName = ({ role, target, isKnown }: ConjunctCandidate): boolean =>
      role === best.role &&
      !isKnown &&
      target.textMention?.isInner === true &&
      target.textMention.from >= mentions[0].from &&
      target.textMention.to <= mentions[0].to;
    if (best.role !== isA && !hierarchy.has(best.target.id)) this.removeCandidates(isPartOfName);
    return best;
  }

  private getOrCreateCandidate(role: RoleNumber, target: Id): ConjunctCandidate | undefined {
    const { hierarchy } = this.candidates.query.ontologyIndex;
    const conjunct = hierarchy.createConjunct(role, target);
    const existing = this.pool.find((candidate) => candidate.conjunct === conjunct);
    if (existing !== undefined) return existing;
    const candidate = hierarchy.has(target)
      ? this.candidates.add(conjunct)
      : new ConjunctCandidate(conjunct, this.candidates.getTargetClass(target), this.candidates.query);
    if (candidate !== undefined) this.pool.push(candidate);
    return candidate;
  }

  /**
   * Returns whether the conjunct of `clause` expresses all of its text, which has no hedge and nothing beyond the role.
   */
  private isFullyExpressed(clause: RelationClause): boolean {
    const role = this.candidateByClause.get(clause)?.role;
    const isHedged = (this.candidates.query.text.getModality(clause.filler) & ~modality.negated) !== 0;
    return (
      !isHedged && clause.roles.some((link) => link.role === role && isExhaustive(clause, link, this.candidates.query))
    );
  }

  /** The "finding" of "finding site" is not a class mention. */
  private removeMentionsInLink({ from, to }: FieldRange): void {
    const isInLink = (mention: ClassMention): boolean =>
      mention.doc.field === "definition" && mention.from >= from && mention.to <= to;
    this.removeCandidates(
      ({ target: { mentions }, isKnown }) => !isKnown && mentions.length > 0 && mentions.every(isInLink),
    );
  }

  /** With no definition and no statistics, the head of the label is the parent: a "giant cell" is a cell. */
  private addLabelHeadAsParent(): void {
    const { label, mentions } = this.candidates.query;
    const isHead = ({ from, to }: ClassMention): boolean =>
      to - from < label.tokenCount &&
      (isHeadFirst(label.language)
        ? from === 0
        : to === label.tokenCount && !label.hasCueInRange(0, from, cue.functionWord));
    const heads = mentions.filter((mention) => isHead(mention) && isExact(mention) && !mention.isInner);
    if (heads.length > 0) this.resolvePhrase([isA], { ...heads[0], mentions: heads }, true);
  }

  /** Adds each new term that is mentioned with no link phrase, with the role that the classifier predicts. */
  private addNewFillers(): void {
    const { mentions, ontologyIndex } = this.candidates.query;
    const { hierarchy, roleClassifier } = ontologyIndex;
    for (const mention of mentions) {
      if (hierarchy.has(mention.target) || mention.isInner || !isExact(mention)) continue;
      if (this.pool.some(({ target }) => target.id === mention.target)) continue;
      const probabilities = roleClassifier.classify(mention, this.candidates.query.label);
      const [classIndex] = findTopKIndices(probabilities, 1);
      if (classIndex === roleClassifier.roles.length || roleClassifier.roles[classIndex] === isA) continue;
      const candidate = this.getOrCreateCandidate(
        roleClassifier.roles[classIndex],
        mention.target,
      ) as ConjunctCandidate;
      // Mentions with no role are undersampled in training, so the classifier overestimates the other classes.
      candidate.statedProbability = candidate.entailedProbability = probabilities[classIndex] ** 2;
    }
  }

  /** Returns the most probable restriction to a modifier. */
  private findBestRestriction({ mentions }: ClassPhrase): ConjunctCandidate | undefined {
    const restrictions = this.pool.filter(
      ({ role, target }) => role !== isA && mentions.some((mention) => mention.target === target.id),
    );
    return restrictions.toSorted((a, b) => b.statedProbability - a.statedProbability).at(0);
  }

  /**
   * Removes from `pool` the restrictions that modify a filler. They are nested if `isEquivalence`, or if the ontology
   * nests under that role.
   */
  private nestRestrictions(isEquivalence: boolean): Set<ConjunctCandidate> {
    const { nestingRoles } = this.candidates.query.ontologyIndex.hierarchy;
    const nestedCandidates = new Set<ConjunctCandidate>();
    for (const [{ parentClause }, candidate] of this.candidateByClause) {
      const outerCandidate = parentClause && this.candidateByClause.get(parentClause);
      if (parentClause === undefined || outerCandidate === candidate) continue;
      nestedCandidates.add(candidate);
      if (outerCandidate === undefined || !(isEquivalence || nestingRoles.has(outerCandidate.role))) continue;
      this.nested.set(outerCandidate, [...(this.nested.get(outerCandidate) ?? []), candidate]);
    }
    this.removeCandidates((candidate) => nestedCandidates.has(candidate));
    return nestedCandidates;
  }

  private removeCandidates(shouldRemove: (candidate: ConjunctCandidate) => boolean): void {
    this.pool.splice(0, this.pool.length, ...this.pool.filter((candidate) => !shouldRemove(candidate)));
  }
}

/**
 * Returns whether a clause's link phrase expresses only `linkRole`. However often the ontology models them alike, "part
 * of the epithelium of" is more specific than "part of": it ends with a class name that is not in the role's name.
 */
export function isExhaustive(
  { link }: RelationClause,
  linkRole: LinkRole,
  { text, mentions, ontologyIndex }: Query,
): boolean {
  if (!linkRole.isExhaustive || linkRole.isName) return linkRole.isExhaustive;
  let last = link.to - 1;
  while (last > link.from && text.hasCue(last, cue.stopWord)) last--;
  if (!text.hasCue(last, cue.of)) return true;
  const roleNameWords = ontologyIndex.links.roleWords[linkRole.role].flat();
  return !mentions.some(
    (mention) =>
      mention.doc === text && mention.to === last && isExact(mention) && !roleNameWords.includes(text.words[last - 1]),
  );
}
