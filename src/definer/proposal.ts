import type { ErrorCode, SourceLocation } from "../core/error.ts";
import type { SynonymScope } from "../owl/model/term.ts";
import type { Span } from "../text/offsets.ts";

/** A term's annotations, which have no logical meaning. Every export format includes them. */
export interface TermDetails {
  /** The sources of the definition, such as "PMID:1". */
  readonly references?: readonly string[];
  readonly synonyms?: readonly { readonly text: string; readonly scope: SynonymScope }[];
  /** Such as ORCID IRIs. */
  readonly contributors?: readonly string[];
  readonly comment?: string;
  /** The URLs of the issues that request the term. */
  readonly trackerItems?: readonly string[];
}

/** The input for one term: a new term, or an existing one if the ontology has `id`. */
export interface TermToDefine extends TermDetails {
  readonly id?: string;
  readonly label: string;
  /** Default: the existing term's definition. If there is none, only `label` is used. */
  readonly definition?: string;
  /** Parents specified by the curator, by id or by name. */
  readonly parents?: readonly string[];
  /** The file and line of the term, for error messages. */
  readonly location?: SourceLocation;
}

export interface LabeledEntity {
  readonly id: string;
  /** Equal to `id` if the entity has no label. */
  readonly label: string;
}

/** Why a conjunct was proposed. */
export type Evidence =
  /** The source span. `match` is the synonym's scope if the span matches a synonym that is not exact. */
  | { readonly field: "label" | "definition"; readonly span: Span; readonly match?: SynonymScope }
  /** An existing term that is modelled the same way. */
  | { readonly like: string }
  /** The curator specified the conjunct. */
  | { readonly given: true };

/** The reasons why a candidate is not asserted, regardless of its score. */
export const exclusionReasons = [
  // The class is mentioned only under a hedge, under a negation, in a disjunction, or by a broad synonym.
  "hedged",
  "negated",
  "alternative",
  "broad",
  // The class is mentioned only as the object of a verb that is not associated with the role.
  "verb",
  // The class is mentioned only as a fragment of a longer phrase, or the role is used only in nested restrictions.
  "fragment",
  // The class has the same label as the term.
  "namesake",
  // The parent's label has the opposite polarity, as "abnormal" has to "normal".
  "opposite",
  // The parent is imported, and the term's siblings have no such parent.
  "imported",
  // The class is not mentioned, and the text states a different conjunct.
  "guess",
  // Existing concepts do not use the attribute between these hierarchies.
  "attribute",
  // It is entailed by an asserted conjunct, or is a more specific form of one with a lower score.
  "implied",
  "narrower",
  // Curators would rarely state it.
  "unusual",
] as const;

export type ExclusionReason = (typeof exclusionReasons)[number];

interface ScoredConjunct {
  /** The probability that the curated term entails this conjunct. */
  readonly score: number;
  readonly evidence: readonly Evidence[];
  /** `false` on a conjunct of an `equivalent` proposal that is asserted as a separate SubClassOf axiom. */
  readonly defining?: false;
  /** The exclusion reason. Set on every conjunct of `considered` whose score is at least `minScore`. */
  readonly objection?: ExclusionReason;
}

/** A proposed named superclass. */
export interface ProposedParent extends LabeledEntity, ScoredConjunct {}

/**
 * A class expression: the intersection of the class `id`, `parents` and `restrictions`. `id` and `label` are omitted if
 * it has no named class.
 */
export interface Filler extends Partial<LabeledEntity> {
  /** The named classes after the first. */
  readonly parents?: readonly LabeledEntity[];
  readonly restrictions?: readonly ProposedRestriction[];
}

/** Returns the named classes at the top level of `filler`. */
export function getFillerClasses({ id, label, parents = [] }: Filler): readonly LabeledEntity[] {
  return id === undefined ? parents : [{ id, label: label ?? id }, ...parents];
}

/** Returns the intersection of `classes` and `restrictions`, without empty fields. */
export function createFiller(
  classes: readonly LabeledEntity[],
  restrictions: readonly ProposedRestriction[] = [],
): Filler {
  const [first, ...parents] = classes.map(({ id, label }) => ({ id, label }));
  return { ...first, ...(parents.length > 0 && { parents }), ...(restrictions.length > 0 && { restrictions }) };
}

/** A proposed existential restriction, `role some filler`. */
export interface ProposedRestriction extends ScoredConjunct {
  readonly role: LabeledEntity;
  readonly filler: Filler;
  /** The SNOMED CT role group, numbered from 1. */
  readonly group?: number;
}

export interface ProposedConjuncts {
  readonly parents: readonly ProposedParent[];
  readonly restrictions: readonly ProposedRestriction[];
}

export type ProposedConjunct = ProposedParent | ProposedRestriction;

/** Returns whether `conjunct` is a restriction whose filler is not just one named class. */
export function isNestedConjunct(conjunct: ProposedConjunct): boolean {
  return "role" in conjunct && Boolean(conjunct.filler.restrictions?.length || conjunct.filler.parents?.length);
}

export function listConjuncts({ parents, restrictions }: ProposedConjuncts): ProposedConjunct[] {
  return [...parents, ...restrictions];
}

export function partitionConjuncts(conjuncts: readonly ProposedConjunct[]): ProposedConjuncts {
  return {
    parents: conjuncts.filter((conjunct): conjunct is ProposedParent => !("role" in conjunct)),
    restrictions: conjuncts.filter((conjunct) => "role" in conjunct),
  };
}

/** Returns the classes or the roles that `conjunct` references at any depth, according to `type`. */
export function getConjunctEntities(conjunct: ProposedConjunct, type: "class" | "role" = "class"): LabeledEntity[] {
  if (!("role" in conjunct)) return type === "class" ? [conjunct] : [];
  const nested = (conjunct.filler.restrictions ?? []).flatMap((restriction) => getConjunctEntities(restriction, type));
  return [...(type === "class" ? getFillerClasses(conjunct.filler) : [conjunct.role]), ...nested];
}

/** An issue found in a proposal, with its AX code. */
export interface ProposalProblem {
  readonly code: ErrorCode;
  readonly message: string;
  /** The axioms that cause it, in Manchester syntax with labels. */
  readonly explanation?: readonly string[];
}

/** The axiom proposed for one term, with its evidence, problems and alternatives. */
export interface Proposal extends ProposedConjuncts, TermDetails {
  /** For a term with no input id, a key such as `NEW:3f1c09a2b7d4` that depends only on its label. */
  readonly id: string;
  /** Set if `id` is such a key. */
  readonly provisional?: true;
  /** Set if the ontology has the term, so that `apply` can distinguish a deleted term from a new one. */
  readonly existing?: true;
  readonly label: string;
  /** The text that the spans refer to, or "". */
  readonly definition: string;
  /** `none` has no parents and no restrictions. `equivalent` need not have a defining parent. */
  readonly kind: "equivalent" | "subclass" | "none";
  /** The design pattern that the equivalence follows, in Manchester syntax with `{0}` for its first slot. */
  readonly pattern?: string;
  /** The spans of the defining sentence that map to no conjunct. */
  readonly unmapped: readonly { readonly text: string; readonly span: Span }[];
  readonly problems: readonly ProposalProblem[];
  /** The alternatives, in descending order of score. They are never asserted. */
  readonly considered: ProposedConjuncts;
  /** The most similar existing terms, in descending order of `similarity`, which ranges from 0 to 1. */
  readonly similar: readonly (LabeledEntity & { readonly similarity: number })[];
}
