import { sumBy } from "../../core/collections.ts";
import type { ConjunctCandidate } from "../candidates/candidates.ts";
import type { Query } from "../candidates/query.ts";
import { type Hierarchy, isA } from "../ontology-index/hierarchy.ts";
import { type ClassMention, isExact } from "../parsing/mentions.ts";
import { isVerb } from "../parsing/verbs.ts";
import type { ExclusionReason } from "../proposal.ts";
import { fallbackParentScore } from "../ranking/ranker.ts";
import { findExclusionReason } from "./exclusion-reasons.ts";
import type { LiteralDefinition } from "./literal.ts";

export const defaultMinScore = 0.3;

/** The cost of a wrong conjunct, relative to a utility of 1 for one that the curator would have stated. */
const errorCost = 0.38;
/**
 * The minimum expected utility of a selected conjunct. A true conjunct that is too general to be stated has utility 0.
 */
const minUtility = 0.03;
/** The utility gain required to propose a subclass instead of an equivalence. */
const minSubclassGain = 0.2;
/** From this score, the stated genus or the only parent is asserted even if it has no utility. */
const minParentScore = 0.5;
/** The expected utility of a fallback parent, which is too general to be stated. The only parent needs at least this. */
const fallbackUtility = -errorCost * (1 - fallbackParentScore);
/** The minimum score of a parent that is asserted beside an equivalence, and is more specific than a part of it. */
const minRefiningScore = 0.6;
/** The search branches at this many conflicts, and is greedy after them. */
const maxBranchCount = 5;

function computeUtility({ statedProbability, entailedProbability }: ConjunctCandidate): number {
  return statedProbability - errorCost * (1 - entailedProbability);
}

function computeTotalUtility(candidates: readonly ConjunctCandidate[]): number {
  return sumBy(candidates, computeUtility);
}

export interface ConjunctSelection {
  readonly selected: readonly ConjunctCandidate[];
  /** The subset of `selected` that forms an equivalence, if any. */
  readonly defining: readonly ConjunctCandidate[] | undefined;
  /** The reason why each other candidate is not selected, unless the reason is its score. */
  readonly exclusionReasons: ReadonlyMap<ConjunctCandidate, ExclusionReason>;
}

/** `patternConjuncts` are the flat conjuncts of the definition that a design pattern gives the term, if one does. */
export function selectConjuncts(
  query: Query,
  literal: LiteralDefinition,
  specifiedParents: readonly ConjunctCandidate[],
  minScore: number,
  patternConjuncts?: readonly ConjunctCandidate[],
): ConjunctSelection {
  const { hierarchy, attributes } = query.ontologyIndex;
  const exclusionReasons = new Map<ConjunctCandidate, ExclusionReason>();
  const filterExcluded = (
    candidates: readonly ConjunctCandidate[],
    findReason: (candidate: ConjunctCandidate) => ExclusionReason | undefined,
  ): ConjunctCandidate[] =>
    candidates.filter((candidate) => {
      const reason = findReason(candidate);
      if (reason !== undefined) exclusionReasons.set(candidate, reason);
      return reason === undefined;
    });
  const eligible = filterExcluded(literal.pool, (candidate) => findExclusionReason(candidate, query, literal))
    .filter((candidate) => candidate.entailedProbability >= minScore)
    .sort((a, b) => computeUtility(b) - computeUtility(a));
  const parent = specifiedParents[0] ?? eligible.find(({ role }) => role === isA);
  const allowed = filterExcluded(eligible, ({ role, target }) =>
    attributes.isAllowed(role, target.id, parent?.target.id) ? undefined : "attribute",
  );
  const { selected, defining } =
    patternConjuncts === undefined
      ? selectSubset(query, allowed, literal, specifiedParents)
      : {
          selected: selectWithDefinition(hierarchy, allowed, literal, patternConjuncts, specifiedParents),
          defining: patternConjuncts,
        };
  for (const candidate of allowed)
    if (!selected.includes(candidate)) exclusionReasons.set(candidate, explainOmission(hierarchy, candidate, selected));
  return { selected, defining, exclusionReasons };
}

function selectSubset(
  query: Query,
  allowed: readonly ConjunctCandidate[],
  literal: LiteralDefinition,
  specifiedParents: readonly ConjunctCandidate[],
): Omit<ConjunctSelection, "exclusionReasons"> {
  const { hierarchy } = query.ontologyIndex;
  const literalCandidates = filterLiteral(allowed, literal);
  const best = addUnlessEntailed(
    hierarchy,
    findBestSubset(hierarchy, allowed, specifiedParents),
    literalCandidates,
    specifiedParents,
  );
  const subclassSelection = addUnlessEntailed(
    hierarchy,
    best,
    findOmittedRestrictions(query, allowed, best),
    specifiedParents,
  );
  if (!literal.defining?.every((candidate) => allowed.includes(candidate)))
    return { selected: subclassSelection, defining: undefined };
  const equivalenceSelection = selectWithDefinition(hierarchy, allowed, literal, literal.defining, specifiedParents);
  // If no term has a logical definition, no reasoner will infer the more specific parent that the equivalence replaces.
  const losesParent =
    !hierarchy.hasDefinitions &&
    computeTotalUtility(subclassSelection) > computeTotalUtility(equivalenceSelection) + minSubclassGain;
  return losesParent
    ? { selected: subclassSelection, defining: undefined }
    : { selected: equivalenceSelection, defining: literal.defining };
}

/** Returns the members of `allowed` that the text states. */
function filterLiteral(allowed: readonly ConjunctCandidate[], literal: LiteralDefinition): ConjunctCandidate[] {
  return allowed.filter((candidate) =>
    candidate === literal.genus
      ? candidate.entailedProbability >= minParentScore
      : literal.restrictions.includes(candidate),
  );
}

