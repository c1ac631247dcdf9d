import { findClass } from "../owl/explain.ts";
import { toManchester } from "../owl/model/manchester.ts";
import type { Id } from "../owl/model/syntax.ts";
import { createExpressions, internEntity } from "./axioms.ts";
import { type BatchTerm, TermBatch } from "./decoding/batch.ts";
import type { DefineOptions, Definer } from "./definer.ts";
import { problemCodes } from "./errors.ts";
import { isA } from "./ontology-index/hierarchy.ts";
import type { OntologyIndex } from "./ontology-index/ontology-index.ts";
import { cue } from "./parsing/cues.ts";
import { modality } from "./parsing/field-doc.ts";
import { type ClassMention, isExact, resolveMentions } from "./parsing/mentions.ts";
import { findLabelMismatch, hasNameWords, listPatternConjuncts } from "./pattern-audit.ts";
import {
  getConjunctEntities,
  isNestedConjunct,
  listConjuncts,
  type Proposal,
  type ProposalProblem,
  type ProposedConjunct,
  partitionConjuncts,
} from "./proposal.ts";
import type { ConsistencyChecker } from "./validation/consistency-checker.ts";
import { filterConjuncts, repairProposal, toAbstention, toSubclassProposal } from "./validation/repair.ts";

/** Existing terms have already been curated, so a finding needs a probability of at least one half. */
const defaultMinScore = 0.5;

const contradictionCodes: readonly string[] = [problemCodes.contradiction, problemCodes.unsatisfiable];

/** Limits an audit to the terms that satisfy each field. */
export interface AuditScope {
  /** The ids of the terms. */
  readonly terms?: readonly string[];
  /** The ids or labels of classes. A term is one of them, or an inferred subclass of one. */
  readonly under?: readonly string[];
}

/**
 * Returns proposals for the existing terms whose text or design pattern states something that their axioms lack or
 * contradict, most confident first.
 */
export function auditTerms(definer: Definer, options: DefineOptions & AuditScope = {}): Proposal[] {
  const { ontology } = definer;
  const { lang = definer.language, minScore = defaultMinScore, onProgress } = options;
  const isInScope = createScopePredicate(definer, options, lang);
  const ontologyIndex = definer.getOntologyIndex(lang);
  const { classes } = ontologyIndex.hierarchy;
  const auditedClasses = classes.filter(
    (id) =>
      isInScope(id) &&
      (ontologyIndex.hasText(id) || isOwnClass(ontologyIndex, id)) &&
      !ontology.getTerm(id).document?.isImported &&
      ontology.label(id),
  );
  const batch = new TermBatch(
    ontology,
    auditedClasses.map((id) => ({ id: ontology.syntax.getText(id), label: "" })),
    lang,
  );
  const findings = definer.withConsistencyChecker(batch, lang, (checker) =>
    batch.members.flatMap((member, done) => {
      onProgress?.({ stage: "Auditing terms", done, total: auditedClasses.length });
      const unchecked = definer.proposeUnchecked(member, batch, { lang, minScore });
      return createFinding(ontologyIndex, member, unchecked, checker) ?? [];
    }),
  );
  return findings.sort((a, b) => b.rank - a.rank).map(({ proposal }) => proposal);
}

function createScopePredicate(
  { ontology, reasoner }: Definer,
  { terms, under }: AuditScope,
  language: string,
): (entity: Id) => boolean {
  const entities = terms && new Set(terms.map((id) => ontology.find(id)));
  const roots = under?.map((name) => findClass(ontology, name, language));
  // An unsatisfiable class is a subclass of every class.
  const isUnder = (entity: Id, root: Id): boolean =>
    entity === root || (reasoner.isSubClassOf(entity, root) && reasoner.isSatisfiable(entity));
  return (entity) => (entities?.has(entity) ?? true) && (roots?.some((root) => isUnder(entity, root)) ?? true);
}

