import { checkNotRounded } from "../../../io/table/cell.ts";
import {
  type ColumnNames,
  checkRequiredValues,
  createRowReader,
  findColumn,
  type Table,
} from "../../../io/table/table.ts";
import { copyString } from "../../../owl/model/document.ts";
import { createInvalidVocabularyError } from "../../errors.ts";
import { otherGroup, type UmlsGroup } from "../../groups.ts";
import type { VocabularyEntry } from "../../vocabulary.ts";
import { getSemanticTagGroup } from "../ontology.ts";
import { isInvalidated } from "./table.ts";

export const conceptNameColumns: ColumnNames[] = [["concept_name"], ["vocabulary_id"], ["concept_code"]];
export const synonymColumns: ColumnNames[] = [["concept_id"], ["concept_synonym_name"]];

/** By `domain_id` in lower case. */
const groupByDomain = new Map<string, UmlsGroup>([
  ["condition", "DISO"],
  ["device", "DEVI"],
  ["drug", "CHEM"],
  ["geography", "GEOG"],
  ["measurement", "PROC"],
  ["procedure", "PROC"],
  ["regimen", "PROC"],
  ["spec anatomic site", "ANAT"],
]);

/** The SNOMED CT semantic tag of each `concept_class_id` that differs from it. */
const semanticTagByClass = new Map([
  ["clinical finding", "finding"],
  ["location", "geographic location"],
  ["morph abnormality", "morphologic abnormality"],
  ["pharma/biol product", "product"],
  ["social context", "person"],
]);

/** The `language_concept_id` of English, French and an unspecified language. */
const languageIds = new Set([4180186, 4180190, 0]);
/** Less than 1, so that a standard concept outranks a source code with the same name. */
const nonStandardCertainty = 0.9;

export function isConceptTable({ header }: Table): boolean {
  return conceptNameColumns.every((names) => findColumn(header, names) >= 0);
}

/**
 * Reads the names of the valid concepts in CONCEPT, then their English and French synonyms. An id is
 * `vocabulary_id:concept_code`, since a code is unique only in its vocabulary. If the user gives a prefix, which
 * replaces `vocabulary_id`, the ids are bare codes and the table must hold one vocabulary.
 */
export async function* readAthenaNames(
  concepts: Table,
  openSynonyms: (() => Promise<Table>) | undefined,
  hasPrefix: boolean,
): AsyncGenerator<VocabularyEntry[]> {
  const optionalColumns = [
    ["concept_id"],
    ["domain_id"],
    ["concept_class_id"],
    ["standard_concept"],
    ["invalid_reason"],
  ];
  const getValues = createRowReader(concepts, [...conceptNameColumns, ...optionalColumns]);
  const hasStandardColumn = findColumn(concepts.header, ["standard_concept"]) >= 0;
  const labelByConceptId = new Map<number, VocabularyEntry>();
  let firstVocabulary: string | undefined;
  for await (const rows of concepts.batches) {
    yield rows.flatMap((row) => {
      const [name, vocabulary, code, conceptId, domain, conceptClass, standard, invalidReason] = getValues(row);
      // A CPT4 concept has no name before its licence step, and OMOP's metadata concepts share one placeholder code.
      if (name === "" || code === "OMOP generated" || isInvalidated(invalidReason)) return [];
      const location = { file: concepts.file, line: row.line };
      checkRequiredValues({ vocabulary_id: vocabulary, concept_code: code }, location);
      checkNotRounded([code, conceptId], location);
      firstVocabulary ??= vocabulary;
      if (hasPrefix && vocabulary !== firstVocabulary) {
        const message = `A prefix would merge the codes of ${firstVocabulary} and ${vocabulary}.`;
        throw createInvalidVocabularyError(
          location,
          message,
          "Remove prefix=: each id then starts with its vocabulary_id.",
        );
      }
      const label = {
        id: copyString(hasPrefix ? code : `${vocabulary}:${code}`),
        name: copyString(name),
        group: getConceptGroup(vocabulary, domain.toLowerCase(), conceptClass.toLowerCase()),
        certainty: !hasStandardColumn || standard.toUpperCase() === "S" ? 1 : nonStandardCertainty,
      };
      if (openSynonyms !== undefined) labelByConceptId.set(Number(conceptId), label);
      return label;
    });
  }
  if (openSynonyms !== undefined) yield* readSynonyms(await openSynonyms(), labelByConceptId);
}

async function* readSynonyms(
  synonyms: Table,
  labelByConceptId: ReadonlyMap<number, VocabularyEntry>,
): AsyncGenerator<VocabularyEntry[]> {
  const getValues = createRowReader(synonyms, [...synonymColumns, ["language_concept_id"]]);
  for await (const rows of synonyms.batches) {
    yield rows.flatMap((row) => {
      const [conceptId, name, languageId] = getValues(row);
      const location = { file: synonyms.file, line: row.line };
      checkRequiredValues({ concept_id: conceptId }, location);
      checkNotRounded([conceptId], location);
      const label = labelByConceptId.get(Number(conceptId));
      const isSkipped =
        label === undefined || name === "" || name === label.name || !languageIds.has(Number(languageId));
      return isSkipped ? [] : { ...label, name: copyString(name) };
    });
  }
}

/** Returns undefined if the concept may be of any group, as one in the Observation domain may. */
function getConceptGroup(vocabulary: string, domain: string, conceptClass: string): string | undefined {
  if (vocabulary === "SNOMED" && conceptClass !== "") {
    return getSemanticTagGroup(semanticTagByClass.get(conceptClass) ?? conceptClass) ?? otherGroup;
  }
  // A compound domain such as "Condition/Meas" is also ambiguous.
  if (domain === "" || domain === "observation" || domain.includes("/")) return undefined;
  return groupByDomain.get(domain) ?? otherGroup;
}
