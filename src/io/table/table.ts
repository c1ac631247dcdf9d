import type { SourceLocation } from "../../core/error.ts";
import { normalizeCase, stripAccents } from "../../core/normalize.ts";
import { checkCellValue, clearMissingValue } from "./cell.ts";
import { createAmbiguousColumnsError, createInvalidRowError, createMissingColumnsError } from "./errors.ts";
import type { CellType } from "./typed-cell.ts";

export interface TableRow {
  /** The line number at which the row starts. */
  readonly line: number;
  /** May be shorter than the header. */
  readonly cells: readonly string[];
  /** Set on a line of a text table that does not start with a quote, so that it may continue the previous line. */
  readonly isUnquoted?: boolean;
}

/** A table of any format, from the row after its header. Empty rows and repeated headers are omitted. */
export interface Table {
  readonly file: string;
  readonly header: readonly string[];
  /** The types that the file declares, for the columns whose cells do not show theirs. */
  readonly columnTypes?: readonly (CellType | undefined)[];
  /** Can be read once. */
  readonly batches: AsyncIterable<readonly TableRow[]>;
}

/** The accepted names of one column, in order of preference. */
export type ColumnNames = readonly string[];

/** Returns the index of a column in `header`, or -1. Case, accents, spaces and separators are ignored. */
export function findColumn(header: readonly string[], names: ColumnNames): number {
  const normalizedHeader = header.map(normalizeColumnName);
  return names.map((name) => normalizedHeader.indexOf(normalizeColumnName(name))).find((column) => column >= 0) ?? -1;
}

/** Returns the indexes of all columns that match one of `names`. */
export function findColumns(header: readonly string[], names: ColumnNames): number[] {
  const normalizedNames = names.map(normalizeColumnName);
  return header.flatMap((name, index) => (normalizedNames.includes(normalizeColumnName(name)) ? index : []));
}

/** Forms mark a required column with an asterisk, and headers often end with a colon. */
function normalizeColumnName(name: string): string {
  return stripAccents(normalizeCase(name)).replace(/[\s_.#*:"-]+/g, "");
}

/** Returns the first row that contains all of `requiredColumns`. Earlier rows are titles and notes. */
export function findHeader<Candidate extends TableRow>(
  rows: readonly Candidate[],
  requiredColumns: readonly ColumnNames[],
): Candidate | undefined {
  const candidates = rows.filter(({ cells }) => requiredColumns.every((names) => findColumn(cells, names) >= 0));
  // With one required column, a title may be mistaken for a one-cell header.
  return candidates.find(({ cells }) => cells.filter((cell) => !isBlank(cell)).length > 1) ?? candidates[0];
}

/** Returns an error that names the columns missing from the closest match among `rows`. */
export function createMissingHeaderError(
  file: string,
  rows: readonly TableRow[],
  requiredColumns: readonly ColumnNames[],
): Error {
  const missingByRow = rows.map(({ line, cells }) => ({
    line,
    columns: requiredColumns.filter((names) => findColumn(cells, names) < 0),
  }));
  const { line, columns } = missingByRow.reduce(
    (best, row) => (row.columns.length < best.columns.length ? row : best),
    {
      line: 1,
      columns: [...requiredColumns],
    },
  );
  return createMissingColumnsError(
    { file, line },
    columns.map((names) => names[0]),
  );
}

export function isBlank(cell: string): boolean {
  return cell.trim() === "";
}

/** False for an empty row, and for a repeated header, as in concatenated files. */
export function isDataRow(cells: readonly string[], header: readonly string[]): boolean {
  const isHeader = header.length > 1 && header.every((name, index) => name.trim() === cells[index]?.trim());
  return !isHeader && !cells.every(isBlank);
}

/** Trims `cell`, normalizes it to NFC, and replaces no-break spaces, which text copied from a web page contains. */
export function normalizeCell(cell: string): string {
  return /[^ -~]/.test(cell) ? cell.trim().normalize().replaceAll("\u00a0", " ") : cell.trim();
}

/**
 * Returns a function that gives a row's normalized values in `columns`, with "" for a missing column or a null in
 * PostgreSQL's text format. `conflictHint` says how to choose between two columns that match one entry of `columns`.
 */
export function createRowReader(
  table: Table,
  columns: readonly ColumnNames[],
  conflictHint?: string,
): (row: TableRow) => string[] {
  const { file, header } = table;
  const indexes = columns.map((names) => findColumn(header, names));
  const checkConflicts = createConflictChecker(table, columns, conflictHint);
  return (row) => {
    checkConflicts(row);
    return indexes.map((index) => {
      const value = index < 0 || index >= row.cells.length ? "" : normalizeCell(row.cells[index]);
      if (value[0] !== "#") return value === "\\N" ? "" : value;
      // A failed lookup is an empty value.
      if (value === "#N/A") return "";
      checkCellValue(value, header[index], { file, line: row.line });
      return value;
    });
  };
}

/** Returns a function that gives a row's value in every column that matches `names`, with "" for a missing value. */
export function createMultiColumnReader({ file, header }: Table, names: ColumnNames): (row: TableRow) => string[] {
  const indexes = findColumns(header, names);
  return ({ line, cells }) =>
    indexes.map((index) => {
      const value = clearMissingValue(normalizeCell(cells[index] ?? ""));
      checkCellValue(value, header[index], { file, line });
      return value;
    });
}

/** Returns a function that throws if two columns match one entry of `columns` and a row has different values in them. */
export function createConflictChecker(
  { file, header }: Table,
  columns: readonly ColumnNames[],
  hint = "Rename or remove one.",
): (row: TableRow) => void {
  const pairs = columns.flatMap((names) => {
    const index = findColumn(header, names);
    return findColumns(header, names).flatMap((otherIndex) => (otherIndex === index ? [] : { index, otherIndex }));
  });
  return ({ line, cells }) => {
    for (const { index, otherIndex } of pairs) {
      if (isBlank(cells[otherIndex] ?? "") || cells[otherIndex].trim() === cells[index]?.trim()) continue;
      const names = [header[index], header[otherIndex]];
      throw normalizeColumnName(names[0]) === normalizeColumnName(names[1])
        ? createInvalidRowError(
            { file, line },
            `Two columns are named "${names[0]}", and they differ.`,
            "Rename or remove one.",
          )
        : createAmbiguousColumnsError({ file, line }, names, hint);
    }
  };
}

/** Calls `visit` with each row's values in `columns`. */
export async function forEachRow(
  table: Table,
  columns: readonly ColumnNames[],
  visit: (values: string[], location: SourceLocation) => void,
): Promise<void> {
  const readValues = createRowReader(table, columns);
  for await (const rows of table.batches) {
    for (const row of rows) visit(readValues(row), { file: table.file, line: row.line });
  }
}

/** Throws AX111 if one of `values` is empty. The keys are the names to use in the message. */
export function checkRequiredValues(values: Readonly<Record<string, string>>, location: SourceLocation): void {
  const missingName = Object.keys(values).find((name) => values[name] === "");
  if (missingName !== undefined)
    throw createInvalidRowError(location, `The row has no ${missingName}.`, "Fill it in, or remove the row.");
}
