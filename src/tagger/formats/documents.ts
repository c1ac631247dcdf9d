import { basename, relative, sep } from "node:path";
import { AxiomineError, createErrorRecord, createUsageError, type Problem } from "../../core/error.ts";
import { compressionSuffixPattern, getExtension, isDirectory, isFile, listFilesRecursively } from "../../io/files.ts";
import { type EncodingOptions, openMainInput, standardInput } from "../../io/read.ts";
import { peekSource, readAllText } from "../../io/source.ts";
import { createMissingColumnHandler, isBinaryTable, openMainTable } from "../../io/table/open.ts";
import { findColumn, findHeader } from "../../io/table/table.ts";
import {
  createMissingMetadataError,
  createNoDocumentsError,
  createNoEntitiesFieldError,
  createSkippedFilesWarning,
} from "../errors.ts";
import type { MetadataReader } from "./metadata.ts";
import { defaultDateColumns, NoteDateResolver, type RawDocumentBatch } from "./note-dates.ts";
import { isPubTator, readPubTator } from "./pubtator.ts";
import { type DocumentBatch, type DocumentFields, readJsonlDocuments, readTableDocuments } from "./records.ts";

/** Options for reading documents from files. */
export interface DocumentOptions extends EncodingOptions {
  /** The column or JSON field of each document's id. Default: `id` or `note_id`, else the file and line. */
  readonly idColumn?: string;
  /** The column or JSON field of each document's text. Default: `text` or `note_text`. */
  readonly textColumn?: string;
  /** The column or JSON field of each document's date. Default: `note_date` or `date`, if there is one. */
  readonly dateColumn?: string;
  /** Called with each warning, such as for files skipped in a directory. */
  readonly onWarning?: (problem: Problem) => void;
}

export interface ReadDocumentsOptions extends DocumentOptions {
  /** Rejects a table that has no id column. */
  readonly needsIds?: boolean;
  /** Reads each record's `entities`, and rejects an input that is not JSONL. */
  readonly needsEntities?: boolean;
  /** Attaches its JSON record to each document of a JSONL file. */
  readonly keepsJson?: boolean;
  /** Rejects a table that has no date column. */
  readonly needsDates?: boolean;
  /** Reads each record's `metadata`, and rejects an input that lacks one of the reader's columns. */
  readonly metadataReader?: MetadataReader;
}

export interface DocumentFile {
  readonly path: string;
  /** The document id, if the file is a single document. */
  readonly name: string;
  readonly isInDirectory: boolean;
}

const textColumns = ["text", "note_text", "texte"];
const tableExtensions = ["csv", "tsv", "xlsx", "parquet"];
export const jsonlExtensions = ["jsonl", "ndjson"];
const recordExtensions = [...tableExtensions, ...jsonlExtensions, "pubtator"];
/** Only the first of these extension groups that occurs in a directory is read. Spark names its JSONL files `.json`. */
const directoryExtensions = [["txt"], recordExtensions, ["json"]];
/** Some of these would be misdetected as plain text. */
const unsupportedExtensions = ["pdf", "rtf", "doc", "docx", "odt", "zip", "ann"];
/**
 * Enough characters to detect the format, but no more than one JSONL record, since a caller may wait for its result
 * before sending the next.
 */
const minRecordLength = 12;
const maxFirstLineLength = 400;
const rethrowWithColumnHint = createMissingColumnHandler(
  "Give the header's own names to --text-column, --id-column, --date-column, --person-column or --keep-column.",
);

/** Expands `paths` to files. A missing path throws here, before any document is tagged. */
export function findDocumentFiles(paths: readonly string[], { onWarning }: DocumentOptions = {}): DocumentFile[] {
  return paths.flatMap((path): DocumentFile[] => {
    if (path === standardInput) return [{ path, name: "stdin", isInDirectory: false }];
    if (!isDirectory(path)) return [{ path, name: stripExtension(basename(path)), isInDirectory: false }];
    // BRAT and Spark write metadata files next to the documents.
    const files = listFilesRecursively(path).filter(
      (file) => !/\.(?:ann|conf|meta\.json)$|^_SUCCESS$/.test(basename(file)),
    );
    const extensions =
      directoryExtensions.find((group) => files.some((file) => group.includes(getExtension(file)))) ?? [];
    const isIncluded = (file: string): boolean => extensions.includes(getExtension(file));
    const skipped = files.filter((file) => !isIncluded(file));
    if (skipped.length === files.length) throw createNoDocumentsError(path);
    if (skipped.length > 0)
      onWarning?.(createSkippedFilesWarning(path, skipped.length, relative(path, skipped[0])).problem);
    const getDocumentName = (file: string): string => stripExtension(relative(path, file).replaceAll(sep, "/"));
    return files.filter(isIncluded).map((file) => ({ path: file, name: getDocumentName(file), isInDirectory: true }));
  });
}

export function stripExtension(name: string): string {
  return name.replace(compressionSuffixPattern, "").replace(/(?<=.)\.[^./]*$/, "");
}

