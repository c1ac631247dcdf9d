import { AxiomineError, createErrorRecord, type ErrorRecord, type SourceLocation } from "../../core/error.ts";
import { createEmptyFileError, createInvalidJsonLineError } from "../../io/errors.ts";
import { createNotAnObjectError, getField, type JsonObject, parseJsonObject } from "../../io/jsonl.ts";
import { readLineBatches, type Source } from "../../io/source.ts";
import {
  clearMissingValue,
  expandJavaDouble,
  findCellError,
  formatCellValue,
  isRoundedNumber,
} from "../../io/table/cell.ts";
import { createAmbiguousColumnsError, createInvalidRowError, createRoundedIdError } from "../../io/table/errors.ts";
import {
  type ColumnNames,
  createConflictChecker,
  findColumn,
  findColumns,
  type Table,
  type TableRow,
} from "../../io/table/table.ts";
import type { InputDocument } from "../entity.ts";
import { createMissingTextCellError } from "../errors.ts";
import { parseEntities } from "../input.ts";
import type { DocumentMetadata, MetadataReader, SourceDocument } from "./metadata.ts";
import { createRawDate, type RawDocument, type RawDocumentBatch } from "./note-dates.ts";

/** Documents that were read together. An invalid record is replaced by an error record. */
export type DocumentBatch = readonly (SourceDocument | ErrorRecord)[];

/** The columns or JSON fields that contain a record's id, text and date. */
export interface DocumentFields {
  readonly id: ColumnNames;
  readonly text: ColumnNames;
  readonly date: ColumnNames;
  /** Returns the id for a record that has none. */
  readonly getFallbackId: (line: number) => string;
  /** Whether each record must give its `entities`. */
  readonly needsEntities?: boolean;
  readonly keepsJson?: boolean;
  readonly metadataReader?: MetadataReader;
}

/** A file is not JSONL if none of this many initial lines is a record with a text. */
const maxDetectionLineCount = 100;
/** Bounds the output of a batch, regardless of the size of a workbook or row group. */
const maxBatchSize = 100;
const conflictHint = "Choose one with --id-column or --text-column.";

export async function* readTableDocuments(table: Table, fields: DocumentFields): AsyncGenerator<RawDocumentBatch> {
  const { file, header, batches } = table;
  const idIndex = findColumn(header, fields.id);
  const textIndex = findColumn(header, fields.text);
  const dateIndex = findColumn(header, fields.date);
  const checkConflicts = createConflictChecker(table, [fields.id, fields.text], conflictHint);
  const readMetadata = fields.metadataReader?.createRowReader(table, idIndex);
  let firstId: string | undefined;
  const parseRow = (row: TableRow): RawDocument | ErrorRecord => {
    const { line, cells, isUnquoted } = row;
    const location = { file, line };
    // Such a row is often a continuation line of a note, which must not be reported as an id.
    if (cells.length <= textIndex)
      return createErrorRecord(
        fields.getFallbackId(line),
        createMissingTextCellError(location, cells.length, textIndex),
      );
    const idCell = cells[idIndex]?.trim() ?? "";
    const idError = findCellError(idCell, header[idIndex], location);
    if (idError !== undefined) return createErrorRecord(fields.getFallbackId(line), idError);
    const rowId = expandJavaDouble(clearMissingValue(idCell));
    if (isRoundedNumber(rowId)) return createErrorRecord(rowId, createRoundedIdError(location, rowId));
    // The first row has no earlier id to compare with. If its id follows the text, and has spaces but no digit, it may
    // be a fragment of the note, so it is compared with the empty id, which it does not resemble.
    const referenceId = firstId ?? (idIndex > textIndex && /\s/.test(rowId) && !/\d/.test(rowId) ? "" : rowId);
    if (isUnquoted && (cells.length <= idIndex || (rowId !== "" && !isSimilarId(rowId, referenceId)))) {
      return createErrorRecord(fields.getFallbackId(line), createNoteFragmentError(location, header[idIndex]));
    }
    checkConflicts(row);
    firstId ??= rowId || undefined;
    const documentId = rowId || fields.getFallbackId(line);
    const textError = findCellError(cells[textIndex], header[textIndex], location);
    if (textError !== undefined) return createErrorRecord(documentId, textError);
    const document = { id: documentId, text: cells[textIndex], rawDate: createRawDate(cells[dateIndex], location) };
    return attachMetadata(document, () => readMetadata?.(cells, location));
  };
  for await (const rows of batches) {
    for (let start = 0; start < rows.length; start += maxBatchSize) {
      yield rows.slice(start, start + maxBatchSize).map(parseRow);
    }
  }
}

/** Whether `id` has no more words and no other punctuation than `referenceId`, and has a digit if that has one. */
function isSimilarId(id: string, referenceId: string): boolean {
  if (/^\d+$/.test(id)) return true;
  if (/\d/.test(referenceId) && !/\d/.test(id)) return false;
  const punctuation = id.match(/[^\p{L}\p{M}\p{N}\s._-]/gu) ?? [];
  const countWords = (text: string): number => text.split(/\s+/).length;
  return countWords(id) <= countWords(referenceId) && punctuation.every((character) => referenceId.includes(character));
}

function createNoteFragmentError(location: SourceLocation, columnName: string): AxiomineError {
  return createInvalidRowError(
    location,
    `The value in "${columnName}" is missing or unlike the first id, so the line may be part of a note.`,
    "Put quotes around a text that has line breaks. If the line is a row, put quotes around its cells.",
  );
}

