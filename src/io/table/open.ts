import { AxiomineError } from "../../core/error.ts";
import { openRandomAccess, readAllBytes } from "../bytes.ts";
import { getExtension } from "../files.ts";
import { type EncodingOptions, openMainInput } from "../read.ts";
import { createInvalidTableFileError, createUnsupportedSpreadsheetError } from "./errors.ts";
import type { ColumnNames, Table } from "./table.ts";

const workbookExtensions = ["xlsx", "xlsm"];
const unsupportedExtensions = ["xls", "xlsb", "ods", "numbers"];

/** Whether the extension of `path` is that of a binary table format. */
export function isBinaryTable(path: string): boolean {
  return [...workbookExtensions, ...unsupportedExtensions, "parquet"].includes(getExtension(path));
}

/**
 * Opens a table that is the operation's main input: xlsx or Parquet by its extension, else delimited text.
 * `hasFreeText` is that of `readDelimited`.
 */
export async function openMainTable(
  path: string,
  requiredColumns: readonly ColumnNames[],
  options: EncodingOptions = {},
  hasFreeText = false,
): Promise<Table> {
  const extension = getExtension(path);
  if (unsupportedExtensions.includes(extension)) throw createUnsupportedSpreadsheetError(path);
  if (workbookExtensions.includes(extension)) return readWorkbook(path, await readAllBytes(path), requiredColumns);
  if (extension === "parquet") {
    const { readParquet } = await import("./parquet.ts");
    return readParquet(path, await openRandomAccess(path), requiredColumns);
  }
  const { readDelimited } = await import("./delimited.ts");
  return readDelimited(openMainInput(path, options), requiredColumns, 0, hasFreeText);
}

/** Opens any other table, to which the main input's encoding does not apply. */
export function openTable(
  path: string,
  requiredColumns: readonly ColumnNames[],
  { encodings }: EncodingOptions = {},
): Promise<Table> {
  return openMainTable(path, requiredColumns, { encodings });
}

export async function readWorkbook(
  path: string,
  bytes: Buffer,
  requiredColumns: readonly ColumnNames[],
): Promise<Table> {
  const { readXlsx } = await import("./xlsx.ts");
  const { listZipMembers } = await import("../zip.ts");
  const members = await listZipMembers(path, {}, bytes).catch(() => {
    throw createInvalidTableFileError(path, "xlsx workbook");
  });
  return readXlsx(path, members, requiredColumns);
}

/**
 * Returns an error handler that rethrows AX110 (missing column) with `hint`, which names the option that selects
 * another column.
 */
export function createMissingColumnHandler(hint: string): (error: unknown) => never {
  return (error) => {
    const isMissingColumnError = error instanceof AxiomineError && error.problem.code === "AX110";
    throw isMissingColumnError ? new AxiomineError({ ...error.problem, hint }) : error;
  };
}
