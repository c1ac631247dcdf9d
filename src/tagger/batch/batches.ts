import { AxiomineError, createErrorRecord, type ErrorRecord } from "../../core/error.ts";
import { createHeapLimiter } from "../../core/memory.ts";
import { Utf8BlockWriter } from "../../io/utf8.ts";
import type { UnlinkedList } from "../doc.ts";
import type { Entity, PartialEntity, TaggedDocument } from "../entity.ts";
import { createResultTooLongError } from "../errors.ts";
import type { SourceDocument } from "../formats/metadata.ts";
import type { NoteNlpStats } from "../formats/omop/note-nlp.ts";
import type { DocumentBatch } from "../formats/records.ts";
import type { OutputDocument, TableSetWriter, TaggedText, TaggedWriter } from "../formats/writer.ts";
import { outputFormats, type TagFormat, type WriterSettings } from "../formats/writers.ts";
import type { Tagger } from "../tagger.ts";

/** The result for one document of `tagFiles`: the tagged text, or an error record. */
export type TagResult<E extends PartialEntity = Entity> = TaggedText<E> | ErrorRecord;
type PartialResult = TagResult<PartialEntity>;

/** How to format each batch. It is plain data, so that it can be posted to a worker. */
export interface TagJob extends WriterSettings {
  /** `objects` returns the results unformatted, and `columns` as blocks for a data frame. */
  readonly format: TagFormat | "objects" | "columns";
  readonly listsUnlinked: boolean;
  /** Makes each batch a gzip member. Members can be concatenated, so threads compress in parallel and a run can resume. */
  readonly isGzip?: boolean;
}

/** A formatted batch, which minimizes the work left for the main thread. */
export interface TaggedBatch {
  /** For a single-stream format: the output, in UTF-8. */
  blocks: Uint8Array<ArrayBuffer>[];
  /** For `brat`: the .ann file of each document, or undefined if it failed. */
  readonly annotations: (string | undefined)[];
  /** For a `TableSetWriter`: the rows of each table. */
  readonly tables: string[];
  /** For `objects`. */
  readonly results: PartialResult[];
  /** The records that failed in reading, tagging or formatting. */
  readonly failures: ErrorRecord[];
  mentionCount: number;
  unlinkedCount: number;
  /** Empty unless the job has `listsUnlinked`. */
  readonly unlinked: UnlinkedList;
  omopStats?: NoteNlpStats;
}

/** Returns undefined for the format `objects`. */
export async function createJobWriter(job: TagJob): Promise<TaggedWriter | TableSetWriter | undefined> {
  if (job.format === "columns") return new (await import("../formats/column-block.ts")).ColumnBlockWriter();
  return job.format === "objects" ? undefined : outputFormats[job.format].createWriter(job);
}

export function isDirectoryFormat({ format }: Pick<TagJob, "format">): boolean {
  return format !== "objects" && format !== "columns" && outputFormats[format].target === "directory";
}

/** Returns what precedes and follows the batches of a single-stream format. */
export async function encodeHeaderAndFooter(job: TagJob): Promise<Record<"header" | "footer", Uint8Array[]>> {
  const { header = "", footer } = (await createJobWriter(job)) as TaggedWriter;
  // An empty header is encoded too, since an empty file is not valid gzip.
  const encode = (text: string): Uint8Array[] => compressBlocks([new TextEncoder().encode(text)], job);
  return { header: encode(header), footer: footer === undefined ? [] : encode(footer) };
}

function compressBlocks(blocks: Uint8Array<ArrayBuffer>[], { isGzip }: TagJob): Uint8Array<ArrayBuffer>[] {
  // The copy has its own buffer, which can be transferred between threads.
  return isGzip ? blocks.map((block) => new Uint8Array(process.getBuiltinModule("node:zlib").gzipSync(block))) : blocks;
}

/** Returns the function that each thread of a run calls to tag, format and count a batch of documents. */
export async function createSyncBatchTagger(
  tagger: Tagger<PartialEntity>,
  job: TagJob,
): Promise<(documents: DocumentBatch) => TaggedBatch> {
  const builder = new BatchBuilder(job, await createJobWriter(job));
  const limitHeap = createHeapLimiter();
  return (documents) => {
    limitHeap();
    const validDocuments = documents.filter((document): document is SourceDocument => !("error" in document));
    const outcomes = tagger.tagBatch(validDocuments, builder.unlinked);
    for (const document of documents)
      builder.add("error" in document ? document : toResult(outcomes.next().value, document, job));
    return builder.takeBatch();
  };
}

