// Notes that a client holds in memory, such as the rows of a data frame. They are read by the rules of a table file.

import { AxiomineError, createUsageError, quoteExcerpt } from "../../core/error.ts";
import { type MemoryTable, openMemoryTable } from "../../io/table/memory.ts";
import { findColumn, findColumns } from "../../io/table/table.ts";
import { type Column, entityColumns } from "./columns.ts";
import { getRequiredColumns, type ReadDocumentsOptions, resolveFields } from "./documents.ts";
import { nameKeptColumns } from "./metadata.ts";
import type { NoteDateResolver } from "./note-dates.ts";
import { attachEntities, type DocumentBatch, readTableDocuments } from "./records.ts";

/** The role of a frame's columns. Each index refers to its header. */
export interface FrameLayout {
  readonly idIndex: number | null;
  readonly dateIndex: number | null;
  /** The columns that `readFrameDocuments` uses, and their names. */
  readonly inputIndexes: readonly number[];
  readonly inputHeader: readonly string[];
  readonly keptColumns: readonly (readonly [index: number, outputName: string])[];
  readonly entityColumns: readonly Column[];
}

/** The name of a frame in error messages. */
const frameName = "notes";

/** Throws AX110 if a column is missing, and AX100 if the output would have two columns of one name. */
export function describeFrame(
  header: readonly string[],
  keepColumns: readonly string[],
  options: ReadDocumentsOptions,
): FrameLayout {
  const fields = resolveFields(frameName, options);
  const entitiesColumn = options.needsEntities ? [["entities"]] : [];
  for (const names of [...getRequiredColumns(fields, options), ...entitiesColumn]) getColumnIndex(header, names);
  const [idIndex, dateIndex] = [fields.id, fields.date].map((names) => findColumn(header, names));
  const inputColumns = [fields.id, fields.text, fields.date, ...entitiesColumn];
  const inputIndexes = [...new Set(inputColumns.flatMap((names) => findColumns(header, names)))];
  const keptIndexes = new Set(
    keepColumns.map((name) => (header.includes(name) ? header.indexOf(name) : getColumnIndex(header, [name]))),
  );
  keptIndexes.delete(idIndex);
  const entityNames = entityColumns.map(({ name }) => name);
  const idName = (header[idIndex] ?? "id").toLowerCase();
  if (entityNames.includes(idName))
    throw createUsageError(`The output already has a column named ${quoteExcerpt(idName)}.`, "Rename the id column.");
  const keptNames = nameKeptColumns(
    Array.from(keptIndexes, (index) => header[index]),
    [idName, ...entityNames],
  );
  return {
    idIndex: idIndex < 0 ? null : idIndex,
    dateIndex: dateIndex < 0 ? null : dateIndex,
    inputIndexes,
    inputHeader: inputIndexes.map((index) => header[index]),
    keptColumns: Array.from(keptIndexes, (index, position) => [index, keptNames[position]]),
    entityColumns,
  };
}

function getColumnIndex(header: readonly string[], names: readonly string[]): number {
  const index = findColumn(header, names);
  if (index >= 0) return index;
  throw new AxiomineError({
    code: "AX110",
    message: `The notes have no column or key ${names.map(quoteExcerpt).join(" or ")}.`,
    hint: "Correct the name, or give your own with --text-column, --id-column and --date-column.",
  });
}

/** Returns a document or an error record for each row of `table`. */
export async function readFrameDocuments(
  table: MemoryTable,
  dateResolver: NoteDateResolver,
  options: ReadDocumentsOptions,
): Promise<DocumentBatch> {
  const { header, rows, firstRow = 1 } = table;
  const batches = readTableDocuments(openMemoryTable(frameName, table), resolveFields(frameName, options));
  const entitiesIndex = findColumn(header, ["entities"]);
  return (await Array.fromAsync(batches)).flat().map((document, index) => {
    if ("error" in document || !options.needsEntities) return dateResolver.resolveDocument(document);
    const location = { file: frameName, line: firstRow + index };
    return dateResolver.resolveDocument(attachEntities(document, rows[index][entitiesIndex] ?? undefined, location));
  });
}