interface Finding {
  readonly proposal: Proposal;
  /** Findings are listed in descending order of rank, which ranges from 0 to 1. */
  readonly rank: number;
}

/** Compares the `unchecked` proposal for an existing term with its axioms. Returns undefined if they agree. */
function createFinding(
  ontologyIndex: OntologyIndex,
  member: BatchTerm,
  unchecked: Proposal,
  checker: ConsistencyChecker,
): Finding | undefined {
  const contradictions = findContradictions(ontologyIndex, member, checker.formatName);
  const patternConjuncts = isOwnClass(ontologyIndex, member.entity) ? listPatternConjuncts(unchecked) : [];
  const mismatch = findLabelMismatch(ontologyIndex, member, patternConjuncts, checker);
  if (mismatch !== undefined) {
    // A patch cannot replace an axiom, so what the pattern's definition adds is only an alternative.
    const definition = filterConjuncts(
      unchecked,
      (conjunct) => patternConjuncts.includes(conjunct) && isMissingConjunct(conjunct, member.entity, checker),
    );
    const proposal = toAbstention(
      { ...definition, problems: contradictions, considered: partitionConjuncts([]) },
      mismatch,
    );
    return { proposal, rank: contradictions.length > 0 ? 1 : patternConjuncts[0].score };
  }
  const allowed = selectSupportedConjuncts(ontologyIndex, member, unchecked, checker);
  const missingScores = getMissingConjunctScores(allowed, member.entity, checker);
  const proposal = repairProposal({ ...allowed, problems: contradictions }, checker);
  const problems = proposal.problems.filter(({ code }) => code !== problemCodes.alreadyPresent);
  if (proposal.kind === "none" && problems.length === 0) return undefined;
  const isContradicted = problems.some(({ code }) => contradictionCodes.includes(code));
  return {
    proposal: { ...proposal, problems },
    rank: isContradicted ? 1 : proposal.kind === "none" ? 0 : Math.max(0, ...missingScores),
  };
}

/** In a file that is merged with its imports, an imported class may have lost its logical definition. */
function isOwnClass({ namespaces }: OntologyIndex, id: Id): boolean {
  return namespaces.getNamespace(id) === namespaces.main;
}

/** Returns `unchecked` with the conjuncts that the text supports, and with a pattern's definition if the term has none. */
function selectSupportedConjuncts(
  ontologyIndex: OntologyIndex,
  member: BatchTerm,
  unchecked: Proposal,
  checker: ConsistencyChecker,
): Proposal {
  const isDefined = ontologyIndex.hierarchy.told.getDefinitions(member.entity).length > 0;
  const patternConjuncts = listPatternConjuncts(unchecked);
  // An inferred conjunct that the axioms rule out is a prediction error, not a finding.
  const isConsistent = (proposal: Proposal): boolean => checker.findViolation(proposal) === undefined;
  const lacksPatternDefinition =
    patternConjuncts.length > 0 &&
    !isDefined &&
    isOwnClass(ontologyIndex, member.entity) &&
    isConsistent(filterConjuncts(unchecked, (conjunct) => patternConjuncts.includes(conjunct)));
  const supported = filterConjuncts(unchecked, (conjunct) => {
    // A nested conjunct of a pattern is proposed only as part of the whole definition.
    if (patternConjuncts.includes(conjunct) && (lacksPatternDefinition || isNestedConjunct(conjunct)))
      return lacksPatternDefinition;
    return (
      isSupportedByText(ontologyIndex, member, conjunct) &&
      (hasExactMention(ontologyIndex, member, conjunct) ||
        isConsistent(toSubclassProposal(filterConjuncts(unchecked, (other) => other === conjunct))))
    );
  });
  // A second logical definition is never proposed, but its conjuncts may be.
  return isDefined ? toSubclassProposal(supported) : supported;
}

/**
 * Returns whether the term has every word of one name of each class of the conjunct. "X-linked" does not support
 * 'X-linked recessive disease', but for a disease, "recessive" supports 'recessive disease'.
 */
