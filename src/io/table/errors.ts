import { AxiomineError, quoteExcerpt, type SourceLocation } from "../../core/error.ts";
import { limits } from "../../core/limits.ts";

export function createTooManyCellsError(file: string, cellCount: number): AxiomineError {
  return new AxiomineError({
    code: "AX108",
    file,
    message: `The sheets span at least ${cellCount.toLocaleString("en")} cells; the limit is ${limits.maxWorkbookCells.toLocaleString("en")}.`,
    hint: "Clear any cell outside the table, or save the sheet as CSV.",
  });
}

export function createParquetSizeError(
  file: string,
  unit: "page" | "row group",
  byteCount: number,
  maxBytes: number,
): AxiomineError {
  return new AxiomineError({
    code: "AX108",
    file,
    message: `A ${unit} has ${byteCount.toLocaleString("en")} bytes; the limit is ${maxBytes.toLocaleString("en")}.`,
    hint: "Write the file again with fewer rows in each row group.",
  });
}

export function createMissingColumnsError(location: SourceLocation, names: readonly string[]): AxiomineError {
  return new AxiomineError({
    code: "AX110",
    ...location,
    message: `No header row has the ${names.length === 1 ? "column" : "columns"} ${names.map((name) => `"${name}"`).join(" and ")}.`,
    hint: "Give a table, separated by tabs, commas or semicolons, whose header names them.",
  });
}

export function createInvalidRowError(location: SourceLocation, message: string, hint: string): AxiomineError {
  return new AxiomineError({ code: "AX111", ...location, message, hint });
}

export function createInvalidTableFileError(file: string, kind: string): AxiomineError {
  return new AxiomineError({
    code: "AX113",
    file,
    message: `Invalid or truncated ${kind}.`,
    hint: "Export it again, with no password, or give it the extension of its real format.",
  });
}

export function createUnsupportedSpreadsheetError(file: string): AxiomineError {
  return new AxiomineError({
    code: "AX113",
    file,
    message: "This spreadsheet format is not supported.",
    hint: "Save it as xlsx or CSV.",
  });
}

export function createAmbiguousSheetError(file: string, firstName: string, secondName: string): AxiomineError {
  return new AxiomineError({
    code: "AX114",
    file,
    message: `The sheets "${firstName}" and "${secondName}" both have the required columns.`,
    hint: "Save each sheet to read as a separate file.",
  });
}

export function createAmbiguousQuotingError(location: SourceLocation): AxiomineError {
  return new AxiomineError({
    code: "AX123",
    ...location,
    message: "The quoting is ambiguous: a quote in this row may delimit a cell, or be part of its text.",
    hint: "Export the table with every cell and the header quoted and inner quotes doubled, or as JSONL or Parquet.",
  });
}

export function createAmbiguousColumnsError(
  location: SourceLocation,
  names: readonly string[],
  hint: string,
): AxiomineError {
  return new AxiomineError({
    code: "AX124",
    ...location,
    message: `The columns "${names[0]}" and "${names[1]}" are names for the same field, and their values differ.`,
    hint,
  });
}

export function createUnreadableCellError(
  location: SourceLocation,
  columnName: string,
  content: string,
  hint: string,
): AxiomineError {
  return new AxiomineError({
    code: "AX125",
    ...location,
    message: `The column "${columnName}" contains ${content}.`,
    hint,
  });
}

export function createRoundedIdError(location: SourceLocation, id: string): AxiomineError {
  return new AxiomineError({
    code: "AX252",
    ...location,
    message: `The id ${quoteExcerpt(id)} is a number that has lost digits, as long ones do in a spreadsheet.`,
    hint: "Export the ids again, as text.",
  });
}
