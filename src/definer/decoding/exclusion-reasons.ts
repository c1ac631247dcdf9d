import { sampleEvenly } from "../../core/collections.ts";
import type { Id } from "../../owl/model/syntax.ts";
import type { ConjunctCandidate } from "../candidates/candidates.ts";
import type { Query } from "../candidates/query.ts";
import { isA, type RoleNumber } from "../ontology-index/hierarchy.ts";
import type { Anchor } from "../ontology-index/role-classifier.ts";
import { cue } from "../parsing/cues.ts";
import { type FieldDoc, modality } from "../parsing/field-doc.ts";
import { type ClassMention, coversField, isExact } from "../parsing/mentions.ts";
import { areOpposite } from "../parsing/polarity.ts";
import { findGoverningVerb, findPrecedingPreposition, isObjectMention, isVerb } from "../parsing/verbs.ts";
import type { ExclusionReason } from "../proposal.ts";
import type { LiteralDefinition } from "./literal.ts";

/** A genus with at most this many descendants is informative, as opposed to a generic start of a sentence. */
const maxNarrowGenusSize = 30;
/**
 * The minimum score for an unmentioned conjunct to replace one that the text states, or to be asserted alongside the
 * genus.
 */
const minGuessScore = { underNarrowGenus: 0.8, underStated: 0.5, underNamedFiller: 0.6, besideGenus: 0.4 } as const;
/** The minimum score of a filler that occurs only as the modifier of another noun. */
const minModifierScore = 0.6;
/** In tokens, as in "not part of the spleen". */
const maxNegationDistance = 4;
/** An ontology with fewer parents does not show whether it uses imported ones. */
const minConventionCount = 10;
/** An imported parent needs this fraction of this many nearest terms to have an imported parent in or under its namespace. */
const minImportFraction = 0.2;
const importSiblingCount = 10;
/** A role is used only within nested restrictions if those uses outnumber the flat ones by this factor. */
const minNestingRatio = 10;

/** Returns the lexical reason not to assert `candidate` regardless of its score, if there is one. */
export function findExclusionReason(
  candidate: ConjunctCandidate,
  query: Query,
  literal: LiteralDefinition,
): ExclusionReason | undefined {
  if (candidate.isKnown) return findMentionExclusion(candidate, query);
  const reason = findContradiction(candidate, query);
  if (reason !== undefined) return reason;
  if (isUnusualImport(candidate, query)) return "imported";
  if (isPatternFragment(candidate, query) && !literal.nested.has(candidate)) return "fragment";
  if (candidate.literalLevel > 0) return undefined;
  if (isUnderUnassociatedVerb(candidate, query)) return "verb";
  if (isFragment(candidate, query, literal.pool) || isModifier(candidate, query)) return "fragment";
  if (
    candidate.entailedProbability < minGuessScore.underStated &&
    literal.restrictions.some(createDisplacementPredicate(candidate, query))
  )
    return "guess";
  const isGuess = candidate.role === isA ? isGuessedParent : isGuessedFiller;
  return isGuess(candidate, query, literal) ? "guess" : undefined;
}

/** Returns the reason why `candidate` contradicts the label or the text, if it does. */
export function findContradiction(candidate: ConjunctCandidate, query: Query): ExclusionReason | undefined {
  const reason = findMentionExclusion(candidate, query);
  if (reason !== undefined) return reason;
  if (isDeniedByText(candidate, query)) return "negated";
  if (candidate.role !== isA) return hasReversedDirection(candidate, query) ? "verb" : undefined;
  if (isNamesake(candidate)) return "namesake";
  if (hasOppositePolarity(candidate, query)) return "opposite";
  return isRelatedClass(candidate, query) ? "verb" : undefined;
}

