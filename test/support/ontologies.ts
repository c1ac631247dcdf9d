import { join } from "node:path";
import { type LoadOptions, loadOntology } from "../../src/owl/load.ts";
import { toFunctional } from "../../src/owl/model/functional.ts";
import { toManchester } from "../../src/owl/model/manchester.ts";
import type { Ontology } from "../../src/owl/model/ontology.ts";
import { createTempDirectory } from "./files.ts";

/** Loads `text` from a file whose extension does not identify its format. */
export function loadOntologyText(text: string, options?: LoadOptions) {
  return loadOntology([join(createTempDirectory({ "input.owl": text }), "input.owl")], options);
}

/** Wraps `axioms` in a functional syntax document in which `:A` is the class with the id X:A. */
export function createOfnDocument(axioms: string) {
  return `Prefix(:=<http://purl.obolibrary.org/obo/X_>)\nOntology(\n${axioms}\n)\n`;
}

/** Returns the sorted axioms in Manchester syntax, with ids. */
export function formatAxioms(ontology: Ontology) {
  return ontology.axioms.map((axiom) => toManchester(ontology.syntax, axiom, (id) => ontology.getId(id))).sort();
}

/**
 * Returns the ontology's content in a form independent of format and order. Rules and keys are reduced to their axiom
 * type.
 */
export function getCanonicalContent(ontology: Ontology) {
  const { syntax } = ontology;
  const toSortedJson = (items: readonly unknown[]) => [...new Set(items.map((item) => JSON.stringify(item)))].sort();
  const toSortedIris = (ids: readonly number[]) => ids.map((id) => syntax.getText(id)).sort();
  const getCanonicalTerm = (id: number) => {
    const term = ontology.getTerm(id);
    return {
      labels: toSortedJson(term.labels),
      synonyms: toSortedJson(term.synonyms),
      definitions: toSortedJson(
        term.definitions.map((definition) => ({ ...definition, sources: toSortedJson(definition.sources) })),
      ),
      xrefs: toSortedJson(term.xrefs),
      altIds: toSortedJson(term.altIds),
      obsolete: term.obsolete,
      links: [term.replacedBy, term.consider, term.excludedParents].map(toSortedIris),
    };
  };
  return {
    axioms: ontology.axioms.map((axiom) => toFunctional(syntax, axiom).replace(/^(DLSafeRule|HasKey).*/s, "$1")).sort(),
    terms: Object.fromEntries(ontology.listEntities("class").map((id) => [syntax.getText(id), getCanonicalTerm(id)])),
  };
}