export async function* readJsonlDocuments(source: Source, fields: DocumentFields): AsyncGenerator<RawDocumentBatch> {
  const file = source.name;
  let batch: (RawDocument | ErrorRecord)[] = [];
  let firstError: AxiomineError | undefined;
  let isJsonl = false;
  for await (const { firstLine, lines } of readLineBatches(source)) {
    for (const [index, json] of lines.entries()) {
      if (json.trim() === "") continue;
      const location = { file, line: firstLine + index };
      const record = parseJsonObject(json);
      const { id, text } = extractFields(record, json, fields, location);
      isJsonl ||= record !== undefined && getField(record, fields.text) !== undefined;
      if (text instanceof AxiomineError) {
        firstError ??= text;
        batch.push(createErrorRecord(id, text));
      } else batch.push(attachFields({ id, text }, record as JsonObject, json, fields, location));
    }
    if (!isJsonl && batch.length >= maxDetectionLineCount) break;
    if (!isJsonl) continue;
    yield batch;
    batch = [];
  }
  if (!isJsonl) throw firstError ?? createEmptyFileError(file, 'one object on each line, with "id" and "text"');
}

/** Returns `document` with the date of its `record`, and with the entities and metadata that `fields` needs. */
function attachFields(
  document: InputDocument,
  record: JsonObject,
  json: string,
  fields: DocumentFields,
  location: SourceLocation,
): RawDocument | ErrorRecord {
  const datedDocument = { ...document, rawDate: createRawDate(getField(record, fields.date), location) };
  if (fields.keepsJson) return { ...datedDocument, json: { record, location } };
  const result = fields.needsEntities ? attachEntities(datedDocument, record.entities, location) : datedDocument;
  if ("error" in result) return result;
  return attachMetadata(result, () => fields.metadataReader?.readRecord(record, json, fields.id, location));
}

function attachMetadata(
  document: RawDocument,
  readMetadata: () => DocumentMetadata | undefined,
): RawDocument | ErrorRecord {
  try {
    const metadata = readMetadata();
    return metadata === undefined ? document : { ...document, metadata };
  } catch (error) {
    if (error instanceof AxiomineError) return createErrorRecord(document.id, error);
    throw error;
  }
}

/** Returns `document` with `entities`, whose offsets are code points, or an error record if they are invalid. */
export function attachEntities(
  document: RawDocument,
  entities: unknown,
  location: SourceLocation,
): RawDocument | ErrorRecord {
  try {
    return { ...document, entities: parseEntities(entities, document.text, "code points", location) };
  } catch (error) {
    if (error instanceof AxiomineError) return createErrorRecord(document.id, error);
    throw error;
  }
}

function extractFields(
  record: JsonObject | undefined,
  json: string,
  fields: DocumentFields,
  location: Required<SourceLocation>,
): { id: string; text: string | AxiomineError } {
  const fallbackId = fields.getFallbackId(location.line);
  if (record === undefined) return { id: fallbackId, text: createNotAnObjectError(location) };
  const conflict = findFieldConflict(record, fields.id) ?? findFieldConflict(record, fields.text);
  if (conflict !== undefined)
    return { id: fallbackId, text: createAmbiguousColumnsError(location, conflict, conflictHint) };
  const rawId = getField(record, fields.id) ?? fallbackId;
  const id = typeof rawId === "number" ? recoverIdDigits(rawId, json) : rawId;
  if (id === undefined) return { id: fallbackId, text: createRoundedIdError(location, String(rawId)) };
  if (typeof id !== "string") {
    return {
      id: fallbackId,
      text: createInvalidJsonLineError(
        location,
        `The id is not a string or a number: its type is ${Array.isArray(id) ? "array" : typeof id}.`,
        "Correct the record.",
      ),
    };
  }
  const text = getField(record, fields.text);
  if (typeof text === "string") return { id, text };
  const hint = "Give it a string there, or name another field with --text-column.";
  return { id, text: createInvalidJsonLineError(location, `The record has no text in "${fields.text[0]}".`, hint) };
}

/** Returns two keys of `record` that both match `names` and have different values. */
function findFieldConflict(record: JsonObject, names: ColumnNames): string[] | undefined {
  const keys = Object.keys(record);
  // The id and the text are the only fields of most records.
  if (keys.length <= 2) return undefined;
  const matches = findColumns(keys, names).map((index) => keys[index]);
  if (matches.length < 2) return undefined;
  const key = keys[findColumn(keys, names)];
  const isDifferent = (other: string): boolean =>
    ![formatCellValue(record[key]), ""].includes(formatCellValue(record[other]));
  const otherKey = matches.find(isDifferent);
  return otherKey === undefined ? undefined : [key, otherKey];
}

/**
 * `JSON.parse` rounds a 64-bit id, so its digits are read from `json`. Returns undefined unless exactly one literal
 * there rounds to `id`.
 */
function recoverIdDigits(id: number, json: string): string | undefined {
  if (Math.abs(id) <= Number.MAX_SAFE_INTEGER) return String(id);
  const literals = new Set(
    json.match(/(?<=[^\\]":\s{0,9})-?\d{16,}(?=\s*[,}])/g)?.filter((digits) => Number(digits) === id),
  );
  return literals.size === 1 ? [...literals][0] : undefined;
}
