import { detectBinaryFormat } from "../../io/magic-numbers.ts";
import { decodeText } from "../../io/read.ts";
import { createUnsupportedSpreadsheetError } from "../../io/table/errors.ts";
import { readWorkbook } from "../../io/table/open.ts";
import type { ColumnNames, Table } from "../../io/table/table.ts";

export const uploadFormats = ["text", "xlsx", "parquet"] as const;

/** A table received as bytes, without a path. */
export interface Upload {
  readonly bytes: Uint8Array;
  /** Default: detected from the magic number. */
  readonly format?: (typeof uploadFormats)[number];
  readonly encoding?: string;
}

const uploadName = "table";

export async function openUpload(
  { bytes, format = detectUploadFormat(bytes), encoding }: Upload,
  requiredColumns: readonly ColumnNames[],
): Promise<Table> {
  if (format === "xlsx") return readWorkbook(uploadName, Buffer.from(bytes), requiredColumns);
  if (format === "parquet") {
    return (await import("../../io/table/parquet.ts")).readParquet(
      uploadName,
      new Uint8Array(bytes).buffer,
      requiredColumns,
    );
  }
  async function* generateChunks(): AsyncGenerator<Uint8Array> {
    yield bytes;
  }
  return (await import("../../io/table/delimited.ts")).readDelimited(
    decodeText(uploadName, generateChunks(), encoding),
    requiredColumns,
  );
}

function detectUploadFormat(bytes: Uint8Array): Upload["format"] {
  const format = detectBinaryFormat(bytes);
  if (format === "compoundFile") throw createUnsupportedSpreadsheetError(uploadName);
  return format === "zip" ? "xlsx" : format === "parquet" ? "parquet" : "text";
}
