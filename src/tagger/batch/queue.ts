import type { ErrorRecord } from "../../core/error.ts";
import type { DocumentBatch } from "../formats/records.ts";
import type { TaggedBatch } from "./batches.ts";

/** The output for the documents of one call. */
export interface QueueResult {
  readonly blocks: Uint8Array[];
  readonly failures: ErrorRecord[];
}

interface PendingCall extends PromiseWithResolvers<QueueResult> {
  readonly result: QueueResult;
  remainingCount: number;
}

/** An object-mode stream. The published types must not import Node's, which a user may lack. */
interface BatchSink {
  write(batch: DocumentBatch): unknown;
}

type TaggedBatches = AsyncIterable<readonly [DocumentBatch, TaggedBatch]>;

/** Feeds the documents of many calls to one endless run, whose threads and caches therefore stay warm. */
export class TagQueue {
  private readonly input: BatchSink;
  private readonly calls: PendingCall[] = [];
  private readonly output: TaggedBatches;
  private isRunning = false;
  private failure: unknown;

  /** `output` yields the results of the batches written to `input`. It may split a batch, but must not merge two. */
  constructor(input: BatchSink, output: TaggedBatches) {
    this.input = input;
    this.output = output;
  }

  /** Rejects, as every later call does, if the run fails. */
  async tagDocuments(documents: DocumentBatch): Promise<QueueResult> {
    if (this.failure !== undefined) throw this.failure;
    const result = { blocks: [], failures: [] };
    if (documents.length === 0) return result;
    const call = { ...Promise.withResolvers<QueueResult>(), result, remainingCount: documents.length };
    this.calls.push(call);
    this.input.write(documents);
    if (!this.isRunning) void this.run();
    return call.promise;
  }

  private async run(): Promise<void> {
    this.isRunning = true;
    try {
      for await (const [documents, { blocks, failures }] of this.output) {
        const [call] = this.calls;
        call.result.blocks.push(...blocks);
        call.result.failures.push(...failures);
        call.remainingCount -= documents.length;
        if (call.remainingCount === 0) this.calls.shift()?.resolve(call.result);
      }
    } catch (error) {
      this.failure = error;
      for (const { reject } of this.calls.splice(0)) reject(error);
    }
  }
}
