import type { ErrorRecord } from "../../core/error.ts";
import type { ProgressCallback } from "../../core/progress.ts";
import { needsInputEntities, selectComponents } from "../components/registry.ts";
import { createTagger, listTaggerInputFiles, type PipelineOptions } from "../create.ts";
import type { PartialEntity } from "../entity.ts";
import { type DocumentOptions, findDocumentFiles, readDocuments } from "../formats/documents.ts";
import { type MetadataOptions, MetadataReader } from "../formats/metadata.ts";
import type { OmopOptions } from "../formats/omop/settings.ts";
import type { DocumentBatch } from "../formats/records.ts";
import { checkFormatOptions, outputFormats, type TagFormat } from "../formats/writers.ts";
import type { Tagger } from "../tagger.ts";
import { encodeHeaderAndFooter, type TaggedBatch, type TagJob, type TagResult } from "./batches.ts";
import { TagRunStats } from "./stats.ts";
import {
  checkWorkerCount,
  type DocumentBatches,
  type TagThreadOptions,
  type TagWorkerOptions,
  tagInThreads,
} from "./threads.ts";

export interface TagRunOptions
  extends PipelineOptions,
    DocumentOptions,
    MetadataOptions,
    OmopOptions,
    TagThreadOptions {
  readonly format: TagFormat;
  readonly colour?: boolean;
  /** Whether the run's statistics include the list of unlinked mentions. */
  readonly listsUnlinked?: boolean;
  /** Called with each failed record, in input order. */
  readonly onFailure?: (record: ErrorRecord) => void;
  readonly onProgress?: ProgressCallback;
}

export interface TagInput {
  readonly documents: DocumentBatches;
  /** The files that `documents` are read from. */
  readonly files: readonly string[];
}

/** One run of `tag`: the input, and everything loaded to convert it to the output format. */
export interface TagRun extends TagInput {
  readonly options: TagRunOptions;
  readonly tagger: Tagger<PartialEntity>;
  readonly job: TagJob;
  readonly stats: TagRunStats;
  /** The files that the output format reads, such as OMOP's concept tables. */
  readonly formatFiles: readonly string[];
  /** Every file that the run reads, so that no output overwrites one. */
  readonly inputs: readonly string[];
}

export async function openDocuments(paths: readonly string[], options: TagRunOptions): Promise<TagInput> {
  const { findDocumentFiles, readDocuments } = await import("../formats/documents.ts");
  const files = findDocumentFiles(paths, options);
  const needsEntities = needsInputEntities({ components: selectComponents(options.disable) });
  const { format, keepColumns = [], onWarning } = options;
  const { needsIds, needsDates, needsPersons } = outputFormats[format];
  const personColumn = needsPersons ? (options.personColumn ?? "person_id") : undefined;
  // Parquet needs the type of the id.
  const needsMetadata = keepColumns.length > 0 || needsPersons || format === "parquet";
  const metadataReader = needsMetadata ? new MetadataReader({ keepColumns, personColumn }, onWarning) : undefined;
  const documents = readDocuments(files, { ...options, needsIds, needsDates, needsEntities, metadataReader });
  return { documents, files: files.map(({ path }) => path) };
}

export async function prepareRun(input: TagInput, options: TagRunOptions): Promise<TagRun> {
  const { format, colour, keepColumns } = options;
  checkFormatOptions(format, options);
  checkWorkerCount(options);
  const setup = await outputFormats[format].prepareRun?.(options);
  const formatFiles = setup?.files ?? [];
  const tagger = await createTagger(options);
  const listsUnlinked = options.listsUnlinked === true;
  return {
    ...input,
    documents: setup?.validateDocuments(input.documents) ?? input.documents,
    options,
    tagger,
    job: { format, colour, keepColumns, listsUnlinked, ...(await setup?.loadSettings(() => tagger.listConceptIds())) },
    stats: new TagRunStats(listsUnlinked),
    formatFiles,
    inputs: [...input.files, ...listTaggerInputFiles(options), ...formatFiles],
  };
}

/** Yields the tagged batches in input order, after adding each to `stats` and reporting its failures. */
export async function* tagBatches(
  { tagger, job, stats, options, files }: TagRun,
  batches: DocumentBatches,
): AsyncGenerator<readonly [DocumentBatch, TaggedBatch]> {
  for await (const [documents, batch] of tagInThreads(tagger, batches, job, options, files)) {
    stats.add(documents.length, batch);
    for (const record of batch.failures) options.onFailure?.(record);
    yield [documents, batch];
    options.onProgress?.({ stage: "Tagging documents", done: stats.documentCount });
  }
}

/** Yields the complete output of a single-stream format. */
export async function* streamTaggedOutput(run: TagRun): AsyncGenerator<Uint8Array> {
  const { header, footer } = await encodeHeaderAndFooter(run.job);
  for await (const [, { blocks }] of tagBatches(run, run.documents)) {
    // The header is deferred until the first batch, so that nothing is printed for an invalid input.
    yield* header.splice(0);
    yield* blocks;
  }
  yield* footer;
}

/** Options of `tagFiles`. */
export interface TagFilesOptions extends DocumentOptions, TagWorkerOptions {}

/**
 * Tags the documents in files and directories, streaming them in input order.
 * @param tagger - The tagger to apply.
 * @param paths - Files or directories, or "-" for standard input.
 * @param options - The input columns, the encoding and the number of workers.
 * @returns One result per document. A record that fails yields an `error` record.
 * @throws {AxiomineError} If a path cannot be read (AX101) or has no documents, or if a worker thread fails (AX280).
 */
export async function* tagFiles<E extends PartialEntity>(
  tagger: Tagger<E>,
  paths: readonly string[],
  options: TagFilesOptions = {},
): AsyncGenerator<TagResult<E>> {
  const needsEntities = needsInputEntities(tagger.resources.config);
  const files = findDocumentFiles(paths, options);
  const documents = readDocuments(files, { ...options, needsEntities });
  const job = { format: "objects", listsUnlinked: false } as const;
  const filePaths = files.map(({ path }) => path);
  for await (const [, { results }] of tagInThreads(tagger, documents, job, options, filePaths))
    yield* results as TagResult<E>[];
}
