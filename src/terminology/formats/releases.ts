import { basename, dirname, join } from "node:path";
import { isDirectory, isFile, listFilesRecursively } from "../../io/files.ts";
import { isZip } from "../../io/magic-numbers.ts";
import { type EncodingOptions, openText } from "../../io/read.ts";
import type { Source } from "../../io/source.ts";
import type { ColumnNames, Table } from "../../io/table/table.ts";
import type { DetectedFormat } from "../../owl/formats/detect.ts";
import { loadOntology, parseOntology } from "../../owl/load.ts";
import type { VocabularyEntry } from "../vocabulary.ts";
import { conceptNameColumns, readAthenaNames, synonymColumns } from "./athena/names.ts";
import { openAthenaTable } from "./athena/open.ts";
import { readAthenaTable } from "./athena/table.ts";
import { iterateOntologyEntries } from "./ontology.ts";
import { findReleaseTable } from "./release-tables.ts";

export type VocabularyEntryBatches = Iterable<readonly VocabularyEntry[]> | AsyncIterable<readonly VocabularyEntry[]>;

/** Reads the names in an ontology or terminology file. Imports are other vocabularies, so they are not followed. */
export async function readTerminology(
  source: Source,
  format: DetectedFormat,
  options: EncodingOptions,
): Promise<VocabularyEntryBatches> {
  if (format === "mesh") return [await (await import("./mesh.ts")).readMesh(source)];
  if (format === "icd10cm") return [await (await import("./icd10cm.ts")).readIcd10cm(source)];
  if (format === "rf2") return readRelease(source.name, options);
  if (format !== "rrf") return iterateOntologyEntries(await parseOntology(source, format));
  const { readRrf } = await import("./rrf.ts");
  const typesFileName = basename(source.name).replace("MRCONSO", "MRSTY").replace("mrconso", "mrsty");
  const typesPath = [typesFileName, "MRSTY.RRF", "MRSTY.RRF.gz"]
    .map((name) => join(dirname(source.name), name))
    .find((path) => /mrsty/i.test(basename(path)) && isFile(path));
  return readRrf(source, typesPath === undefined ? undefined : openText(typesPath, options));
}

/** Reads the names in the directory or zip of a release of UMLS, Athena or SNOMED CT. */
export async function readRelease(
  path: string,
  options: EncodingOptions,
  hasPrefix = false,
): Promise<VocabularyEntryBatches> {
  const members = isZip(path) ? await (await import("../../io/zip.ts")).listZipMembers(path, options) : undefined;
  const paths = members?.map(({ name }) => name) ?? (isDirectory(path) ? listFilesRecursively(path) : []);
  const openFile = (file: string): Source =>
    members?.find(({ name }) => name === file)?.open() ?? openText(file, options);
  const listSiblings = (file: string): string[] => paths.filter((other) => dirname(other) === dirname(file));

  const namesPath = findReleaseTable(paths, "MRCONSO");
  if (namesPath !== undefined) {
    const typesPath = findReleaseTable(listSiblings(namesPath), "MRSTY");
    const { readRrf } = await import("./rrf.ts");
    return readRrf(openFile(namesPath), typesPath === undefined ? undefined : openFile(typesPath));
  }
  const conceptPath = findReleaseTable(paths, "CONCEPT");
  if (conceptPath === undefined) return iterateOntologyEntries(await loadOntology([path], options));
  const openTable = (file: string, required: readonly ColumnNames[]): Promise<Table> =>
    members === undefined ? openAthenaTable(file, required, options) : readAthenaTable(openFile(file), required);
  const synonymPath = findReleaseTable(listSiblings(conceptPath), "CONCEPT_SYNONYM");
  const openSynonyms =
    synonymPath === undefined ? undefined : (): Promise<Table> => openTable(synonymPath, synonymColumns);
  return readAthenaNames(await openTable(conceptPath, conceptNameColumns), openSynonyms, hasPrefix);
}
