import { ByteWriter, ParquetWriter, type SchemaElement } from "hyparquet-writer";

const elementsByType = {
  string: { type: "BYTE_ARRAY", converted_type: "UTF8", logical_type: { type: "STRING" } },
  integer: { type: "INT64" },
  number: { type: "DOUBLE" },
  boolean: { type: "BOOLEAN" },
  date: { type: "INT32", converted_type: "DATE", logical_type: { type: "DATE" } },
  timestamp: { type: "INT64", logical_type: { type: "TIMESTAMP", unit: "MILLIS", isAdjustedToUTC: false } },
  instant: { type: "INT64", logical_type: { type: "TIMESTAMP", unit: "MILLIS", isAdjustedToUTC: true } },
} as const satisfies Record<string, Partial<SchemaElement>>;

/** A nullable column. An `integer` is a bigint, a `date`, `timestamp` or `instant` a Date, and `strings` an array. */
export interface ParquetColumn {
  readonly name: string;
  readonly type: keyof typeof elementsByType | "strings";
}

/**
 * Yields the bytes of a Snappy-compressed Parquet file, with one row group in memory at a time. A row group has an
 * array of values for each of `columns`.
 */
export async function* encodeParquet(
  columns: readonly ParquetColumn[],
  rowGroups: AsyncIterable<readonly unknown[][]>,
  createdBy: string,
): AsyncGenerator<Uint8Array> {
  const schema = [{ name: "schema", num_children: columns.length }, ...columns.flatMap(listSchemaElements)];
  const buffer = new ByteWriter();
  const writer = new ParquetWriter({ writer: buffer, schema, createdBy });
  const takeBytes = (): Uint8Array => {
    const bytes = new Uint8Array(buffer.getBuffer());
    buffer.index = 0;
    return bytes;
  };
  for await (const values of rowGroups) {
    const columnData = columns.map(({ name }, index) => ({ name, data: values[index], offsetIndex: false }));
    await writer.write({ columnData, rowGroupSize: values[0].length });
    yield takeBytes();
  }
  await writer.finish();
  yield takeBytes();
}

function listSchemaElements({ name, type }: ParquetColumn): SchemaElement[] {
  if (type !== "strings") return [{ name, repetition_type: "OPTIONAL", ...elementsByType[type] }];
  return [
    { name, repetition_type: "OPTIONAL", num_children: 1, converted_type: "LIST", logical_type: { type: "LIST" } },
    { name: "list", repetition_type: "REPEATED", num_children: 1 },
    ...listSchemaElements({ name: "element", type: "string" }),
  ];
}
