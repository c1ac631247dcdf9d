import type { Ontology } from "./ontology.ts";
import { type Id, isLeaf, type Syntax } from "./syntax.ts";
import { compareLocalizedTexts, type LocalizedText, type Synonym, type Term } from "./term.ts";

/**
 * Returns the classes and roles of `ontology` that are new since `baseline`, or whose names, text, obsoletion or logical
 * axioms differ. File format, line order and axiom annotations make no difference.
 */
export function findChangedTerms(ontology: Ontology, baseline: Ontology): Id[] {
  // The axioms are interned in the baseline, so that `ontology` gains no IRI of a deleted term.
  const { syntax } = baseline;
  const copies = new Int32Array(ontology.syntax.size);
  const currentAxioms = ontology.axioms.map((axiom) => syntax.copy(axiom, ontology.syntax, copies));
  const isCurrent = new Uint8Array(syntax.size);
  for (const axiom of currentAxioms) isCurrent[axiom] = 1;
  const addedAxioms = currentAxioms.filter((axiom) => !baseline.has(axiom));
  const removedAxioms = baseline.axioms.filter((axiom) => isCurrent[axiom] === 0);
  const subjects = new Set([...addedAxioms, ...removedAxioms].flatMap((axiom) => listSubjects(syntax, axiom)));
  const entities = new Set([...ontology.listEntities("class"), ...ontology.listEntities("role")]);
  return [...entities].filter((entity) => {
    const previous = syntax.copy(entity, ontology.syntax, copies);
    return (
      subjects.has(previous) ||
      !(baseline.hasType(previous, "class") || baseline.hasType(previous, "role")) ||
      !hasSameAnnotations(ontology.getTerm(entity), baseline.getTerm(previous))
    );
  });
}

/** Returns the entities that `axiom` describes. Those of a general class axiom are all on its left-hand side. */
function listSubjects(syntax: Syntax, axiom: Id): Id[] {
  const kind = syntax.getKind(axiom);
  const operands = syntax.getOperands(axiom);
  const sides = /^(?:Equivalent|Disjoint(?!Union)|Inverse)/.test(kind) ? operands : operands.slice(0, 1);
  const namedSides = sides.filter((side) => syntax.isNamed(side));
  const listLeaves = (id: Id): Id[] => (isLeaf(syntax.getKind(id)) ? [id] : syntax.getOperands(id).flatMap(listLeaves));
  return namedSides.length > 0 ? namedSides : sides.flatMap(listLeaves);
}

function hasSameAnnotations(term: Readonly<Term>, other: Readonly<Term>): boolean {
  return (
    term.obsolete === other.obsolete &&
    hasSameTexts(term.labels, other.labels) &&
    hasSameTexts(term.synonyms, other.synonyms) &&
    hasSameTexts(term.definitions, other.definitions)
  );
}

/** Compares two lists in any order. */
function hasSameTexts(texts: readonly LocalizedText[], others: readonly LocalizedText[]): boolean {
  return (
    texts.length === others.length &&
    (hasSameSequence(texts, others) ||
      hasSameSequence(texts.toSorted(compareLocalizedTexts), others.toSorted(compareLocalizedTexts)))
  );
}

function hasSameSequence(texts: readonly Partial<Synonym>[], others: readonly Partial<Synonym>[]): boolean {
  return texts.every(({ text, language, scope }, index) => {
    const other = others[index];
    return text === other.text && language === other.language && scope === other.scope;
  });
}
