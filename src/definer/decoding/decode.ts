import { findMaxValue } from "../../core/collections.ts";
import { findTopK } from "../../ml/top-k.ts";
import type { Id } from "../../owl/model/syntax.ts";
import { CandidateSet, type ConjunctCandidate } from "../candidates/candidates.ts";
import type { Query } from "../candidates/query.ts";
import type { DeclaredPatternMatcher } from "../dosdp/matcher.ts";
import type { GroupMember } from "../ontology-index/attribute-usage.ts";
import { type Conjunct, isA } from "../ontology-index/hierarchy.ts";
import { cue } from "../parsing/cues.ts";
import type { FieldDoc } from "../parsing/field-doc.ts";
import type { ClassMention } from "../parsing/mentions.ts";
import { formatPattern } from "../patterns/describe.ts";
import type { PatternModel } from "../patterns/ranker.ts";
import {
  type Evidence,
  type LabeledEntity,
  listConjuncts,
  type Proposal,
  type ProposedConjuncts,
  type ProposedParent,
  type ProposedRestriction,
  partitionConjuncts,
} from "../proposal.ts";
import { type DefinerModel, findFallbackParent, rankCandidates } from "../ranking/ranker.ts";
import { findExclusionReason } from "./exclusion-reasons.ts";
import { LiteralDefinition } from "./literal.ts";
import { PatternDefinitions } from "./pattern-definition.ts";
import { type ConjunctSelection, selectConjuncts } from "./selection.ts";
import { findUnmappedRanges } from "./unmapped.ts";

const maxAlternativeCount = 5;
const minAlternativeProbability = 0.05;
const similarTermCount = 5;

/** The fields of a proposal that are computed from the text and the ontology index, before the reasoner's checks. */
export type DecodedProposal = Pick<
  Proposal,
  "kind" | "pattern" | "parents" | "restrictions" | "unmapped" | "problems" | "considered" | "similar"
>;

export interface DecoderInput {
  readonly query: Query;
  /** The texts that `query` was parsed from. */
  readonly label: string;
  readonly definition: string;
  /** The parents specified by the curator. */
  readonly specifiedParents: readonly Id[];
  /** The probability that each of some other new terms is a parent. */
  readonly newParents: ReadonlyMap<Id, number>;
  readonly model: DefinerModel;
  readonly patternModel: PatternModel;
  readonly declaredPatterns?: DeclaredPatternMatcher;
  readonly minScore: number;
  /** Returns the id and label of a role, or of a class of the ontology or the batch. */
  readonly getEntity: (id: Id) => LabeledEntity;
}