/** A negation close to every mention in the defining sentence overrides a mention in the label. */
function isDeniedByText({ role, target }: ConjunctCandidate, { text, ontologyIndex }: Query): boolean {
  const mentions = target.mentions.filter(({ doc, from }) => doc === text && from < text.definingEnd);
  const isDenied = (mention: ClassMention): boolean =>
    (text.getModality(mention) & modality.negated) !== 0 &&
    (text.hasNegativeSuffix(mention.to) ||
      text.hasCueInRange(
        Math.max(0, mention.from - maxNegationDistance),
        mention.from,
        cue.negation | cue.negativeSuffix,
      ));
  return (
    role !== isA &&
    mentions.length > 0 &&
    mentions.every(isDenied) &&
    (ontologyIndex.getRoleModalities(role) & modality.negated) === 0
  );
}

/** A word of the genus phrase decides only where the label has neither side of its pair. */
function hasOppositePolarity(
  { target }: ConjunctCandidate,
  { ontologyIndex, labelPolarity, polarity }: Query,
): boolean {
  const parentPolarity = ontologyIndex.getPolarity(target.id);
  return areOpposite(labelPolarity, parentPolarity) || areOpposite(polarity, parentPolarity);
}

/** A cell that "develops into" a hepatocyte does not develop from one. */
function hasReversedDirection({ role, target }: ConjunctCandidate, { ontologyIndex, text }: Query): boolean {
  const anchors = target.anchors.filter(({ doc }) => doc === text);
  const getDirection = (doc: FieldDoc, token: number): number => (doc.cues[token] ?? 0) & (cue.direction | cue.origin);
  const prepositions = anchors.map(({ from }) => findPrecedingPreposition(text, from));
  if (anchors.length === 0 || prepositions.some((token) => getDirection(text, token) === 0)) return false;
  const { ontology, hierarchy, language } = ontologyIndex;
  const name = ontologyIndex.parseField("label", ontology.label(hierarchy.roles[role], language) ?? "");
  const direction = getDirection(name, name.tokenCount - 1);
  // "Connected to" and "extends from" are compatible, so the verb must be the role's own.
  return (
    direction !== 0 &&
    prepositions.every(
      (token) =>
        getDirection(text, token) !== direction &&
        (direction & cue.origin || name.words.includes(text.words[token - 1])),
    )
  );
}

/**
 * "A precursor of a keratinocyte" and "a cell surrounded by a Schwann cell" are not under those classes, nor under their
 * subclasses.
 */
function isRelatedClass({ target }: ConjunctCandidate, query: Query): boolean {
  const { hierarchy } = query.ontologyIndex;
  const genusAncestors = query.parse.genus?.mentions.flatMap((mention) => hierarchy.getAncestors(mention.target)) ?? [];
  return hierarchy.getAncestors(target.id).some((id) => {
    if (id !== target.id && hierarchy.getDescendantCount(id) > maxNarrowGenusSize) return false;
    const mentions = query.getMentions(id);
    return (
      mentions.some(
        (mention) =>
          mention.doc === query.text && mention.to <= query.text.definingEnd && isExact(mention) && !mention.isInner,
      ) &&
      mentions.every((mention) => isObjectMention(mention, query.parse.start)) &&
      !genusAncestors.includes(id)
    );
  });
}

/** An ontology with enough terms to show its conventions gets an imported parent only where similar terms have one. */
function isUnusualImport({ role, target }: ConjunctCandidate, { ontologyIndex, namespace, siblings }: Query): boolean {
  const { hierarchy, namespaces } = ontologyIndex;
  const source = namespaces.getNamespace(target.id);
  if (
    role !== isA ||
    source === namespace ||
    !hierarchy.has(target.id) ||
    namespace.flatRoleCounts[isA] < minConventionCount
  )
    return false;
  const nearest =
    siblings.length > 0 ? siblings.slice(0, importSiblingCount) : sampleEvenly(namespace.classes, importSiblingCount);
  const isUnderSource = (parent: Id): boolean =>
    namespaces.getNamespace(parent) !== namespace &&
    hierarchy.getAncestors(parent).some((id) => namespaces.getNamespace(id) === source);
  return (
    nearest.filter((id) => hierarchy.getParents(id).some(isUnderSource)).length < minImportFraction * nearest.length
  );
}