/** Streams the documents of `files`, in order. */
export async function* readDocuments(
  files: readonly DocumentFile[],
  options: ReadDocumentsOptions = {},
): AsyncGenerator<DocumentBatch> {
  let documentCount = 0;
  for (const file of files) {
    try {
      const openFile = (): AsyncGenerator<RawDocumentBatch> => readFileDocuments(file, options);
      const reopen = file.path !== standardInput && isFile(file.path) ? openFile : undefined;
      for await (const batch of new NoteDateResolver(options).resolveBatches(openFile(), reopen)) {
        documentCount += batch.length;
        yield batch;
      }
    } catch (error) {
      // Spark writes an empty file for an empty partition.
      const isEmpty = error instanceof AxiomineError && error.problem.code === "AX102";
      if (isEmpty && file.isInDirectory && /^part-\d+/.test(basename(file.path))) continue;
      const isRecoverable =
        file.isInDirectory && files.length > 1 && getExtension(file.path) === "txt" && !options.needsEntities;
      if (!isRecoverable || !isFileError(error)) throw error;
      documentCount++;
      yield [createErrorRecord(file.name, error)];
    }
  }
  if (documentCount === 0 && files.length > 0) throw createNoDocumentsError(files[0].path);
  options.metadataReader?.checkFieldsFound();
}

/** Whether `error` concerns one file. A column that plain text cannot have concerns the whole run. */
function isFileError(error: unknown): error is AxiomineError {
  return error instanceof AxiomineError && error.problem.file !== undefined && error.problem.code !== "AX550";
}

async function* readFileDocuments(
  { path, name }: DocumentFile,
  options: ReadDocumentsOptions,
): AsyncGenerator<RawDocumentBatch> {
  const extension = getExtension(path);
  const fields = resolveFields(name, options);
  if (unsupportedExtensions.includes(extension)) throw createNoDocumentsError(path);
  if (tableExtensions.includes(extension) || isBinaryTable(path)) {
    if (options.needsEntities) throw createNoEntitiesFieldError({ file: path });
    const table = await openMainTable(path, getRequiredColumns(fields, options), options, true).catch(
      rethrowWithColumnHint,
    );
    return yield* readTableDocuments(table, fields);
  }
  const peeked = await peekSource(openMainInput(path, options), minRecordLength);
  const isJson = [...jsonlExtensions, "json"].includes(extension) || /^\s*(?:\[\s*)?\{\s*(?:"|$)/.test(peeked.head);
  if (isJson) return yield* readJsonlDocuments(peeked.source, fields);
  if (options.needsEntities) throw createNoEntitiesFieldError({ file: peeked.source.name });
  const { head, source } = await peekSource(peeked.source, maxFirstLineLength);
  if (options.textColumn !== undefined || options.idColumn !== undefined || startsWithHeader(head, fields)) {
    const { readDelimited } = await import("../../io/table/delimited.ts");
    const table = await readDelimited(source, getRequiredColumns(fields, options), 0, true).catch(
      rethrowWithColumnHint,
    );
    return yield* readTableDocuments(table, fields);
  }
  const [missingColumn] = options.metadataReader?.columns ?? [];
  if (missingColumn !== undefined)
    throw createMissingMetadataError(source.name, missingColumn, "Plain text does not have");
  if (extension === "pubtator" || isPubTator(head.slice(0, maxFirstLineLength))) {
    for await (const { id, text } of readPubTator(source)) yield [{ id, text }];
  } else yield [{ id: name, text: await readAllText(source) }];
}

/** The extension is not enough: Excel names its UTF-16 export .txt, and a pipe has no name. */
function startsWithHeader(head: string, { id, text }: DocumentFields): boolean {
  const [line] = head.slice(0, maxFirstLineLength).split(/[\r\n]/, 1);
  return findHeader([{ line: 1, cells: line.split(/[\t,;]/) }], [id, text]) !== undefined;
}

export function resolveFields(
  name: string,
  { idColumn, textColumn, dateColumn, needsEntities, keepsJson, metadataReader }: ReadDocumentsOptions,
): DocumentFields {
  if (idColumn !== undefined && findColumn([idColumn], textColumn === undefined ? textColumns : [textColumn]) === 0) {
    throw createUsageError(
      `--id-column names the text column, "${idColumn}".`,
      "Name another column, or omit the option.",
    );
  }
  return {
    id: idColumn === undefined ? ["id", "note_id", "document_id", "doc_id"] : [idColumn],
    text: textColumn === undefined ? textColumns : [textColumn],
    date: dateColumn === undefined ? defaultDateColumns : [dateColumn],
    getFallbackId: (line) => `${name}:${line}`,
    needsEntities,
    keepsJson,
    metadataReader,
  };
}

export function getRequiredColumns(
  { id, text, date }: DocumentFields,
  { idColumn, dateColumn, needsIds, needsDates, metadataReader }: ReadDocumentsOptions,
): DocumentFields["id"][] {
  const columns = idColumn === undefined && !needsIds ? [text] : [id, text];
  if (dateColumn !== undefined || needsDates) columns.push(date);
  return [...columns, ...(metadataReader?.columns ?? []).map((name) => [name])];
}