/** Like `createSyncBatchTagger`, but calls `tagAsync`. */
export async function createAsyncBatchTagger(
  tagger: Tagger<PartialEntity>,
  job: TagJob,
): Promise<(documents: DocumentBatch) => Promise<TaggedBatch>> {
  const builder = new BatchBuilder(job, await createJobWriter(job));
  const tagDocument = (document: SourceDocument): Promise<PartialResult> =>
    Promise.allSettled([tagger.tagAsync(document, builder.unlinked)]).then(([outcome]) =>
      toResult(outcome, document, job),
    );
  return async (documents) => {
    for (const document of documents) builder.add("error" in document ? document : await tagDocument(document));
    return builder.takeBatch();
  };
}

/** Returns the record with the fields of its document that the job's output needs, or else an error record. */
function toResult(
  outcome: PromiseSettledResult<TaggedDocument<PartialEntity>>,
  document: SourceDocument,
  { format }: TagJob,
): OutputDocument | ErrorRecord {
  if (outcome.status === "rejected") return toErrorRecord(outcome.reason, document);
  const record = outcome.value;
  const { text, date, metadata } = document;
  return format === "objects" ? { ...record, text } : { ...record, text, date, metadata };
}

/**
 * Converts results to the job's format, and counts them. Each is converted as soon as it is added: if a batch of records
 * survived a collection, V8 would allocate all later records in the old generation.
 */
class BatchBuilder {
  private readonly job: TagJob;
  private readonly writer: TaggedWriter | TableSetWriter | undefined;
  private readonly output = new Utf8BlockWriter();
  private batch = createEmptyBatch();

  constructor(job: TagJob, writer: TaggedWriter | TableSetWriter | undefined) {
    this.job = job;
    this.writer = writer;
  }

  /** The list to which the tagger appends the current batch's unlinked mentions, if the job lists them. */
  get unlinked(): UnlinkedList | undefined {
    return this.job.listsUnlinked ? this.batch.unlinked : undefined;
  }

  add(result: PartialResult): void {
    if (!("error" in result)) countMentions(this.batch, result);
    try {
      this.writeResult(result);
    } catch (error) {
      this.writeResult(toErrorRecord(error, result));
    }
  }

  /** Returns the results that were added since the previous call. */
  takeBatch(): TaggedBatch {
    const { batch, writer, output } = this;
    this.batch = createEmptyBatch();
    if (writer !== undefined && "endBatch" in writer) writer.endBatch?.(output);
    batch.blocks = compressBlocks(output.takeBlocks(), this.job);
    batch.omopStats = (writer as { takeStats?: () => NoteNlpStats } | undefined)?.takeStats?.();
    return batch;
  }

  private writeResult(result: PartialResult): void {
    const { batch, writer, output } = this;
    const isFailure = "error" in result;
    if (isFailure) batch.failures.push(result);
    if (writer === undefined) batch.results.push(result);
    else if ("tables" in writer) appendRows(batch.tables, isFailure ? [] : writer.formatTables(result));
    else if (isDirectoryFormat(this.job)) batch.annotations.push(isFailure ? undefined : writer.formatDocument(result));
    else if (isFailure) output.write(writer.formatFailure?.(result) ?? "");
    else if (writer.writeDocument === undefined) output.write(writer.formatDocument(result));
    else writer.writeDocument(result, output);
  }
}

function createEmptyBatch(): TaggedBatch {
  return {
    blocks: [],
    annotations: [],
    tables: [],
    results: [],
    failures: [],
    mentionCount: 0,
    unlinkedCount: 0,
    unlinked: [],
  };
}

function appendRows(tables: string[], rowsByTable: readonly string[]): void {
  for (const [index, rows] of rowsByTable.entries()) tables[index] = (tables[index] ?? "") + rows;
}

/** Returns `error` as an error record if the document caused it, and rethrows it otherwise. */
function toErrorRecord(error: unknown, { id, text = "" }: { id: string; text?: string }): ErrorRecord {
  if (error instanceof AxiomineError && error.problem.file === undefined) return createErrorRecord(id, error);
  if (error instanceof RangeError && error.message === "Invalid string length")
    return createErrorRecord(id, createResultTooLongError(text.length));
  throw error;
}

function countMentions(batch: TaggedBatch, { entities }: OutputDocument): void {
  batch.mentionCount += entities.length;
  for (const { concepts } of entities) if (concepts?.length === 0) batch.unlinkedCount++;
}
