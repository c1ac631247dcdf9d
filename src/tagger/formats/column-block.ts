// The table of entities in a binary layout from which a data frame is built with no work for each row. A block holds
// consecutive documents:
//
//   uint32   the length of the header, little-endian
//   header   JSON: {"rowCount", "outcomes", "dictionaries"}
//   int32[]  for each of `entityColumns` and each row: the index of its value in the column's dictionary
//
// An outcome is a document's number of rows, or its error. A dictionary lists a column's distinct values.

import type { ErrorRecord } from "../../core/error.ts";
import type { Utf8BlockWriter } from "../../io/utf8.ts";
import { type ColumnValue, entityColumns, listEntityRows } from "./columns.ts";
import type { OutputDocument, TaggedWriter } from "./writer.ts";

/** Buffers the documents of a batch, and writes them as one block. */
export class ColumnBlockWriter implements TaggedWriter {
  private outcomes: (number | ErrorRecord["error"])[] = [];
  private rows: ColumnValue[][] = [];

  formatDocument(document: OutputDocument): string {
    const rows = listEntityRows(document);
    this.outcomes.push(rows.length);
    for (const row of rows) this.rows.push(row);
    return "";
  }

  formatFailure({ error }: ErrorRecord): string {
    this.outcomes.push(error);
    return "";
  }

  endBatch(output: Utf8BlockWriter): void {
    const { rows, outcomes } = this;
    [this.rows, this.outcomes] = [[], []];
    const rowCount = rows.length;
    const codes = new Int32Array(entityColumns.length * rowCount);
    const encoders = entityColumns.map(() => new DictionaryEncoder());
    for (let index = 0; index < rowCount; index++) {
      const row = rows[index];
      for (let column = 0; column < row.length; column++) {
        const value = row[column];
        if (value !== null) codes[column * rowCount + index] = encoders[column].encode(value);
      }
    }
    const dictionaries = encoders.map(({ values }) => values);
    const header = Buffer.from(JSON.stringify({ rowCount, outcomes, dictionaries }));
    for (const part of [Uint32Array.of(header.length), header, codes])
      output.writeBytes(new Uint8Array(part.buffer, part.byteOffset, part.byteLength));
  }
}

/** Numbers the distinct values of a column. The code 0 is null. */
class DictionaryEncoder {
  readonly values: ColumnValue[] = [null];
  private readonly codeByKey = new Map<string | number | boolean, number>();
  private lastValue: ColumnValue = null;
  private lastCode = 0;

  encode(value: NonNullable<ColumnValue>): number {
    // In most columns, most rows have the value of the previous row.
    if (value === this.lastValue) return this.lastCode;
    const key = typeof value === "object" ? value.join("\0") : value;
    let code = this.codeByKey.get(key);
    if (code === undefined) {
      // A data frame stores UTF-8, which cannot represent a lone surrogate.
      code = this.values.push(typeof value === "string" ? value.toWellFormed() : value) - 1;
      this.codeByKey.set(key, code);
    }
    this.lastValue = value;
    this.lastCode = code;
    return code;
  }
}
