// The table of entities, whose columns are derived from the record's schema. Every tabular output has these columns.

import { appendItem, emptyList } from "../../core/collections.ts";
import { createCodePointMap } from "../../text/offsets.ts";
import type { PartialEntity } from "../entity.ts";
import { attributeSchemas, entitySchema, relationTypes, type Schema } from "../schema.ts";
import { formatDatedMeasurement } from "./fact-labels.ts";
import { nameKeptColumns } from "./metadata.ts";
import { getExtent, type OutputDocument } from "./writer.ts";

/** `strings` is a list of strings. Every column is nullable. */
export type ColumnType = "string" | "strings" | "integer" | "number" | "boolean";
export type ColumnValue = string | readonly string[] | number | boolean | null;

export interface Column {
  readonly name: string;
  readonly type: ColumnType;
}

/** Copies the parts of a value to their columns of `row`. The column of an absent part is not assigned. */
type CellWriter = (value: unknown, row: ColumnValue[]) => void;

/**
 * Appends to `columns` those that the fields of `schema` name, at any depth. Returns their writer, or undefined if
 * there are none. Most entities have no fact, so a writer skips all the columns of an absent object at once.
 */
function addSchemaColumns(schema: Schema, columns: Column[]): CellWriter | undefined {
  if (schema.omitsColumns) return undefined;
  if (schema.type === "array") return addListColumns(schema.items, columns);
  if (schema.type === "object") return addFieldColumns(schema.fields, columns);
  const { column, type } = schema;
  const index = columns.length;
  if (column === undefined) return undefined;
  if (typeof column === "string") {
    columns.push({ name: column, type: type === "string" || type === "boolean" ? type : "number" });
    return (value, row) => {
      row[index] = value as ColumnValue;
    };
  }
  columns.push(...column.map((name): Column => ({ name, type: "number" })));
  // A single number of a `numberOrPair` goes in the first column.
  return (value, row) => {
    if (Array.isArray(value)) [row[index], row[index + 1]] = value;
    else row[index] = value as number;
  };
}

function addFieldColumns(fields: Readonly<Record<string, Schema>>, columns: Column[]): CellWriter | undefined {
  const writers = Object.entries(fields).flatMap(([name, field]) => {
    const writeField = addSchemaColumns(field, columns);
    return writeField === undefined ? [] : { name, writeField };
  });
  if (writers.length === 0) return undefined;
  return (object, row) => {
    for (const { name, writeField } of writers) {
      const value = (object as Record<string, unknown>)[name];
      if (value !== undefined) writeField(value, row);
    }
  };
}

/** Each column of an item becomes a column of lists. */
function addListColumns(itemSchema: Schema, columns: Column[]): CellWriter | undefined {
  const itemColumns: Column[] = [];
  const writeItem = addSchemaColumns(itemSchema, itemColumns);
  if (writeItem === undefined) return undefined;
  const firstIndex = columns.length;
  columns.push(...itemColumns.map(({ name }): Column => ({ name, type: "strings" })));
  const itemRow = createEmptyRow(itemColumns);
  return (items, row) => {
    for (let index = 0; index < itemRow.length; index++) row[firstIndex + index] = emptyList;
    for (const item of items as unknown[]) {
      writeItem(item, itemRow);
      for (let index = 0; index < itemRow.length; index++) {
        row[firstIndex + index] = appendItem(row[firstIndex + index] as string[], String(itemRow[index]));
        itemRow[index] = null;
      }
    }
  };
}

function createEmptyRow(columns: readonly Column[]): ColumnValue[] {
  return columns.map(() => null);
}

const leadingColumns: Column[] = [
  { name: "lang", type: "string" },
  { name: "start", type: "integer" },
  { name: "end", type: "integer" },
];
const writeEntityCells = addSchemaColumns(entitySchema, leadingColumns) as CellWriter;
const otherResultsIndex = leadingColumns.length;

/** The columns of the table of entities, after the document's id. */
export const entityColumns: readonly Column[] = [
  ...leadingColumns,
  ...["other_results", ...relationTypes].map((name): Column => ({ name, type: "strings" })),
];

/** Returns the header of a table that copies the input's `keepColumns`. */
export function listTableColumnNames(keepColumns: readonly string[]): string[] {
  const names = ["id", ...entityColumns.map(({ name }) => name)];
  return [...names, ...nameKeptColumns(keepColumns, names)];
}

const emptyEntityRow = createEmptyRow(entityColumns);

/** Returns each entity's values in `entityColumns`, with offsets in code points. */
export function listEntityRows({ lang, text, entities, relations = [] }: OutputDocument): ColumnValue[][] {
  const toOffset = createCodePointMap(text);
  const rows = entities.map((entity) => {
    const row = emptyEntityRow.slice();
    const extent = getExtent(entity);
    row[0] = lang;
    row[1] = toOffset(extent[0]);
    row[2] = toOffset(extent[1]);
    writeEntityCells(entity, row);
    row[otherResultsIndex] = entity.otherMeasurements?.map(formatDatedMeasurement) ?? null;
    return row;
  });
  for (const { type, source, target } of relations) {
    const index = otherResultsIndex + 1 + relationTypes.indexOf(type);
    rows[source][index] = appendItem((rows[source][index] as string[] | null) ?? emptyList, entities[target].text);
  }
  return rows;
}

const factColumns: Column[] = [];
const { section, status, measurement, dosage, date } = attributeSchemas;
const writeFactCells = addFieldColumns({ section, status, measurement, dosage, date }, factColumns) as CellWriter;

/** Returns the name and the value of each column that has a fact of `entity`. */
export function listFactCells(entity: PartialEntity): [name: string, value: NonNullable<ColumnValue>][] {
  const row = createEmptyRow(factColumns);
  writeFactCells(entity, row);
  const cells: ReturnType<typeof listFactCells> = [];
  for (const [index, value] of row.entries()) if (value !== null) cells.push([factColumns[index].name, value]);
  return cells;
}