/** A role that the ontology's own terms use only within nested restrictions means something else by itself. */
function isPatternFragment({ role }: ConjunctCandidate, { namespace }: Query): boolean {
  return namespace.nestedRoleCounts[role] > minNestingRatio * namespace.flatRoleCounts[role] + 1;
}

/** A duplicate is not a subclass of the term that it duplicates. */
function isNamesake({ target: { labelMention: mention } }: ConjunctCandidate): boolean {
  return (
    mention !== undefined && !mention.isInner && coversField(mention) && (mention.scope === "label" || isExact(mention))
  );
}

/** The object of "projects to" is not a neuron's location, however frequent that role is. */
function isUnderUnassociatedVerb({ role, target }: ConjunctCandidate, { ontologyIndex }: Query): boolean {
  const anchors = role === isA ? target.mentions : target.anchors;
  const verbs = anchors.map(({ doc, from, to }) => findGoverningVerb(doc, from, to));
  return verbs.length > 0 && verbs.every((verb) => verb !== 0 && ontologyIndex.verbs.isUnassociated(verb, role));
}

/**
 * "The capsule of the spleen" denotes one entity. If "spleen" is about as likely to have the role, the generic
 * "capsule" is excluded, unless the ontology relates capsules to the spleen.
 */
function isFragment(
  candidate: ConjunctCandidate,
  { ontologyIndex }: Query,
  pool: readonly ConjunctCandidate[],
): boolean {
  const { hierarchy } = ontologyIndex;
  const isLinkedTo = ({ target }: ConjunctCandidate): boolean =>
    [candidate.conjunct, ...hierarchy.getInheritedRestrictions(candidate.target.id)].some((conjunct) =>
      hierarchy.getAncestors(hierarchy.getTarget(conjunct)).includes(target.id),
    );
  const isFollowedByOwner = ({ doc, to }: ClassMention): boolean => {
    if (!doc.hasCue(to, cue.of)) return false;
    const next = to + (doc.hasCue(to + 1, cue.article) ? 2 : 1);
    return pool.some(
      (other) =>
        other.role === candidate.role &&
        other.entailedProbability >= 0.7 * candidate.entailedProbability &&
        other.target.mentions.some((mention) => mention.doc === doc && mention.from === next) &&
        !isLinkedTo(other),
    );
  };
  return candidate.role !== isA && candidate.target.mentions.some(isFollowedByOwner);
}

/** A cell "of the ovarian vein" is not part of the ovary. */
function isModifier({ role, target, entailedProbability }: ConjunctCandidate, { text, parse }: Query): boolean {
  if (role === isA || entailedProbability >= minModifierScore) return false;
  const textMentions = target.mentions.filter(({ doc }) => doc === text);
  const modifiesNoun = ({ from, to, isInner }: ClassMention): boolean =>
    from >= parse.headEnd && !isInner && text.isContent(to) && !isVerb(text, to);
  return textMentions.length > 0 && textMentions.every(modifiesNoun);
}

function isMentioned({ target: { mentions, best } }: ConjunctCandidate, { ontologyIndex }: Query): boolean {
  return (
    mentions.length > 0 ||
    (best.inLabelOrDefiningSentence === 1 && ontologyIndex.names.finder.scopes[best.nameIndex] !== "broad")
  );
}

function isGuessedParent(candidate: ConjunctCandidate, query: Query, { genus }: LiteralDefinition): boolean {
  const { hierarchy } = query.ontologyIndex;
  if (
    genus === undefined ||
    genus.entailedProbability <= candidate.entailedProbability ||
    isMentioned(candidate, query)
  )
    return false;
  if (!hierarchy.entails(candidate.conjunct, genus.conjunct))
    return candidate.entailedProbability < minGuessScore.besideGenus;
  return (
    candidate.entailedProbability <
    minGuessScore[
      hierarchy.getDescendantCount(genus.target.id) <= maxNarrowGenusSize ? "underNarrowGenus" : "underStated"
    ]
  );
}

