import { peekSource, readLineBatches, type Source } from "../../../io/source.ts";
import { createInvalidRowError } from "../../../io/table/errors.ts";
import {
  type ColumnNames,
  createMissingHeaderError,
  findHeader,
  isDataRow,
  type Table,
  type TableRow,
} from "../../../io/table/table.ts";

const maxHeaderLength = 1000;

/** Whether the text starts with the tab-delimited header of one of Athena's concept tables. */
export function hasAthenaHeader(head: string): boolean {
  return /^concept_id(?:_1)?\t.*\b(?:vocabulary_id|relationship_id|concept_synonym_name)\b/i.test(head);
}

/**
 * Reads an OMOP vocabulary table. Athena's own files are tab-delimited with one row per line and no quoting, so a
 * quotation mark in a name never joins lines. Any other export is read as CSV.
 */
export async function readAthenaTable(input: Source, required: readonly ColumnNames[]): Promise<Table> {
  const { head, source } = await peekSource(input, maxHeaderLength);
  if (!hasAthenaHeader(head)) return (await import("../../../io/table/delimited.ts")).readDelimited(source, required);
  const headerRow = {
    line: 1,
    cells: head
      .split(/[\r\n]/, 1)[0]
      .split("\t")
      .map((name) => name.trim()),
  };
  if (findHeader([headerRow], required) === undefined)
    throw createMissingHeaderError(source.name, [headerRow], required);
  return { file: source.name, header: headerRow.cells, batches: readRows(source, headerRow.cells) };
}

async function* readRows(source: Source, header: readonly string[]): AsyncGenerator<TableRow[]> {
  // An editor may remove the tab before an empty `invalid_reason`.
  const minCellCount = header.length - (header.at(-1)?.toLowerCase() === "invalid_reason" ? 1 : 0);
  for await (const { firstLine, lines } of readLineBatches(source)) {
    const rows: TableRow[] = [];
    for (const [index, text] of lines.entries()) {
      const line = firstLine + index;
      const cells = text.replace(/^\ufeff/, "").split("\t");
      if (line === 1 || !isDataRow(cells, header)) continue;
      if (cells.length < minCellCount || cells.length > header.length) {
        const message = `The row has ${cells.length} cells, but the header has ${header.length}.`;
        throw createInvalidRowError({ file: source.name, line }, message, "Use the unmodified Athena file.");
      }
      rows.push({ line, cells: text.includes('"') ? cells.map(unquoteCell) : cells });
    }
    yield rows;
  }
}

/** A spreadsheet or pandas quotes a cell that has a comma or a quotation mark. Any other quotes are part of the name. */
function unquoteCell(cell: string): string {
  return /^"(?:[^"]|"")*"$/.test(cell) && /""|,/.test(cell) ? cell.slice(1, -1).replaceAll('""', '"') : cell;
}

/** Whether an `invalid_reason` is set. Databases export an empty value in several ways. */
export function isInvalidated(invalidReason: string): boolean {
  return !/^(?:|null|na|\\N)$/i.test(invalidReason);
}
