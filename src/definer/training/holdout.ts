import { type Random, shuffle } from "../../ml/random.ts";
import { Ontology } from "../../owl/model/ontology.ts";
import { type Id, isLeaf, thing } from "../../owl/model/syntax.ts";
import { selectByLanguage, Term } from "../../owl/model/term.ts";
import type { LanguageCode } from "../../text/languages/language.ts";
import { isProposable, normalizeExpression } from "../axioms.ts";
import type { Hierarchy } from "../ontology-index/hierarchy.ts";
import { NamespaceIndex } from "../ontology-index/namespaces.ts";
import { createShape, listShapeClasses } from "../patterns/pattern.ts";

/** The curated axioms of one term, as normalized class expressions. */
export interface GoldAxioms {
  /** The named classes and restrictions of its equivalences and superclasses. */
  readonly conjuncts: readonly Id[];
  readonly definition: Id | undefined;
}

/** A term and its curated conjuncts. */
export interface HoldoutExample {
  readonly term: { readonly id: string; readonly label: string; readonly definition: string };
  readonly gold: GoldAxioms;
}

/** Held-out terms, and a copy of the ontology with every reference to them removed. */
export interface Holdout {
  readonly ontology: Ontology;
  readonly examples: readonly HoldoutExample[];
}

export interface HoldoutOptions {
  /** The classes to keep. Default: all. */
  readonly classes?: ReadonlySet<Id>;
  readonly omitDefinitions?: boolean;
}

/** The number of classes that cannot be held out, each under the first reason that applies. */
export type OmittedTermCounts = Readonly<
  Record<"imported" | "nonLeaf" | "noAxioms" | "outsideProfile" | "noText", number>
>;

/**
 * Returns the terms that can be held out, shuffled: the ontology's own leaves that have a label, and a parent or a
 * logical definition. They also have a text definition, unless fewer than a tenth do.
 */
export function selectHoldoutCandidates(
  hierarchy: Hierarchy,
  random: Random,
): { eligibleTerms: Id[]; omitted: OmittedTermCounts } {
  const { ontology, told } = hierarchy;
  const own = new NamespaceIndex(hierarchy).main.classes;
  const leaves = own.filter((id) => hierarchy.getDescendantCount(id) === 1);
  const withAxioms = leaves.filter(
    (id) => hierarchy.getParents(id).length + told.getDefinitions(id).length > 0 && ontology.label(id) !== undefined,
  );
  const inProfile = withAxioms.filter((id) =>
    [...told.getDefinitions(id), ...told.getSuperclasses(id)].every((expression) =>
      isProposable(ontology.syntax, expression),
    ),
  );
  const withText = inProfile.filter((id) => ontology.getTerm(id).definitions.length > 0);
  const eligible = withText.length >= inProfile.length / 10 ? withText : inProfile;
  const omitted = {
    imported: hierarchy.classes.length - own.length,
    nonLeaf: own.length - leaves.length,
    noAxioms: leaves.length - withAxioms.length,
    outsideProfile: withAxioms.length - inProfile.length,
    noText: inProfile.length - eligible.length,
  };
  return { eligibleTerms: shuffle(eligible, random), omitted };
}

export function createHoldout(
  hierarchy: Hierarchy,
  terms: readonly Id[],
  language: LanguageCode,
  options: HoldoutOptions = {},
): Holdout {
  const { ontology, told } = hierarchy;
  const { syntax } = ontology;
  const heldOut = new Set(terms);
  const isRetained = (id: Id): boolean =>
    !heldOut.has(id) && (!ontology.hasType(id, "class") || (options.classes?.has(id) ?? true));
  const copy = copyOntology(ontology, isRetained, options.omitDefinitions ?? false);
  const isAvailable = (id: Id): boolean =>
    syntax.isNamed(id)
      ? (isRetained(id) || heldOut.has(id)) && !ontology.getTerm(id).obsolete
      : syntax.getOperands(id).every(isAvailable);
  const copyAvailable = (expressions: readonly Id[]): Id[] =>
    expressions
      .filter((id) => id !== thing && isAvailable(id))
      .map((id) => normalizeExpression(copy.syntax, copy.syntax.copy(id, syntax)));
  const examples = terms.map((id): HoldoutExample => {
    const definitions = told.getDefinitions(id);
    const conjuncts = [...definitions, ...told.getSuperclasses(id)].flatMap((expression) =>
      syntax.getConjuncts(expression),
    );
    const definition = selectByLanguage(ontology.getTerm(id).definitions, language)?.text ?? "";
    return {
      term: { id: syntax.getText(id), label: ontology.label(id, language) ?? "", definition },
      gold: { conjuncts: [...new Set(copyAvailable(conjuncts))], definition: copyAvailable(definitions)[0] },
    };
  });
  return { ontology: copy, examples };
}

/** Copies the classes and roles that satisfy `isRetained`, and the axioms that refer only to them. */
function copyOntology(ontology: Ontology, isRetained: (entity: Id) => boolean, omitDefinitions: boolean): Ontology {
  const { syntax } = ontology;
  const copy = new Ontology();
  const copyEntity = (id: Id): Id => copy.syntax.copy(id, syntax);
  for (const type of ["class", "role"] as const) {
    for (const entity of ontology.listEntities(type).filter(isRetained)) {
      const { labels, synonyms, definitions, obsolete, excludedParents } = ontology.getTerm(entity);
      const term = Object.assign(new Term(), { labels, synonyms, obsolete });
      if (!omitDefinitions) term.definitions = definitions;
      if (excludedParents.length > 0) term.excludedParents = excludedParents.map(copyEntity);
      copy.declare(copyEntity(entity), type);
      copy.addTerm(copyEntity(entity), term);
    }
  }
  const hasOnlyRetainedEntities = (id: Id): boolean =>
    isLeaf(syntax.getKind(id)) ? isRetained(id) : syntax.getOperands(id).every(hasOnlyRetainedEntities);
  for (const axiom of ontology.axioms) if (hasOnlyRetainedEntities(axiom)) copy.add(copyEntity(axiom));
  return copy;
}

/**
 * Returns at least `size` classes if there are that many: the descendants of successively higher ancestors of `seed`.
 */
function collectRelatedClasses(hierarchy: Hierarchy, seed: Id, size: number, random: Random): Set<Id> {
  const related = new Set([seed]);
  for (const ancestor of hierarchy.getAncestors(seed)) {
    const descendants = new Set([ancestor]);
    for (const id of descendants)
      if (descendants.size < 2 * size) for (const child of hierarchy.getChildren(id)) descendants.add(child);
    for (const id of shuffle([...descendants], random)) related.add(id);
    if (related.size >= size) break;
  }
  return related;
}

/** Returns about `size` classes: those related to `seed`, with their ancestors and their fillers. */
export function sampleSubontologyClasses(hierarchy: Hierarchy, seed: Id, size: number, random: Random): Set<Id> {
  const classes = new Set<Id>();
  for (const id of collectRelatedClasses(hierarchy, seed, size, random)) {
    if (classes.size >= size) break;
    const targets = hierarchy.getConjuncts(id).map((conjunct) => hierarchy.getTarget(conjunct));
    for (const { filler } of hierarchy.getNestedRestrictions(id))
      targets.push(...listShapeClasses(createShape(hierarchy.ontology.syntax, filler)));
    for (const member of [id, ...targets]) for (const ancestor of hierarchy.getAncestors(member)) classes.add(ancestor);
  }
  return classes;
}