export function decodeProposal(input: DecoderInput): DecodedProposal {
  const { query, model, minScore, definition, getEntity } = input;
  const { hierarchy } = query.ontologyIndex;
  const candidates = new CandidateSet(query);
  const addKnownCandidate = (conjunct: Conjunct): ConjunctCandidate[] => {
    const candidate = candidates.add(conjunct);
    if (candidate !== undefined) candidate.isKnown = true;
    return candidate === undefined ? [] : [candidate];
  };
  if (query.id !== undefined) hierarchy.getConjuncts(query.id).forEach(addKnownCandidate);
  const specifiedParents = input.specifiedParents.flatMap((id) => addKnownCandidate(hierarchy.createConjunct(isA, id)));
  const shortlist = rankCandidates(candidates, model);
  const patterns = new PatternDefinitions(candidates, input.patternModel, getEntity, input.declaredPatterns);
  const literal = new LiteralDefinition(candidates, shortlist, model, minScore);
  for (const [id, probability] of input.newParents)
    if (probability >= minAlternativeProbability) literal.addNewParent(id, probability);
  const pattern = patterns.select(literal, minScore);
  const patternConjuncts = pattern && patterns.getFlatCandidates(pattern);
  const selection = selectConjuncts(query, literal, specifiedParents, minScore, patternConjuncts);
  const { defining } = selection;
  let selected = [...selection.selected];
  if (input.specifiedParents.length === 0 && !selected.some(({ role }) => role === isA)) {
    const parent = findFallbackParent(candidates, model, selected.length > 0 || pattern !== undefined);
    if (parent && parent.entailedProbability >= minScore && !findExclusionReason(parent, query, literal))
      selected.push(parent);
  }
  if (pattern?.pattern.instances.length === 0) {
    // No term shows the conjunct ranker that this wording names a filler, so it may take one for a parent.
    const isFillerAsParent = (candidate: ConjunctCandidate): boolean =>
      candidate.role === isA &&
      pattern.fillers.some(({ target }) => target === candidate.target) &&
      !patternConjuncts?.includes(candidate) &&
      !specifiedParents.includes(candidate);
    selected = selected.filter((candidate) => !isFillerAsParent(candidate));
  }
  const converter = new ConjunctConverter(input, literal.nested, selection);
  // A lower `minScore` also shows the improbable candidates that a rule excludes.
  const isAlternative = (candidate: ConjunctCandidate): boolean =>
    candidate.statedProbability >= minAlternativeProbability ||
    (candidate.statedProbability >= minScore && selection.exclusionReasons.get(candidate) !== "unusual");
  const selectAlternatives = (isParent: boolean): ConjunctCandidate[] =>
    findTopK(literal.pool, maxAlternativeCount, (candidate) =>
      (candidate.role === isA) === isParent && isAlternative(candidate) && !selected.includes(candidate)
        ? candidate.entailedProbability
        : 0,
    );
  const asserted = converter.convertAsserted(
    selected,
    pattern && patterns.toConjuncts(pattern, roundScore(pattern.probability)),
  );
  const alternatives = converter.convertAlternatives([...selectAlternatives(true), ...selectAlternatives(false)]);
  const nestedAlternatives = patterns.ranked
    .filter((other) => other !== pattern && other.probability >= minAlternativeProbability)
    .flatMap((other) => patterns.toConjuncts(other, roundScore(other.probability)).restrictions)
    .filter(({ filler, group }) => filler.restrictions !== undefined && group === undefined)
    .map(
      (restriction): ProposedRestriction =>
        restriction.score >= minScore ? { ...restriction, objection: "guess" } : restriction,
    );
  const patternProblem = defining === undefined ? patterns.findProblem(input.label) : undefined;
  const newSpecifiedParents = input.specifiedParents.filter(
    (id) => !hierarchy.has(id) && !selected.some(({ target }) => target.id === id),
  );
  const parents = [...newSpecifiedParents.map((id) => converter.createSpecifiedParent(id)), ...asserted.parents];
  return {
    kind: defining ? "equivalent" : parents.length + selected.length > 0 ? "subclass" : "none",
    parents,
    restrictions: asserted.restrictions,
    ...(pattern && { pattern: formatPattern(patterns.index, pattern.pattern) }),
    unmapped: (defining ? [] : findUnmappedRanges(query, selected, literal)).map((range) => {
      const span = query.text.getSpan(range);
      return { text: definition.slice(...span), span };
    }),
    considered: {
      parents: alternatives.parents,
      restrictions: [...alternatives.restrictions, ...nestedAlternatives].sort((a, b) => b.score - a.score),
    },
    problems: patternProblem === undefined ? [] : [patternProblem],
    similar: query.nearest.overall
      .slice(0, similarTermCount)
      .map((id) => ({ ...getEntity(id), similarity: roundScore(query.scorer.getSimilarity(id)) })),
  };
}

/** Locates the fillers in the label or in the text, whichever has more of them. */
function toGroupMembers(restrictions: readonly ConjunctCandidate[], { label, text }: Query): GroupMember[] {
  const findPosition = ({ target }: ConjunctCandidate, doc: FieldDoc): number | undefined =>
    target.anchors.find((anchor) => anchor.doc === doc)?.from;
  const countAnchored = (doc: FieldDoc): number =>
    restrictions.filter((candidate) => findPosition(candidate, doc) !== undefined).length;
  const doc = countAnchored(label) > countAnchored(text) ? label : text;
  return restrictions.map((candidate) => {
    const position = findPosition(candidate, doc) ?? doc.tokenCount + 1;
    let clause = 0;
    for (let token = 0; token < position; token++)
      if (doc.hasCue(token, cue.and) || /^[,;.]$/.test(doc.getTokenText(token))) clause++;
    return { role: candidate.role, position, clause };
  });
}

function roundScore(score: number): number {
  return Math.round(score * 1000) / 1000;
}

/** Converts candidates to the parents and restrictions of a proposal. */
class ConjunctConverter {
  private readonly input: DecoderInput;
  private readonly nested: LiteralDefinition["nested"];
  private readonly defining: ConjunctSelection["defining"];
  private readonly exclusionReasons: ConjunctSelection["exclusionReasons"];

  constructor(
    input: DecoderInput,
    nested: LiteralDefinition["nested"],
    { defining, exclusionReasons }: ConjunctSelection,
  ) {
    this.input = input;
    this.nested = nested;
    this.defining = defining;
    this.exclusionReasons = exclusionReasons;
  }

