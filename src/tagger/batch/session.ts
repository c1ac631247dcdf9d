import { availableParallelism } from "node:os";
import { PassThrough } from "node:stream";
import { BoundedCache } from "../../core/cache.ts";
import type { MemoryTable } from "../../io/table/memory.ts";
import { needsInputEntities } from "../components/registry.ts";
import type { ReadDocumentsOptions } from "../formats/documents.ts";
import { describeFrame, type FrameLayout, readFrameDocuments } from "../formats/frames.ts";
import { NoteDateResolver } from "../formats/note-dates.ts";
import { type QueueResult, TagQueue } from "./queue.ts";
import { prepareRun, type TagRun, type TagRunOptions } from "./run.ts";
import { tagInThreads, targetTaskSize } from "./threads.ts";

export interface StreamOptions
  extends Pick<ReadDocumentsOptions, "idColumn" | "textColumn" | "dateColumn" | "needsIds"> {
  /** Calls with the same id are parts of one table, whose dates have one order of day and month. */
  readonly streamId?: string;
}

/** `records` is the run's format, without its header. `columns` is that of formats/column-block.ts. */
export type SessionOutput = "records" | "columns";

const maxStreamCount = 10_000;
/** Enough batches to fill the scheduler's read-ahead, so that a slow thread does not leave the others idle. */
const pendingBatchesPerThread = 8;

/** Tags any number of in-memory tables with one loaded pipeline. */
export class TagSession {
  /** How a client keeps every thread busy: the characters in a call, and the number of unanswered calls. */
  readonly settings: { readonly batchSize: number; readonly maxPendingRequests: number };
  private readonly run: TagRun;
  private readonly queues: Readonly<Record<SessionOutput, TagQueue>>;
  private readonly dateResolvers = new BoundedCache<string, NoteDateResolver>(maxStreamCount);

  private constructor(run: TagRun, recordInput: PassThrough) {
    const { tagger, job, options } = run;
    this.run = run;
    const threadCount = options.workers ?? availableParallelism();
    this.settings = { batchSize: targetTaskSize, maxPendingRequests: pendingBatchesPerThread * threadCount };
    const columnInput = new PassThrough({ objectMode: true });
    this.queues = {
      records: new TagQueue(recordInput, tagInThreads(tagger, run.documents, job, options)),
      columns: new TagQueue(columnInput, tagInThreads(tagger, columnInput, { ...job, format: "columns" }, options)),
    };
  }

  static async create(options: TagRunOptions): Promise<TagSession> {
    const documents = new PassThrough({ objectMode: true });
    return new TagSession(await prepareRun({ documents, files: [] }, options), documents);
  }

  describeTable(header: readonly string[], keepColumns: readonly string[], options: StreamOptions): FrameLayout {
    return describeFrame(header, keepColumns, this.getReadOptions(options));
  }

  /** Learns the order of day and month from `dates`, before the stream's first row. */
  scanDates(dates: readonly string[], options: StreamOptions): void {
    const resolver = this.getDateResolver(options);
    for (const date of dates) resolver.addEvidence(date);
  }

  /** Resolves once the rows are queued. Await it before the next call, since a stream's rows must be read in order. */
  async enqueueTable(
    table: MemoryTable,
    output: SessionOutput,
    options: StreamOptions,
  ): Promise<{ result: Promise<QueueResult> }> {
    const documents = await readFrameDocuments(table, this.getDateResolver(options), this.getReadOptions(options));
    return { result: this.queues[output].tagDocuments(documents) };
  }

  private getReadOptions(options: StreamOptions): ReadDocumentsOptions {
    return { ...options, needsEntities: needsInputEntities(this.run.tagger.resources.config) };
  }

  private getDateResolver({ streamId, dateColumn }: StreamOptions): NoteDateResolver {
    const resolver = new NoteDateResolver({ dateColumn, onWarning: this.run.options.onWarning });
    if (streamId === undefined) return resolver;
    return this.dateResolvers.get(streamId) ?? this.dateResolvers.set(streamId, resolver);
  }
}
