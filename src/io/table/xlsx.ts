import { limits } from "../../core/limits.ts";
import { createFileTooLargeError } from "../errors.ts";
import type { ArchiveMember } from "../source.ts";
import { createAmbiguousSheetError } from "./errors.ts";
import {
  type ColumnNames,
  createMissingHeaderError,
  findHeader,
  isDataRow,
  type Table,
  type TableRow,
} from "./table.ts";
import { readWorksheets } from "./workbook.ts";

const rowsPerBatch = 1000;

/**
 * Reads the one sheet whose header names the required columns. A row's line is its number in that sheet. `members` are
 * the workbook's zip entries.
 */
export async function readXlsx(
  file: string,
  members: readonly ArchiveMember[],
  requiredColumns: readonly ColumnNames[],
): Promise<Table> {
  const parts = members.filter(({ name }) => /\.xml(\.rels)?$/.test(name));
  const byteCount = parts.reduce((sum, part) => sum + part.size, 0);
  if (byteCount > limits.maxBufferedBytes) throw createFileTooLargeError(file, byteCount);
  const allSheets = (await readWorksheets(file, members)).map((sheet) => ({
    ...sheet,
    top: sheet.rows.filter(({ line }) => line <= limits.maxRowsAboveHeader + 1).map((row) => padRow(row, 0)),
  }));
  const matchingSheets = allSheets.flatMap((sheet) => {
    const header = findHeader(sheet.top, requiredColumns);
    return header === undefined ? [] : { ...sheet, header };
  });
  if (matchingSheets.length === 0)
    throw createMissingHeaderError(
      file,
      allSheets.flatMap(({ top }) => top),
      requiredColumns,
    );
  if (matchingSheets.length > 1) throw createAmbiguousSheetError(file, matchingSheets[0].name, matchingSheets[1].name);
  const [{ header, rows, top }] = matchingSheets;
  async function* generateBatches(): AsyncGenerator<TableRow[]> {
    for (let start = top.indexOf(header) + 1; start < rows.length; start += rowsPerBatch) {
      yield rows
        .slice(start, start + rowsPerBatch)
        .map((row) => padRow(row, header.cells.length))
        .filter(({ cells }) => isDataRow(cells, header.cells));
    }
  }
  return { file, header: header.cells.map((name) => name.trim()), batches: generateBatches() };
}

/** Returns `row` with at least `minLength` cells, and "" for each that has no value. */
function padRow({ line, cells }: TableRow, minLength: number): TableRow {
  return { line, cells: Array.from({ length: Math.max(minLength, cells.length) }, (_, index) => cells[index] ?? "") };
}