/** Returns `defining`, `specifiedParents` and the plain superclasses to assert beside them. */
function selectWithDefinition(
  hierarchy: Hierarchy,
  allowed: readonly ConjunctCandidate[],
  literal: LiteralDefinition,
  defining: readonly ConjunctCandidate[],
  specifiedParents: readonly ConjunctCandidate[],
): readonly ConjunctCandidate[] {
  const required = [...new Set([...defining, ...specifiedParents])];
  // The reasoner later removes a more specific parent that it can infer from the equivalence.
  const refinable = hierarchy.hasDefinitions
    ? defining.filter((candidate) => !specifiedParents.includes(candidate))
    : [];
  return addUnlessEntailed(
    hierarchy,
    findBestSubset(hierarchy, allowed, required, refinable),
    filterLiteral(allowed, literal),
    required,
  );
}

/**
 * Returns the highest-utility restriction to each class mentioned after the genus, unless a selected candidate has that
 * class.
 */
function findOmittedRestrictions(
  { parse, text }: Query,
  allowed: readonly ConjunctCandidate[],
  selected: readonly ConjunctCandidate[],
): ConjunctCandidate[] {
  // "The ADAM10 gene" is not a mention of the generic "gene".
  const isNoun = (token: number): boolean => text.isContent(token) && !isVerb(text, token);
  const isCompletePhrase = ({ from, to, isInner }: ClassMention): boolean =>
    !isInner && !isNoun(from - 1) && !isNoun(to);
  const isExplicitMention = (mention: ClassMention | undefined): boolean =>
    mention !== undefined &&
    isExact(mention) &&
    isCompletePhrase(mention) &&
    mention.from >= parse.headEnd &&
    mention.to <= text.definingEnd;
  const isFirst = (candidate: ConjunctCandidate): boolean =>
    [...selected, ...allowed].find(({ target }) => target === candidate.target) === candidate;
  return allowed.filter(
    (candidate) =>
      candidate.role !== isA &&
      isExplicitMention(candidate.target.textMention) &&
      isFirst(candidate) &&
      !selected.includes(candidate),
  );
}

/** Ensures that each of `literalCandidates` is selected or entailed, even if curators would rarely state it. */
function addUnlessEntailed(
  hierarchy: Hierarchy,
  selected: readonly ConjunctCandidate[],
  literalCandidates: readonly ConjunctCandidate[],
  required: readonly ConjunctCandidate[],
): readonly ConjunctCandidate[] {
  return literalCandidates.reduce((result, candidate) => {
    if (result.some((other) => hierarchy.entails(other.conjunct, candidate.conjunct))) return result;
    return [
      candidate,
      ...result.filter((other) => required.includes(other) || !hierarchy.entails(candidate.conjunct, other.conjunct)),
    ];
  }, selected);
}

function explainOmission(
  hierarchy: Hierarchy,
  { conjunct }: ConjunctCandidate,
  selected: readonly ConjunctCandidate[],
): ExclusionReason {
  if (selected.some((other) => hierarchy.entails(other.conjunct, conjunct))) return "implied";
  return selected.some((other) => hierarchy.entails(conjunct, other.conjunct)) ? "narrower" : "unusual";
}

/**
 * Returns the subset with maximum expected utility in which no candidate entails another. `allowed` is sorted by
 * descending utility. As an exception, a parent that scores `minRefiningScore` may entail a member of `refinable`.
 */
function findBestSubset(
  hierarchy: Hierarchy,
  allowed: readonly ConjunctCandidate[],
  required: readonly ConjunctCandidate[],
  refinable: readonly ConjunctCandidate[] = [],
): ConjunctCandidate[] {
  const isIndependentOf =
    (candidate: ConjunctCandidate) =>
    (other: ConjunctCandidate): boolean =>
      !hierarchy.entails(candidate.conjunct, other.conjunct) && !hierarchy.entails(other.conjunct, candidate.conjunct);
  const search = (remaining: readonly ConjunctCandidate[], branchCount: number): ConjunctCandidate[] => {
    if (remaining.length === 0) return [];
    const [first, ...rest] = remaining;
    const independent = rest.filter(isIndependentOf(first));
    const shouldBranch = branchCount > 0 && rest.length - independent.length > 1;
    const withFirst = [first, ...search(independent, branchCount - Number(shouldBranch))];
    const withoutFirst = shouldBranch ? search(rest, branchCount - 1) : [];
    return computeTotalUtility(withoutFirst) > computeTotalUtility(withFirst) ? withoutFirst : withFirst;
  };
  const isRefinement = (candidate: ConjunctCandidate, other: ConjunctCandidate): boolean =>
    candidate.role === isA &&
    candidate.entailedProbability >= minRefiningScore &&
    refinable.includes(other) &&
    !hierarchy.entails(other.conjunct, candidate.conjunct);
  const isCompatible = (candidate: ConjunctCandidate): boolean =>
    required.every((other) => isIndependentOf(candidate)(other) || isRefinement(candidate, other));
  const selected = [
    ...required,
    ...search(
      allowed.filter((candidate) => computeUtility(candidate) >= minUtility && isCompatible(candidate)),
      maxBranchCount,
    ),
  ];
  if (selected.some(({ role }) => role === isA)) return selected;
  // A general parent has no utility, but it attaches the term to the hierarchy.
  const parent = allowed.find(
    (candidate) =>
      candidate.role === isA &&
      candidate.entailedProbability >= minParentScore &&
      computeUtility(candidate) >= fallbackUtility,
  );
  return parent === undefined ? selected : [parent, ...selected.filter(isIndependentOf(parent))];
}
