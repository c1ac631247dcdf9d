import type { Ontology } from "../../owl/model/ontology.ts";
import { selectByLanguage } from "../../owl/model/term.ts";
import { otherGroup, type UmlsGroup } from "../groups.ts";
import type { VocabularyEntry } from "../vocabulary.ts";

const semanticTagsByGroup: Record<UmlsGroup, readonly string[]> = {
  ANAT: ["body structure", "cell", "cell structure"],
  CHEM: [
    "substance",
    "product",
    "medicinal product",
    "medicinal product form",
    "clinical drug",
    "real clinical drug",
    "virtual clinical drug",
    "real medicinal product",
  ],
  DEVI: ["physical object"],
  DISO: ["disorder", "finding", "morphologic abnormality"],
  GEOG: ["geographic location"],
  LIVB: ["organism", "person", "occupation", "ethnic group", "racial group"],
  OBJC: ["environment"],
  PHEN: ["physical force", "event"],
  PHYS: ["observable entity"],
  PROC: ["procedure", "regime/therapy"],
};

const groupByTag = new Map(
  Object.entries(semanticTagsByGroup).flatMap(([group, tags]) => tags.map((tag) => [tag, group])),
);

/** Returns the UMLS group of a SNOMED CT semantic tag, or undefined if it is outside the ten groups. */
export function getSemanticTagGroup(semanticTag: string): string | undefined {
  return groupByTag.get(semanticTag);
}

/**
 * Yields the labels and synonyms of each class and individual that is not obsolete. Groups come from SNOMED CT semantic
 * tags.
 */
export function* iterateOntologyEntries(ontology: Ontology): Generator<VocabularyEntry[]> {
  for (const entity of new Set([...ontology.listEntities("class"), ...ontology.listEntities("individual")])) {
    const { labels, synonyms, obsolete, semanticTag } = ontology.getTerm(entity);
    if (obsolete) continue;
    const id = ontology.getId(entity);
    const group = semanticTag === undefined ? undefined : (getSemanticTagGroup(semanticTag) ?? otherGroup);
    const preferredLabel = selectByLanguage(labels, "en");
    const orderedLabels =
      preferredLabel === undefined
        ? []
        : [preferredLabel, ...labels.filter(({ text }) => text !== preferredLabel.text)];
    yield [...orderedLabels.map(({ text }) => ({ text, scope: "label" as const })), ...synonyms]
      .filter(({ text }) => text.trim() !== "")
      .map(({ text, scope }) => ({ id, name: text.trim(), group, scope }));
  }
}