function isSupportedByText(
  ontologyIndex: OntologyIndex,
  { entity, label, definition }: BatchTerm,
  conjunct: ProposedConjunct,
): boolean {
  if (!conjunct.evidence.some((evidence) => "field" in evidence && evidence.field === "definition")) return false;
  const { names, hierarchy } = ontologyIndex;
  const availableWords = new Set([
    ...ontologyIndex.parseField("definition", `${label}. ${definition}`).words,
    ...hierarchy.getAncestors(entity).flatMap((id) => names.getLabelWords(id)),
  ]);
  return getConjunctEntities(conjunct).every(({ id }) =>
    hasNameWords(ontologyIndex, availableWords, internEntity(ontologyIndex.ontology, id)),
  );
}

function hasExactMention(ontologyIndex: OntologyIndex, { definition }: BatchTerm, conjunct: ProposedConjunct): boolean {
  const target = getTargetEntity(ontologyIndex, conjunct);
  return findExactMentions(ontologyIndex, definition).some((mention) => mention.target === target && !mention.isInner);
}

function getTargetEntity({ ontology }: OntologyIndex, conjunct: ProposedConjunct): Id {
  return internEntity(ontology, getConjunctEntities(conjunct)[0].id);
}

function findExactMentions(ontologyIndex: OntologyIndex, definition: string): ClassMention[] {
  return resolveMentions(ontologyIndex.names.finder.find(ontologyIndex.parseField("definition", definition))).filter(
    isExact,
  );
}

/** Returns the scores of the conjuncts that `term` does not already entail. */
function getMissingConjunctScores(proposal: Proposal, term: Id, checker: ConsistencyChecker): number[] {
  return listConjuncts(proposal)
    .filter((conjunct) => isMissingConjunct(conjunct, term, checker))
    .map(({ score }) => score);
}

function isMissingConjunct(conjunct: ProposedConjunct, term: Id, { ontology, reasoner }: ConsistencyChecker): boolean {
  return !reasoner.isSubClassOf(term, createExpressions(ontology, partitionConjuncts([conjunct]))[0]);
}

/**
 * Negation scopes are wide, so that no uncertain conjunct is asserted. Reporting an axiom as wrong requires an adjacent
 * cue.
 */
function isDirectlyNegated({ doc, from, to }: ClassMention): boolean {
  let before = from - 1;
  while (doc.hasCue(before, cue.article | cue.of) || doc.getTokenText(before) === "-") before--;
  return doc.hasNegativeSuffix(to) || (doc.hasCue(before, cue.negation | cue.negativePrefix) && !doc.extendsPhrase(to));
}

/** Returns a problem for each asserted conjunct whose target is negated in every mention in the term's definition. */
function findContradictions(
  ontologyIndex: OntologyIndex,
  { entity, definition }: BatchTerm,
  formatName: (id: Id) => string,
): ProposalProblem[] {
  const { hierarchy, ontology } = ontologyIndex;
  const { syntax } = ontology;
  const mentions = findExactMentions(ontologyIndex, definition);
  return hierarchy.getConjuncts(entity).flatMap((conjunct) => {
    const [role, target] = [hierarchy.getRole(conjunct), hierarchy.getTarget(conjunct)];
    const targetMentions = mentions.filter((mention) => mention.target === target);
    const isNegated =
      targetMentions.length > 0 && targetMentions.every((mention) => !mention.isInner && isDirectlyNegated(mention));
    if (!isNegated || ontologyIndex.getRoleModalities(role) & modality.negated) return [];
    const superclass = role === isA ? target : syntax.some(hierarchy.roles[role], target);
    return {
      code: problemCodes.contradiction,
      message: `The text denies ${formatName(target)}, which an axiom asserts.`,
      explanation: [toManchester(syntax, syntax.createSubClassOf(entity, superclass), formatName)],
    };
  });
}
