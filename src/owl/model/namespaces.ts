export const owl = "http://www.w3.org/2002/07/owl#";
export const rdf = "http://www.w3.org/1999/02/22-rdf-syntax-ns#";
export const rdfs = "http://www.w3.org/2000/01/rdf-schema#";
export const xsd = "http://www.w3.org/2001/XMLSchema#";
export const skos = "http://www.w3.org/2004/02/skos/core#";
export const obo = "http://purl.obolibrary.org/obo/";
export const oboInOwl = "http://www.geneontology.org/formats/oboInOwl#";
export const snomed = "http://snomed.info/id/";

/** The prefixes that every OWL document may use without declaring them. */
export const standardPrefixes: ReadonlyMap<string, string> = new Map(Object.entries({ owl, rdf, rdfs, xsd }));
