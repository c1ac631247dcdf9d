import type { AxiomineError, SourceLocation } from "../../core/error.ts";
import { createRoundedIdError, createUnreadableCellError } from "./errors.ts";

/** Formats a typed value of a workbook or a Parquet file as a CSV export would. */
export function formatCellValue(value: unknown): string {
  if (value === null || value === undefined) return "";
  if (value instanceof Date) return value.toJSON()?.replace(/(T00:00:00)?\.000Z$/, "") ?? "";
  // A double this large has lost digits, and must not be mistaken for an exact id.
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER)
    return value.toExponential().toUpperCase();
  if (typeof value !== "object") return String(value);
  return JSON.stringify(value, (_, nestedValue: unknown) =>
    typeof nestedValue === "bigint" ? String(nestedValue) : nestedValue,
  );
}

/** Whether `id` is a long number that a spreadsheet has rounded, such as 1.23E+17. */
export function isRoundedNumber(id: string): boolean {
  return /^\d(?:[.,]\d+)?E\+\d+$/i.test(id);
}

/** Spark writes the double 12345678 as `1.2345678E7`, with every digit. A spreadsheet's rounded form has `E+`. */
export function expandJavaDouble(id: string): string {
  return /^\d\.\d+E\d+$/.test(id) && Number.isSafeInteger(Number(id)) ? String(Number(id)) : id;
}

/** pandas writes a column of integers as "12.0" if it has a missing value. */
export function stripZeroFraction(id: string): string {
  return id.replace(/^(\d+)\.0+$/, "$1");
}

export function checkNotRounded(ids: readonly string[], location: SourceLocation): void {
  const roundedId = ids.find(isRoundedNumber);
  if (roundedId !== undefined) throw createRoundedIdError(location, roundedId);
}

/** Error values for cells that a reader cannot convert. Like a spreadsheet's own, they matter only in a used column. */
export const invalidUtf8Cell = "#INVALID_UTF8!";
export const uncomputedFormulaCell = "#UNCOMPUTED_FORMULA!";

/** As English and French spreadsheets also export them to CSV. */
const spreadsheetErrorPattern = /^#(?:N\/A|(?:NAME|NOM)\?|(?:NULL?|DIV\/0|VALUE|VALEUR|REF|NUM|NOMBRE|SPILL|CALC)!)$/;
/** How R, pandas, SQL clients and spreadsheets write a missing value. `Na` and `Null` are names. */
const missingValues = new Set(["NA", "<NA>", "N/A", "#N/A", "NaN", "nan", "None", "NULL", "null", "\\N"]);
const maxMarkerLength = Math.max(...missingValues.values().map((marker) => marker.length));

/** Returns "" if all of `cell` is a marker of a missing value, otherwise `cell`. */
export function clearMissingValue(cell: string): string {
  return cell.length <= maxMarkerLength && missingValues.has(cell) ? "" : cell;
}

/** Returns the error to report if `cell` contains an error value instead of data. */
export function findCellError(cell: string, columnName: string, location: SourceLocation): AxiomineError | undefined {
  if (cell[0] !== "#") return undefined;
  const createError = (content: string, hint: string): AxiomineError =>
    createUnreadableCellError(location, columnName, content, hint);
  if (cell === invalidUtf8Cell)
    return createError("bytes that are not UTF-8", "Decode the column and write it as strings.");
  if (cell === uncomputedFormulaCell) {
    return createError("a formula with no saved value", "Open and save the workbook, or store the cell as text.");
  }
  if (!spreadsheetErrorPattern.test(cell)) return undefined;
  return createError(`the spreadsheet error ${cell}`, "Correct the formula, or store the cell as text.");
}

export function checkCellValue(cell: string, columnName: string, location: SourceLocation): void {
  const error = findCellError(cell, columnName, location);
  if (error !== undefined) throw error;
}
