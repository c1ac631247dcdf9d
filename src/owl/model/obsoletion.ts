import { appendItem } from "../../core/collections.ts";
import type { Ontology } from "./ontology.ts";
import { type Id, isLeaf } from "./syntax.ts";

/** Matches the oboInOwl IRIs, and the IRIs that they get in an OBO file with no `idspace` for oboInOwl. */
const obsoleteRootPattern = /[#_]Obsolete(?:Class|Property)$/;

/**
 * Sets `obsolete` on the entities that are deprecated without an `owl:deprecated` annotation: oboInOwl's ObsoleteClass
 * and ObsoleteProperty with their direct children, and unlabelled classes whose id is another class's `alt_id`.
 */
export function markImplicitlyObsolete(ontology: Ontology): void {
  const { syntax } = ontology;
  const isRoot = (entity: Id): boolean => syntax.isNamed(entity) && obsoleteRootPattern.test(syntax.getText(entity));
  const roots = new Set([...ontology.listEntities("class"), ...ontology.listEntities("role")].filter(isRoot));
  for (const axiom of roots.size > 0 ? ontology.axioms : []) {
    const kind = syntax.getKind(axiom);
    if (kind !== "SubClassOf" && kind !== "SubObjectPropertyOf") continue;
    const [child, parent] = syntax.getOperands(axiom);
    if (roots.has(parent) && syntax.isNamed(child)) ontology.getOrCreateTerm(child).obsolete = true;
  }
  for (const root of roots) ontology.getOrCreateTerm(root).obsolete = true;
  ontology.forEachTerm(({ altIds }, successor) => {
    for (const altId of altIds) {
      const entity = ontology.find(altId);
      if (entity === undefined || entity === successor || ontology.getTerm(entity).labels.length > 0) continue;
      const term = ontology.getOrCreateTerm(entity);
      term.obsolete = true;
      if (!term.replacedBy.includes(successor)) term.replacedBy = appendItem(term.replacedBy, successor);
    }
  });
}

/** Maps each obsolete entity to the axioms that use it. As in `robot report`, it may have named parents. */
export function findObsoleteReferences(ontology: Ontology): Map<Id, Id[]> {
  const { syntax } = ontology;
  const references = new Map<Id, Id[]>();
  const visitOperands = (id: Id, axiom: Id): void => {
    for (let index = 0; index < syntax.getArity(id); index++) {
      const operand = syntax.getOperand(id, index);
      if (!isLeaf(syntax.getKind(operand))) visitOperands(operand, axiom);
      else if (ontology.getTerm(operand).obsolete && references.get(operand)?.at(-1) !== axiom) {
        references.getOrInsert(operand, []).push(axiom);
      }
    }
  };
  for (const axiom of ontology.axioms) if (!isAllowedOnObsolete(ontology, axiom)) visitOperands(axiom, axiom);
  return references;
}

/** Whether `axiom` only gives an obsolete class a named parent, or describes an obsolete property. */
function isAllowedOnObsolete(ontology: Ontology, axiom: Id): boolean {
  const { syntax } = ontology;
  const kind = syntax.getKind(axiom);
  if (!ontology.getTerm(syntax.getOperand(axiom, 0)).obsolete) return false;
  if (kind === "SubClassOf") return syntax.isNamed(syntax.getOperand(axiom, 1));
  return /Property(?:Of|Domain|Range)?$/.test(kind);
}
