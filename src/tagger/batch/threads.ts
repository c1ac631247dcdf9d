import { sumBy } from "../../core/collections.ts";
import { createUsageError } from "../../core/error.ts";
import { limits } from "../../core/limits.ts";
import { getFileSize, getPackagePath, isFile } from "../../io/files.ts";
import { mapInOrder, WorkerPool } from "../../io/pool.ts";
import type { PartialEntity } from "../entity.ts";
import type { DocumentBatch } from "../formats/records.ts";
import type { Tagger } from "../tagger.ts";
import { createAsyncBatchTagger, createSyncBatchTagger, type TaggedBatch, type TagJob } from "./batches.ts";
import { type SharedTagger, toSharedTagger } from "./shared-tagger.ts";

export type DocumentBatches = Iterable<DocumentBatch> | AsyncIterable<DocumentBatch>;

export interface TagWorkerOptions {
  /**
   * The number of tagging threads, including the main thread. Default: one for a small input, and one per core for a
   * large one.
   */
  readonly workers?: number;
}

export interface TagThreadOptions extends TagWorkerOptions {
  /** Called when the workers start, if every core then has a thread. */
  readonly onAllCoresUsed?: () => void;
}

export interface TagWorkerSetup {
  readonly tagger: SharedTagger;
  readonly job: TagJob;
}

export type BatchTasks = { readonly tagBatch: (documents: DocumentBatch) => TaggedBatch };

/** In characters. Each component runs over a whole task while its weights are in the CPU cache. */
export const targetTaskSize = 180_000;
/** In characters. Batches are split to this size before they are merged, which bounds a task's excess over the target. */
const mergedPartSize = 64_000;
/** Bounds the memory of a task whose records have little text and large other fields. */
const maxMergedBatchCount = 64;
/** The fixed cost of a document, in characters of text. */
const documentOverhead = 100;

export function checkWorkerCount({ workers = 1 }: TagWorkerOptions): void {
  if (Number.isInteger(workers) && workers >= 1 && workers <= limits.maxWorkers) return;
  throw createUsageError(`Invalid number of workers: ${workers}.`, `Give an integer from 1 to ${limits.maxWorkers}.`);
}

/**
 * Yields each batch of documents with its result, in input order. Results do not depend on `workers`. `files` are those
 * that `batches` are read from, if any.
 */
export async function* tagInThreads(
  tagger: Tagger<PartialEntity>,
  batches: DocumentBatches,
  job: TagJob,
  { workers, onAllCoresUsed }: TagThreadOptions,
  files: readonly string[] = [],
): AsyncGenerator<readonly [DocumentBatch, TaggedBatch]> {
  checkWorkerCount({ workers });
  if (tagger.isAsync) {
    // The encoder takes nearly all of the time and has its own threads, so one thread does the rest.
    const tagBatch = await createAsyncBatchTagger(tagger, job);
    for await (const documents of splitIntoTasks(batches)) yield [documents, await tagBatch(documents)];
    return;
  }
  const runLocally = await createSyncBatchTagger(tagger, job);
  const getCoreCount = (): number => process.getBuiltinModule("node:os").availableParallelism();
  const threadCount = workers ?? getCoreCount();
  const createSetup = (): TagWorkerSetup => {
    if (threadCount >= getCoreCount()) onAllCoresUsed?.();
    return { tagger: toSharedTagger(tagger), job };
  };
  const pool = new WorkerPool<BatchTasks>(getPackagePath("dist", "tag-worker.js"), createSetup, threadCount - 1);
  const regularFiles = files.filter(isFile);
  // The next batch of a pipe or of a client may take arbitrarily long to arrive, so those are never merged.
  const canMerge = files.length > 0 && regularFiles.length === files.length;
  const tasks = canMerge ? mergeIntoTasks(batches) : splitIntoTasks(batches);
  try {
    yield* mapInOrder(pool, "tagBatch", tasks, {
      getSize: (documents) => documents.reduce((sum, document) => sum + estimateDocumentCost(document), 0),
      runLocally,
      isAdaptive: workers === undefined,
      expectedSize: sumBy(regularFiles, getFileSize),
    });
  } finally {
    await pool.stopAllWorkers();
  }
}

export function estimateDocumentCost(document: DocumentBatch[number]): number {
  return documentOverhead + ("error" in document ? 0 : document.text.length);
}

/** Splits each batch into tasks of about `taskSize` characters. */
async function* splitIntoTasks(batches: DocumentBatches, taskSize = targetTaskSize): AsyncGenerator<DocumentBatch> {
  for await (const batch of batches) {
    for (let start = 0, end = 0; start < batch.length; start = end) {
      for (let size = 0; end < batch.length && size < taskSize; end++) size += estimateDocumentCost(batch[end]);
      yield batch.slice(start, end);
    }
  }
}

/** Merges batches into tasks of at least `targetTaskSize`. A read error is thrown after the documents before it. */
async function* mergeIntoTasks(batches: DocumentBatches): AsyncGenerator<DocumentBatch> {
  const documents: DocumentBatch[number][] = [];
  let size = 0;
  let batchCount = 0;
  try {
    for await (const batch of splitIntoTasks(batches, mergedPartSize)) {
      documents.push(...batch);
      size += sumBy(batch, estimateDocumentCost);
      if (size < targetTaskSize && ++batchCount < maxMergedBatchCount) continue;
      size = batchCount = 0;
      yield documents.splice(0);
    }
  } finally {
    if (documents.length > 0) yield documents;
  }
}
