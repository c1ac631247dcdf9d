import { basename, dirname } from "node:path";
import { isDirectory, isFile, listDirectory, listFilesRecursively } from "../../io/files.ts";
import { createAmbiguousReleaseError } from "../errors.ts";

/** The file name of each table of UMLS and Athena that is read. */
const fileNamePatterns = {
  MRCONSO: /^MRCONSO\.RRF(?:\.gz|\.bz2)?$/i,
  MRSTY: /^MRSTY\.RRF(?:\.gz|\.bz2)?$/i,
  CONCEPT: /^CONCEPT\.(?:csv|tsv|txt|xlsx|parquet)(?:\.gz|\.bz2)?$/i,
  CONCEPT_SYNONYM: /^CONCEPT_SYNONYM\.(?:csv|tsv|txt|xlsx|parquet)(?:\.gz|\.bz2)?$/i,
  CONCEPT_RELATIONSHIP: /^CONCEPT_RELATIONSHIP\.(?:csv|tsv|txt|xlsx|parquet)(?:\.gz|\.bz2)?$/i,
};

type TableName = keyof typeof fileNamePatterns;

export function isReleaseTable(path: string, table: TableName): boolean {
  return fileNamePatterns[table].test(basename(path));
}

/** Returns the one path that holds `table`, if any. Throws AX273 if several do. A compressed copy is not counted. */
export function findReleaseTable(paths: readonly string[], table: TableName): string | undefined {
  const matches = paths.filter((path) => isReleaseTable(path, table));
  const [match, other] = matches.filter(
    (path) => !matches.some((plain) => path === `${plain}.gz` || path === `${plain}.bz2`),
  );
  if (other !== undefined) throw createAmbiguousReleaseError(match, other);
  return match;
}

/** Returns the file of `table` in the directory of the file `path`, if there is one. */
export function findSiblingTable(path: string, table: TableName): string | undefined {
  return isFile(path) ? findReleaseTable(listDirectory(dirname(path)), table) : undefined;
}

/** Returns the tables of UMLS or Athena that reading the vocabulary at `path` may open, besides `path`. */
export function listReleaseTables(path: string): string[] {
  const tables: TableName[] = ["MRCONSO", "MRSTY", "CONCEPT", "CONCEPT_SYNONYM"];
  const isTable = (file: string): boolean => tables.some((table) => isReleaseTable(file, table));
  if (isFile(path))
    return isTable(path)
      ? listDirectory(dirname(path)).filter((file) => isTable(file) && basename(file) !== basename(path))
      : [];
  return path !== "-" && isDirectory(path) ? listFilesRecursively(path).filter(isTable) : [];
}
