import { type EncodingOptions, openText } from "../../../io/read.ts";
import { isBinaryTable, openTable } from "../../../io/table/open.ts";
import type { ColumnNames, Table } from "../../../io/table/table.ts";
import { createInvalidVocabularyError } from "../../errors.ts";
import type { VocabularyEntry } from "../../vocabulary.ts";
import { findSiblingTable, isReleaseTable } from "../release-tables.ts";
import { conceptNameColumns, readAthenaNames, synonymColumns } from "./names.ts";
import { readAthenaTable } from "./table.ts";

interface AthenaFile {
  readonly path: string;
  readonly prefix?: string;
}

export function openAthenaTable(
  path: string,
  required: readonly ColumnNames[],
  options: EncodingOptions,
): Promise<Table> {
  return isBinaryTable(path) ? openTable(path, required, options) : readAthenaTable(openText(path, options), required);
}

/** Reads `concepts`, which is the file at `path`, with the CONCEPT_SYNONYM table beside it if it is named CONCEPT. */
export function readConceptTable(
  concepts: Table,
  { path, prefix }: AthenaFile,
  options: EncodingOptions,
): AsyncIterable<VocabularyEntry[]> {
  const synonymPath = isReleaseTable(path, "CONCEPT") ? findSiblingTable(path, "CONCEPT_SYNONYM") : undefined;
  const openSynonyms =
    synonymPath === undefined ? undefined : (): Promise<Table> => openAthenaTable(synonymPath, synonymColumns, options);
  return readAthenaNames(concepts, openSynonyms, prefix !== undefined);
}

/** Reads the CONCEPT_SYNONYM table at `path`, with the CONCEPT table beside it, which has the codes. */
export async function readSynonymTable(
  { path, prefix }: AthenaFile,
  options: EncodingOptions,
): Promise<AsyncIterable<VocabularyEntry[]>> {
  const conceptPath = findSiblingTable(path, "CONCEPT");
  if (conceptPath === undefined) {
    throw createInvalidVocabularyError(
      { file: path },
      "CONCEPT_SYNONYM has no codes.",
      "Put CONCEPT.csv in the same directory.",
    );
  }
  const concepts = await openAthenaTable(conceptPath, conceptNameColumns, options);
  return readAthenaNames(concepts, () => openAthenaTable(path, synonymColumns, options), prefix !== undefined);
}
