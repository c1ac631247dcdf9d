import { appendItem, emptyList } from "../../core/collections.ts";
import { copyString } from "./document.ts";
import { obo, oboInOwl, owl, rdfs, skos } from "./namespaces.ts";
import type { Ontology } from "./ontology.ts";
import type { Id } from "./syntax.ts";
import type { LocalizedText, SynonymScope, Term } from "./term.ts";

export const hasDbXref = `${oboInOwl}hasDbXref`;

const ncit = "http://ncicb.nci.nih.gov/xml/owl/EVS/Thesaurus.owl#";

type TermField = Exclude<keyof Term, "document" | "semanticTag" | "merge">;

/** An annotation property whose values `Term` stores. */
export type TermProperty =
  { readonly field: Exclude<TermField, "synonyms"> } | { readonly field: "synonyms"; readonly scope: SynonymScope };

const termPropertyByIri = new Map<string, TermProperty>([
  [`${rdfs}label`, { field: "labels" }],
  [`${skos}prefLabel`, { field: "labels" }],
  [`${obo}IAO_0000115`, { field: "definitions" }],
  [`${skos}definition`, { field: "definitions" }],
  [`${ncit}P97`, { field: "definitions" }],
  [hasDbXref, { field: "xrefs" }],
  [`${oboInOwl}hasAlternativeId`, { field: "altIds" }],
  [`${owl}deprecated`, { field: "obsolete" }],
  [`${obo}IAO_0100001`, { field: "replacedBy" }],
  [`${oboInOwl}consider`, { field: "consider" }],
  [`${oboInOwl}hasExactSynonym`, { field: "synonyms", scope: "exact" }],
  [`${oboInOwl}hasRelatedSynonym`, { field: "synonyms", scope: "related" }],
  [`${oboInOwl}hasBroadSynonym`, { field: "synonyms", scope: "broad" }],
  [`${oboInOwl}hasNarrowSynonym`, { field: "synonyms", scope: "narrow" }],
  [`${oboInOwl}hasSynonym`, { field: "synonyms", scope: "related" }],
  [`${obo}IAO_0000118`, { field: "synonyms", scope: "exact" }],
  [`${skos}altLabel`, { field: "synonyms", scope: "exact" }],
  [`${ncit}P90`, { field: "synonyms", scope: "exact" }],
]);

/** Looks up the annotation property `iri`. Returns undefined if `Term` has no field for it. */
export function findTermProperty(iri: string): TermProperty | undefined {
  // Each ontology mints this property in its own namespace.
  return termPropertyByIri.get(iri) ?? (iri.endsWith("excluded_subClassOf") ? { field: "excludedParents" } : undefined);
}

export interface OwlAnnotation extends LocalizedText {
  /** An IRI. */
  readonly property: string;
  /** The references that annotate the annotation. */
  readonly sources?: readonly string[];
}

/** Stores `annotation`, whose text is a literal or an IRI, if `Term` has a field for its property. */
export function addAnnotation(ontology: Ontology, subject: Id, annotation: OwlAnnotation): void {
  const property = findTermProperty(annotation.property);
  if (property !== undefined) storeAnnotation(ontology, subject, property, annotation, annotation.sources);
}

/** Like `addAnnotation`, for a reader that looks each property up once. */
export function storeAnnotation(
  ontology: Ontology,
  subject: Id,
  property: TermProperty,
  value: LocalizedText,
  sourceSlices: readonly string[] = emptyList,
): void {
  const { field } = property;
  if (ontology.unusedFields.has(field)) return;
  const { language } = value;
  const text = copyString(value.text);
  const term = ontology.getOrCreateTerm(subject);
  const isSameText = (existing: LocalizedText): boolean => existing.text === text && existing.language === language;
  switch (field) {
    case "labels":
      if (!term.labels.some(isSameText)) term.labels = appendItem(term.labels, { text, language });
      break;
    case "synonyms": {
      const { scope } = property;
      if (term.synonyms.some((existing) => isSameText(existing) && existing.scope === scope)) break;
      term.synonyms = appendItem(term.synonyms, { text, language, scope });
      break;
    }
    case "definitions": {
      const sources = sourceSlices.length > 0 ? sourceSlices.map(copyString) : emptyList;
      // RDF states an annotated definition twice: once without and once with its references.
      const existing = term.definitions.find(isSameText);
      const merged = { text, language, sources: existing ? [...new Set([...existing.sources, ...sources])] : sources };
      term.definitions = existing
        ? term.definitions.with(term.definitions.indexOf(existing), merged)
        : appendItem(term.definitions, merged);
      break;
    }
    case "obsolete":
      term.obsolete ||= /^\s*(?:true|1)\s*$/i.test(text);
      break;
    case "xrefs":
    case "altIds":
      term[field] = appendIfAbsent(term[field], text);
      break;
    default:
      term[field] = appendIfAbsent(term[field], ontology.syntax.iri(ontology.expandId(text.trim())));
  }
}

function appendIfAbsent<Item>(list: readonly Item[], item: Item): readonly Item[] {
  return list.includes(item) ? list : appendItem(list, item);
}
