import {
  type FileMetaData,
  parquetMetadataAsync,
  parquetReadObjects,
  parquetSchema,
  type SchemaElement,
} from "hyparquet";
import { AxiomineError } from "../../core/error.ts";
import { checkMemory } from "../../core/memory.ts";
import type { RandomAccess } from "../source.ts";
import { createInvalidTableFileError } from "./errors.ts";
import { compressors, validatePages } from "./parquet-pages.ts";
import {
  createCellFormatter,
  createPhysicalSchema,
  decodeString,
  findRangeIndexes,
  getDeclaredType,
} from "./parquet-values.ts";
import {
  type ColumnNames,
  createMissingHeaderError,
  findHeader,
  isDataRow,
  type Table,
  type TableRow,
} from "./table.ts";

/** The approximate number of bytes of a row group that are decompressed at a time. */
const bytesPerBatch = 1 << 24;
/** The memory overhead of a cell, excluding its text. */
const bytesPerCell = 64;

/** Reads a Parquet file with one compressed row group in memory at a time. A row's `line` is its number, from 1. */
export async function readParquet(
  name: string,
  file: RandomAccess,
  requiredColumns: readonly ColumnNames[],
): Promise<Table> {
  let metadata: FileMetaData;
  let columns: SchemaElement[];
  try {
    metadata = await parquetMetadataAsync(file);
    const root = parquetSchema(metadata);
    columns = root.children.map(({ element }) => element);
    metadata = { ...metadata, schema: createPhysicalSchema(root) };
  } catch (error) {
    throw toParquetError(name, error);
  }
  const columnNames = columns.map((column) => String(column.name));
  const formatters = columns.map(createCellFormatter);
  const indexes = findRangeIndexes(metadata).filter((index) => !columnNames.includes(index.name));
  const header = [...columnNames, ...indexes.map((index) => index.name)];
  const createRow = (record: Record<string, unknown>, rowIndex: number): TableRow => {
    const cells = columnNames.map((key, columnIndex) => formatters[columnIndex](record[key]));
    for (const { start, step } of indexes) cells.push(String(start + step * rowIndex));
    return { line: rowIndex + 1, cells };
  };
  const headerRows = [{ line: 1, cells: header }];
  if (findHeader(headerRows, requiredColumns) === undefined)
    throw createMissingHeaderError(name, headerRows, requiredColumns);

  async function* generateBatches(): AsyncGenerator<TableRow[]> {
    let precedingRowCount = 0;
    try {
      for (const group of metadata.row_groups) {
        for await (const records of readRowGroup(name, file, { ...metadata, row_groups: [group] })) {
          yield records
            .map((record, index) => createRow(record, precedingRowCount + index))
            .filter(({ cells }) => isDataRow(cells, header));
          precedingRowCount += records.length;
        }
      }
    } catch (error) {
      throw toParquetError(name, error);
    }
    if (precedingRowCount !== Number(metadata.num_rows)) throw toParquetError(name);
  }
  return { file: name, header, columnTypes: columns.map(getDeclaredType), batches: generateBatches() };
}

/** The library and `validatePages` may report corruption with any type of error. */
function toParquetError(name: string, error?: unknown): AxiomineError {
  return error instanceof AxiomineError ? error : createInvalidTableFileError(name, "Parquet file");
}

/**
 * Yields the records of the only row group in `metadata`, in batches. pandas puts a million rows in a group, whatever
 * their size.
 */
async function* readRowGroup(
  name: string,
  uncachedFile: RandomAccess,
  metadata: FileMetaData,
): AsyncGenerator<Record<string, unknown>[]> {
  const [group] = metadata.row_groups;
  const rowCount = Number(group.num_rows);
  if (rowCount === 0) return;
  const file = cacheSlices(uncachedFile);
  const size = validatePages(name, file, metadata.schema, group) + bytesPerCell * rowCount * group.columns.length;
  const rowsPerBatch = Math.ceil(rowCount / Math.ceil(size / bytesPerBatch));
  for (let rowStart = 0; rowStart < rowCount; rowStart += rowsPerBatch) {
    const rowEnd = Math.min(rowStart + rowsPerBatch, rowCount);
    const records = await parquetReadObjects({
      file,
      metadata,
      compressors,
      rowStart,
      rowEnd,
      utf8: false,
      parsers: { stringFromBytes: decodeString },
    });
    if (records.length !== rowEnd - rowStart) throw toParquetError(name);
    checkMemory(name);
    yield records;
  }
}

/** The library requests the same byte ranges for each batch. */
function cacheSlices(file: RandomAccess): RandomAccess {
  const sliceByRange = new Map<string, ArrayBuffer>();
  return {
    byteLength: file.byteLength,
    slice(start: number, end?: number): ArrayBuffer {
      const slice = sliceByRange.get(`${start}-${end}`) ?? file.slice(start, end);
      sliceByRange.set(`${start}-${end}`, slice);
      return slice;
    },
  };
}
