import { findViolations, type Violation } from "../check.ts";
import { toFunctional } from "../model/functional.ts";
import type { Ontology } from "../model/ontology.ts";
import { thing } from "../model/syntax.ts";
import { LazyReasoner } from "../reasoner/lazy-reasoner.ts";

/** A violation with IRIs and functional syntax in place of ids, which differ between revisions. */
export interface SerializedViolation {
  readonly kind: Violation["kind"];
  readonly iris: readonly string[];
  readonly axioms: readonly string[];
}

export function serializeViolation(
  { syntax }: Ontology,
  { kind, entities, axioms = [] }: Violation,
): SerializedViolation {
  return {
    kind,
    iris: entities.map((entity) => syntax.getText(entity)),
    axioms: axioms.map((axiom) => toFunctional(syntax, axiom)),
  };
}

/** Returns at least the violations that involve one of `iris`, without classifying the rest of `ontology`. */
export function findViolationsInvolving(ontology: Ontology, iris: readonly string[]): SerializedViolation[] {
  const reasoner = new LazyReasoner(ontology);
  const entities = iris.flatMap((iri) => ontology.syntax.findIri(iri) ?? []);
  const classes = new Set(entities.filter((entity) => ontology.hasType(entity, "class")));
  // A group is a violation if any of its members has an unstated equivalent.
  for (const id of [...classes]) for (const other of reasoner.getTaxonomyPosition(id).equivalents) classes.add(other);
  classes.delete(thing);
  return findViolations(ontology, reasoner, [...classes]).map((violation) => serializeViolation(ontology, violation));
}