function isGuessedFiller(candidate: ConjunctCandidate, query: Query, literal: LiteralDefinition): boolean {
  // If the text has an explicit negation, do not add an absence that is inferred only from similar terms.
  const hasNegation = (doc: FieldDoc): boolean =>
    doc.hasCueInRange(0, doc.tokenCount, cue.negation | cue.negativeSuffix);
  const isAbsence = (query.ontologyIndex.getRoleModalities(candidate.role) & modality.negated) !== 0;
  if (isAbsence && candidate.target.anchors.length === 0 && [query.label, query.text].some(hasNegation)) return true;
  const isMentionedWithRole = ({ role, target }: ConjunctCandidate): boolean =>
    role === candidate.role && target.mentions.some((mention) => isExact(mention) && !mention.isInner);
  return (
    candidate.entailedProbability < minGuessScore.underNamedFiller &&
    !isMentioned(candidate, query) &&
    literal.pool.filter(isMentionedWithRole).some(createDisplacementPredicate(candidate, query))
  );
}

function createDisplacementPredicate(
  candidate: ConjunctCandidate,
  { ontologyIndex }: Query,
): (statedCandidate: ConjunctCandidate) => boolean {
  return (statedCandidate) =>
    statedCandidate.entailedProbability > candidate.entailedProbability &&
    ontologyIndex.hierarchy.entails(candidate.conjunct, statedCandidate.conjunct);
}

/** Excludes a class that is mentioned only under a hedge, under a negation, in a disjunction, or by a broad synonym. */
function findMentionExclusion(candidate: ConjunctCandidate, query: Query): ExclusionReason | undefined {
  const { role, target } = candidate;
  if (target.mentions.length === 0) {
    // A parent that only has a word in common with a hedged or negated phrase is not excluded.
    const anchorReason =
      role !== isA && target.anchors.length > 0 ? findModalityExclusion(target.anchors, role, query) : undefined;
    return anchorReason ?? findImpliedExclusion(candidate, query);
  }
  return target.mentions.every(({ scope }) => scope === "broad")
    ? "broad"
    : findModalityExclusion(target.mentions, role, query);
}

/** Extends an exclusion to a more specific filler, and to a parent whose definition has the excluded restriction. */
function findImpliedExclusion(
  { role, target, conjunct }: ConjunctCandidate,
  query: Query,
): ExclusionReason | undefined {
  const { hierarchy } = query.ontologyIndex;
  if (target.bestInLabel.inLabel === 1) return undefined;
  const implied = role === isA ? hierarchy.getDefinition(target.id) : [conjunct];
  for (const restriction of implied.filter((operand) => hierarchy.getRole(operand) !== isA)) {
    const mentions = hierarchy.getAncestors(hierarchy.getTarget(restriction)).flatMap((id) => query.getMentions(id));
    const reason = mentions.some((mention) => isExact(mention) && !mention.isInner)
      ? findModalityExclusion(mentions, hierarchy.getRole(restriction), query)
      : undefined;
    if (reason !== undefined) return reason;
  }
  return undefined;
}

/** Returns the modality of the first anchor, if every anchor has a modality that `role` does not itself express. */
function findModalityExclusion(
  anchors: readonly Anchor[],
  role: RoleNumber,
  { ontologyIndex }: Query,
): ExclusionReason | undefined {
  const roleModalities = role === isA ? 0 : ontologyIndex.getRoleModalities(role);
  // A hedge or a negation distributes over a disjunction.
  const allowedModalities = roleModalities === 0 ? 0 : roleModalities | modality.alternative;
  const modalities = anchors.map((anchor) => anchor.doc.getModality(anchor) & ~allowedModalities);
  if (modalities.includes(0)) return undefined;
  return (["negated", "hedged", "alternative"] as const).find((name) => modalities[0] & modality[name]);
}
