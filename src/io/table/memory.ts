import { formatCellValue, invalidUtf8Cell } from "./cell.ts";
import type { Table } from "./table.ts";

/** Rows of JSON values. `{"isInvalidUtf8": true}` stands for bytes that are not text. */
export interface MemoryTable {
  readonly header: readonly string[];
  readonly rows: readonly (readonly unknown[])[];
  /** The number of the first row in error messages. Default: 1. */
  readonly firstRow?: number;
}

/** Returns `table` as if it were read from a file named `file`. */
export function openMemoryTable(file: string, { header, rows, firstRow = 1 }: MemoryTable): Table {
  const formatCell = (value: unknown): string =>
    typeof value === "object" && value !== null && "isInvalidUtf8" in value ? invalidUtf8Cell : formatCellValue(value);
  async function* generateBatches(): Table["batches"] {
    yield rows.map((cells, index) => ({ line: firstRow + index, cells: cells.map(formatCell) }));
  }
  return { file, header, batches: generateBatches() };
}
