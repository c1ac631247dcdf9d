import type { AxiomineError, SourceLocation } from "../core/error.ts";
import { createInvalidJsonLineError } from "./errors.ts";
import { readLineBatches, type Source } from "./source.ts";
import { type ColumnNames, findColumn } from "./table/table.ts";

export type JsonObject = Readonly<Record<string, unknown>>;

export interface JsonLine {
  readonly line: number;
  /** The caller decides whether an invalid line aborts the run. */
  readonly value: JsonObject | AxiomineError;
}

/** Yields one entry for each non-blank line of `source`. */
export async function* readJsonLines(source: Source): AsyncGenerator<JsonLine> {
  for await (const { firstLine, lines } of readLineBatches(source)) {
    for (const [index, text] of lines.entries()) {
      if (text.trim() === "") continue;
      const line = firstLine + index;
      yield { line, value: parseJsonObject(text) ?? createNotAnObjectError({ file: source.name, line }) };
    }
  }
}

export function createNotAnObjectError(location: SourceLocation): AxiomineError {
  return createInvalidJsonLineError(
    location,
    "The line is not a JSON object.",
    "Put one complete object on each line.",
  );
}

export function parseJsonObject(text: string): JsonObject | undefined {
  try {
    // Trimming also drops the byte-order mark of a file that was joined to another.
    const value: unknown = JSON.parse(text.trim());
    return isJsonObject(value) ? value : undefined;
  } catch {
    // The parser's own message quotes the input, which may be a patient's note.
    return undefined;
  }
}

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Returns the field of `record` that matches `names`, by the same rules as a table column. */
export function getField(record: JsonObject, names: ColumnNames): unknown {
  if (Object.hasOwn(record, names[0])) return record[names[0]];
  return Object.values(record)[findColumn(Object.keys(record), names)];
}

export function* formatJsonLines(records: Iterable<object>): Generator<string> {
  for (const record of records) yield `${JSON.stringify(record)}\n`;
}
