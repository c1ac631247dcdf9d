import { axiomsOf, internEntity } from "../../definer/axioms.ts";
import { hasDbXref, type OwlAnnotation } from "../../owl/model/annotate.ts";
import { isAbsoluteIri, isWellFormedId } from "../../owl/model/curies.ts";
import { obo, oboInOwl, rdfs } from "../../owl/model/namespaces.ts";
import type { Ontology } from "../../owl/model/ontology.ts";
import type { Id } from "../../owl/model/syntax.ts";
import { matchesEntityName, normalizeName, type Submission } from "./submission.ts";

/** The annotation properties that are written, as the OBO Foundry uses them. */
export const annotationProperties = {
  label: `${rdfs}label`,
  definition: `${obo}IAO_0000115`,
  comment: `${rdfs}comment`,
  contributor: "http://purl.org/dc/terms/contributor",
  tracker: `${obo}IAO_0000233`,
  exact: `${oboInOwl}hasExactSynonym`,
  related: `${oboInOwl}hasRelatedSynonym`,
  broad: `${oboInOwl}hasBroadSynonym`,
  narrow: `${oboInOwl}hasNarrowSynonym`,
  xref: hasDbXref,
  source: `${oboInOwl}source`,
} as const;

/** The properties that ontology editors add to a new term automatically. */
export const metadataProperties = {
  namespace: `${oboInOwl}hasOBONamespace`,
  dates: [`${oboInOwl}creation_date`, "http://purl.org/dc/terms/date", "http://purl.org/dc/elements/1.1/date"],
};

export interface MetadataAnnotation {
  /** An IRI. */
  readonly property: string;
  readonly text: string;
}

export interface NewAnnotation extends Omit<OwlAnnotation, "property"> {
  readonly field: Exclude<keyof typeof annotationProperties, "source">;
  /** Whether the text is an IRI rather than a literal. */
  readonly isIri?: boolean;
  /** The local name of the literal's XSD datatype, unless it is a string. */
  readonly datatype?: "anyURI";
}

/** Whether a loaded ontology does not retain annotations of this field, so that an addition always includes them. */
export function isUnretained({ field }: NewAnnotation): boolean {
  return field === "contributor" || field === "comment" || field === "tracker";
}

/** The annotations and axioms of a proposal that the ontology lacks. Every export and patch is generated from these. */
export interface Addition {
  readonly submission: Submission;
  readonly entity: Id;
  readonly isNew: boolean;
  readonly annotations: readonly NewAnnotation[];
  readonly axioms: readonly Id[];
  /** Set only for a patch, since they follow the conventions of its edit file. */
  readonly metadata?: readonly MetadataAnnotation[];
}

export function computeAdditions(
  ontology: Ontology,
  submissions: readonly Submission[],
  defaultLanguage = findMostFrequentLanguage(ontology),
): Addition[] {
  return submissions.map((submission) => {
    const entity = internEntity(ontology, submission.id);
    // A row that has another term's id must not add its synonyms to that term.
    const isSameTerm =
      !ontology.getTerm(entity).obsolete && matchesEntityName(ontology, entity, submission.label, true);
    return {
      submission,
      entity,
      isNew: !ontology.hasType(entity, "class"),
      annotations: isSameTerm
        ? computeNewAnnotations(ontology, submission, selectLanguageTag(ontology, submission, defaultLanguage))
        : [],
      axioms: axiomsOf(ontology, submission).filter((axiom) => !ontology.has(axiom)),
    };
  });
}

/** Returns a function that gives the label of any entity, including a new term. */
export function createLabelLookup(ontology: Ontology, additions: readonly Addition[], language?: string): LabelLookup {
  const labels = new Map(additions.map(({ entity, submission }) => [entity, cleanName(submission.label) || undefined]));
  return (entity) => ontology.label(entity, language) ?? labels.get(entity);
}

export type LabelLookup = (entity: Id) => string | undefined;

function computeNewAnnotations(ontology: Ontology, submission: Submission, language: string): NewAnnotation[] {
  const { id, label, definition, references = [], synonyms = [], contributors = [], comment } = submission;
  const term = ontology.getTerm(internEntity(ontology, id));
  const sources = [...new Set(references.map(normalizeReference))].sort();
  const annotations: NewAnnotation[] = [];
  const addAnnotation = (field: NewAnnotation["field"], text: string, overrides?: Partial<NewAnnotation>): void => {
    const isDuplicate = annotations.some((other) => other.field === field && other.text === text);
    if (text !== "" && !isDuplicate) annotations.push({ field, text, language, ...overrides });
  };
  if (term.labels.length === 0 && label !== id) addAnnotation("label", cleanName(label));
  if (term.definitions.length === 0) addAnnotation("definition", definition, { sources });
  // Without a definition to annotate, the references become cross-references of the term.
  if (term.definitions.length === 0 && definition === "") {
    for (const source of sources) if (!term.xrefs.includes(source)) addAnnotation("xref", source, { language: "" });
  }
  const names = [label, ...[...term.labels, ...term.synonyms].map(({ text }) => text)].map(cleanName);
  for (const { text, scope } of synonyms) if (!names.includes(cleanName(text))) addAnnotation(scope, cleanName(text));
  for (const text of contributors.map(normalizeOrcid)) {
    addAnnotation("contributor", text, { language: "", isIri: isAbsoluteIri(text) && isWellFormedId(text) });
  }
  addAnnotation("comment", comment ?? "");
  for (const text of submission.trackerItems ?? [])
    addAnnotation("tracker", text, { language: "", ...(isAbsoluteIri(text) && { datatype: "anyURI" }) });
  return annotations;
}

/**
 * A pasted name may contain line breaks, no-break spaces and combining accents, which are invisible and break searches.
 */
function cleanName(name: string): string {
  return name.normalize().replace(/\s+/g, " ").trim();
}

/** PubMed prints "PMID: 1", and a release check rejects a reference with a space. */
export function normalizeReference(reference: string): string {
  return reference.replace(/^pmid:?\s*(?=\d+$)/i, "PMID:").replace(/^(\w+:)\s+(?=\S+$)/, "$1");
}

function normalizeOrcid(contributor: string): string {
  const orcid = /^(?:(?:https?:\/\/)?(?:www\.)?orcid\.org\/|orcid:\s*)?((?:\d{4}-){3}\d{3}[\dX])\/?$/i.exec(
    contributor,
  );
  return orcid === null ? contributor : `https://orcid.org/${orcid[1].toUpperCase()}`;
}

/** Returns the most frequent language tag of the ontology's labels, which is "" in most ontologies. */
export function findMostFrequentLanguage(ontology: Ontology): string {
  const countsByLanguage = new Map([["", 0]]);
  for (const entity of ontology.listEntities("class")) {
    for (const { language } of ontology.getTerm(entity).labels)
      countsByLanguage.set(language, (countsByLanguage.get(language) ?? 0) + 1);
  }
  return [...countsByLanguage].reduce((best, next) => (next[1] > best[1] ? next : best))[0];
}

/** If labels have language tags, the label by which a proposal references its parent identifies its language. */
function selectLanguageTag(ontology: Ontology, { parents: [parent] }: Submission, defaultLanguage: string): string {
  if (defaultLanguage === "" || parent === undefined) return defaultLanguage;
  const { labels } = ontology.getTerm(internEntity(ontology, parent.id));
  const tags = labels
    .filter(({ text }) => normalizeName(text) === normalizeName(parent.label))
    .map(({ language }) => language);
  return tags.includes(defaultLanguage) ? defaultLanguage : tags[0] || defaultLanguage;
}
