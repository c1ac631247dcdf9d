import type { Ontology } from "../../owl/model/ontology.ts";
import type { Id } from "../../owl/model/syntax.ts";
import { ToldIndex } from "../../owl/model/told.ts";
import { findMostFrequentLanguage } from "./additions.ts";
import { ExactNameIndex } from "./exact-name-index.ts";

/** The lookup tables for planning a patch. They do not depend on the batch, so a long-lived process builds them once. */
export class GroundingIndex {
  readonly names: Readonly<Record<"class" | "role", ExactNameIndex>>;
  /** The term that each old id was merged into, by the old id's IRI. */
  readonly mergeTargetsByIri = new Map<string, Id>();
  readonly told: ToldIndex;
  readonly defaultLanguage: string;

  constructor(ontology: Ontology) {
    this.names = { class: new ExactNameIndex(ontology, "class"), role: new ExactNameIndex(ontology, "role") };
    this.defaultLanguage = findMostFrequentLanguage(ontology);
    this.told = new ToldIndex(ontology);
    for (const entity of ontology.listEntities("class")) {
      for (const id of ontology.getTerm(entity).altIds) this.mergeTargetsByIri.set(ontology.expandId(id), entity);
    }
  }
}
