import type { SourceLocation } from "../../../core/error.ts";
import { checkNotRounded } from "../../../io/table/cell.ts";
import { createInvalidRowError } from "../../../io/table/errors.ts";
import { type ColumnNames, forEachRow, type Table } from "../../../io/table/table.ts";
import { copyString } from "../../../owl/model/document.ts";
import { snomed } from "../../../owl/model/namespaces.ts";
import { isInvalidated } from "./table.ts";

/** The OMOP concept ids of one of the user's concepts. */
export interface OmopConcept {
  readonly sourceId: number;
  /** Empty if it maps to no standard concept. A combination code maps to several. */
  readonly standardIds: number[];
}

/** By the user's id. */
export type OmopConcepts = ReadonlyMap<string, OmopConcept>;

const toColumnNames = (...names: string[]): ColumnNames[] => names.map((name) => [name]);
export const conceptColumns = toColumnNames("concept_id", "vocabulary_id", "concept_code", "standard_concept");
export const relationshipColumns = toColumnNames("concept_id_1", "concept_id_2", "relationship_id", "invalid_reason");

/** The Athena vocabularies for each id prefix that is not itself a vocabulary name, in order of preference. */
const vocabulariesByPrefix = new Map([
  ["CIM10", ["CIM10", "ICD10"]],
  ["CIM", ["CIM10", "ICD10"]],
  ["MSH", ["MESH"]],
  ["HP", ["HPO"]],
  ["SCTID", ["SNOMED"]],
  ["SCT", ["SNOMED"]],
  ["SNOMEDCT", ["SNOMED"]],
  ["SNOMEDCTUS", ["SNOMED"]],
  ["RXCUI", ["RXNORM"]],
]);

function normalizeVocabularyName(vocabulary: string): string {
  return vocabulary.toUpperCase().replace(/[^A-Z\d]/g, "");
}

/** ICD codes are published with and without their dot, and Athena repeats the prefix in HPO's. */
function createConceptKey(vocabulary: string, code: string): string {
  if (vocabulary === "HPO") return `HPO:${code.replace(/^HP[_:]/, "")}`;
  return `${vocabulary}:${/^(?:ICD|CIM)/.test(vocabulary) ? code.replace(".", "").toUpperCase() : code}`;
}

function listConceptKeys(id: string): string[] {
  if (id.startsWith(snomed)) return [createConceptKey("SNOMED", id.slice(snomed.length))];
  const colon = id.indexOf(":");
  if (colon < 0) return [];
  const prefix = normalizeVocabularyName(id.slice(0, colon));
  return (vocabulariesByPrefix.get(prefix) ?? [prefix]).map((name) => createConceptKey(name, id.slice(colon + 1)));
}

/**
 * Reads CONCEPT, then CONCEPT_RELATIONSHIP, and retains only the rows for `ids`, since the tables are several
 * gigabytes.
 */
export async function readOmopConcepts(
  ids: readonly string[],
  concepts: Table,
  relationships: Table,
): Promise<OmopConcepts> {
  const conceptByKey = await readConcepts(new Set(ids.flatMap(listConceptKeys)), concepts);
  const unmapped = [...conceptByKey.values()].filter(({ standardIds }) => standardIds.length === 0);
  await addMappings(new Map(unmapped.map((concept) => [concept.sourceId, concept])), relationships);
  const conceptById = new Map<string, OmopConcept>();
  for (const id of ids) {
    const candidates = listConceptKeys(id).flatMap((key) => conceptByKey.get(key) ?? []);
    const best = candidates.find(({ standardIds }) => standardIds.length > 0) ?? candidates[0];
    if (best !== undefined) conceptById.set(id, best);
  }
  return conceptById;
}

async function readConcepts(requestedKeys: ReadonlySet<string>, table: Table): Promise<Map<string, OmopConcept>> {
  const vocabularies = new Set(Array.from(requestedKeys, (key) => key.slice(0, key.indexOf(":"))));
  const conceptByKey = new Map<string, OmopConcept>();
  await forEachRow(
    table,
    [...conceptColumns, ["invalid_reason"]],
    ([id, name, code, standard, invalidReason], location) => {
      const vocabulary = normalizeVocabularyName(name);
      if (!vocabularies.has(vocabulary)) return;
      checkNotRounded([code], location);
      const key = createConceptKey(vocabulary, code);
      // A code that was reused has a row for each meaning, of which one is valid.
      if (!requestedKeys.has(key) || (conceptByKey.has(key) && isInvalidated(invalidReason))) return;
      const sourceId = parseConceptId(id, location);
      conceptByKey.set(copyString(key), { sourceId, standardIds: standard.toUpperCase() === "S" ? [sourceId] : [] });
    },
  );
  return conceptByKey;
}

async function addMappings(conceptBySourceId: ReadonlyMap<number, OmopConcept>, table: Table): Promise<void> {
  await forEachRow(table, relationshipColumns, ([from, to, relationship, invalidReason], location) => {
    if (relationship.toLowerCase() !== "maps to" || isInvalidated(invalidReason)) return;
    conceptBySourceId.get(parseConceptId(from, location))?.standardIds.push(parseConceptId(to, location));
  });
  for (const { standardIds } of conceptBySourceId.values()) standardIds.sort((a, b) => a - b);
}

export function parseConceptId(value: string, location: SourceLocation): number {
  checkNotRounded([value], location);
  if (value !== "" && Number.isSafeInteger(Number(value))) return Number(value);
  throw createInvalidRowError(
    location,
    `The concept id ${JSON.stringify(value.slice(0, 40))} is not an integer.`,
    "Use the unmodified Athena file.",
  );
}
