import type { Ontology } from "../model/ontology.ts";
import { type Id, nothing, type Syntax, thing } from "../model/syntax.ts";
import { Saturation } from "./saturation.ts";
import {
  computeTaxonomyPosition,
  getNamedSubsumers,
  type TaxonomyPosition,
  unsatisfiablePosition,
} from "./taxonomy.ts";

/** Answers as `Reasoner` does about names and existentials, but saturates only the classes that its queries reach. */
export class LazyReasoner {
  private readonly syntax: Syntax;
  private readonly saturation: Saturation;

  constructor({ syntax, axioms }: Ontology) {
    this.syntax = syntax;
    this.saturation = new Saturation(syntax, axioms);
  }

  isConsistent(): boolean {
    return this.isSatisfiable(thing);
  }

  isSatisfiable(expression: Id): boolean {
    this.saturation.saturate(expression);
    return !this.saturation.subsumers.has(expression, nothing);
  }

  getTaxonomyPosition(namedClass: Id): TaxonomyPosition {
    if (!this.isSatisfiable(namedClass)) return unsatisfiablePosition;
    const { subsumers } = this.saturation;
    const superclasses = getNamedSubsumers(this.syntax, subsumers, namedClass);
    for (const superclass of superclasses) this.saturation.saturate(superclass);
    return computeTaxonomyPosition(superclasses, subsumers, (other) => subsumers.has(other, namedClass));
  }
}
