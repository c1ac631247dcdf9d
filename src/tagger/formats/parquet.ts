// A Parquet file cannot be appended to, and a column of a text input has no type until all of it is read. A run
// therefore writes a log of rows, which it can resume, and converts the log when it ends.

import { getPackageVersion } from "../../io/files.ts";
import { readLineBatches, type Source } from "../../io/source.ts";
import type { ParquetColumn } from "../../io/table/parquet-writer.ts";
import { type CellType, findCommonType, parseTypedCell } from "../../io/table/typed-cell.ts";
import { type ColumnValue, entityColumns, listEntityRows, listTableColumnNames } from "./columns.ts";
import type { DocumentBatch } from "./records.ts";
import type { TaggedWriter } from "./writer.ts";

/** The id and the kept cells of a document, and rows of its entities without their trailing nulls. */
type LogEntry = readonly [documentCells: readonly (string | null)[], rows: readonly ColumnValue[][]];

const maxRowsPerEntry = 1000;
/** Encoding a row group takes about 3 kB of memory for each row. */
const maxRowsPerGroup = 16_000;
/** Counts a document's cells once for each of its rows, since a kept column may hold a whole note. */
const maxCharactersPerGroup = 20_000_000;

export const rowLogWriter: TaggedWriter = {
  formatDocument(document): string {
    const cells = [document.id, ...(document.metadata?.keptCells ?? []).map((cell) => cell?.text ?? null)];
    const rows = listEntityRows(document);
    for (const row of rows) row.length = row.findLastIndex((value) => value !== null) + 1;
    let lines = "";
    for (let start = 0; start < rows.length; start += maxRowsPerEntry)
      lines += `${JSON.stringify([cells, rows.slice(start, start + maxRowsPerEntry)] satisfies LogEntry)}\n`;
    return lines;
  },
};

/** Collects the types of the input's columns during a run, and then converts the output of `rowLogWriter`. */
export class ParquetConverter {
  private readonly columnNames: readonly string[];
  /** For the id, then each kept column. */
  private readonly cellTypes: readonly Set<CellType>[];

  constructor(keepColumns: readonly string[] = []) {
    this.columnNames = listTableColumnNames(keepColumns);
    this.cellTypes = Array.from({ length: 1 + keepColumns.length }, () => new Set());
  }

  addDocuments(documents: DocumentBatch): void {
    for (const document of documents) {
      if ("error" in document) continue;
      const { id, metadata } = document;
      const idCell = metadata?.isIdString ? null : parseTypedCell(id);
      const isInteger = idCell?.text === id && (idCell.type === "integer" || idCell.type === "bigInteger");
      this.cellTypes[0].add(isInteger ? "integer" : "string");
      for (const [index, cell] of metadata?.keptCells.entries() ?? [])
        if (cell) this.cellTypes[index + 1].add(cell.type);
    }
  }

  async *convert(log: Source): AsyncGenerator<Uint8Array> {
    const { encodeParquet } = await import("../../io/table/parquet-writer.ts");
    const documentTypes = this.cellTypes.map((types) => toColumnType(findCommonType(types)));
    const types = documentTypes.toSpliced(1, 0, ...entityColumns.map(({ type }) => type));
    const columns = this.columnNames.map((name, index) => ({ name, type: types[index] }));
    yield* encodeParquet(columns, readRowGroups(log, documentTypes), `axiomine version ${getPackageVersion()}`);
  }
}

function toColumnType(type: CellType): ParquetColumn["type"] {
  return type === "bigInteger" ? "integer" : type === "json" ? "string" : type;
}

/** Each row group overwrites the arrays of the previous one. */
async function* readRowGroups(
  log: Source,
  documentTypes: readonly ParquetColumn["type"][],
): AsyncGenerator<unknown[][]> {
  const columns = Array.from({ length: documentTypes.length + entityColumns.length }, () =>
    new Array<unknown>(maxRowsPerGroup).fill(null),
  );
  let rowCount = 0;
  let characterCount = 0;
  for await (const { lines } of readLineBatches(log)) {
    for (const line of lines.filter(Boolean)) {
      const [cells, rows] = JSON.parse(line) as LogEntry;
      const values = cells.map((cell, index) => (cell === null ? null : parseCell(cell, documentTypes[index])));
      const cellLength = cells.reduce((sum, cell) => sum + (cell?.length ?? 0), 0);
      for (const row of rows) {
        setRow(columns, rowCount++, values, row);
        characterCount += cellLength + line.length / rows.length;
        if (rowCount < maxRowsPerGroup && characterCount < maxCharactersPerGroup) continue;
        yield truncateColumns(columns, rowCount);
        for (const column of columns) column.fill(null);
        rowCount = characterCount = 0;
      }
    }
  }
  if (rowCount > 0) yield truncateColumns(columns, rowCount);
}

function truncateColumns(columns: unknown[][], rowCount: number): unknown[][] {
  return rowCount === maxRowsPerGroup ? columns : columns.map((column) => column.slice(0, rowCount));
}

/** The cells at `rowIndex` must be null. */
function setRow(
  columns: unknown[][],
  rowIndex: number,
  documentValues: readonly unknown[],
  row: readonly ColumnValue[],
): void {
  columns[0][rowIndex] = documentValues[0];
  for (let index = 0; index < row.length; index++) {
    const value = row[index];
    if (value === null) continue;
    columns[index + 1][rowIndex] = entityColumns[index].type === "integer" ? BigInt(value as number) : value;
  }
  for (let index = 1; index < documentValues.length; index++)
    columns[entityColumns.length + index][rowIndex] = documentValues[index];
}

function parseCell(text: string, type: ParquetColumn["type"]): unknown {
  if (type === "string") return text;
  if (type === "integer") return BigInt(text);
  if (type === "number") return Number(text);
  if (type === "boolean") return text === "true";
  // Without a zone, `Date` would read a time in that of the machine.
  return new Date(/T.*\d$/.test(text) ? `${text}Z` : text);
}
