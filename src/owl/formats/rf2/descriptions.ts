import { appendItem, emptyList } from "../../../core/collections.ts";
import { copyString } from "../../model/document.ts";
import { compareLocalizedTexts, isInLanguage, type LocalizedText, type Term } from "../../model/term.ts";
import type { Rf2Release } from "./release.ts";

const fullySpecifiedName = "900000000000003001";
const textDefinition = "900000000000550004";
const preferred = "900000000000548007";

type Dialect = "US" | "GB" | "other";

const dialectByRefset = new Map<string, Dialect>([
  ["900000000000509007", "US"],
  ["900000000000508004", "GB"],
]);

/**
 * The `Term` field for each historical association of an inactive concept: replaced by, same as, and possibly
 * equivalent to.
 */
const successorFieldByRefset = new Map<string, "replacedBy" | "consider">([
  ["900000000000526001", "replacedBy"],
  ["900000000000527005", "replacedBy"],
  ["900000000000523009", "consider"],
]);

/**
 * A concept's label in each language is its preferred term, or else its fully specified name without the semantic
 * tag. Its other descriptions are exact synonyms.
 */
export async function addDescriptions(release: Rf2Release): Promise<void> {
  const dialectByDescription = await readPreferredDialects(release);
  const fullNamesByTerm = new Map<Term, LocalizedText[]>();
  const usLabelsByTerm = new Map<Term, LocalizedText[]>();
  await release.forEachActiveRow("descriptions", ([concept, languageCode, type, rawText], { cells: [id] }) => {
    const text = rawText.trim();
    const term = release.ontology.getOrCreateTerm(release.getEntity(concept));
    const language = languageCode.toLowerCase();
    const dialect = dialectByDescription.get(id);
    if (type === textDefinition)
      term.definitions = appendItem(term.definitions, { text, language, sources: emptyList });
    else if (type === fullySpecifiedName) {
      const [, name = text, tag] = /^(.*\S)\s\(([^()]+)\)$/.exec(text) ?? [];
      if (language === "en") term.semanticTag = tag?.replace(/\s/g, " ");
      fullNamesByTerm.getOrInsert(term, []).push({ text: name, language });
    } else if (dialect === undefined) term.synonyms = appendItem(term.synonyms, { text, language, scope: "exact" });
    else if (dialect === "US") usLabelsByTerm.getOrInsert(term, []).push({ text, language });
    else term.labels = appendItem(term.labels, { text, language: dialect === "GB" ? "en-gb" : language });
  });
  // Sorting makes the labels independent of row order.
  release.ontology.forEachTerm((term) => {
    if (term.document !== release.ontology.documents.at(-1)) return;
    for (const field of ["labels", "definitions", "synonyms"] as const) {
      const values: readonly LocalizedText[] = term[field];
      if (values.length > 1) (values as LocalizedText[]).sort(compareLocalizedTexts);
    }
  });
  for (const [term, labels] of usLabelsByTerm) term.labels = [...labels.sort(compareLocalizedTexts), ...term.labels];
  for (const [term, names] of fullNamesByTerm)
    for (const name of names.sort(compareLocalizedTexts)) addName(term, name);
  for (const concept of release.concepts.keys()) {
    const term = release.ontology.getOrCreateTerm(release.getEntity(concept));
    for (const { text, language } of term.synonyms) addName(term, { text, language });
  }
}

function addName(term: Term, name: LocalizedText): void {
  const isSameName = ({ text, language }: LocalizedText): boolean =>
    text === name.text && isInLanguage(language, name.language);
  if (!term.labels.some(({ language }) => isInLanguage(language, name.language))) {
    term.labels = appendItem(term.labels, name);
    term.synonyms = term.synonyms.filter((synonym) => !isSameName(synonym));
  } else if (!term.labels.some(isSameName) && !term.synonyms.some(isSameName)) {
    term.synonyms = appendItem(term.synonyms, { ...name, scope: "exact" });
  }
}

/** The dialect that prefers each preferred description: of several, US English, or else GB English. */
async function readPreferredDialects(release: Rf2Release): Promise<Map<string, Dialect>> {
  const dialectByDescription = new Map<string, Dialect>();
  await release.forEachActiveRow("language", ([refset, description, acceptability]) => {
    if (acceptability !== preferred || dialectByDescription.get(description) === "US") return;
    dialectByDescription.set(
      copyString(description),
      dialectByRefset.get(refset) ?? dialectByDescription.get(description) ?? "other",
    );
  });
  return dialectByDescription;
}

export async function addSuccessors(release: Rf2Release): Promise<void> {
  await release.forEachActiveRow("associations", ([refset, concept, target]) => {
    const field = successorFieldByRefset.get(refset);
    if (field === undefined || !release.isInactive(concept)) return;
    const term = release.ontology.getOrCreateTerm(release.getEntity(concept));
    term[field] = appendItem(term[field], release.getEntity(target));
  });
}
