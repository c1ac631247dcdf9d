import type { ColumnMetaData, Compressors, RowGroup, SchemaElement } from "hyparquet";
import { parquetHeader } from "hyparquet/src/column.js";
import { decompressPage } from "hyparquet/src/datapage.js";
import { getMaxDefinitionLevel, getMaxRepetitionLevel, getSchemaPath } from "hyparquet/src/schema.js";
import { readVarInt } from "hyparquet/src/thrift.js";
import { decompressLz4Raw, compressors as libraryCompressors } from "hyparquet-compressors";
import { limits } from "../../core/limits.ts";
import { checkMemory } from "../../core/memory.ts";
import type { RandomAccess } from "../source.ts";
import { crc32 } from "../zlib.ts";
import { createParquetSizeError } from "./errors.ts";

type PageHeader = ReturnType<typeof parquetHeader>;

/** The library's LZ4 fails on a page of no bytes, which a column with no values has. */
export const compressors: Compressors = {
  ...libraryCompressors,
  LZ4_RAW: (compressed, length) => (length === 0 ? new Uint8Array() : decompressLz4Raw(compressed, length)),
};

/** The memory overhead of a value, excluding its text. */
const bytesPerValue = 8;
/** Writers pad the last run of a page with at most this many values. */
const maxPaddingCount = 512;

/**
 * Throws if `group` is corrupt or too large, and returns the uncompressed size of its pages. The library ignores
 * checksums and does not validate lengths, so one corrupt byte could exhaust time and memory.
 */
export function validatePages(name: string, file: RandomAccess, schema: SchemaElement[], group: RowGroup): number {
  const columns = group.columns.map(({ meta_data }) => meta_data as ColumnMetaData);
  const compressedSize = columns.reduce((sum, column) => sum + Number(column.total_compressed_size), 0);
  assertValid(compressedSize <= file.byteLength);
  if (compressedSize > limits.maxParquetRowGroupBytes)
    throw createParquetSizeError(name, "row group", compressedSize, limits.maxParquetRowGroupBytes);
  let uncompressedSize = 0;
  for (const column of columns) {
    const path = getSchemaPath(schema, column.path_in_schema);
    const levelBits = [getMaxRepetitionLevel(path), getMaxDefinitionLevel(path)].map(
      (maxLevel) => 32 - Math.clz32(maxLevel),
    );
    const start = Number(column.dictionary_page_offset || column.data_page_offset);
    const reader = { view: new DataView(file.slice(start, start + Number(column.total_compressed_size))), offset: 0 };
    let totalValueCount = 0;
    while (reader.offset < reader.view.byteLength - 1) {
      const page = parquetHeader(reader);
      const valueCount = (page.data_page_header ?? page.data_page_header_v2)?.num_values ?? 0;
      const memoryBytes =
        page.uncompressed_page_size + bytesPerValue * (page.dictionary_page_header?.num_values ?? valueCount);
      const numbers = [valueCount, page.uncompressed_page_size, page.compressed_page_size, memoryBytes];
      assertValid(numbers.every((number) => Number.isInteger(number) && number >= 0));
      if (memoryBytes > limits.maxBufferedBytes)
        throw createParquetSizeError(name, "page", memoryBytes, limits.maxBufferedBytes);
      checkMemory(name, memoryBytes);
      const bytes = new Uint8Array(reader.view.buffer, reader.offset, page.compressed_page_size);
      assertValid(page.crc === undefined || page.crc >>> 0 === crc32(bytes));
      validatePageRuns(page, bytes, column, levelBits);
      reader.offset += bytes.length;
      uncompressedSize += page.uncompressed_page_size;
      totalValueCount += valueCount;
    }
    assertValid(totalValueCount >= group.num_rows);
  }
  return uncompressedSize;
}

/** A data page has runs of repetition and of definition levels, and its values may be runs of dictionary indexes. */
function validatePageRuns(
  page: PageHeader,
  pageBytes: Uint8Array,
  { codec }: ColumnMetaData,
  levelBits: number[],
): void {
  const headerV2 = page.type === "DATA_PAGE_V2" ? page.data_page_header_v2 : undefined;
  const header = headerV2 ?? page.data_page_header;
  if (header === undefined) return;
  assertValid(!headerV2 || (headerV2.num_nulls >= 0 && headerV2.num_nulls <= headerV2.num_values));
  // A version 2 page declares the lengths of its levels, and does not compress them.
  const declaredLengths = [headerV2?.repetition_levels_byte_length, headerV2?.definition_levels_byte_length];
  let bytes = headerV2 ? pageBytes : decompressPage(pageBytes, page.uncompressed_page_size, codec, compressors);
  for (const [levelIndex, bitWidth] of levelBits.entries()) {
    if (bitWidth === 0 && !headerV2) continue;
    const [start, length] = headerV2 ? [0, declaredLengths[levelIndex]] : [4, createDataView(bytes).getUint32(0, true)];
    assertValid(length !== undefined && Number.isInteger(length) && length >= 0);
    const end = start + length;
    assertValid(
      bitWidth === 0 || countRunValues(bytes.subarray(start, end), bitWidth, header.num_values) >= header.num_values,
    );
    bytes = bytes.subarray(end);
  }
  const uncompressedSize = page.uncompressed_page_size - (pageBytes.length - bytes.length);
  if (!header.encoding.endsWith("_DICTIONARY") || bytes.length === 0) return;
  if (headerV2?.is_compressed) bytes = decompressPage(bytes, uncompressedSize, codec, compressors);
  if (bytes.length > 0) countRunValues(bytes.subarray(1), bytes[0], header.num_values);
}

/** Returns the number of values in the runs, stopping at `valueCount`. Throws if a run is longer than its page. */
function countRunValues(bytes: Uint8Array, bitWidth: number, valueCount: number): number {
  const reader = { view: createDataView(bytes), offset: 0 };
  let decodedCount = 0;
  while (decodedCount < valueCount && reader.offset < bytes.length) {
    const runHeader = readVarInt(reader);
    const isBitPacked = (runHeader & 1) === 1;
    const runLength = (runHeader >>> 1) * (isBitPacked ? 8 : 1);
    assertValid(runLength <= valueCount + maxPaddingCount);
    decodedCount += runLength;
    reader.offset += isBitPacked ? (runHeader >>> 1) * bitWidth : Math.ceil(bitWidth / 8);
  }
  return decodedCount;
}

function createDataView(bytes: Uint8Array): DataView {
  return new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
}

function assertValid(condition: boolean): asserts condition {
  if (!condition) throw new RangeError("A length or checksum of a Parquet page is invalid.");
}
