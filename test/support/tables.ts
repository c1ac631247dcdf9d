import { parquetWriteBuffer } from "hyparquet-writer";
import writeXlsx from "write-excel-file/node";

export function createXlsx(sheets: Record<string, unknown[][]>) {
  const content = Object.entries(sheets).map(([sheet, data]) => ({ sheet, data, dateFormat: "dd/mm/yyyy" }));
  return writeXlsx(content).toBuffer();
}

/** Row groups have two rows, so that tests cross row group boundaries. */
export function createParquet(columns: Record<string, unknown[]>) {
  const columnData = Object.entries(columns).map(([name, data]) => ({ name, data }));
  return new Uint8Array(parquetWriteBuffer({ columnData, rowGroupSize: 2 }));
}