  /** `patternDefinition` replaces the defining candidates, if a design pattern supplied them. */
  convertAsserted(selected: readonly ConjunctCandidate[], patternDefinition?: ProposedConjuncts): ProposedConjuncts {
    const isNonDefining = (candidate: ConjunctCandidate): boolean => this.defining?.includes(candidate) === false;
    const first =
      patternDefinition ??
      this.convertSection(
        selected.filter((candidate) => !isNonDefining(candidate)),
        0,
      );
    // A role group must not mix defining and non-defining restrictions.
    const groupCount = findMaxValue(first.restrictions, ({ group = 0 }) => group);
    const second = this.convertSection(selected.filter(isNonDefining), groupCount);
    return partitionConjuncts([
      ...listConjuncts(first),
      ...listConjuncts(second).map((conjunct) => ({ ...conjunct, defining: false as const })),
    ]);
  }

  /** Role groups are numbered from `groupOffset + 1`. */
  private convertSection(candidates: readonly ConjunctCandidate[], groupOffset: number): ProposedConjuncts {
    const { query } = this.input;
    const ordered = candidates.toSorted((a, b) => b.entailedProbability - a.entailedProbability);
    const restrictions = ordered.filter(({ role }) => role !== isA);
    const groups = query.ontologyIndex.attributes.assignGroupNumbers(toGroupMembers(restrictions, query));
    return {
      parents: ordered.filter(({ role }) => role === isA).map((candidate) => this.toParent(candidate)),
      restrictions: restrictions.map((candidate, index) => {
        const group = groups[index];
        return { ...this.toRestriction(candidate), ...(group !== undefined && { group: group + groupOffset }) };
      }),
    };
  }

  convertAlternatives(alternatives: readonly ConjunctCandidate[]): ProposedConjuncts {
    const getExclusionField = (candidate: ConjunctCandidate): Pick<ProposedParent, "objection"> => {
      const objection = this.exclusionReasons.get(candidate);
      return objection === undefined ? {} : { objection };
    };
    return {
      parents: alternatives
        .filter(({ role }) => role === isA)
        .map((candidate) => ({ ...this.toParent(candidate), ...getExclusionField(candidate) })),
      restrictions: alternatives
        .filter(({ role }) => role !== isA)
        .map((candidate) => ({ ...this.toRestriction(candidate), ...getExclusionField(candidate) })),
    };
  }

  createSpecifiedParent(id: Id): ProposedParent {
    const parent: ProposedParent = { ...this.input.getEntity(id), score: 1, evidence: [{ given: true }] };
    return this.defining === undefined ? parent : { ...parent, defining: false };
  }

  private toParent(candidate: ConjunctCandidate): ProposedParent {
    return {
      ...this.input.getEntity(candidate.target.id),
      score: roundScore(candidate.entailedProbability),
      evidence: this.collectEvidence(candidate),
    };
  }

  /** `outer` holds the enclosing restrictions, which guards against cyclic nesting. */
  private toRestriction(candidate: ConjunctCandidate, outer: readonly ConjunctCandidate[] = []): ProposedRestriction {
    const { getEntity, query } = this.input;
    const inner = (this.nested.get(candidate) ?? []).filter((other) => !outer.includes(other));
    const restrictions = inner.map((other) => this.toRestriction(other, [...outer, candidate]));
    return {
      role: getEntity(query.ontologyIndex.hierarchy.roles[candidate.role]),
      filler: { ...getEntity(candidate.target.id), ...(restrictions.length > 0 && { restrictions }) },
      score: roundScore(candidate.entailedProbability),
      evidence: this.collectEvidence(candidate),
    };
  }

  private collectEvidence({ role, target, assertingClasses }: ConjunctCandidate): Evidence[] {
    const { query, specifiedParents, getEntity } = this.input;
    const mentions = [target.textMention, target.labelMention].filter((mention) => mention !== undefined);
    const spanEvidence = (mentions.length > 0 ? mentions : target.anchors).map((anchor): Evidence => {
      const { scope = "label" } = anchor as Partial<ClassMention>;
      const span = { field: anchor.doc.field, span: anchor.doc.getSpan(anchor) };
      return scope === "label" || scope === "exact" ? span : { ...span, match: scope };
    });
    const similarClasses = findTopK(assertingClasses, 2, (id) =>
      id === query.id ? 0 : query.scorer.getSimilarity(id) + 1e-6,
    );
    return [
      ...(role === isA && specifiedParents.includes(target.id) ? [{ given: true } as const] : []),
      ...spanEvidence,
      ...similarClasses.map((id) => ({ like: getEntity(id).id })),
    ];
  }
}
